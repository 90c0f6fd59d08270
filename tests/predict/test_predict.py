"""Predicting with a saved model, from Python and from the command line."""

import io
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from mixlens.cli import main
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.predict import ESTIMATES, Predictor
from support import ASH_DEMO, CONCRETE_DEMO, UHPC_DEMO, cells

MIXES = cells(UHPC_DEMO)
ONE = MIXES.query("fiber_volume_pct == '2' and source > 'Simulated lab 05'").iloc[:1]
ASH_MIX = cells(ASH_DEMO).iloc[[2]].assign(control_strength_mpa="40")
CONCRETE = pd.read_csv(CONCRETE_DEMO["data"]).drop(columns="source").iloc[[1]]


@pytest.fixture(scope="module")
def predictor(trained):
    return Predictor.load("uhpc", trained / "results")


@pytest.fixture
def command(trained, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, **tables):
        for name, table in tables.items():
            table.to_csv(f"{name}.csv", index=False)
        status = main([*words, "--results", str(trained / "results")])
        return status, *capsys.readouterr()

    return run


def test_prediction_sees_the_features_that_training_saw(predictor, uhpc):
    features = predictor.describe(predictor.read(MIXES).imputed).features
    names = uhpc.schema.all_names
    pd.testing.assert_frame_equal(features[names], uhpc.features[names])


def test_one_mix_does_not_depend_on_the_others(predictor):
    together = predictor.predict(MIXES, trials=MIXES[:3]).iloc[50]
    alone = predictor.predict(MIXES[50:51], trials=MIXES[:3]).iloc[0]
    assert alone.to_dict() == pytest.approx(together.to_dict())
    assert alone["lower"] < alone["prediction"] < alone["upper"]


def test_trial_mixes_move_the_prediction_towards_the_lab(predictor):
    mixes = MIXES.drop(columns="source")
    trials = mixes[100:103].assign(strength_mpa=lambda t: 1.15 * t["strength_mpa"].astype(float))
    before, after = (
        predictor.predict(mixes[103:110], given)["prediction"] for given in (None, trials)
    )
    assert (after > before).all()


def test_predictions_keep_a_tables_index(predictor):
    assert list(predictor.predict(MIXES.iloc[[7, 3]]).index) == [7, 3]


def test_a_likely_slip_is_not_in_domain(predictor, trained):
    fraction = predictor.predict(ONE.assign(fiber_volume_pct="0.02")).iloc[0]
    assert not fraction["in_domain"]
    assert "a fraction for a percentage" in fraction["why"]
    edited = Predictor.load("ash", trained / "results").predict(ASH_MIX.assign(replacement_pct=25))
    assert "25% is stated, and the masses give 10" in edited["why"].item()


def test_totals_and_footnotes_get_no_prediction(predictor):
    footnote = pd.DataFrame({"source": ["* cured in steam"]})
    result = predictor.predict(pd.concat([ONE, ONE.assign(source="Total"), footnote]))
    assert list(result["prediction"].notna()) == [True, False, False]


def test_reasons_for_being_outside(predictor):
    mixes = pd.concat(
        [ONE, ONE.assign(water="900"), ONE.assign(sand=""), ONE.assign(fiber_type="PVA")]
    )
    result = predictor.predict(mixes)
    assert list(result["in_domain"]) == [True, False, False, False]
    for why, start in zip(
        result["why"],
        ["", "Water / cement", "Sand / cement is missing", "out of scope"],
        strict=True,
    ):
        assert start in why
    assert list(result["prediction"].isna()) == [False, False, False, True]
    assert result["nearest"].iloc[0].startswith(f"{ONE['source'].item()} row {ONE.index[0] + 2} ")


def test_command_writes_the_users_columns_first_and_inert(command, predictor):
    status, out, _ = command("predict", "--study", "uhpc", "mixes.csv", mixes=ONE.assign(mix="=A1"))
    table = pd.read_csv(io.StringIO(out))
    assert status == 0
    assert list(table)[: ONE.shape[1] + 5] == [*ONE, *ESTIMATES, "in_domain", "why"]
    assert table.loc[0, ["mix", "data"]].tolist() == ["'=A1", "simulated"]
    assert table.at[0, "prediction"] == pytest.approx(predictor.predict(ONE)["prediction"].item())


def test_command_never_writes_to_an_input(command):
    status, _, error = command(
        "predict", "--study", "uhpc", "mixes.csv", "-o", "./mixes.csv", mixes=ONE
    )
    assert (status, "this is an input" in error) == (1, True)
    assert "prediction" not in pd.read_csv("mixes.csv")


