"""From a mix to a batch sheet, in a real headless Chromium."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from mixlens.design.requirements import Goal
from mixlens.design.search import design

MIX = {
    "Cement": 300,
    "Water": 175,
    "Sand": 760,
    "Coarse aggregate": 1060,
    "Recycled aggregate": "",
    "Superplasticizer": 3,
    "Silica fume": "",
    "Fly ash": 40,
    "Slag": 40,
    "Age at testing (days)": 28,
}


def test_the_whole_path(new_tab, predictors, workbench, tmp_path):
    tab = new_tab("concrete")
    for label, value in MIX.items():
        tab.type(label, value)
    _, lower, upper = tab.figures()

    tab.go("What to cast")
    tab.press("Suggest mixes")
    cast = pd.read_excel(tab.download("Trial sheet", tmp_path))
    assert len(cast) == 3
    assert cast["compressive_mpa"].isna().all()
    tab.press("Add to My results")

    tab.go("My results")
    tab.sees("Trial mixes used: 0 of 3")
    results = predictors["concrete"].predict(cast)["compressive"].round() + 2
    tab.edit_cell(0, "Compressive (MPa)", f"{results[0]:g}")
    tab.sees("Trial mixes used: 1 of 3")
    cast.assign(compressive_mpa=results).to_excel(tmp_path / "filled.xlsx", index=False)
    tab.upload(tmp_path / "filled.xlsx")
    tab.press("Add these rows")
    tab.sees("Trial mixes used: 3 of 3")
    assert tab.figures()[2] - tab.figures()[1] < upper - lower

    tab.go("Design")
    tab.field("Limit (MPa)").fill("40")
    tab.press("Find the design")
    tab.sees("The mix with the least CO₂")
    start = pd.DataFrame([MIX]).rename(columns={"Age at testing (days)": "age_days"})
    lab = predictors["concrete"].lab(workbench / "concrete/trials.csv")
    expected = design(lab, start, Goal.parse("compressive>=40", minimize="co2"))
    whole = tab.download("The whole design", tmp_path)
    assert list(pd.read_excel(whole, "Mixes")["cement"]) == list(expected.mixes["cement"])

    strongest = expected.trade_off.iloc[-1]
    with tab.answered():
        tab.page.locator(f"[aria-label*='Mix: {strongest['mix']};']").click(force=True)
    expect(tab.menu("Mix to batch")).to_have_value(strongest["mix"])

    tab.go("Batch sheet")
    tab.type("Batch volume (litres)", "12,5")
    batch = pd.read_excel(tab.download("Batch sheet", tmp_path), None)
    weights, cement = batch["Batch"].set_index("Material").loc["Cement"], strongest["cement"]
    assert list(weights.iloc[1:3]) == pytest.approx([cement, cement / 80], rel=1e-3)
    assert len(batch["Trials"]) == 3


def test_a_goal_belongs_to_its_study_and_no_stale_design_is_shown(new_tab):
    tab = new_tab("ash", "design")
    expect(tab.menu("Find the")).to_have_value("most")
    tab.type("Limit (MPa)", 500)
    tab.press("Find the design")
    tab.sees("Nothing qualifies")
    tab.sees("Cast these next")
    tab.go("Batch sheet")
    tab.sees("falls short of the goal")
    tab.go("Design")
    tab.type("Limit (MPa)", 20)
    tab.misses("Nothing qualifies")
    tab.press("Find the design")
    tab.sees("The mix with the most replacement")

    tab.choose("Study", "uhpc")
    expect(tab.menu("Find the")).to_have_value("least")
    expect(tab.field("Limit (MPa)")).to_have_value("")
    tab.choose("Find the", "most")
    tab.choose("Study", "concrete")
    expect(tab.menu("Find the")).to_have_value("least")
    tab.type("Limit (MPa)", 40)
    tab.choose("Requirement 1", "Slump")
    expect(tab.field("Limit (mm)")).to_have_value("")
