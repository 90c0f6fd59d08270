"""The app, in a real headless Chromium."""

import re
import shutil
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from mixlens.predict import Predictor
from support import UHPC_DEMO, cells, require

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(trained):
    require(shutil.which("chromium"), "Chromium")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-m", "mixlens", "app", "--port", str(port)], cwd=trained
    ) as app:
        deadline, listening = time.monotonic() + 60, []
        while not listening and time.monotonic() < deadline:
            time.sleep(0.2)
            listening = [
                c.laddr for c in psutil.Process(app.pid).net_connections() if c.status == "LISTEN"
            ]
        try:
            assert listening == [("127.0.0.1", port)]
            yield f"http://127.0.0.1:{port}"
        finally:
            app.terminate()


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, hosts = browser.new_page(viewport={"width": 1400, "height": 1000}), set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(server)
        expect(page.get_by_text("This mix lies inside the data")).to_be_visible()
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0)
        assert hosts - {None} == {"127.0.0.1"}


def enter(page, label, value):
    field = page.get_by_role("spinbutton", name=label, exact=False).first
    field.fill(str(value))
    field.press("Enter")


def metric(page, position):
    return page.get_by_test_id("stMetricValue").nth(position)


def numbers(page, position):
    return [float(text) for text in re.findall(r"[\d.]+", metric(page, position).inner_text())]


def test_a_ratio_study_answers_the_reverse_question(page, tmp_path):
    expect(page.get_by_text("trained on simulated data")).to_be_visible()
    expect(page.get_by_text("The nearest simulated mixes")).to_be_visible()
    page.get_by_role("tab", name="Vary and design").click()
    enter(page, "Required strength", 500)
    expect(page.get_by_text("Nothing qualifies")).to_be_visible()
    enter(page, "Required strength", numbers(page, 1)[0] - 1)
    expect(page.get_by_text("The most whose lower bound meets")).to_be_visible()
    page.screenshot(path=tmp_path / "design.png")
    enter(page, "Water", 900)
    expect(page.get_by_text("Outside the data", exact=True)).to_be_visible()


def test_trial_mixes_and_a_whole_sheet(page, trained, tmp_path):
    page.get_by_role("combobox", name="Study").click()
    page.get_by_role("option", name="uhpc").click()
    expect(page.get_by_text("Ratio to the control")).to_have_count(0)
    expect(page.get_by_test_id("stMetricValue")).to_have_count(3)
    (before,), (low, high) = numbers(page, 0), numbers(page, 1)
    page.screenshot(path=tmp_path / "why.png")

    page.get_by_role("tab", name="A whole sheet").click()
    cells(UHPC_DEMO, 5).to_csv(tmp_path / "mixes.csv", index=False, sep=";")
    panel = page.get_by_role("tabpanel", name="A whole sheet")
    panel.locator("input[type=file]").set_input_files(tmp_path / "mixes.csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the predictions").click()
    expected = Predictor.load("uhpc", trained / "results").predict(tmp_path / "mixes.csv")
    assert list(pd.read_csv(download.value.path())["lower"]) == pytest.approx(
        list(expected["lower"])
    )

    page.get_by_role("tab", name="Trial mixes").click()
    enter(page, "Measured strength", round(before + 1, 1))
    page.get_by_role("button", name="Add as a trial mix").click()
    expect(metric(page, 2)).to_have_text("1")
    assert numbers(page, 0)[0] > before
    assert numbers(page, 1)[1] - numbers(page, 1)[0] < high - low
    panel = page.get_by_role("tabpanel", name="Trial mixes")
    panel.locator("input[type=file]").set_input_files(tmp_path / "mixes.csv")
    expect(metric(page, 2)).to_have_text("6")
    page.screenshot(path=tmp_path / "trials.png")
