"""What each model is told when it is scored, and which one counts as the best."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import BayesianRidge
from sklearn.preprocessing import StandardScaler

from labs_simulation import as_dataset, labs
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import best_model, summarise
from mixlens.fitting.validation import cross_validate, score_informed, score_untuned
from support import UHPC_DEMO, project


def test_weighted_runs_weigh_each_type_equally():
    data = as_dataset(labs()[["source", "real", "y"]])
    rare = data.features.index % 7 == 0
    features = data.features.assign(kind=np.where(rare, "rare", "usual"), y=data.target + 9 * rare)
    data = replace(data, features=features, schema=replace(data.schema, balance_by="kind"))
    runs = score_untuned(Choice("brr"), data, 0).query("validation == 'cv' and fold == 0")

    _, _, train, held_out = next(data.cv_splits())
    scaler = StandardScaler().fit(train[["real"]])
    balanced = len(train) / (2 * train["kind"].map(train["kind"].value_counts()))
    for variant, weights in {"main": None, "weighted": balanced}.items():
        line = BayesianRidge().fit(scaler.transform(train[["real"]]), train["y"], weights)
        expected = line.predict(scaler.transform(held_out[["real"]]))
        assert list(runs.loc[runs["variant"] == variant, "predicted"]) == pytest.approx(expected)


def test_on_the_papers_folds_the_recommended_model_knows_no_more_than_the_others():
    def predictions(data):
        model = StrengthModel("recommended", data.schema, {}, 0)
        return list(cross_validate(model, [next(data.cv_splits())])["predicted"])

    told = as_dataset(labs(), extras=["marker"])
    assert predictions(told) == predictions(as_dataset(labs().drop(columns=["source", "marker"])))


def test_on_new_labs_every_rival_gets_the_extra_inputs_too():
    data, choices = as_dataset(labs(), extras=["marker"]), [Choice("svr"), Choice("brr")]
    fits = pd.concat(score_untuned(choice, data, 0) for choice in choices)
    before = summarise(fits).query("validation == 'new_source'")
    after = summarise(score_informed(choices, fits, data, 0))
    assert after[["model", "variant"]].to_numpy().tolist() == [
        ["svr", "informed"],
        ["brr", "informed"],
    ]
    assert after["rmse"].min() < 0.7 * before["rmse"].min()


def test_the_best_model_is_the_one_that_is_explained(tmp_path):
    # XGBoost is not among the paper's models, and follows the demo's bends better than a line.
    study = UHPC_DEMO | {"models": ["brr", "xgboost"], "tuning": {"search": "none"}}
    made = project(tmp_path, {"s": study})
    made.run("results/s/tables/importance.csv", "results/s/tables/metrics.csv", cores=1)
    metrics = made.table("s", "metrics")
    errors = metrics.query("validation == 'cv'").set_index("model")["rmse"]
    assert errors["xgboost"] < errors["brr"]
    assert best_model(metrics) == "xgboost"
    assert set(made.table("s", "importance")["label"]) == {"XGBoost"}
