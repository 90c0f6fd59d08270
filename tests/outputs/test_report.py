"""A whole custom study with awkward names, from its file to its report."""

import html
import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixlens import models
from mixlens.fitting.estimator import StrengthModel
from mixlens.outputs.report.answers import Answers
from mixlens.predict import Predictor
from support import QUICK, dataset, project, small_tables

FEATURES = ["w/b [%]", "$5 mix$", "=A1", "<b>", "水泥"]
TARGET = "slump <i>{x}"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("my study")
    table = pd.DataFrame(random.uniform(1, 2, (60, 5)).round(2), columns=FEATURES)
    table["<b>"] = random.choice(["=SUM(A1)", "<script>x</script>", "$\\frac$", "粉煤灰", ""], 60)
    table[TARGET] = 9 * table["=A1"] - 5 * table["w/b [%]"] - 6 + random.normal(0, 0.3, 60).round(2)
    table["Lab"] = np.repeat([f"=lab <{i}>" for i in range(6)], 10)
    table.assign(cure=20.0).mask(table == 1.5).to_csv(folder / "my mixes.csv", index=False)
    return QUICK | {
        "recipe": "custom",
        "data": str(folder / "my mixes.csv"),
        "target": TARGET,
        "features": FEATURES,
        "source": "Lab",
        "derived": {"ratio": "`$5 mix$` / 水泥"},
        "extra_inputs": ["cure"],
        "credit": "<script>credit</script>",
        "models": ["brr", "recommended"],
        "tuning": QUICK["tuning"] | {"nested": True},
    }


@pytest.fixture(scope="module")
def made(settings, tmp_path_factory):
    made = project(tmp_path_factory.mktemp("report"), {"own": settings})
    made.run()
    return made


@pytest.fixture(scope="module")
def page(made):
    return (made.folder / "results/own/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", models.NAMES)
def test_every_model_takes_the_names(settings, name):
    data = dataset(**settings)
    model = StrengthModel(name, data.schema, {"iterations": 20} if name == "catboost" else {}, 0)
    assert np.isfinite(model.fit(data.training).predict(data.features)).all()


def test_the_reports_numbers_are_the_tables_numbers(made, page):
    answers = html.unescape(page.partition('id="answers"')[2].partition("</section>")[0])
    metrics = (
        made.table("own", "metrics")
        .query("setting == 'default'")
        .set_index(["model", "validation"])
    )
    trials = made.table("own", "new_lab").set_index(["model", "trial_mixes"])["rmse"]
    for pattern, expected in {
        r"BRR, with RMSE ([\d.]+\d)": metrics.at[("brr", "cv"), "rmse"],
        r"Recommended has RMSE ([\d.]+\d)": metrics.at[("recommended", "new_source"), "rmse"],
        r"Guessing the mean gives ([\d.]+\d)": metrics.at[("mean", "new_source"), "rmse"],
        r"RMSE goes from ([\d.]+\d)": trials["recommended", 0],
        r"RMSE goes from [\d.]+ to ([\d.]+\d)": trials["recommended", 3],
        r"=A1 has ([\d.]+)%": made.table("own", "importance")["share_pct"][0],
    }.items():
        assert float(re.search(pattern, answers)[1]) == pytest.approx(expected, rel=0.006), pattern
    shown = page.partition('id="table-metrics"')[2].partition("</table>")[0]
    column = [re.findall("<td>(.*?)</td>", row)[5] for row in shown.split("<tr>")[2:]]
    assert list(map(float, column)) == pytest.approx(
        list(made.table("own", "metrics")["rmse"]), rel=0.006
    )


def test_the_report_says_when_a_model_is_no_better_than_the_mean(made, settings):
    stages = (made.folder / "results/own/stages/tables").glob("*.parquet")
    tables, schema = (
        {path.stem: pd.read_parquet(path) for path in stages},
        dataset(**settings).schema,
    )
    assert "No better" not in str(Answers(tables, schema).by_question())
    tables["metrics"].loc[tables["metrics"]["model"] == "brr", "rmse"] = 99
    assert "No better than guessing the mean on new sources: BRR" in str(
        Answers(tables, schema).by_question()
    )


def test_the_page_is_whole_offline_and_inert(made, page):
    assert "<script" not in page
    assert "<i>" not in page
    assert "&lt;script&gt;x" in page
    assert "水泥" in page
    assert str(made.folder.parent) not in page
    sources = re.findall(r'src="(.{5})', page)
    assert sources == ["data:"] * len(list(made.folder.glob("results/own/figures/*.png")))


def test_spreadsheets_hold_text_not_formulas(made):
    book = openpyxl.load_workbook(made.folder / "results/own/tables.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= set("snb")
    assert book["importance"]["A2"].value == "=A1"
    assert made.table("own", "importance")["feature"][0] == "'=A1"


def test_nested_tuning_gives_tuned_models_a_new_source_score(made):
    tuned = made.table("own", "metrics").query("setting == 'tuned'")
    assert dict(zip(tuned["validation"], tuned["selection_score"], strict=True)) == {
        "cv": True,
        "test": False,
        "new_source": False,
    }


def test_a_custom_study_predicts_from_its_own_columns(made, settings):
    result = Predictor.load("own", made.folder / "results").predict(settings["data"])
    assert (result["prediction"] - result[TARGET].astype(float)).abs().median() < 0.5


def test_snakemakes_own_report(made):
    subprocess.run(made.command("--report", "flow.html"), cwd=made.folder, check=True)
    assert "shap_beeswarm" in (made.folder / "flow.html").read_text(encoding="utf-8")


def test_the_recommended_model_alone_is_told_from_its_refitted_self(tmp_path):
    made = project(tmp_path, {"a": small_tables(tmp_path)["uhpc"] | {"models": ["recommended"]}})
    made.run("results/a/figures/new_lab.png")
    table = made.table("a", "new_lab")
    assert set(table["model"]) == {"recommended", "recommended_refitted", "trial_mean"}
    assert table.query("model == 'recommended'")["coverage"].notna().all()
