# Load and check the config, and give the rules what they share.

import gc
import re
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

gc.freeze()  # Searching all that Snakemake has imported for garbage would take a fifth of an idle run.

HOME = Path(workflow.basedir)
sys.path.insert(0, str(HOME / "scripts"))  # Even if another mixlens is installed.

from mixlens import models
from mixlens.core.fingerprint import edited_since_digest
from mixlens.core.settings.style import FORMATS
from mixlens.errors import InputError
from mixlens.outputs.catalogue import catalogue
from mixlens.project.config import load_studies, merge, read_config
from mixlens.project.plan import DOWNLOADS, Plan
from mixlens.project.task import make_task
from running.messages import Order
from running.workers import Workers

try:
    # Not `configfile:`, which would keep the usual studies beside those of --configfile.
    usual = Path("config.yaml")
    if not usual.exists() and Path("data").is_dir():  # The built-in studies, under --directory.
        usual = HOME / usual
    for path in workflow.overwrite_configfiles:
        read_config(Path(path))  # Snakemake has read it, but less strictly.
    given = config if "studies" in config else merge(read_config(usual), config)
    origin = ", ".join(map(str, workflow.overwrite_configfiles)) or usual
    PLANS = {name: Plan(name, study) for name, study in load_studies(given, origin).items()}
    TABLES, FIGURES = catalogue("tables"), catalogue("figures")
except InputError as error:
    sys.exit(str(error))

LITERATURE = [plan for plan in PLANS.values() if plan.study.literature]
USUAL = [plan for plan in PLANS.values() if not plan.study.literature] or LITERATURE
STAGES = "results/{plan}/stages/"
LOGS = "logs/{plan}/"
WORKERS = Workers()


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
        return make_task(HOME / "scripts" / f"{script}.py", plan, settings)

    return per_plan(make)


def execute(task, input, output, log):
    def paths(files):
        return [Path(files)] if isinstance(files, str) else [*map(Path, files)]

    inputs = {name: paths(files) for name, files in input.items()}
    outputs = {name: Path(file) for name, file in output.items()}
    order = Order(task.script, task.settings, inputs, outputs, Path(log[0]))
    done = WORKERS.run(order, lambda line: logger.info(f"{log[0]}: {line}"))
    if done.failure:
        raise WorkflowError(done.failure)
    for edited in edited_since_digest(HOME / "scripts" / f"{task.script}.py", *task.loaded):
        raise WorkflowError(f"{edited} was edited during the run. Run again.")


def everything(plan):
    return [
        f".snakemake/checked/{plan.name}.pickle",
        f"results/{plan.name}/report.html",
        f"results/{plan.name}/model.zip",
        *(f"results/{plan.name}/tables/{name}.csv" for name in plan.outputs("tables")),
        *plan.figure_files("png", *plan.study.figures.formats),
        *plan.earlier_files,
    ]


# Unlike Snakemake's own lock, this one ends with the process, so a killed run can resume.
RUNNING = FileLock(".snakemake/running.lock", blocking=False)


onstart:
    try:
        RUNNING.acquire()
    except Timeout:
        sys.exit("Another run is at work in this folder.")


onsuccess:
    # With tuning switched off, say, the old tuning table would pass for a current one.
    for plan in PLANS.values():
        for outdated in plan.outdated_files:
            outdated.unlink()


onerror:
    # Other jobs go on after a failure, so its message may have scrolled away.
    for failed in sorted(set(re.findall(r"^Logfile (\S+):", Path(log[0]).read_text(), re.M))):
        print(f"\n{failed}:\n{Path(failed).read_text()}", file=sys.stderr)
