"""Predicting with a saved model, from Python and from the command line."""

import io
import json
import shutil
import zipfile

import pandas as pd
import pytest

from mixlens.cli import main
from mixlens.core.findings import Findings
from mixlens.design.sweep import cheapest, sweep
from mixlens.errors import InputError
from mixlens.predict import ESTIMATES, Predictor
from support import ASH_DEMO, UHPC_DEMO, cells

MIXES = cells(UHPC_DEMO)
ONE = MIXES.query("fiber_volume_pct == '2' and source > 'Simulated lab 05'").iloc[:1]
ASH_MIX = cells(ASH_DEMO).iloc[[2]].assign(control_strength_mpa="40")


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
    new = predictor.reader.read(MIXES.drop(columns="strength_mpa"))
    features = predictor.reader.features(new, Findings())
    pd.testing.assert_frame_equal(features.drop(columns="TS"), uhpc.features.drop(columns="TS"))


def test_one_mix_does_not_depend_on_the_others(predictor):
    together = predictor.predict(MIXES, trials=MIXES[:3]).iloc[50]
    alone = predictor.predict(MIXES[50:51], trials=MIXES[:3]).iloc[0]
    assert alone.to_dict() == pytest.approx(together.to_dict())
    assert alone["lower"] < alone["prediction"] < alone["upper"]


def test_trial_mixes_move_the_prediction_towards_the_lab(predictor):
    trials = MIXES[100:103].assign(strength_mpa=lambda t: 1.15 * t["strength_mpa"].astype(float))
    before, after = (
        predictor.predict(MIXES[103:110], given)["prediction"] for given in (None, trials)
    )
    assert (after > before).all()


def test_a_trial_that_cannot_be_used_is_not_dropped_in_silence(predictor):
    with pytest.raises(InputError, match=r"row 2 cannot serve .*not steel"):
        predictor.predict(ONE, ONE.assign(fiber_type="PVA"))


def test_trial_results_of_another_test_are_refused(predictor):
    with pytest.raises(InputError, match=r"row 2 cannot serve .*far from all the data"):
        predictor.predict(ONE, ONE.assign(strength_mpa="150"))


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
        result["why"], ["", "W/C", "S/C is missing", "out of scope"], strict=True
    ):
        assert why.startswith(start)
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
    assert "row 2 needs `control_strength_mpa`" in error


def test_a_model_of_edited_data_is_refused(trained, tmp_path):
    shutil.copytree(trained / "results", tmp_path / "results")
    ASH_MIX.to_csv(tmp_path / "ash.csv")
    with pytest.raises(InputError, match="has changed since the model was trained"):
        Predictor.load("ash", tmp_path / "results")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 99}, "has format 99"), ({"versions": {"numpy": "1.0"}}, "built with numpy 1.0")],
)
def test_a_model_from_other_versions_gets_a_clear_message(trained, tmp_path, change, message):
    with zipfile.ZipFile(trained / "results/uhpc/model.zip") as archive:
        manifest = json.loads(archive.read("manifest.json"))
    (tmp_path / "old").mkdir()
    with zipfile.ZipFile(tmp_path / "old/model.zip", "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest | change))
    with pytest.raises(InputError, match=message):
        Predictor.load("old", tmp_path)


def test_sweeps_keep_the_mix_consistent(predictor, trained):
    fibre = sweep(predictor, ONE)
    assert (fibre["water"] / fibre["cement"]).std() < 1e-12
    assert (fibre["cement"] / (100 - fibre["fiber_volume_pct"])).std() < 1e-12
    ash = sweep(Predictor.load("ash", trained / "results"), ASH_MIX)
    binder = float(ASH_MIX["cement"].item()) + float(ASH_MIX["scm"].item())
    assert list(ash["cement"] + ash["scm"]) == pytest.approx([binder] * len(ash))


def test_the_least_fibre_that_will_do(predictor, command):
    swept = sweep(predictor, ONE)
    required = swept["lower"].median()
    least = cheapest(swept, required, "least")["fiber_volume_pct"].item()
    assert predictor.predict(ONE.assign(fiber_volume_pct=least))["lower"].item() >= required - 1e-6
    assert (swept.query("in_domain and fiber_volume_pct < @least")["lower"] < required).all()
    words = ("design", "--study", "uhpc", "mixes.csv", "--require")
    assert (
        pd.read_csv(io.StringIO(command(*words, str(required), mixes=ONE)[1]))[
            "fiber_volume_pct"
        ].item()
        == least
    )
    status, _, error = command(*words, "99")
    assert (status, error.startswith("Nothing qualifies")) == (1, True)
