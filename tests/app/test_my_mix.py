"""Entering a mix, in a real headless Chromium."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

FIBRE, CONTROL, SILICA = "Fibre volume (%)", "The control's strength (MPa)", "SCM SiO2 (%)"


def has_no_number(tab):
    expect(tab.page.get_by_test_id("stMetric")).to_have_count(0)
    tab.sees("No prediction")


def beside(tab, label):
    """Return the smallest box round a field, which holds its messages."""
    return tab.page.get_by_test_id("stVerticalBlock").filter(has=tab.field(label)).last


def test_a_cleared_or_bad_field_stays_as_typed_and_says_what_is_wrong(new_tab):
    tab = new_tab("uhpc")
    cement = tab.field("Cement").input_value()
    tab.sees("Volume 1 m³")
    tab.type("Silica fume", "")
    expect(tab.field("Silica fume")).to_have_value("")
    tab.sees("Volume 0.")
    for text, message in (("", "Cement is needed"), ("0", "Cement must be more than 0")):
        tab.type("Cement", text)
        expect(tab.field("Cement")).to_have_value(text)
        expect(beside(tab, "Cement")).to_contain_text(message)
        has_no_number(tab)
    tab.type("Cement", cement)
    tab.type("Water", -5)
    expect(beside(tab, "Water")).to_contain_text("is a negative mass")
    has_no_number(tab)
    tab.misses(re.compile("row 2|column B|W/C"))


def test_a_likely_slip_gets_no_number_and_no_batch_sheet(new_tab):
    tab = new_tab("concrete")
    tab.type("Age at testing (days)", "")
    tab.type("Water", "0.175")
    expect(tab.field("Age at testing (days)")).to_be_editable()
    expect(tab.field("Age at testing (days)")).to_be_visible()
    expect(beside(tab, "Water")).to_contain_text("unit slip")
    has_no_number(tab)
    tab.go("Batch sheet")
    tab.sees("unit slip")
    expect(tab.page.get_by_test_id("stTable")).to_have_count(0)


def test_a_material_of_ones_own_reaches_the_batch_sheet(new_tab, tmp_path):
    tab = new_tab("concrete", "materials")
    tab.choose("Add a material", "Calcined clay", "Add: ")
    tab.type("Density (kg/m³)", 2600)
    tab.press("Add the material")
    tab.type("Calcined clay, density (kg/m³)", "")
    tab.sees("It is not saved")
    tab.go("My mix")
    tab.type("Calcined clay", 50)
    tab.sees("Calcined clay is in no mix of the data")
    tab.sees("needs a CO₂ factor for calcined clay")
    tab.go("Batch sheet")
    weights = pd.read_excel(tab.download("Batch sheet", tmp_path)).set_index("Material")
    assert list(weights.loc["Calcined clay"].iloc[1:3]) == [50, 1]


def test_a_decimal_comma_is_a_decimal_point_and_the_mix_is_kept(new_tab):
    tab = new_tab("uhpc")
    tab.type(FIBRE, "1.5")
    with_point = tab.figures()
    tab.type(FIBRE, "1,250")
    expect(beside(tab, FIBRE)).to_contain_text("a decimal mark or a thousands mark")
    tab.type(FIBRE, "1,5")
    assert tab.figures() == with_point

    tab.choose("Study", "ash")
    tab.choose("Study", "uhpc")
    tab.reload()
    expect(tab.field(FIBRE)).to_have_value("1,5")
    assert tab.figures() == with_point


def test_the_ash_form_names_its_ashes_and_their_chemistry_follows_them(new_tab, predictors):
    tab, mixes = new_tab("ash"), predictors["ash"].mixes
    tab.sees("The same mix with cement in place of the SCM")
    expect(tab.field("Replacement (%)")).not_to_have_value("")
    names = predictors["ash"].recipe.level_names
    other = next(
        ash
        for ash in mixes.dropna(subset="scm_sio2")["scm_type"]
        if names[ash] != tab.menu("SCM type").input_value()
    )
    before = tab.field(SILICA).input_value()
    tab.choose("SCM type", names[other])
    expect(tab.field(SILICA)).not_to_have_value(before)
    tested = mixes.loc[mixes["scm_type"] == other, "scm_sio2"]
    assert (tested - float(tab.field(SILICA).input_value())).abs().min() < 0.06

    tab.type(SILICA, "")
    expect(tab.field(SILICA)).to_have_value("")
    tab.type(CONTROL, "")
    expect(beside(tab, CONTROL)).to_contain_text("control is needed")
    has_no_number(tab)


def test_the_page_reads_plainly(new_tab):
    tab = new_tab("uhpc")
    tab.sees("Simulated data")
    for field in tab.page.get_by_role("textbox").all():
        assert not re.search(r"\d{5}", field.input_value().lstrip("0."))

    bars = tab.page.get_by_test_id("stVegaLiteChart").locator("[aria-roledescription=bar]")
    bars.first.wait_for()
    tab.type(FIBRE, 0.5)
    drawn = sorted(bars.all(), key=lambda bar: bar.bounding_box()["y"])
    labels = [bar.get_attribute("aria-label").replace("\N{MINUS SIGN}", "-") for bar in drawn]
    sizes = [abs(float(re.search(r"\(MPa\): (\S+);", label)[1])) for label in labels]
    assert sizes == sorted(sizes, reverse=True)

    tab.go("Nearest mixes")
    table = tab.page.get_by_test_id("stTable")
    for words in ("Cement (kg/m³)", "Fibre type", "Measured strength (MPa)"):
        expect(table).to_contain_text(words)
    expect(table).not_to_contain_text(re.compile(r"\b(FS|F/C|TS)\b"))
    expect(table.get_by_role("row").nth(1)).to_be_in_viewport(ratio=0.99)

    tab.choose("Fibre type", "none")
    tab.type(FIBRE, "")
    tab.go("Vary one thing")
    expect(tab.page.get_by_test_id("stAlert").last).to_contain_text(re.compile("type.*length"))
    expect(tab.page.get_by_test_id("stVegaLiteChart")).to_have_count(0)


def test_on_a_phone_each_field_is_in_view_with_the_answer(new_tab):
    tab = new_tab("concrete")
    tab.page.set_viewport_size({"width": 390, "height": 760})
    for label in ("Cement", "Age at testing (days)"):
        tab.field(label).click()
        expect(tab.field(label)).to_be_in_viewport(ratio=0.99)
        expect(tab.page.get_by_test_id("stMetric").first).to_be_in_viewport(ratio=0.99)
    assert tab.page.get_by_test_id("stMain").evaluate("page => page.scrollWidth") <= 390


def test_each_figure_is_the_predictors_and_prices_are_the_engineers(new_tab, predictors, workbench):
    mix = {"cement": 300, "water": 170, "sand": 780, "coarse_aggregate": 1080}
    prices = {"Cement": "0,12", "Water": 0, "Sand": 0.02, "Coarse aggregate": 0.01}
    tab = new_tab("concrete")
    for label in ("Recycled aggregate", "Superplasticizer", "Silica fume", "Fly ash", "Slag"):
        tab.type(label, "")
    for label, mass in zip(prices, mix.values(), strict=True):
        tab.type(label, mass)
    tab.type("Age at testing (days)", 7)
    expected = predictors["concrete"].predict(pd.DataFrame([mix | {"age_days": 7}])).iloc[0]
    columns = ["compressive", "compressive_lower", "compressive_upper"]
    assert tab.figures() == pytest.approx(list(expected[columns]), abs=0.051)
    expect(tab.page.get_by_test_id("stMetric")).to_have_count(3)
    tab.sees("Cost needs a price for cement")

    tab.go("Materials")
    tab.type("Cement, CO₂ (kg/kg)", 840)
    tab.sees("0.84 for 840 kg per tonne")
    tab.type("Cement, CO₂ (kg/kg)", "")
    for label, price in prices.items():
        tab.type(f"{label}, price per kg", price)
    tab.sees("Cost 62.4 per m³")  # 36 + 0 + 15.6 + 10.8
    own = predictors["concrete"].with_materials(workbench / "concrete/materials.csv")
    assert own.materials["cement"].price_per_kg == 0.12
