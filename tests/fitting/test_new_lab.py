import numpy as np
import pandas as pd
import pytest

from mixlens.core.runs import Validation, Variant
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.mixes import fuse
from mixlens.fitting.age_curves import held_out_age_curves
from mixlens.fitting.new_lab import recommend
from mixlens.fitting.trial_baselines import assess_baselines
from mixlens.outputs.tables.new_lab import coverage, coverage_by_lab, new_lab
from mixlens.recipes.layout import layouts
from mixlens.simulate.concrete import true_results
from support import CONCRETE_DEMO, dataset, prepared

SETTINGS = NewLabReplay(draws=2, trial_mixes=[1, 3])
DEMO = CONCRETE_DEMO | {"split": {"source_folds": 3}}


@pytest.fixture(scope="module")
def data():
    return dataset("compressive", **DEMO)


@pytest.fixture(scope="module")
def result(data):
    return recommend(data, SETTINGS, seed=0)


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("water", lambda mixes: 1.1 * mixes["water"]),
        ("age_days", lambda mixes: 7.0),
        ("fly_ash", lambda mixes: mixes["fly_ash"] + 40),
    ],
)
def test_the_demos_laws_are_recovered(data, result, column, change):
    demo = prepared(**DEMO)
    mixes = demo.mixes.loc[data.features.index].query("age_days == 28")
    both = mixes, mixes.assign(**{column: change})
    inputs = (fuse(own, layouts(demo.preparation)[0], demo.preparation) for own in both)
    before, after = map(result.regressor.predict, inputs)
    true_before, true_after = (true_results(own)["compressive_mpa"] for own in both)
    assert np.mean(after / before - 1) == pytest.approx(np.mean(true_after / true_before - 1), 0.25)
    assert np.std(before / true_before) < 0.06


def rival(data, name, errors):
    run = {"row": data.features.index, "measured": data.target, "predicted": data.target + errors}
    labels = {"model": name, "label": name, "variant": Variant.MAIN}
    return pd.DataFrame(run).assign(validation=Validation.NEW_SOURCE, **labels)


def test_the_best_rival_is_corrected_on_the_recommended_models_rows(data, result):
    offsets = 4 * (pd.factorize(data.features["source"])[0] % 2 - 0.5)
    rivals = pd.concat([rival(data, "bad", 9), rival(data, "good", offsets)])
    trials = pd.concat([result.trials, assess_baselines(rivals, data, SETTINGS, seed=0)])
    runs = trials.query("scope == 'trials'").groupby(["model", "trial_mixes"])
    assert len({frozenset(zip(run["draw"], run["row"], strict=True)) for _, run in runs}) == 1
    rmse = new_lab(trials, data, SETTINGS, 0).set_index(["model", "trial_mixes"])["rmse"]
    assert set(rmse.index.levels[0]) == {"recommended", "good", "trial_mean"}
    assert rmse["good", 0] == pytest.approx(2)
    assert rmse["good", 3] < 0.5


def test_each_lab_counts_equally_in_the_coverage(data, result):
    rows = result.trials.query("scope == 'all'")
    large = rows[rows["source"] == rows["source"].iloc[0]].assign(lower=0, upper=1000)
    small = rows[-1:].assign(lower=0, upper=0)
    trials = pd.concat([large, small])
    assert coverage(trials, data, SETTINGS, 0)["coverage"].item() == pytest.approx(0.5)
    by_lab = coverage_by_lab(trials)
    assert by_lab[["rows", "coverage"]].to_numpy().tolist() == [[1, 0], [len(large), 1]]


def test_age_curves_are_the_held_out_predictions(data, result, uhpc):
    curves = held_out_age_curves(data, result.folds)
    assert curves["mix"].nunique() == 3
    assert (curves.groupby("mix")["predicted"].diff().dropna() > -1e-9).all()
    first = curves.dropna(subset="measured").merge(
        result.trials.query("scope == 'all'"), on=["row", "measured"]
    )
    assert len(first) == 3
    np.testing.assert_allclose(first[["predicted_x", "lower_x"]], first[["predicted_y", "lower_y"]])
    assert held_out_age_curves(uhpc, []).empty
