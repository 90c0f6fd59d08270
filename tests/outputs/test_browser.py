"""The report in a real headless Chromium: on a laptop, on a phone and printed to A4."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from support import require

A4_TEXT_WIDTH_PX = 688


@pytest.fixture(scope="module")
def tab(awkward):
    require(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page()
        tab.goto((awkward.folder / "results/own/report.html").as_uri())
        yield tab
        browser.close()


def letters(text):
    """Keep what every machine has a font for, however the lines were broken."""
    return re.sub(r"[^\w.]", "", text, flags=re.ASCII)


def test_the_answers_fit_a_laptops_screen(tab):
    tab.set_viewport_size({"width": 1280, "height": 800})
    box = tab.locator("#answers").bounding_box()
    assert box["y"] + box["height"] <= 800


def test_a_phone_does_not_scroll_sideways_and_can_enlarge_a_figure(tab):
    tab.set_viewport_size({"width": 390, "height": 844})
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    image = tab.locator("#figure-validations img")
    small = image.bounding_box()["width"]
    image.click()
    assert image.bounding_box()["width"] > 2 * small
    image.click()
    assert image.bounding_box()["width"] == small


def test_print_keeps_every_tables_last_row_and_column(tab, tmp_path):
    require(shutil.which("pdftotext"), "poppler-utils")
    tab.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    command = ["pdftotext", "-raw", tmp_path / "report.pdf", "-"]
    printed = letters(subprocess.run(command, capture_output=True, check=True).stdout.decode())
    tables = tab.locator("table").all()
    assert len(tables) > 15
    for table in tables:  # In order, so that one table cannot stand in for another.
        for row in ("thead tr", "tbody tr:last-child"):
            _, found, printed = printed.partition(letters(table.locator(row).text_content()))
            assert found, table.locator(row).text_content()


def test_no_table_is_wider_than_the_paper(tab):
    """Chromium would shrink the whole page to fit one, and other browsers would cut it."""
    tab.set_viewport_size({"width": A4_TEXT_WIDTH_PX, "height": 1000})
    tab.emulate_media(media="print")
    widest = tab.evaluate("document.documentElement.scrollWidth")
    tab.emulate_media(media="null")
    assert widest == A4_TEXT_WIDTH_PX
