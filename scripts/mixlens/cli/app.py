"""`mixlens app`: the engineer's workbench."""

import argparse
from importlib.util import find_spec

from mixlens.cli.options import Commands, add_results
from mixlens.cli.programs import PACKAGE, hand_over
from mixlens.errors import InputError

APP_OPTIONS = {
    "server.address": "127.0.0.1",
    "server.headless": "true",
    "server.maxUploadSize": "50",
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "minimal",
    "theme.primaryColor": "#0072B2",
}


def add_to(commands: Commands) -> None:
    app = commands.add_parser("app", help="open the graphical predictor")
    app.add_argument("--port", type=int, default=8501)
    add_results(app)
    app.set_defaults(action=_app)


def _app(arguments: argparse.Namespace) -> int:
    if find_spec("streamlit") is None:
        raise InputError("mixlens app", 'it needs an extra. In a clone, run: pip install ".[app]"')
    options = (f"--{key}={v}" for key, v in (APP_OPTIONS | {"server.port": arguments.port}).items())
    page = str(PACKAGE / "app" / "page.py")
    return hand_over("streamlit", "run", page, *options, "--", str(arguments.results))
