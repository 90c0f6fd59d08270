"""The app's server, and a page that is used as an engineer would use it."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from playwright.sync_api import Page, expect

PATIENCE_SECONDS = 60
expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)


@contextmanager
def serving(folder, *options):
    """Start `mixlens app` in a folder, and give its address once it listens, on loopback alone."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "mixlens", "app", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            deadline, listening = time.monotonic() + PATIENCE_SECONDS, []
            while not listening and time.monotonic() < deadline:
                time.sleep(0.2)
                sockets = psutil.Process(server.pid).net_connections()
                listening = [one.laddr for one in sockets if one.status == "LISTEN"]
            assert listening == [("127.0.0.1", port)]
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@dataclass
class Tab:
    page: Page
    address: str

    def open(self, study, step="mix"):
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.goto(f"{self.address}/?study={study}&step={step}")
        return self._loaded()

    def reload(self):
        self.page.reload()
        return self._loaded()

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def menu(self, label):
        return self.page.get_by_role("combobox", name=re.compile(f"{re.escape(label)}$"))

    def type(self, label, text):
        if self.field(label).input_value() != str(text):
            self.field(label).fill(str(text))
            with self.answered():
                self.field(label).press("Enter")

    def choose(self, label, option, prefix=""):
        self.menu(label).click()
        self.menu(label).fill(option)
        with self.answered():
            self.page.get_by_role("option", name=prefix + option, exact=True).click()

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"{re.escape(name)}$"))

    def press(self, name):
        with self.answered():
            self.button(name).click()

    def go(self, name):
        with self.answered():
            self.page.get_by_role("radio", name=name, exact=True).click()

    def upload(self, path):
        self.page.locator("input[type=file]").set_input_files(path)
        self.page.get_by_text(path.name).and_(self.page.locator("strong")).wait_for()
        self._idle()

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.button(name).click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def edit_cell(self, row, header, text=None):
        """Type into the table's canvas, or tick a box if there is no text. Rows count from 0."""
        headers = self.page.get_by_role("columnheader", include_hidden=True)
        headers.first.wait_for(state="attached")
        grid = self.page.get_by_test_id("stDataFrame")
        grid.click(position={"x": 15, "y": 52 + 35 * row}, delay=100)
        last = headers.all_text_contents().index(header)
        for column in range(last):
            self._selected(column, row).press("ArrowRight")
        with self.answered():
            self._selected(last, row).press("Enter")
            if text is not None:
                self.page.locator(".gdg-input").fill(text)
                self.page.keyboard.press("Enter")

    def figures(self):
        """Return the first property's prediction and its bounds."""
        text = self.page.get_by_test_id("stMetric").first.inner_text()
        return [float(number) for number in re.findall(r"\d+\.?\d*", text)[-3:]]

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def misses(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)

    @contextmanager
    def answered(self):
        """Wait until the server has run the page for what is done inside."""
        self.page.evaluate(_WATCH_FOR_A_RUN)
        yield
        self.page.wait_for_function("window.hasRun")
        self._idle()

    def _selected(self, column, row):
        cell = self.page.get_by_test_id(f"glide-cell-{column}-{row}")
        expect(cell).to_have_attribute("aria-selected", "true")
        return cell

    def _loaded(self):
        self.menu("Study").wait_for()
        self._idle()
        return self

    def _idle(self):
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        expect(self.page.get_by_test_id("stSkeleton").filter(visible=True)).to_have_count(0)


_WATCH_FOR_A_RUN = """() => {
    window.hasRun = false;
    new MutationObserver(() => { window.hasRun = true; }).observe(
        document.querySelector("[data-testid=stApp]"),
        { attributeFilter: ["data-test-script-state"] },
    );
}"""
