"""Suggested mixes, and their replay on labs that the model has not seen."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.design.replay import casts_to_find_the_strongest, replay, unseen_labs
from mixlens.design.requirements import Goal
from mixlens.design.search import design
from mixlens.design.suggestions import suggest
from mixlens.errors import InputError
from mixlens.fitting.new_lab import recommend
from mixlens.outputs.tables.replay import replay_design, replay_trials
from mixlens.predict import Predictor
from mixlens.simulate.concrete import draw_mixes
from mixlens.simulate.designing import START
from support import ASH_DEMO, QUICK, UHPC_DEMO, cells, project

STARTS = {
    "uhpc": cells(UHPC_DEMO).query("fiber_volume_pct == '2'").iloc[[-2]].drop(columns="source"),
    "ash": cells(ASH_DEMO).iloc[[2]].assign(control_strength_mpa="40").drop(columns="source"),
    "concrete": pd.DataFrame([START]),
}


@pytest.mark.parametrize(
    ("study", "words", "results"),
    [
        ("uhpc", (), {"strength_mpa": 12}),
        ("ash", ("--require", "30"), {"strength_mpa": 36}),
        ("concrete", ("--require", "compressive@7>=30"), {"compressive_7d_mpa": 33}),
        ("concrete", (), {"compressive_mpa": 50, "slump_mm": 140}),
    ],
)
def test_a_filled_sheet_serves_as_trials_and_is_not_suggested_again(
    labs, command, study, words, results
):
    _, sheet, _ = command("suggest", study, STARTS[study], *words)
    assert len(sheet) == 3
    assert sheet[list(results)].isna().all(axis=None)
    sheet.assign(**results).to_csv("trials.csv", index=False)
    assert labs[study].predictor.trials("trials.csv").checked().mixes["mix"].nunique() == 3

    _, further, _ = command("suggest", study, STARTS[study], *words, "--trials", "trials.csv")
    assert list(further["mix"]) == ["Trial 4", "Trial 5", "Trial 6"]
    assert not pd.concat([sheet, further]).drop(columns="mix").duplicated().any()


@pytest.mark.parametrize(("study", "limit"), [("concrete", "compressive>=50"), ("ash", "30")])
def test_mixes_that_wait_for_their_results_are_not_suggested_again(labs, study, limit):
    lab, start, goal = labs[study], STARTS[study], Goal.parse(limit)
    waiting = suggest(lab, start, goal).sheet
    further = suggest(lab.predictor.lab(waiting), start, goal).sheet
    assert not pd.concat([waiting, further]).drop(columns="mix").duplicated().any()


def test_a_custom_study_gets_suggestions(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"dose": random.uniform(0, 2, 60), "heat": random.uniform(20, 90, 60)})
    table["gain"] = 10 + 4 * table["dose"] + table["heat"] / 10 + random.normal(0, 0.2, 60)
    table.to_csv(tmp_path / "own.csv", index=False)
    own = {"recipe": "custom", "data": "own.csv", "features": ["dose", "heat"], "target": "gain"}
    project(tmp_path, {"own": QUICK | own}).run("results/own/model.zip", cores=1)
    lab = Predictor.load("own", tmp_path / "results").lab()
    sheet = suggest(lab, table[:1], Goal.parse(maximize="gain")).sheet
    assert list(sheet) == ["mix", "dose", "heat", "gain"]
    assert 4 * sheet["dose"][0] + sheet["heat"][0] / 10 > 15


def test_it_covers_the_candidates_and_not_one_corner_of_them(labs):
    strong, weak = (
        STARTS["concrete"].assign(cement=480, sand=640),
        STARTS["concrete"].assign(cement=130, slag=200),
    )
    mixes = pd.concat([mix.assign(water=175 + step) for mix in (strong, weak) for step in range(5)])
    assert set(suggest(labs["concrete"], mixes, count=2).sheet["cement"]) == {130, 480}


def test_with_a_goal_the_strongest_candidate_comes_first(labs):
    lab, mixes = labs["concrete"], draw_mixes(np.random.default_rng(1), 20)
    strongest = lab.predictor.predict(mixes).nlargest(1, "compressive")
    sheet = suggest(lab, mixes, Goal.parse(maximize="compressive"), count=1).sheet
    assert sheet["cement"].item() == strongest["cement"].item()
    with pytest.raises(InputError, match="breaks a limit"):
        suggest(lab, mixes, Goal.parse("cement>=900"))


def test_casts_for_least_co2_are_bolder_than_the_design_that_needs_none(labs):
    lab, goal = labs["concrete"], Goal.parse("compressive>=50")
    casts = lab.predictor.predict(suggest(lab, STARTS["concrete"], goal).sheet)
    assert (casts["co2_kg_m3"] < design(lab, STARTS["concrete"], goal).mixes["co2_kg_m3"][0]).all()


@pytest.fixture(scope="module")
def folds(uhpc):
    return recommend(uhpc, NewLabReplay(draws=1), 0).folds


def test_a_replay_scores_all_methods_on_the_same_untested_mixes(uhpc, folds):
    outcomes = replay(uhpc, folds, uhpc.features["FRI"], 0)
    trials = outcomes.query("replay == 'trials'")
    times = trials.pivot(index=["source", "row"], columns="method", values="times")
    assert (times.nunique(axis=1) == 1).all()
    assert ((times["chosen"] == 0).groupby("source").sum() >= 3).all()

    rival = uhpc.target.rename("measured").reset_index().assign(model="brr", label="BRR")
    run = {"setting": "default", "validation": "new_source", "variant": "main"}
    table = replay_trials(
        outcomes, rival.assign(predicted=rival["measured"] + 2, **run), ["brr"], 0
    )
    rmse = table.set_index("method")["rmse"]
    assert rmse["rival"] == pytest.approx(2)
    assert rmse["chosen"] < rmse["random"] < rmse["none"]


def test_a_replayed_lab_is_unseen_and_its_results_do_not_steer_the_first_casts(uhpc, folds):
    random = np.random.default_rng(0)
    lab = next(unseen_labs(uhpc, folds, pd.Series(dtype=float), random))
    own = uhpc.features.loc[lab.inputs.index, "source"].unique()
    assert not set(own) & set(folds[0].regressor.sources)
    reversed_lab = replace(lab, measured=-lab.view.forecast.prediction + 40)
    casts = casts_to_find_the_strongest(reversed_lab, random).set_index("method")["casts"]
    assert casts["random"] == (lab.size + 1) / 2
    assert casts["prediction"] == lab.size
    assert casts["suggested"] > 1


def test_the_design_table_counts_only_the_labs_that_got_an_answer():
    picks = {"source": list("abcd"), "met": [1, 0, 1, None], "saving": [0.1, 0.2, 0.3, None]}
    row = replay_design(pd.DataFrame(picks).assign(replay="design", method="chance_90"), 0).iloc[0]
    assert list(row[["answered", "met", "saving"]]) == pytest.approx([3 / 4, 2 / 3, 0.2])
    assert row["met_low"] < row["met"] < row["met_high"]
