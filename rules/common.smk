# Load and check the config, and give the rules what they share.

import gc
import re
import sys
from pathlib import Path

# Searching Snakemake's modules and jobs for garbage would take a fifth of an idle run.
gc.freeze()
gc.set_threshold(100_000)

HOME = Path(workflow.snakefile).parents[1]
SCRIPTS = HOME / "scripts"
sys.path.insert(0, str(SCRIPTS))  # Even if another mixlens is installed.

from mixlens import models
from mixlens.core.settings.style import FORMATS
from mixlens.errors import InputError
from mixlens.outputs.catalogue import catalogue
from mixlens.project.attempts import Attempts
from mixlens.project.config import load_studies, merge, read_config
from mixlens.project.plan import DOWNLOADS, Plan
from mixlens.project.task import make_task


def load_plans():
    """Not `configfile:`, which would keep the usual studies beside those of --configfile."""
    files = [Path(path) for path in workflow.overwrite_configfiles]
    usual = Path("config.yaml")
    if not usual.exists() and Path("data").is_dir():  # The built-in studies, under --directory.
        usual = HOME / usual
    written = {path: read_config(path) for path in files}  # Snakemake has, but less strictly.
    given = config
    if "studies" not in config:
        written[usual] = read_config(usual)
        given = merge(written[usual], config)
    studies = load_studies(given, ", ".join(map(str, files)) or usual)
    file = files[0] if files else Path("config.yaml")
    says_it_all = written.get(file) == given
    return {name: Plan(name, studies[name], file if says_it_all else None) for name in studies}


try:
    STUDIES = load_plans()
    TABLES, FIGURES = catalogue("tables"), catalogue("figures")
except InputError as error:
    sys.exit(str(error))

PLANS = {plan.key: plan for study in STUDIES.values() for plan in study.possible_parts}
BY_KEY = STUDIES | PLANS
LITERATURE = [plan for plan in STUDIES.values() if plan.study.literature]
USUAL = [plan for plan in STUDIES.values() if not plan.study.literature] or LITERATURE
STUDY_FILES = ("report.html", "model.zip", "tables/audit.csv", "stages/summary.json")
STUDY_FILES += ("tables.xlsx", "tables.docx", "tables.tex")
STAGES = "results/{plan}/stages/"
LOGS = "logs/{plan}/"


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    study=one_of(STUDIES),
    plan=one_of(PLANS),
    model=one_of(models.NAMES),


def per_plan(function):
    """Make a rule's input or setting from the job's plan and its other wildcards."""
    return lambda wildcards: function(BY_KEY[wildcards[0]], *wildcards[1:])


def stage(name):
    """An input: the stage or table of that name, as the catalogue's functions ask for it."""
    return per_plan(lambda plan, *_: plan.files(name))


def parts(study):
    """Return the plans of a study's properties. If it may have several, its data are read first."""
    if not study.has_properties:
        return [study]
    names = Path(checkpoints.properties.get(study=study.name).output.names).read_text().split()
    return [PLANS[f"{study.name}/{name}"] for name in names]


def each_property(**inputs):
    """The inputs of a job that gathers a study's properties. See `Job.properties`."""

    def gather(plan):
        return {
            f"{part.property_name}:{name}": files(part)
            for part in parts(plan)
            for name, files in inputs.items()
        }

    return unpack(per_plan(gather))


def attempts(*names):
    return Attempts.read(Path(".snakemake/attempts", " ".join(names).replace("/", " ")))


def task(script, step="", **given):
    """A job of scripts/<script>.py. `given` has a `per_plan` function for each setting of its own.

    A second rule of the same script needs a `step`, to tell their jobs apart.
    """

    def make(plan, *wildcards):
        settings = {name: function(plan, *wildcards) for name, function in given.items()}
        tried = attempts(step or script, plan.key, *wildcards)
        return make_task(SCRIPTS / f"{script}.py", plan, settings, tried)

    return per_plan(make)


def everything(studies):
    def files(study):
        yield f".snakemake/checked/{study.name}.pickle"
        for name in STUDY_FILES:
            yield f"results/{study.name}/{name}"
        for plan in parts(study):
            yield from plan.table_files
            yield from plan.figure_files("png", *plan.study.figures.formats)
            yield from plan.earlier_files

    return [lambda _, study=study: list(dict.fromkeys(files(study))) for study in studies]