def test_ratio_studies_need_the_control_and_give_mpa(command):
    words = ("predict", "--study", "ash", "mixes.csv")
    table = pd.read_csv(
        io.StringIO(
            command(*words, "--trials", "tested.csv", mixes=ASH_MIX, tested=cells(ASH_DEMO, 4))[1]
        )
    )
    assert table.at[0, "lower_mpa"] == pytest.approx(40 * table.at[0, "lower"])
    _, _, error = command(*words, mixes=ASH_MIX.drop(columns="control_strength_mpa"))
    assert "row 2: The strength of the control is needed. Give it as `control" in error


def test_a_dataframe_keeps_its_types(predictor):
    given = pd.read_csv(UHPC_DEMO["data"], nrows=5)
    result = predictor.predict(given)
    pd.testing.assert_frame_equal(result[given.columns], given)
    assert (result["prediction"].dtype, result["in_domain"].dtype) == (float, bool)


def test_a_blank_source_does_not_take_the_rules_of_the_row_above(predictor):
    liquid, blank = ONE.assign(source="Simulated lab 04"), ONE.assign(source="")
    below = predictor.predict(pd.concat([liquid, blank]))["prediction"].iloc[1]
    assert below == pytest.approx(predictor.predict(blank)["prediction"].item())


def test_a_lab_of_the_table_gets_its_own_effect(predictor):
    known, unknown = predictor.predict(MIXES), predictor.predict(MIXES.assign(source="Elsewhere"))
    error, other = (
        (table["prediction"] - MIXES["strength_mpa"].astype(float)).abs().mean()
        for table in (known, unknown)
    )
    assert error < 0.8 * other
    assert list(known["interval_for"]) == list(MIXES["source"])
    assert set(unknown["interval_for"]) == {"a new lab"}


def test_fibre_is_read_under_its_usual_headers(predictor):
    headers = {"fiber_volume_pct": "Steel fibre (%)", "fiber_length_mm": "Lf (mm)"}
    renamed = predictor.predict(ONE.rename(columns=headers))
    assert renamed["prediction"].item() == predictor.predict(ONE)["prediction"].item()


def test_a_usual_material_is_not_zero_because_it_has_no_column(predictor):
    result = predictor.predict(ONE.drop(columns=ONE.filter(like="fiber").columns)).iloc[0]
    assert not result["in_domain"]
    assert "no column gives the fibre volume" in result["why"]


def test_an_unread_column_that_may_be_a_material_is_a_doubt(predictor, caplog):
    mix = ONE.drop(columns="slag").assign(Huettensand="120", Notes="3 cubes")
    result = predictor.predict(mix).iloc[0]
    assert "'Huettensand' was not read" in result["why"]
    assert "Not used: 'Huettensand', 'Notes'" in caplog.text
    declared = predictor.read(mix, Reading(ignore=["Huettensand"]))
    assert declared.doubts == []


def test_what_was_entered_is_judged_as_well_as_the_features(predictor):
    mix = ONE.assign(fiber_volume_pct="6", fiber_length_mm="13", fiber_diameter_mm="0.3")
    assert "Fibre volume 6 is outside 0 to 3.9 %" in predictor.predict(mix)["why"].item()


def test_each_ash_is_judged_by_its_own_range(trained):
    predictor = Predictor.load("ash", trained / "results")
    highest = predictor.mixes.groupby("scm_type")["replacement_pct"].max()
    mix = ASH_MIX.drop(columns="scm").assign(
        scm_type=highest.idxmin(), replacement_pct=highest.max()
    )
    why = predictor.predict(mix)["why"].item()
    assert f"of {highest.idxmin()} {highest.max():g} is outside 0 to {highest.min():g} %" in why


@pytest.mark.parametrize(
    ("change", "column"), [({"water": "-5"}, "water"), ({"cement": "0"}, "cement")]
)
def test_a_bad_row_gets_no_number_and_does_not_block_the_rest(predictor, change, column):
    new = predictor.read(pd.concat([ONE.assign(**change), ONE]))
    assert [(problem.row, problem.column) for problem in new.problems] == [(2, column)]
    assert list(predictor.lab().estimate(new)["prediction"].notna()) == [False, True]
    with pytest.raises(InputError, match="row 2"):
        new.checked()


def test_a_concrete_mix_gets_every_property_and_its_sums(command):
    prices = pd.DataFrame(
        {
            "material": ["cement", "water", "sand", "coarse_aggregate", "superplasticizer"],
            "price_per_kg": [0.1, 0, 0.01, 0.02, 2],
        }
    )
    mix = pd.DataFrame([[300, 181, 772, 1097, 3]], columns=prices["material"])
    words = ("predict", "--study", "concrete", "mix.csv")
    _, out, error = command(*words, mix=mix)
    assert pd.read_csv(io.StringIO(out))["cost_per_m3"].isna().all()
    assert "no price for cement" in error
    command(*words, "--materials", "prices.csv", "-o", "out.xlsx", prices=prices)
    row = pd.read_excel("out.xlsx").iloc[0]
    assert row["cost_per_m3"] == pytest.approx(30 + 7.72 + 21.94 + 6)
    assert row["co2_kg_m3"] == pytest.approx(252 + 0.1448 + 3.3968 + 8.2275 + 5.64)
    for name in ("compressive", "flexural", "slump"):
        assert row[f"{name}_lower"] < row[name] < row[f"{name}_upper"]


