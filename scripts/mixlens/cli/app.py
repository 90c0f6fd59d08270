"""`mixlens app`: the engineer's workbench."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from mixlens.cli.options import Commands, add_results
from mixlens.cli.programs import PACKAGE, hand_over
from mixlens.errors import InputError

APP_OPTIONS = {
    "server.address": "127.0.0.1",
    "server.headless": "true",
    "server.maxUploadSize": "50",
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": "false",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    "runner.fastReruns": "false",  # One run at a time, so that edits are saved in order.
    "runner.postScriptGC": "false",  # A full collection after each edit is slow.
    "theme.base": "light",
    "theme.primaryColor": "#0072B2",
}
OWN_HOSTS = ("127.0.0.1", "localhost")
"""A page from elsewhere must not reach the saved work by pointing its own name at this machine."""


def add_to(commands: Commands) -> None:
    app = commands.add_parser("app", help="open the workbench, for your browser")
    app.add_argument("--port", type=int, default=8501)
    add_results(app)
    app.add_argument(
        "--workbench",
        type=Path,
        metavar="FOLDER",
        help="where your mixes, trials and prices are kept; default: workbench, beside the results",
    )
    app.set_defaults(action=_app)


def _app(arguments: argparse.Namespace) -> int:
    if find_spec("streamlit") is None:
        raise InputError("mixlens app", 'it needs an extra. In a clone, run: pip install ".[app]"')
    results = arguments.results.absolute()
    workbench = (arguments.workbench or results.parent / "workbench").absolute()
    if workbench.resolve().is_relative_to(results.resolve()):
        raise InputError(workbench, "results can be rebuilt or deleted. Keep your work elsewhere.")
    settings = [*APP_OPTIONS.items(), ("server.port", arguments.port)]
    settings += [("server.allowedHosts", host) for host in OWN_HOSTS]
    options = (f"--{key}={value}" for key, value in settings)
    page = str(PACKAGE / "app" / "page.py")
    return hand_over("streamlit", "run", page, *options, "--", str(results), str(workbench))
