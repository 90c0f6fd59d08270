"""The report's sentences, from tables that were made up to call for them."""

import numpy as np
import pandas as pd
import pytest

from mixlens.core.findings import Action, Finding
from mixlens.data.dataset import Dataset
from mixlens.outputs.report import page
from mixlens.outputs.report.answers import accuracy, attention, comparison
from mixlens.outputs.report.answers.drivers import drivers, what_holds
from mixlens.outputs.report.answers.limits import limits
from mixlens.outputs.report.answers.replays import replays
from mixlens.outputs.report.content import Content, Part
from support import CONCRETE_DEMO, UHPC_DEMO, dataset, study


def metrics(holdout="new_source", **rmse):
    rows = [
        {"model": model, "label": model.upper(), "validation": validation, "rmse": error * share}
        for model, error in ({"recommended": 4.0, "rf": 4.4, "mean": 5.0} | rmse).items()
        for validation, share in (("cv", 0.5), (holdout, 1))
    ]
    return pd.DataFrame(rows).assign(setting="default", variant="main", r2=0.3)


def content_with(data, findings):
    columns = ["row", "column", "finding", "action", "detail", "source"]
    tables = {
        "metrics": metrics(),
        "rows": pd.DataFrame({"fate": ["read"], "rows": [999]}),
        "audit": pd.DataFrame(findings, columns=columns, dtype=object).assign(in_use=False),
    }
    return Content("a", study(**UHPC_DEMO), {"": Part(data, tables)}, {})


@pytest.mark.parametrize(
    ("rmse", "ending"),
    [
        (4.0, "off by 4.00 MPa. Guessing the average is off by 5.00 MPa."),
        (4.9, "That is little better than guessing the average (5.00 MPa)."),
        (5.0, "That is no better than guessing the average (5.00 MPa)."),
    ],
)
def test_a_model_that_is_no_better_than_the_average_is_called_so(uhpc, rmse, ending):
    assert accuracy.error(Part(uhpc, {"metrics": metrics(recommended=rmse)})).short.endswith(ending)


def test_the_recommended_models_range_is_not_credited_to_another_model(uhpc):
    coverage = pd.DataFrame([{"rmse": 3.0, "level": 0.9, "width": 8.0, "coverage": 0.88}])
    tables = {"metrics": metrics().query("model != 'recommended'"), "coverage": coverage}
    assert "recommended model is typically off by 3.00" in accuracy.error(Part(uhpc, tables)).short


def test_the_error_of_a_ratio_is_explained(ash):
    answer = accuracy.error(Part(ash, {"metrics": metrics(recommended=0.18)}))
    assert "0.180 in the strength ratio, which is 18% of the control's strength" in answer.short


@pytest.mark.parametrize(
    ("sources", "whose", "why"),
    [
        ([""], "lab", "names no labs"),
        (["A"], "lab", "only 1 lab"),
        (["A", "B"], "labs", "only 2 labs"),
    ],
)
def test_a_table_with_few_labs_says_what_it_cannot_know(uhpc, sources, whose, why):
    features = uhpc.features.assign(source=np.resize(sources, len(uhpc.features)))
    data = Dataset(features, uhpc.folds.assign(group=uhpc.folds["mix"]), uhpc.schema)
    coverage = pd.DataFrame([{"level": 0.9, "width": 8.0, "coverage": 0.88}])
    answer = accuracy.error(Part(data, {"metrics": metrics("new_mix"), "coverage": coverage}))
    assert f"Its 90% range for the table's own {whose} is 8.00 MPa wide" in answer.short
    assert answer.short.endswith("in any other lab, this table cannot tell.")
    assert why in answer.evidence[0]


def test_the_best_rival_is_named_even_where_it_wins(uhpc):
    new = {"validation": "new_source", "standing": "clear winner", "variant": "informed"}
    tables = {
        "metrics": metrics(),
        "model_differences": pd.DataFrame([new | {"model": "rf", "label": "RF", "rmse": 3.5}]),
        "best_rival": pd.DataFrame(
            [new | {"rmse": 4.0, "rival_label": "RF", "rival_rmse": 3.5, "standing": "behind"}]
        ),
    }
    data = Dataset(uhpc.features, uhpc.folds.assign(mix=0), uhpc.schema)
    answer = comparison.best(Part(data, tables))
    assert answer.short == (
        "In new labs, RF is the clear winner. The recommended model is off by 4.00 MPa, and its "
        "best rival, RF with the same extra inputs, by 3.50 MPa, which is clearly less."
    )
    assert any("100% of the rows that it holds out have the same mix" in s for s in answer.evidence)


