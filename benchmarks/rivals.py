"""The baselines that need environments of their own: an earlier release, and an AutoML tool."""

import io
import shutil
import subprocess
import tarfile
import venv
from collections.abc import Iterable
from pathlib import Path

from harness import ROOT, SCRATCH, copy_data, timed

RELEASE = "4f05ed6"
AUTOML = "mljar-supervised==1.3.2"
AUTOML_SCRIPT = """
import pandas as pd
from supervised import AutoML

table = pd.read_csv("automl.csv")
AutoML(mode="Explain", results_path="automl", n_jobs=2).fit(table.drop(columns="TS"), table["TS"])
"""


def environment(name: str, *requirements: object) -> Path:
    """Return the interpreter of an environment that is set up once and kept."""
    folder = SCRATCH / "environments" / name
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True)
        timed(ROOT, python, "-m", "pip", "install", "--quiet", *requirements)
        (folder / "ready").touch()
    return python


def released_run(*targets: str, files: Iterable[Path] = ()) -> float:
    """Return the seconds in which the earlier release builds these targets from nothing.

    The `files` are put in its folder, in place of any of its own.
    """
    folder = SCRATCH / "release"
    shutil.rmtree(folder, ignore_errors=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as source:
        source.extractall(folder, filter="data")
    copy_data(folder / "data")
    for file in files:
        shutil.copy(file, folder)
    python = environment("release", "-r", folder / "envs" / "requirements.txt")
    return timed(folder, python, "-m", "snakemake", *targets, "--cores", 2).seconds


def automl_report(folder: Path, table: str) -> float:
    """Return the seconds to an explained report on ready-made features, after a warm-up run."""
    python = environment("automl", AUTOML)
    (folder / "automl.csv").write_text(table)
    for _ in range(2):
        shutil.rmtree(folder / "automl", ignore_errors=True)
        seconds = timed(folder, python, "-c", AUTOML_SCRIPT).seconds
    return seconds
