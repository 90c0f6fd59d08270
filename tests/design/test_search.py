"""Designs of whole mixes, on the simulated concretes."""

import io
import re
import shlex
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixlens.cli import main
from mixlens.design.batch import batch_table, batch_workbook
from mixlens.design.request import Request
from mixlens.design.requirements import Goal
from mixlens.design.search import design
from mixlens.design.subjects import Subjects
from mixlens.design.suggestions import suggest
from mixlens.errors import InputError
from mixlens.predict import Predictor
from mixlens.simulate.concrete import AVERAGE_LAB, draw_lab, draw_mixes, measure, true_results
from mixlens.simulate.designing import START, design_in_labs, true_chance
from support import ROOT

MIX = pd.DataFrame([START])
DENSITIES = pd.Series([3140, 2285, 2900, 1000, 1080, 2650, 2650], list(START))
CO2 = pd.Series([0.84, 0.004, 0.08, 0.0008, 1.88, 0.0044, 0.0075], list(START))
PRICES = pd.Series([0.13, 0.06, 0.1, 0.001, 2.5, 0.02, 0.022], list(START))
LIMITS = ["compressive>=42", "compressive@7>=25", "slump>=80", "w/b<=0.45", "cement>=200"]


@pytest.fixture(scope="module")
def lab(labs):
    return labs["concrete"]


@pytest.fixture(scope="module")
def priced(lab, tmp_path_factory):
    path = tmp_path_factory.mktemp("prices") / "materials.csv"
    PRICES.rename("price_per_kg").to_csv(path, index_label="material")
    return lab.predictor.with_materials(path).lab()


@pytest.fixture(scope="module")
def result(priced):
    return design(priced, MIX, Goal.parse(LIMITS))


def test_every_mix_is_a_weighable_cubic_metre_within_the_limits(result):
    mixes = pd.concat([result.mixes, result.trade_off])
    masses = mixes[list(START)]
    assert list(masses @ (1 / DENSITIES)) == pytest.approx([1] * len(mixes), abs=0.003)
    assert masses.equals(masses.round(dict.fromkeys(START, 0) | {"superplasticizer": 1}))
    assert (masses["water"] / masses[["cement", "fly_ash", "slag"]].sum(axis=1) <= 0.45).all()
    assert (masses["cement"] >= 200).all()
    assert mixes["in_domain"].all()


def test_the_best_mix_comes_first_with_its_saving(result):
    co2 = result.mixes[list(START)] @ CO2
    assert result.found
    assert (result.mixes["chance"] >= 0.9).all()
    assert list(result.mixes["co2_kg_m3"]) == pytest.approx(sorted(co2))
    assert result.savings["co2"] == pytest.approx(1 - co2.iloc[0] / (MIX @ CO2).item())
    assert f"{result.savings['co2']:.0%} less CO₂" in result.headline


def test_alternatives_really_differ(result):
    shares = result.mixes[["cement", "fly_ash", "slag", "water", "superplasticizer"]]
    steps = shares.to_numpy() / [50, 25, 40, 10, 1]
    gaps = np.abs(steps[:, None] - steps).max(axis=2)
    assert len(steps) == 4
    assert (gaps + np.eye(4) >= 1).all()


def test_the_printed_predictions_are_those_of_the_printed_mix(result, priced):
    printed = result.mixes[list(START)]
    again, early = (priced.predictor.predict(printed.assign(age_days=age)) for age in (28, 7))
    for column in ("compressive", "compressive_lower", "slump_upper", "cost_per_m3"):
        assert list(result.mixes[column]) == pytest.approx(list(again[column]))
    assert list(result.mixes["compressive_7d"]) == pytest.approx(list(early["compressive"]))


def test_no_mix_of_the_trade_off_beats_another(result):
    assert list(result.axes) == ["co2_kg_m3", "cost_per_m3", "compressive"]
    front = result.trade_off.query("mix != 'Design'")[list(result.axes)].to_numpy() * [1, 1, -1]
    assert len(front) > 10
    assert ((front[:, None] <= front).all(axis=2) == np.eye(len(front))).all()


def test_the_batch_sheet_follows_its_volume(result, priced):
    content = batch_workbook(priced, result.mixes, 35, result)
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None)
    weights = sheets["Batch"].query("Mix == 'Design'").set_index("Material")["To weigh (kg)"]
    assert weights["Cement"] == pytest.approx(0.035 * result.mixes["cement"].iloc[0])
    assert sheets["Notes"]["Note"].str.contains("not a structural specification").any()
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert (book["Batch"]["D2"].value, book["Batch"]["G1"].value) == ("=C2*$G$1/1000", 35)


