"""The searches, against scikit-optimize's own and against plain cross-validation."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVR
from skopt import BayesSearchCV

from mixlens.core.settings.fitting import Tuning
from mixlens.fitting.scores import score
from mixlens.fitting.tuning.search import Search
from mixlens.fitting.validation import cross_validate
from mixlens.models import Model, Range, get_model
from mixlens.outputs.tables.tuning import search_ranges


def test_the_papers_search_is_bayes_search_cv(uhpc):
    search = Search("svr", 3, Tuning(search="paper", evaluations=7))
    ours = search.run(uhpc.schema, uhpc.cv_splits())
    encode = make_column_transformer((OneHotEncoder(), ["FS"]), remainder=StandardScaler())
    space = {
        f"svr__{n}": (r.low, r.high, "log-uniform" if r.log else "uniform")
        for n, r in search.space.items()
    }
    theirs = BayesSearchCV(
        make_pipeline(encode, SVR()),
        space,
        n_iter=7,
        optimizer_kwargs={"n_initial_points": 5, "acq_func": "EI"},
        scoring="neg_root_mean_squared_error",
        cv=PredefinedSplit(uhpc.folds.loc[uhpc.training.index, "fold"]),
        random_state=3,
    ).fit(uhpc.training[uhpc.schema.input_names], uhpc.training["TS"])
    expected = [-value for value in theirs.cv_results_["mean_test_score"]]
    assert list(ours["cv_rmse"]) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", ["svr", "rf", "gbrt", "lightgbm", "xgboost", "catboost"])
def test_the_fast_search_reports_what_its_winner_really_scores(uhpc, name):
    search = Search(name, tuning=Tuning(evaluations=4, initial_points=2))
    candidates = search.run(uhpc.schema, uhpc.cv_splits())
    folds = cross_validate(search.winner(uhpc.schema, candidates), uhpc.cv_splits()).groupby("fold")
    assert len(candidates) == 4
    assert candidates.query("best")["cv_rmse"].item() == pytest.approx(
        folds.apply(score)["rmse"].mean()
    )
    tried = pd.DataFrame(map(json.loads, candidates["params"]))
    assert all(tried[key].between(low, high).all() for key, (low, high, _) in search.space.items())


def test_a_study_can_narrow_a_range_or_fix_a_parameter(uhpc):
    search = Search("svr", 0, Tuning(evaluations=3), {"epsilon": 0.5}, {"C": (2, 3)})
    params = search.within(uhpc, uhpc.training).params
    assert params["epsilon"] == 0.5
    assert 2 <= params["C"] <= 3


def test_the_table_of_ranges_shows_what_was_really_tried(uhpc, monkeypatch):
    sizes, fit = [], RandomForestRegressor.fit

    def spy(forest, x, y):
        sizes.append(forest.n_estimators)
        return fit(forest, x, y)

    monkeypatch.setattr(RandomForestRegressor, "fit", spy)
    search = Search("rf", tuning=Tuning(evaluations=3, initial_points=2))
    table = search_ranges(search.run(uhpc.schema, uhpc.cv_splits())).set_index("parameter")
    shown = table.loc["n_estimators", ["low", "high", "tried_low", "tried_high"]]
    assert list(shown) == [50, 500, min(sizes), max(sizes)]


def test_whole_numbers_are_searched_on_a_log_scale_if_asked(uhpc, monkeypatch):
    knn = Model("kNN", KNeighborsRegressor, space={"leaf_size": Range(1, 10_000, log=True)})
    module = SimpleNamespace(MODEL=replace(knn, seeded=False))
    monkeypatch.setitem(sys.modules, "mixlens.models.knn", module)
    search = Search("knn", tuning=Tuning(evaluations=20, initial_points=20))
    tried = search_ranges(search.run(uhpc.schema, uhpc.cv_splits()))
    assert tried["tried_median"].item() < 1000  # About 100 on a log scale, and 5,000 on a linear.


def test_lightgbm_learns_a_line_from_few_rows():
    x = np.linspace(0, 1, 38)[:, None]
    fitted = get_model("lightgbm").build({}, 0).fit(x, 10 * x[:, 0])
    assert fitted.score(x, 10 * x[:, 0]) > 0.9
    many = np.linspace(0, 1, 80)[:, None]
    assert get_model("lightgbm").build({}, 0).fit(many, many[:, 0]).min_child_samples == 20
