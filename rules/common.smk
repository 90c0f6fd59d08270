# Load and check the config, and give the rules what they share.

import gc
import os
import re
import sys
from pathlib import Path

from filelock import FileLock, Timeout

gc.freeze()  # Searching all that Snakemake has imported for garbage would take a fifth of an idle run.

HOME = Path(workflow.basedir)
# Jobs must run the code that is fingerprinted here, even if another mixlens is installed.
sys.path.insert(0, str(HOME / "scripts"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")]))

from mixlens import models
from mixlens.outputs.catalogue import catalogue
from mixlens.project.config import load_studies, merge, read_config
from mixlens.errors import InputError
from mixlens.core.fingerprint import PACKAGE, code_digest, file_digest
from mixlens.project.plan import DOWNLOADS, Plan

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
except InputError as error:
    sys.exit(str(error))

LITERATURE = [plan for plan in PLANS.values() if plan.study.literature]
USUAL = [plan for plan in PLANS.values() if not plan.study.literature] or LITERATURE
STAGES = "results/{study}/stages/"
LOGS = "logs/{study}/"


wildcard_constraints:
    study="|".join(map(re.escape, PLANS)),
    model="|".join(models.NAMES),


def per_study(function):
    """Make a rule's input or parameter from the job's plan and its other wildcards."""
    return lambda wildcards: function(PLANS[wildcards.study], *wildcards[1:])


def code(script, *modules):
    return code_digest(HOME / "scripts" / f"{script}.py", *modules)


def model_code(script, names):
    return code(script, *(f"mixlens.models.{name}" for name in names))


def dataset(wildcards):
    return PLANS[wildcards.study].stages["data"]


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
