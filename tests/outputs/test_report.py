"""A whole custom study with awkward names, from its file to its report."""

import html
import json
import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

from mixlens import models
from mixlens.fitting.estimator import StrengthModel
from mixlens.predict import Predictor
from support import CONCRETE_DEMO, QUICK, cells, dataset, project, small_tables


def page_of(made, name="own/report.html"):
    return (made.folder / "results" / name).read_text(encoding="utf-8")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def first_screen(page):
    return words(page.partition('id="answers">')[2].partition("</section>")[0])


def table_of(page, name):
    markup = page.partition(f'id="table-{name}"')[2].partition("</table>")[0]
    rows = [re.findall("<t[dh][^>]*>(.*?)</t[dh]>", row) for row in markup.split("<tr>")[1:]]
    return pd.DataFrame(rows[1:], columns=rows[0]).map(html.unescape)


@pytest.fixture(scope="module")
def page(awkward):
    return page_of(awkward)


@pytest.mark.parametrize("name", models.NAMES)
def test_every_model_takes_the_names(awkward_settings, name):
    data = dataset(**awkward_settings)
    model = StrengthModel(name, data.schema, {"iterations": 20} if name == "catboost" else {}, 0)
    assert np.isfinite(model.fit(data.training).predict(data.features)).all()


def test_the_reports_numbers_are_the_tables_numbers(awkward, page):
    metrics = awkward.table("own", "metrics")
    rmse = metrics.query("setting == 'default' and variant == 'main'").set_index(
        ["model", "validation"]
    )["rmse"]
    trials = awkward.table("own", "new_lab").set_index(["model", "trial_mixes"])["rmse"]
    rival = awkward.table("own", "best_rival").set_index("validation")["rival_rmse"]
    for text, pattern, expected in [
        (
            first_screen(page),
            "recommended model is typically off by ",
            rmse["recommended", "new_source"],
        ),
        (first_screen(page), r"uessing the average (?:is off by |\()", rmse["mean", "new_source"]),
        (first_screen(page), "its best rival, BRR[^,]*, by ", rival["new_source"]),
        (words(page), "is BRR, with an error of ", rmse["brr", "cv"]),
        (words(page), "an error of its own, ", trials["recommended", 0]),
        (words(page), "With 3 trials it is ", trials["recommended", 3]),
    ]:
        found = re.search(pattern + r"([\d.]+\d)", text)[1]
        assert float(found) == pytest.approx(expected, rel=0.006), pattern
    shown = table_of(page, "metrics")["RMSE [95% interval]"].str.split().str[0].astype(float)
    assert list(shown) == pytest.approx(list(metrics["rmse"]), rel=0.006)


def test_the_audit_shows_each_flag_in_use_and_what_was_excluded_by_hand(awkward, page):
    audit = awkward.table("own", "audit").query("action == 'flagged' and in_use")
    flags = table_of(page, "audit-flags")
    assert "9" in set(flags["Which"])
    assert flags["Rows"].astype(int).sum() == len(audit.drop_duplicates(["row", "finding"]))
    assert table_of(page, "audit-excluded").to_numpy().tolist() == [["cast in frost", "3", "3-5"]]
    assert "3 were excluded by hand" in first_screen(page)


def test_the_first_look_agrees_with_the_report_and_waits_for_no_other_model(awkward, page):
    look = first_screen(page_of(awkward, "own/first_look.html"))
    assert re.search("How wrong will it be.*? results[.]", look)[0] in first_screen(page)
    assert "What holds across labs?" in look
    needed = awkward.pending("results/own/first_look.html", "--forceall")
    assert "own/first_look" in needed
    assert not [job for job in needed if re.search("brr|tune|explain|figures", job)]


def test_the_terminals_summary_repeats_the_first_screen(awkward, page):
    summary = json.loads(page_of(awkward, "own/stages/summary.json"))
    assert summary["simulated"]
    assert all(line in first_screen(page) for line in summary["answers"])
    assert len(summary["answers"]) == 3


def test_the_page_is_whole_offline_and_inert(awkward, page):
    assert "<script" not in page
    assert "<i>" not in page
    assert "&lt;script&gt;x" in page
    assert "水泥" in page
    assert str(awkward.folder.parent) not in page
    sources = re.findall(r'src="(.{5})', page)
    figures = map(Image.open, awkward.folder.glob("results/own/figures/*.png"))
    assert sources == ["data:" for figure in figures if "Comment" not in figure.info]


def test_spreadsheets_hold_text_not_formulas(awkward):
    book = openpyxl.load_workbook(awkward.folder / "results/own/tables.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= set("snb")
    assert book["importance"]["A2"].value == "=A1"
    assert awkward.table("own", "importance")["feature"][0] == "'=A1"


def test_nested_tuning_gives_tuned_models_a_new_source_score(awkward):
    tuned = awkward.table("own", "metrics").query("setting == 'tuned'")
    assert dict(zip(tuned["validation"], tuned["selection_score"], strict=True)) == {
        "cv": True,
        "test": False,
        "new_source": False,
    }


def test_a_custom_study_predicts_from_its_own_columns(awkward, awkward_settings):
    result = Predictor.load("own", awkward.folder / "results").predict(awkward_settings["data"])
    assert (
        result["prediction"] - result[awkward_settings["target"]].astype(float)
    ).abs().median() < 0.5


def test_snakemakes_own_report(awkward):
    subprocess.run(awkward.command("--report", "flow.html"), cwd=awkward.folder, check=True)
    assert "shap_beeswarm" in (awkward.folder / "flow.html").read_text(encoding="utf-8")


def test_the_recommended_model_alone_has_no_rival_with_trials(tmp_path):
    made = project(tmp_path, {"a": small_tables(tmp_path)["uhpc"] | {"models": ["recommended"]}})
    made.run("results/a/figures/new_lab.png")
    table = made.table("a", "new_lab")
    assert set(table["model"]) == {"recommended", "trial_mean"}
    assert table.query("model == 'recommended'")["coverage"].notna().all()


def test_one_report_gathers_the_properties_of_a_plant_with_two_labs(tmp_path):
    cells(CONCRETE_DEMO, 20).drop(columns="flexural_mpa", errors="ignore").to_csv(
        tmp_path / "plant.csv", index=False
    )
    settings = {"recipe": "concrete", "data": "plant.csv", "models": ["brr", "recommended"]}
    made = project(tmp_path, {"plant": QUICK | settings | {"tuning": {"search": "none"}}})
    made.run("results/plant/report.html")
    page = page_of(made, "plant/report.html")
    overview = table_of(page, "overview").set_index("Property")
    assert list(overview.index) == ["Compressive strength", "Slump"]
    assert "will be for the table's own labs, and its 90% range." in first_screen(page)
    slump = made.table("plant/slump", "metrics").set_index(["model", "validation"])["rmse"]
    shown = float(overview.at["Slump", "Typical error"].split()[0])
    assert shown == pytest.approx(slump["recommended", "new_mix"], rel=0.006)
    assert "How wrong it is in any other lab, this table cannot tell." in first_screen(page)
    assert "The table has only 2 labs" in words(page)
    assert 'id="figure-compressive-strength_over_age"' in page
    assert len(set(ids := re.findall(' id="([^"]*)"', page))) == len(ids)
    assert set(re.findall('href="#([^"]*)"', page)) <= set(ids)
