import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import Tab, serving
from mixlens.predict import Predictor
from support import require


@pytest.fixture(scope="session")
def workbench(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench")


@pytest.fixture(scope="session")
def server(trained, workbench):
    with serving(trained, "--workbench", workbench) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium.new_context(viewport={"width": 1280, "height": 900})


@pytest.fixture
def new_tab(browser, server, workbench):
    """Opens tabs on an empty workbench. None may show a traceback, or call another host."""
    shutil.rmtree(workbench, ignore_errors=True)
    pages, hosts = [], set()

    def open_tab(study, step="mix", address=server):
        pages.append(page := browser.new_page())
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        return Tab(page, address).open(study, step)

    yield open_tab
    for page in pages:
        expect(page.get_by_test_id("stException")).to_have_count(0)
        page.close()
    assert hosts - {None} == {"127.0.0.1"}


@pytest.fixture(scope="session")
def predictors(trained):
    return {name: Predictor.load(name, trained / "results") for name in ("uhpc", "ash", "concrete")}
