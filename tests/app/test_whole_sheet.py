"""Mending a sheet and getting it back, in a real headless Chromium. All mixes are invented."""

import pandas as pd
import pytest
from playwright.sync_api import expect

MIXES = pd.DataFrame(
    {
        "Mix": ["007", "=B1", "Süd"],
        "Cement": [320.5, 350, 380],
        "Water": [175.5, 180, 170],
        "Sand": [780, 750, 740],
        "Coarse aggregate": [1060, 1050, 1040],
        "Superplasticizer": [2.25, 2.5, 3],
    }
)


def test_a_sheet_is_mended_in_the_app(new_tab, predictors, tmp_path):
    flawed = MIXES.rename(columns={"Sand": "Bin 2"}).assign(Water=[175.5, "18O", 170])
    with pd.ExcelWriter(path := tmp_path / "plant.xlsx") as book:
        MIXES.iloc[:1].to_excel(book, sheet_name="Last year", index=False)
        flawed.assign(Mix=["007", "B1", "Süd"]).to_excel(book, sheet_name="This year", index=False)
    original = path.read_bytes()
    tab = new_tab("concrete", "results")
    tab.type("Compressive strength (MPa)", 50)
    tab.press("Add as a trial mix")
    trials = tab.download("Trial mixes", tmp_path)

    tab.go("A whole sheet")
    tab.upload(path)
    tab.choose("Worksheet", "This year")
    tab.choose("Column D (Bin 2)", "Sand")
    tab.sees("'18O' is not a number")
    tab.sees("2 of 3 mixes are predicted")
    tab.type("Row 3, Water", 180)
    tab.reload()
    tab.sees("3 of 3 mixes are predicted")

    book = pd.read_excel(tab.download("Excel workbook", tmp_path), None, dtype=object)
    table, expected = book["Predictions"], predictors["concrete"].predict(MIXES, trials)
    assert list(table.columns[:6]) == list(flawed.columns)
    assert list(table["Mix"]) == ["007", "B1", "Süd"]
    assert list(table["Water"]) == [175.5, 180, 170]
    assert list(table["compressive (MPa)"]) == pytest.approx(list(expected["compressive"]))
    assert list(book["Trials"]["compressive_mpa"]) == [50]
    assert path.read_bytes() == original


@pytest.mark.parametrize("marks", [{"sep": ";", "decimal": ","}, {"sep": ",", "decimal": "."}])
def test_a_download_opens_in_the_spreadsheet_that_wrote_the_upload(
    new_tab, predictors, tmp_path, marks
):
    MIXES.to_csv(tmp_path / "mixes.csv", index=False, **marks)
    tab = new_tab("concrete", "sheet")
    tab.upload(tmp_path / "mixes.csv")
    download = tab.download("CSV", tmp_path)
    table, expected = pd.read_csv(download, **marks), predictors["concrete"].predict(MIXES)
    assert list(table["Mix"]) == ["007", "'=B1", "Süd"]
    for name in ("Cement", "Superplasticizer", "compressive", "co2_kg_m3"):
        assert list(table[name]) == pytest.approx(list(expected[name]))

    tab.upload(download)
    again = pd.read_csv(tab.download("CSV", tmp_path), **marks)
    assert list(again["compressive"]) == list(table["compressive"])


def test_an_ash_sheet_is_paired_with_its_control_row(new_tab, tmp_path):
    (tmp_path / "ashes.csv").write_text(
        "mix,scm_type,cement,scm,water,fine_aggregate,coarse_aggregate,strength_mpa\n"
        "Control,,380,0,190,720,1050,36\n"
        "R10,RHA,342,38,190,720,1050,\n"
        "R20,RHA,304,76,190,720,1050,\n"
    )
    tab = new_tab("ash", "sheet")
    tab.upload(tmp_path / "ashes.csv")
    tab.misses("control is needed")
    table = pd.read_csv(tab.download("CSV", tmp_path)).iloc[1:]
    assert list(table["prediction_mpa"]) == pytest.approx(list(36 * table["prediction"]))


def test_a_design_is_chosen_among_the_mixes_of_the_sheet(new_tab, tmp_path):
    flawed = MIXES.assign(Mix=["Lean", "Middle", "Rich"], Water=["x", 180, 170])
    flawed.to_csv(tmp_path / "mixes.csv", index=False)
    tab = new_tab("concrete", "sheet")
    tab.upload(tmp_path / "mixes.csv")
    tab.go("Design")
    tab.go("Among the mixes of mixes.csv")
    tab.sees("Rows left out: 1 of 3")
    tab.type("Limit (MPa)", 20)
    tab.press("Find the design")
    expect(tab.menu("Mix to batch")).to_have_value("Middle")
    tab.press("Make it my mix")
    tab.go("My mix")
    expect(tab.field("Cement")).to_have_value("350")
    tab.press("Bring back the previous mix")
    expect(tab.field("Cement")).not_to_have_value("350")
