# Load and check the config, and give the rules what they share.

import gc
import re
import sys
from pathlib import Path

gc.freeze()  # Searching all that Snakemake has imported for garbage would take a fifth of an idle run.

HOME = Path(workflow.snakefile).parents[1]
SCRIPTS = HOME / "scripts"
sys.path.insert(0, str(SCRIPTS))  # Even if another mixlens is installed.

from mixlens import models
from mixlens.core.settings.style import FORMATS
from mixlens.errors import InputError
from mixlens.outputs.catalogue import catalogue
from mixlens.project.config import load_studies, merge, read_config
from mixlens.project.plan import DOWNLOADS, Plan
from mixlens.project.task import make_task


def load_plans():
    """Not `configfile:`, which would keep the usual studies beside those of --configfile."""
    files = [Path(path) for path in workflow.overwrite_configfiles]
    usual = Path("config.yaml")
    if not usual.exists() and Path("data").is_dir():  # The built-in studies, under --directory.
        usual = HOME / usual
    for path in files:
        read_config(path)  # Snakemake has read it, but less strictly.
    given = config if "studies" in config else merge(read_config(usual), config)
    studies = load_studies(given, ", ".join(map(str, files)) or usual)
    file = files[0] if files else Path("config.yaml")
    says_it_all = file.exists() and read_config(file) == given
    return {name: Plan(name, studies[name], file if says_it_all else None) for name in studies}


try:
    STUDIES = load_plans()
    TABLES, FIGURES = catalogue("tables"), catalogue("figures")
except InputError as error:
    sys.exit(str(error))

PLANS = STUDIES
LITERATURE = [plan for plan in STUDIES.values() if plan.study.literature]
USUAL = [plan for plan in STUDIES.values() if not plan.study.literature] or LITERATURE
STAGES = "results/{plan}/stages/"
LOGS = "logs/{plan}/"


wildcard_constraints:
    study="|".join(map(re.escape, PLANS)),
    plan="|".join(map(re.escape, PLANS)),
    model="|".join(models.NAMES),


def per_plan(function):
    """Make a rule's input or setting from the job's plan and its other wildcards."""
    return lambda wildcards: function(PLANS[wildcards[0]], *wildcards[1:])


def stage(name):
    """An input: the stage or table of that name, as the catalogue's functions ask for it."""
    return per_plan(lambda plan, *_: plan.files(name))


def parts(plan):
    """Return the plans of a study's properties."""
    return [plan]


def each_property(**inputs):
    """The inputs of a job that gathers a study's properties. See `Job.properties`."""

    def gather(plan):
        return {
            f"{part.property_name}:{name}": files(part)
            for part in parts(plan)
            for name, files in inputs.items()
        }

    return unpack(per_plan(gather))


def task(script, **given):
    """A job of scripts/<script>.py. `given` has a `per_plan` function for each setting of its own."""

    def make(plan, *wildcards):
        settings = {name: function(plan, *wildcards) for name, function in given.items()}
        return make_task(SCRIPTS / f"{script}.py", plan, settings)

    return per_plan(make)


def everything(plan):
    return [
        f".snakemake/checked/{plan.name}.pickle",
        f"results/{plan.name}/report.html",
        f"results/{plan.name}/model.zip",
        *(f"results/{plan.name}/tables/{name}.csv" for name in plan.outputs("tables")),
        *plan.figure_files("png", *plan.study.figures.formats),
        *plan.earlier_files,
    ]