def test_only_what_holds_within_labs_is_stated_as_a_finding(uhpc):
    table = pd.DataFrame(
        [
            ("F/C", "", "labs disagree", 3.0, 31, 11),
            ("FRI", "", "holds across labs", 8.0, 28, 27),
            ("FS", "H", "holds across labs", -2.0, 9, 8),
            ("S/C", "", "only tells labs apart", np.nan, 0, np.nan),
        ],
        columns=["feature", "level", "verdict", "effect", "labs_varied", "labs_agree"],
    ).assign(low=0.0, high=235.0, labs_agree_unadjusted=lambda t: t["labs_agree"])
    thresholds = pd.DataFrame(
        {"feature": "FRI", "value": [129.0, 200.0], "located": [False, True]}
    ).assign(unit="", prediction_above="")
    answer = drivers(Part(uhpc, {"drivers": table, "thresholds": thresholds}))
    assert answer.short == (
        "Tensile strength rises with fibre reinforcing index (27 of 28 labs). It is lower with "
        "fibre type “hooked” (8 of 9 labs). Labs disagree on silica fume / cement. Sand / cement "
        "only tells labs apart."
    )
    assert "bends at 200" in answer.evidence[-1]
    assert "129" not in str(answer)


def test_two_measures_of_one_thing_are_one_finding():
    names = ["water_cement", "water_binder", "age_days"]
    table = pd.DataFrame({"feature": names, "effect": [-9, -8, 7], "level": ""})
    table = table.assign(verdict="holds across labs", labs_agree=9, labs_varied=9)
    assert what_holds(Part(dataset("compressive", **CONCRETE_DEMO), {"drivers": table})) == (
        "Compressive strength falls with water / cement (9 of 9 labs). It rises with age (9 of 9 "
        "labs)."
    )


def test_limits_name_each_ash_and_say_what_they_are_not(ash):
    limit = {"limit_pct": [26.66, 30, None], "limit_reached": [True, False, True]}
    screening = pd.DataFrame(limit).join(pd.DataFrame(limit).add_prefix("pooled_"))
    screening = screening.assign(
        scm_type=["RHA", "WSA", "XYZ"], pooled_limit_low=[19, 0, 0], pooled_limit_high=32.4
    ).assign(mixes=9, sources=[10, 2, 3], note="")
    levels = pd.DataFrame({"rule": ["pooled", "paper"], "level": [20.0, 19.5]})
    levels = levels.assign(scm_type="XYZ", reducing_below=0.98)
    answer = limits(Part(ash, {"screening": screening, "screening_levels": levels}))
    assert answer.short.endswith(
        "rice husk ash 26.7% (19 to 32), wheat straw ash at least 30.0% (only 2 labs) and XYZ "
        "under 20.0% (up to 32). These screen materials, and are no design limits."
    )
    assert answer.evidence[-1].startswith("XYZ (the table does not spell it out): under 20.0%")
    assert answer.evidence[-1].endswith("By the paper's rule: under 19.5%.")
    assert "at least 30.0% (95% interval from 0.0)" in answer.evidence[-2]


def test_a_replay_in_a_handful_of_labs_makes_no_headline(uhpc):
    def short(labs):
        casts = {"method": ["random", "own_casts", "suggested"], "casts": [9.5, 5.3, 2.4]}
        return replays(
            Part(uhpc, {"replay_search": pd.DataFrame(casts).assign(sources=labs)})
        ).short

    assert short(42).endswith("in 2.4 casts, against 9.5 at random.")
    assert short(2) == "Too few labs tested enough mixes to tell."


def test_an_input_that_is_nearly_the_target_is_flagged_above_every_answer(uhpc):
    leak = {"column": "cube 2", "finding": Finding.NEARLY_THE_TARGET, "detail": "It is close."}
    markup = page.html(content_with(uhpc, [leak | {"action": Action.FLAGGED}]))
    after_the_title = markup.partition("</h1>")[2].lstrip()
    assert after_the_title.startswith('<p class="alarm" role="alert">The input “cube 2” is nearly')


def test_an_abbreviation_in_the_title_alone_is_spelled_out(uhpc):
    assert "Ultra-high-performance" in page.html(content_with(uhpc, []))


def test_the_first_screen_says_why_rows_are_left_out(uhpc):
    reasons = ["no result", "no result", "repeat"]
    findings = [
        {"row": 900 + n, "finding": reason, "action": Action.LEFT_OUT}
        for n, reason in enumerate(reasons)
    ]
    answer = attention.data(content_with(uhpc, findings))
    assert answer.short.endswith("the commonest reason to leave one out is “no result”.")
    assert answer.evidence[0] == "Rows left out: no result, 2; repeat, 1."


def test_the_terminal_asks_for_a_check_only_if_a_row_is_left_out_or_flagged(uhpc):
    content = content_with(uhpc, [])
    assert attention.rows_need_a_look(content)
    content.first.tables["rows"]["rows"] = len(uhpc.features)
    assert not attention.rows_need_a_look(content)