def test_materials_that_may_not_vary_keep_their_masses(lab):
    goal = Goal.parse("compressive>=38", minimize="cement")
    mixes = design(lab, MIX, goal, vary=["cement", "GGBS", "sand"]).mixes
    held = ["fly_ash", "water", "superplasticizer", "coarse_aggregate"]
    assert (mixes[held] == MIX[held].iloc[0]).all(axis=None)
    assert list(mixes[list(START)] @ (1 / DENSITIES)) == pytest.approx([1] * len(mixes), abs=0.003)
    assert mixes["cement"].iloc[0] < 300


def test_among_several_mixes_it_chooses_as_brute_force_does(lab):
    mixes = draw_mixes(np.random.default_rng(5), 60)
    predicted = lab.predictor.predict(mixes)
    enough = predicted[predicted["in_domain"] & (predicted["compressive_lower"] >= 40)]
    best = design(lab, mixes, Goal.parse(40)).mixes.iloc[0]
    assert best["co2_kg_m3"] == pytest.approx(enough["co2_kg_m3"].min())


def test_if_nothing_qualifies_it_gives_the_closest_and_what_to_cast(command):
    words = ("--require", "compressive>=150", "--require", "slump>=30")
    status, closest, said = command("design", "concrete", MIX, *words)
    assert (status, closest["qualifies"].tolist()) == (1, [False])
    assert closest["chance"].item() < 0.01
    assert closest["compressive"].item() > 60
    assert said.startswith("Nothing qualifies.")
    assert "binds is compressive strength of at least 150 MPa" in said
    assert "Trial 3" in said


def test_a_material_without_data_is_left_out_and_named(lab):
    result = design(lab, MIX.assign(metakaolin=30), Goal.parse("compressive>=30"))
    assert (result.mixes["metakaolin"] == 0).all()
    notes = " ".join(result.notes)
    assert "no data for metakaolin" in notes
    assert "edge of the data" in notes
    assert "No slump or flow was required" in notes


def test_a_material_of_the_users_own_is_weighed_and_named(lab, tmp_path):
    table = tmp_path / "materials.csv"
    table.write_text("material,role,density_kg_m3,co2_kg_per_kg\nCalcined clay,scm,2600,0.25\n")
    own, mix = lab.predictor.with_materials(table).lab(), MIX.assign(calcined_clay=30)
    assert "Calcined clay" in set(batch_table(own, mix)["Material"])
    notes = design(own, mix, Goal.parse("compressive>=30")).notes
    assert "The starting mix is outside the data: Calcined clay is in no mix of the data." in notes