def test_a_material_that_the_model_never_saw_is_outside(trained):
    result = Predictor.load("concrete", trained / "results").predict(CONCRETE.assign(metakaolin=20))
    assert "Metakaolin is in no mix of the data" in result["why"].item()


def test_a_csv_goes_back_in_the_dialect_that_it_came_in(command):
    CONCRETE.assign(water=181.5).to_csv("de.csv", sep=";", decimal=",", index=False)
    command("predict", "--study", "concrete", "de.csv", "-o", "out.csv")
    table = pd.read_csv("out.csv", sep=";", decimal=",")
    assert (table.at[0, "water"], table["compressive"].dtype) == (181.5, float)


def test_command_never_writes_to_the_config_or_another_studys_data(command, trained):
    for name in ("config.yaml", "ash.csv"):
        words = ("predict", "--study", "uhpc", "mixes.csv", "-o", str(trained / name))
        assert "this is an input" in command(*words, mixes=ONE)[2]


def test_a_fault_in_the_config_does_not_stop_a_model_from_a_file(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("studies: {draft: {recipe: unknown}}")
    ONE.to_csv("mix.csv", index=False)
    model = str(trained / "results/uhpc/model.zip")
    assert main(["predict", "mix.csv", "--model", model, "-o", "new.csv"]) == 0


def test_predicting_loads_no_fitting_library_and_nothing_that_windows_lacks(trained):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv[2:]));"
        "from mixlens.cli import main;"
        "sys.exit(main(['predict', '--study', 'uhpc', sys.argv[1]]))"
    )
    banned = ["sklearn", "lightgbm", "snakemake", "resource", "pwd", "grp"]
    words = [sys.executable, "-c", code, UHPC_DEMO["data"], *banned]
    done = subprocess.run(words, cwd=trained, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_mix_to_predict_takes_the_control_row_of_its_sheet(trained):
    sheet = cells(ASH_DEMO, 3).assign(strength_mpa=["36", "", ""])
    table = Predictor.load("ash", trained / "results").predict(sheet)
    assert "control mix" in table.at[0, "why"]
    assert list(table["prediction_mpa"][1:]) == pytest.approx(list(36 * table["prediction"][1:]))


def test_measurements_and_earlier_answers_are_not_taken_for_materials(predictor):
    headers = ("Air content (%)", "Density (kg/m3)", "Temp (°C)", "Max size", "Batch weight (kg)")
    mix = ONE.drop(columns="slag").assign(**dict.fromkeys(headers, "20"))
    assert predictor.read(mix).doubts == []
    assert predictor.read(predictor.predict(mix)).doubts == []


def test_an_unread_mass_is_a_doubt_though_no_material_is_missing(predictor):
    mixes = pd.concat([ONE, ONE]).assign(**{"Zeolite (kg/m3)": ["60", "0"]})
    assert [doubt.row for doubt in predictor.read(mixes).doubts] == [2]


@pytest.mark.parametrize(
    ("header", "mm"),
    [("Length", 25.4), ("length", 25.4), ("Length (cm)", 10), ("fiber_length_mm", 1)],
)
def test_the_studys_own_header_keeps_its_unit(predictor, header, mm):
    settings = {"columns": {"fiber_length_mm": ["Length"]}, "given_in": {"fiber_length_mm": "in"}}
    preparation = predictor.saved.preparation.model_copy(update=settings)
    own = Predictor(replace(predictor.saved, preparation=preparation))
    mix = ONE.drop(columns="fiber_length_mm").assign(**{header: "1"})
    assert own.read(mix).mixes["fiber_length_mm"].item() == mm


@pytest.mark.parametrize(("study", "mix"), [("concrete", CONCRETE), ("ash", ASH_MIX)])
def test_a_terminal_gets_the_same_answer_in_words(command, monkeypatch, study, mix):
    words = ("predict", "--study", study, "mixes.csv")
    mix = mix.assign(mix="[red]A:smile:")
    piped = pd.read_csv(io.StringIO(command(*words, mixes=mix)[1]))
    centre, low, high = piped.filter(regex="^compressive(_lower|_upper)?$|^[plu].*_mpa$").iloc[0]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    shown = command(*words)[1]
    assert f" {centre:.3g} ({low:.1f} to {high:.1f})" in shown
    assert "[red]A:smile:" in shown
    assert "lower_mpa" not in shown
    assert "compressive_lower" not in shown
