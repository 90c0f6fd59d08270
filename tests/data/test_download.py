"""Downloads, against a server on loopback."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from mixlens.core.settings.reading import Download
from mixlens.data.download import fetch
from mixlens.errors import InputError
from support import UHPC_DEMO, project

DEMO = Path(UHPC_DEMO["data"])


@pytest.fixture
def served():
    handler = partial(SimpleHTTPRequestHandler, directory=DEMO.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{DEMO.name}"
        yield {"url": url, "sha256": hashlib.sha256(DEMO.read_bytes()).hexdigest()}
        server.shutdown()


def test_a_study_fetches_its_file_once(served, tmp_path):
    study = {"recipe": "uhpc", "data": "data/downloads/a.csv", "downloads": {"a.csv": served}}
    made, target = project(tmp_path, {"a": study}), "results/a/stages/features.parquet"
    made.run(target)
    assert (tmp_path / study["data"]).read_bytes() == DEMO.read_bytes()
    assert made.pending(target) == set()
    assert made.pending(target, "--forceall") == {"a/prepare", "a/split"}


def test_a_wrong_hash_is_refused(served):
    with pytest.raises(InputError, match="not the pinned"):
        fetch(Download(**served | {"sha256": "0" * 64}), Path("a.csv"))


def test_a_failed_download_says_which_file_to_put_where(served):
    with pytest.raises(InputError, match=r"Save http\S+gone as data/downloads/a\.csv"):
        fetch(Download(**served | {"url": served["url"] + "gone"}), Path("data/downloads/a.csv"))