@pytest.mark.parametrize(
    ("goal", "vary", "message"),
    [
        ({"require": "comprssive>=40"}, (), "The nearest is 'compressive'"),
        ({"require": "flow>=200"}, (), "no data on flow"),
        ({"require": "slump@7>=100"}, (), "takes no age"),
        ({"require": "compressive@1>=10"}, (), "at 3 to 90 days, not 1"),
        ({"require": "compressive>=50 mm"}, (), "in MPa, not in mm"),
        ({"require": 40, "minimize": "cost"}, (), "needs a price for cement"),
        ({"require": ["compressive@7>=60", "compressive<=50"]}, (), "does not fall with age"),
        ({"require": ["compressive@28>=60", "fc<=50"]}, (), "contradict"),
        ({"require": ["cement>=500", "water<=100", "w/b>=0.4"]}, (), "no cubic metre"),
        ({"require": "water<=150"}, ("cement", "sand"), "as in the starting mix"),
        ({"require": 40}, ("cement", "metakaolin"), "no data for metakaolin"),
        ({"require": 40}, ("fiber_volume_pct",), "give the mix a fibre"),
        ({}, (), "state what the mix must reach"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(lab, goal, vary, message):
    with pytest.raises(InputError, match=message):
        design(lab, MIX, Goal.parse(**goal), vary)


GOAL = Goal.parse(["compressive>=45", "slump>=100"])


def test_without_trials_a_design_meets_its_goal_at_least_as_often_as_it_says(lab):
    best, random = design(lab, MIX, GOAL).mixes.iloc[:1], np.random.default_rng(0)
    met = np.mean([true_chance(best, draw_lab(random), GOAL) for _ in range(300)])
    assert met >= best["chance"].item() >= 0.9


@pytest.mark.parametrize("goal", [Goal.parse("compressive>=35"), GOAL])
def test_after_three_trials_designs_hold_and_are_near_the_true_least_co2(lab, goal):
    labs = design_in_labs(lab.predictor, goal, labs=8)
    assert labs["found"].all()
    assert labs["true_chance"].mean() > labs["chance"].mean() - 0.08
    assert (labs["co2"] / labs["least_co2"]).mean() < 1.15


def test_a_design_far_from_every_trial_keeps_a_wider_margin_than_its_interval(lab):
    rich = pd.concat([MIX.assign(cement=cement, water=150) for cement in (380, 400, 420)])
    tried = lab.predictor.lab(rich.assign(compressive_mpa=true_results(rich).iloc[:, 0].to_numpy()))
    result = design(tried, MIX, Goal.parse("compressive>=30", confidence=0.95))
    assert result.mixes["compressive_lower"].iloc[0] > 32


def test_a_design_goes_to_the_datas_extreme_only_after_a_trial_there(lab):
    goal, least = Goal.parse("compressive>=25"), lab.predictor.mixes["cement"].min()
    suggestion = suggest(lab, MIX, goal)
    sheet = suggestion.sheet
    assert any("about the least cement" in note for note in suggestion.notes)
    tried = lab.predictor.lab(sheet.assign(**true_results(sheet)))
    before, after = (design(own, MIX, goal).mixes["cement"].iloc[0] for own in (lab, tried))
    assert sheet["cement"].min() == after == least < before


def test_a_limit_may_be_in_another_unit(lab):
    goal = Goal.parse(["compressive>=5000 psi", "slump>=4 in", "cement<=600 lb/yd3"])
    strength, slump, cement = Subjects(lab.predictor).resolve(goal).requirements
    limits = strength.at_least, slump.at_least, cement.at_most
    assert limits == pytest.approx((34.474, 101.6, 355.97), rel=1e-4)


def test_what_makes_the_mix_workable_is_kept_unless_the_goal_speaks_for_it(lab):
    def least(own, *limits):
        request = Request.read(own, MIX, Goal.parse(["compressive>=35", *limits]), ())
        return request.space.mixes[["water", "superplasticizer"]].min().tolist()

    saved = lab.predictor.saved
    blind = Predictor(replace(saved, properties={"compressive": saved.properties["compressive"]}))
    assert least(lab) == [146, 2.5]
    assert least(lab, "slump>=50") == [146, 0]
    assert least(blind.lab()) == [175, 2.5]
    assert least(blind.lab(), "water>=160") == [160, 2.5]


def test_a_mortar_is_told_why_a_model_of_concretes_cannot_design_it(lab):
    mortar = pd.DataFrame([{"cement": 500, "water": 250, "sand": 1500}])
    with pytest.raises(InputError, match=r"outside the data: .*Sand 1500 is outside"):
        design(lab, mortar.assign(coarse_aggregate=0, superplasticizer=0), Goal.parse(30))


def test_the_worked_example(trained, tmp_path, monkeypatch):
    page = (ROOT / "docs/design.md").read_text(encoding="utf-8")
    (_, mix), (_, first), (_, second), (_, python) = re.findall(r"```(\w+)\n(.*?)```", page, re.S)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/concrete_demo").mkdir(parents=True)
    shutil.copy(trained / "results/concrete/model.zip", "results/concrete_demo")
    (tmp_path / "mix.csv").write_text(mix)

    assert main(shlex.split(first)[1:]) == 0
    sheet = pd.read_csv("trials.csv")
    results = measure(sheet, AVERAGE_LAB, np.random.default_rng(0))
    sheet.assign(**results[["compressive_mpa", "slump_mm"]]).to_csv("trials.csv", index=False)
    assert main(shlex.split(second)[1:]) == 0

    book = pd.read_excel("design.xlsx", sheet_name=None)
    best, start = book["Mixes"].iloc[0], book["Start"].iloc[0]
    assert best["chance"] >= 0.9
    assert best["co2_kg_m3"] < 0.7 * start["co2_kg_m3"]
    assert book["Batch"]["To weigh (kg)"].iloc[0] == pytest.approx(0.03 * best["cement"])
    assert len(book["Trials"]) == 3
    assert (tmp_path / "design.png").read_bytes().startswith(b"\x89PNG")
    names = {}
    exec(python, names)
    assert names["result"].mixes["cement"].iloc[0] == best["cement"]


def test_a_material_moves_no_further_than_a_lab_usually_varies_it(lab):
    by_lab = lab.predictor.mixes.groupby("source")["cement"]
    reach = (by_lab.max() - by_lab.min()).median()
    result = design(lab, MIX.assign(cement=480, sand=650), Goal.parse("compressive>=20"))
    assert result.mixes["cement"].iloc[0] == pytest.approx(480 - reach, abs=5)
    assert any("Cast the design and ask again" in note for note in result.notes)
