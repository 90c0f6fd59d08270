"""SHAP values and thresholds."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVR

from labs_simulation import as_dataset, labs
from mixlens import models
from mixlens.analysis.explain.attribution import (
    interaction_table,
    partial_dependence,
    shap_table,
    subjects,
)
from mixlens.analysis.explain.permutation import BACKGROUND_ROWS, permutation_shap
from mixlens.analysis.explain.thresholds import breakpoints
from mixlens.analysis.within.effects import find_effects
from mixlens.fitting.estimator import StrengthModel
from mixlens.outputs.tables.explanation import importance
from mixlens.outputs.tables.findings import thresholds

SMALL = {"catboost": {"iterations": 50}, "rf": {"n_estimators": 20}, "ann": {"max_iter": 30}}


def explained(name, data, rows, **params):
    return list(subjects(StrengthModel(name, data.schema, params, 0), data, rows))


@pytest.mark.parametrize("name", sorted(set(models.NAMES) - {"mean"}))
def test_shap_values_add_up_from_one_base(uhpc, name):
    (subject,) = explained(name, uhpc, 12, **SMALL.get(name, {}))
    shap = shap_table(subject)
    assert set(shap["feature"]) >= set(uhpc.schema.input_names)
    # The base is what the values leave over, so it is the same for all rows only if they add up.
    assert np.ptp(shap["base"]) < 1e-3
    assert shap["shap"].std() > 1e-3


def test_sampled_shap_values_match_the_closed_form():
    background = pd.DataFrame(
        np.random.default_rng(0).random((BACKGROUND_ROWS, 3)), columns=[*"abc"]
    )
    row = pd.DataFrame({"a": [2.0], "b": [3.0], "c": [5.0]})
    values = permutation_shap(
        lambda x: (x["a"] * x["b"] + 4 * x["c"]).to_numpy(), row, background, 0
    )
    a, b, c = (background[name] for name in "abc")
    expected = [((2 - a) * (3 + b) / 2).mean(), ((3 - b) * (2 + a) / 2).mean(), 4 * (5 - c.mean())]
    assert list(values[0]) == pytest.approx(expected)


def test_without_a_test_set_only_held_out_rows_are_explained(ash):
    folds = explained("lightgbm", ash, 1000, n_estimators=10, max_depth=1)
    assert all(s.training.index.intersection(s.inputs.index).empty for s in folds)
    assert sum(len(s.inputs) for s in folds) == 660
    assert interaction_table(folds[0])["interaction"].abs().max() < 1e-9  # Stumps cannot interact.


def test_the_demos_planted_ranking_and_thresholds_are_recovered(uhpc):
    (subject,) = explained("catboost", uhpc, 1000)
    shap = shap_table(subject)
    top = list(importance(shap)["feature"][:4])
    assert top == ["FRI", "W/C", "SR", "Section"]
    curves = pd.concat(partial_dependence([subject], label) for label in top)
    effects, _, adjusted = find_effects(uhpc)
    found = thresholds(curves, shap, effects, adjusted, uhpc, 0).query("located")
    corners = found.query("kind == 'breakpoint'").groupby("feature")["value"].agg(list)
    for label, planted, tolerance in [
        ("FRI", 200, 30),
        ("W/C", 0.30, 0.025),
        ("SR", 1e-3, 7e-4),
        ("Section", 1000, 250),
    ]:
        assert min(abs(corner - planted) for corner in corners[label]) <= tolerance, label
    crossings = found.query("kind == 'zero crossing'")
    assert list(crossings["prediction_above"]) == ["higher", "lower", "higher", "lower"]


@given(st.integers(4, 15), st.floats(0.5, 5), st.sampled_from([-1, 1]))
def test_a_kink_is_found_and_a_straight_line_has_none(kink, slope, sign):
    x = np.arange(20.0)
    assert breakpoints(x, sign * slope * np.abs(x - kink)) == [kink]
    assert breakpoints(x, sign * slope * x) == []


def test_svr_predicts_as_libsvm_does():
    x = np.random.default_rng(0).normal(size=(450, 3))
    fitted = models.get_model("svr").build({}, 0).fit(x, np.sin(x).sum(axis=1))
    assert fitted.predict(x) == pytest.approx(SVR().fit(x, np.sin(x).sum(axis=1)).predict(x))


def test_a_kernel_model_on_a_large_table_is_explained_on_fewer_rows():
    data = as_dataset(labs(count=40, mixes=150))
    rows = {
        name: sum(len(subject.inputs) for subject in explained(name, data, 1000, **params))
        for name, params in {"svr": {"max_iter": 10}, "lightgbm": {"n_estimators": 2}}.items()
    }
    assert rows["lightgbm"] == 1000
    assert 100 <= rows["svr"] < 700
