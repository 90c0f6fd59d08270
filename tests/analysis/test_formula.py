"""The formula that is found, and a study's own."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from labs_simulation import as_dataset, labs
from mixlens.analysis.formula.found import find_formula
from mixlens.analysis.formula.own import FormulaError, score_own
from mixlens.analysis.formula.search import FormulaSearcher
from mixlens.core.schema import Law
from mixlens.core.settings.analysis import FormulaSearch, OwnFormula

SEARCH = FormulaSearch()
FUNCTIONS = {name: getattr(math, name) for name in ("sqrt", "log", "exp")}


def predictor(data, search=SEARCH):
    searcher = FormulaSearcher(data, search).fit(data.features)
    return lambda rows: searcher.front_[-1].predict(searcher.inputs(rows))


@pytest.mark.parametrize("study", ["uhpc", "ash"])
def test_the_printed_formula_gives_the_tabulated_predictions(study, request):
    found = find_formula(request.getfixturevalue(study), SEARCH)
    chosen = found.front.query("chosen").iloc[0]
    by_hand = [eval(chosen["formula"], FUNCTIONS, mix) for mix in found.rows.to_dict("records")]
    assert by_hand == pytest.approx(list(found.rows["predicted"]))
    assert min(chosen["cv_r2"], chosen["new_source_r2"]) > 0.4


def test_a_planted_law_is_recovered_with_its_constants():
    table = labs().drop(columns="marker")
    offsets = np.random.default_rng(1).normal(0, 0.3, 16)[pd.factorize(table["source"])[0]]
    noise = np.random.default_rng(2).normal(0, 0.3, len(table))
    data = as_dataset(table.assign(y=5 + 8 * np.sqrt(table["real"]) + offsets + noise))
    constants = find_formula(data, SEARCH).constants
    assert list(constants["term"]) == ["1", "sqrt(real)"]
    assert pd.Series([5, 8]).between(constants["value_low"], constants["value_high"]).all()


def test_a_held_out_labs_results_change_nothing_that_is_predicted_for_it():
    data = as_dataset(labs())
    held_out = data.folds["source_fold"] == 0
    changed = data.features.assign(y=data.target.mask(held_out, 500 * data.features["fickle"]))
    before, after = (
        find_formula(each, SEARCH).predictions.query("validation == 'new_source' and fold == 0")
        for each in (data, replace(data, features=changed))
    )
    assert list(before["predicted"]) == list(after["predicted"])


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([Law.RISES, Law.FALLS, Law.AGE]), st.floats(-8, 8))
def test_a_law_holds_whatever_the_data_say(seed, law, slope):
    table = labs(seed)
    table = table.assign(real=1 + 90 * table["real"], y=table["y"] + slope * table["real"])
    predict = predictor(as_dataset(table, real={"law": law}))
    sweep = predict(table.iloc[[0] * 50].assign(real=np.linspace(0, 200, 50)))
    assert (np.diff(sweep) * (-1 if law == Law.FALLS else 1) >= 0).all()


def test_a_ratio_is_one_without_replacement(ash):
    assert set(predictor(ash)(ash.features.assign(SCM_pct=0.0))) == {1}


def test_a_little_fibre_of_any_shape_is_no_worse_than_none(uhpc):
    predict, plain = predictor(uhpc), uhpc.features.assign(FRI=0.0, FS="N")
    assert all((predict(plain.assign(FRI=1.0, FS=s)) >= predict(plain)).all() for s in "SHT")


@given(st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=2, max_size=2))
@settings(max_examples=10)
def test_no_mix_gets_an_absurd_value(values):
    table = pd.DataFrame({"a": np.linspace(0, 1, 100)})
    table["b"] = table["a"] + np.random.default_rng(0).normal(0, 0.1, 100)
    data = as_dataset(table.assign(y=30 + 50 * table["a"] - 50 * table["b"]))
    predicted = predictor(data)(data.features.assign(a=values[0], b=values[1]))
    assert (predicted >= 0).all()
    assert (predicted <= data.target.max() + np.ptp(data.target)).all()


def test_a_bound_that_can_apply_is_printed():
    table = pd.DataFrame({"a": np.linspace(0, 1, 100)})
    table["b"] = table["a"] + np.random.default_rng(0).normal(0, 0.1, 100)
    data = as_dataset(table.assign(y=30 + 50 * table["a"] - 50 * table["b"]))
    equation = FormulaSearcher(data, SEARCH).fit(data.features).front_[-1]
    corners = pd.DataFrame({"a": [0.1, 0.9], "b": [0.9, 0.1]})
    by_hand = [eval(equation.text, FUNCTIONS, mix) for mix in corners.to_dict("records")]
    assert by_hand == pytest.approx(equation.predict(corners))


def test_the_limits_on_size_and_length_hold(uhpc):
    assert find_formula(uhpc, FormulaSearch(max_size=12)).front["size"].max() <= 12
    assert len(find_formula(uhpc, FormulaSearch(generations=1)).front) == 2


def test_noise_gives_a_constant():
    table = labs()
    data = as_dataset(table.assign(y=np.random.default_rng(0).normal(30, 1, len(table))))
    found = find_formula(data, SEARCH)
    assert (list(found.constants["term"]), found.front.at[0, "where"]) == (["1"], "")


def test_an_own_formula_with_given_constants_is_used_as_it_stands():
    data = as_dataset(labs())
    predictions, constants = score_own("Code", OwnFormula(expression="30 + 4*real^2"), data)
    expected = 30 + 4 * data.features["real"][predictions["row"]] ** 2
    assert list(predictions["predicted"]) == pytest.approx(list(expected))
    assert constants.empty


def test_an_own_formulas_constants_are_fitted_in_each_fold():
    data = as_dataset(labs())
    formula = OwnFormula(expression="a + b*real", fit={"a": 1, "b": 1})
    predictions, constants = score_own("Line", formula, data)
    split = next(data.holdout_splits())
    line = np.polyfit(split.train["real"], split.train["y"], 1)
    own = predictions.query("validation == 'new_source' and fold == 0")["predicted"]
    assert list(own) == pytest.approx(np.polyval(line, split.held_out["real"]), rel=1e-5)
    whole = np.polyfit(data.features["real"], data.target, 1)
    assert list(constants["value"]) == pytest.approx(whole[::-1], rel=1e-5)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ({"expression": "2*rael"}, "unknown input 'rael'. The nearest is 'real'"),
        ({"expression": "y"}, "unknown input 'y'"),
        ({"expression": "log(real - 2)"}, "no value in row 0, 5, 10, 15, 20 and others"),
        ({"expression": "real*fickle", "fit": {"real": 1}}, "'real' is an input"),
    ],
)
def test_an_own_formula_that_does_not_suit_the_table_is_refused(formula, message):
    with pytest.raises(FormulaError, match=message):
        score_own("Mine", OwnFormula(**formula), as_dataset(labs()))


@pytest.mark.parametrize(
    ("given", "message"),
    [("2 +", "not arithmetic"), (3, "no input"), ({"expression": "x", "fit": {"a": 1}}, "'a'")],
)
def test_a_faulty_formula_fails_the_config_check(given, message):
    with pytest.raises(ValidationError, match=message):
        FormulaSearch(own={"Mine": given})


def test_an_own_formula_needs_a_free_name_and_a_known_property():
    search = FormulaSearch(own={"rf": "x", "Code": {"expression": "x", "property": "flow"}})
    assert list(search.problems(["rf"], ["compressive", "flow"])) == [
        "formula.own.rf: that name is taken by a model. Choose another.",
        "formula.own.rf: `property` must be one of compressive, flow.",
    ]
