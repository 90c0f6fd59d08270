"""Scoring is honest: nothing learned sees the rows that it is scored on."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from mixlens import models
from mixlens.core.settings.fitting import Tuning
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import rank_models, score, summarise
from mixlens.fitting.tuning.search import Search
from mixlens.fitting.validation import cross_validate

SMALL = {"catboost": {"iterations": 30}, "rf": {"n_estimators": 20}, "ann": {"max_iter": 30}}


def model(name, data):
    return StrengthModel(name, data.schema, SMALL.get(name, {}), 0)


def scored(name, data):
    return cross_validate(model(name, data), data.splits()).assign(
        setting="default", variant="main"
    )


def with_other_test_rows(data):
    features = data.features.copy()
    features.loc[data.folds["role"] == "test", features.select_dtypes(float).columns] *= 7
    return Dataset(features, data.folds, data.schema)


@pytest.mark.parametrize("name", models.NAMES)
def test_changing_the_test_rows_changes_no_fitted_model(uhpc, name):
    def predictions(data):
        splits = list(data.splits(new_source=False))
        fitted = [model(name, data).fit(split.train) for split in (splits[0], splits[-1])]
        return [each.predict(uhpc.features) for each in fitted]

    np.testing.assert_array_equal(predictions(uhpc), predictions(with_other_test_rows(uhpc)))


def test_changing_the_test_rows_changes_no_search_or_choice(uhpc):
    def outcome(data):
        search = Search("svr", tuning=Tuning(evaluations=7)).run(data.schema, data.cv_splits())
        ranking = rank_models(pd.concat(scored(name, data) for name in ("svr", "brr")))
        return list(search["params"]), ranking

    assert outcome(uhpc) == outcome(with_other_test_rows(uhpc))


def test_splits_keep_rows_and_sources_apart(uhpc):
    splits = list(uhpc.splits())
    assert all(split.train.index.intersection(split.held_out.index).empty for split in splits)
    by_source = [split for split in splits if split.validation == "new_source"]
    assert sum(len(split.held_out) for split in by_source) == 178
    assert not any(set(s.train["source"]) & set(s.held_out["source"]) for s in by_source)


@pytest.mark.parametrize("name", ["lightgbm", "recommended"])
def test_a_shuffled_target_shows_no_skill(uhpc, name):
    shuffled = uhpc.features.assign(TS=np.random.default_rng(0).permutation(uhpc.target))
    scores = summarise(scored(name, Dataset(shuffled, uhpc.folds, uhpc.schema)))
    assert set(scores["validation"]) == {"cv", "test", "new_source"}
    assert scores["r2"].max() < 0.1


def test_scores_agree_with_scikit_learn(uhpc):
    predictions = scored("brr", uhpc)
    summary = summarise(predictions).set_index("validation")
    new = predictions.query("validation == 'new_source'")
    functions = (metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error)
    expected = [function(new["measured"], new["predicted"]) for function in functions]
    assert list(summary.loc["new_source", ["r2", "rmse", "mae"]]) == pytest.approx(expected)
    folds = predictions.query("validation == 'cv'").groupby("fold").apply(score)
    assert summary.at["cv", "rmse"] == pytest.approx(folds["rmse"].mean())
