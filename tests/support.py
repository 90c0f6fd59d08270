"""What the tests share. All data here are simulated or made up."""

import io
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
import yaml

from mixlens.core.findings import Findings
from mixlens.data.dataset import Dataset
from mixlens.data.folds import assign_folds
from mixlens.data.mixes import complete, fuse, impute, masses, read_mixes, select
from mixlens.data.prepare import prepare
from mixlens.outputs.tables.data import audit
from mixlens.project.config import load_studies
from mixlens.recipes.layout import layouts
from mixlens.sheet.loaded import Sheet

ROOT = Path(__file__).parents[1]
BUILT_IN = yaml.safe_load((ROOT / "config.yaml").read_text())["studies"]
UHPC_DEMO, ASH_DEMO, CONCRETE_DEMO = (
    BUILT_IN[name] | {"data": str(ROOT / BUILT_IN[name]["data"])}
    for name in ("uhpc_demo", "ash_demo", "concrete_demo")
)
QUICK = {
    "simulated": True,
    "split": {"folds": 3, "source_folds": 3},
    "tuning": {"evaluations": 3, "initial_points": 2},
    "new_lab": {"draws": 1, "trial_mixes": [1, 3]},
    "formula": {"generations": 3},
    "figures": {"dpi": 60},
}


def study(**settings):
    return load_studies({"studies": {"test": {"data": "unused.csv"} | settings}})["test"]


def prepared(**settings):
    checked = study(**settings)
    return prepare(checked.preparation, checked.split)


def features(property_name="", **settings):
    return prepared(**settings).properties[property_name].features


def dataset(property_name="", **settings):
    checked, properties = study(**settings), prepared(**settings).properties
    folds = assign_folds(properties, checked.split, checked.seed)[property_name]
    return Dataset(properties[property_name].features, folds, properties[property_name].schema)


def audit_table(**settings):
    checked, result = study(**settings), prepared(**settings)
    rows = result.properties[""]
    data = Dataset(rows.features, pd.DataFrame(), rows.schema)
    return audit(
        result.read.reset_index(), result.findings, data, checked.preparation, checked.audit
    )


def _imputed(recipe, rows, settings):
    checked, log = study(recipe=recipe, **settings).preparation, Findings()
    table = pd.DataFrame(rows, index=range(2, len(rows) + 2))
    found = read_mixes(Sheet.of(Path("rows"), table), checked, layouts(checked))
    assert found.table.problems_in(table.index) == []
    read = complete(found.table.values, found.layout, log)
    return read, impute(read, found.layout, checked, log), found.layout, checked, log


def apply_rules(recipe, rows, **settings):
    """Return the features and findings of a few rows, given as dicts. The first is row 2."""
    read, mixes, layout, checked, log = _imputed(recipe, rows, settings)
    return fuse(select(mixes, layout, checked, log), layout, checked), log.table(read)


def imputed_mixes(recipe, rows, **settings):
    return _imputed(recipe, rows, settings)[1]


def physical_mix(recipe, rows, **settings):
    _, mixes, layout, checked, _ = _imputed(recipe, rows, settings)
    return masses(mixes, layout, checked)


def rows_with(findings, finding):
    return sorted(findings.loc[findings["finding"] == finding, "row"].dropna().unique())


def cells(demo, rows=None):
    return pd.read_csv(demo["data"], dtype="str", keep_default_na=False, nrows=rows)


def small_tables(folder):
    cells(UHPC_DEMO, 69).to_csv(folder / "uhpc.csv", index=False)
    cells(ASH_DEMO, 144).to_csv(folder / "ash.csv", index=False)
    untuned = {"tuning": {"search": "none"}}
    return {
        "uhpc": QUICK | {"recipe": "uhpc", "data": "uhpc.csv", "models": ["brr", "svr"]},
        "ash": QUICK
        | untuned
        | {"recipe": "scm", "data": "ash.csv", "models": ["svr", "lightgbm"]},
    }


def require(available, what):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@dataclass
class Project:
    folder: Path
    workflow: Path = ROOT

    def configure(self, studies):
        text = yaml.safe_dump({"studies": studies}, allow_unicode=True, sort_keys=False)
        (self.folder / "config.yaml").write_text(text, encoding="utf-8")

    def command(self, *words, cores=2):
        snakefile = str(self.workflow / "Snakefile")
        return [sys.executable, "-m", "snakemake", *words, "-s", snakefile, "--cores", str(cores)]

    def run(self, *words, cores=2, fails=False, env=None):
        done = subprocess.run(
            self.command(*words, cores=cores),
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | (env or {}),
        )
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def pending(self, *words, env=None):
        """Return the jobs that a run would start, named by their logs."""
        return set(re.findall(r"^ +log: logs/(\S+)\.log", self.run(*words, "-n", env=env), re.M))

    def table(self, study, name):
        text = (self.folder / f"results/{study}/tables/{name}.csv").read_text(encoding="utf-8")
        return pd.read_csv(io.StringIO(text))


def project(folder, studies, workflow=ROOT):
    made = Project(folder, workflow)
    made.configure(studies)
    return made
