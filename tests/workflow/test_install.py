"""The installed package, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from mixlens import __version__
from mixlens.cli import main
from mixlens.data.prepare import prepare
from mixlens.project.config import load_studies, read_config
from support import ASH_DEMO, ROOT, UHPC_DEMO, Project, cells

UV = str(Path(sys.executable).with_name("uv"))
TARGET = "results/uhpc_demo/stages/untuned/lightgbm.parquet"


def run(*words, cwd=None):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def predictions(folder):
    return pd.read_parquet(folder / TARGET).drop(columns="seconds")


def test_wheel_and_git_url_give_the_checkouts_results(tmp_path):
    here = tmp_path / "here"
    shutil.copytree(ROOT / "data", here / "data", ignore=shutil.ignore_patterns("downloads"))
    Project(here).run(TARGET)
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    mixlens = tmp_path / "env/bin/mixlens"
    for number, source in enumerate([next(tmp_path.glob("*.whl")), f"git+{ROOT.as_uri()}"]):
        run(
            UV,
            "pip",
            "install",
            "--python",
            tmp_path / "env",
            "--reinstall-package",
            "mixlens",
            source,
        )
        assert run(mixlens, "--version") == f"mixlens {__version__}\n"
        folder = tmp_path / f"my project {number}"
        run(mixlens, "init", folder)
        run(mixlens, "run", TARGET, "--cores", 8, cwd=folder)
        pd.testing.assert_frame_equal(predictions(folder), predictions(here))


def test_init_never_overwrites(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert main(["init", str(tmp_path), "--data", UHPC_DEMO["data"]]) == 1
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert (tmp_path / "data/templates/scm.csv").read_text().startswith("source,series,")


@pytest.mark.parametrize(
    ("recipe", "table", "rows"),
    [
        ("uhpc", cells(UHPC_DEMO).assign(**{"Notes: #1": ""}).rename(columns=str.upper), 178),
        ("scm", cells(ASH_DEMO).assign(**{"Notes: #1": ""}), 670),
        ("custom", cells(UHPC_DEMO)[["source", "cement", "water", "strength_mpa"]], 178),
    ],
    ids=["uhpc", "scm", "custom"],
)
def test_init_drafts_a_study_that_runs(tmp_path, monkeypatch, recipe, table, rows):
    table.to_csv(tmp_path / "My mixes.csv", index=False, sep=";")
    main(["init", str(tmp_path / "new"), "--data", str(tmp_path / "My mixes.csv")])
    monkeypatch.chdir(tmp_path / "new")
    study = load_studies(read_config(Path("config.yaml")))["my_mixes"]
    assert (study.recipe, len(prepare(study.preparation, study.split).features)) == (recipe, rows)
    assert "CHECK" in Path("config.yaml").read_text()
