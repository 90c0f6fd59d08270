"""The installed package, outside the checkout and without the development extras."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from mixlens import __version__
from mixlens.cli import main
from support import BUILT_IN, CONCRETE_DEMO, QUICK, ROOT, UHPC_DEMO, Project, cells

UV = Path(sys.executable).with_name("uv")
FIT = "results/uhpc_demo/stages/untuned/svr.parquet"
NOT_RUN = {"app", "literature", "--profile"}
"""They need an extra, the network or a cluster, and have tests of their own."""


def run(*words, cwd=None):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{words}: {done.stderr[-4000:]}"
    return done.stdout


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The folder of programs of a new environment, which has the wheel and nothing else."""
    folder = tmp_path_factory.mktemp("install") / "Mes études"
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    run(UV, "venv", "--python", sys.executable, folder / "env")
    run(UV, "pip", "install", "--python", folder / "env", next(folder.glob("*.whl")))
    return folder / "env/bin"


def start_project(programs, folder):
    run(programs / "mixlens", "init", folder)
    quicken(folder)
    for name, rows in (("mixes", None), ("mix", 1), ("trials", 3)):
        table = cells(CONCRETE_DEMO, rows)
        table.to_csv(folder / f"{name}.csv", index=False)
        table.to_excel(folder / f"{name}.xlsx", index=False)


def quicken(folder):
    """Keep a project's simulated demos to their first rows, with few models and short searches."""
    path = folder / "config.yaml"
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    for name, study in config["studies"].items():
        study["literature"] = name != "uhpc_demo"  # The others are built only if asked for.
        study |= QUICK | {"models": ["svr", "recommended"], "tuning": {"search": "none"}}
        if str(study["data"]).endswith("_demo.csv"):
            cells({"data": folder / study["data"]}, 144).to_csv(folder / study["data"], index=False)
    path.write_text(yaml.safe_dump(config), encoding="utf-8")


def readme_commands():
    """Yield the README's commands, with a simulated study for each one that needs a download."""
    text = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S))
    demos = {s["recipe"]: name for name, s in BUILT_IN.items() if s.get("simulated")}
    for name, study in BUILT_IN.items():
        if study.get("literature"):
            text = re.sub(rf"\b{name}\b", demos[study["recipe"]], text)
    for line in re.split(r"\n|&&", text.replace("\\\n", "")):
        words = shlex.split(line, comments=True)
        if words and words[0] in ("cd", "mixlens", "snakemake") and not NOT_RUN & set(words):
            yield words


def test_the_readmes_commands(programs):
    here = programs.parents[1] / "A project"
    start_project(programs, here)
    commands = list(readme_commands())
    assert {"init", "run", "predict"} <= {words[1] for words in commands}
    for program, *words in commands:
        if program == "cd":
            here = here / words[0]
            start_project(programs, here)
        else:  # A project has no Snakefile of its own.
            run(
                programs / "mixlens", *(["run"] if program == "snakemake" else []), *words, cwd=here
            )


def test_the_wheel_gives_the_checkouts_results_and_snakemakes_report(programs, tmp_path):
    installed, checkout = tmp_path / "installed", tmp_path / "checkout"
    for folder in (installed, checkout):
        start_project(programs, folder)
    rows = "results/uhpc_demo/tables/rows.csv"
    run(programs / "mixlens", "run", FIT, rows, cwd=installed)
    Project(checkout).run(FIT)
    fits = (pd.read_parquet(f / FIT).drop(columns="seconds") for f in (installed, checkout))
    pd.testing.assert_frame_equal(*fits)
    run(programs / "mixlens", "run", rows, "--report", "snakemake.html", cwd=installed)
    assert "rows.csv" in (installed / "snakemake.html").read_text("utf-8")


def test_a_git_url_installs_the_workflow_too(programs, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    run(UV, "pip", "install", "--python", programs.parent, "--reinstall-package", "mixlens", source)
    assert run(programs / "mixlens", "--version") == f"mixlens {__version__}\n"
    run(programs / "mixlens", "init", tmp_path)
    assert "rule report" in run(programs / "mixlens", "run", "-n", cwd=tmp_path)


def test_init_never_overwrites(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert main(["init", str(tmp_path), "--data", UHPC_DEMO["data"]]) == 1
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert (tmp_path / "data/templates/scm.csv").read_text().startswith("source,series,")
