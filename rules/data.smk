# From a study's file to its features and folds.

PINNED = {name: pin for plan in STUDIES.values() for name, pin in plan.study.downloads.items()}
# A file that is there already has no rule, so nothing can replace or delete it.
WANTED = {name: pin for name, pin in PINNED.items() if not (DOWNLOADS / name).exists()}

# Without its records Snakemake takes any file for current, so what is older than them is rebuilt.
RECORDS_BEGAN = Path(".snakemake/began")
if not RECORDS_BEGAN.exists():
    RECORDS_BEGAN.parent.mkdir(exist_ok=True)
    RECORDS_BEGAN.touch()


def downloads(plan):
    """Snakemake is not told of the user's own files, whose names it might read as wildcards."""
    pinned = [DOWNLOADS / name for name in PINNED]
    return [path for path in map(Path, plan.input_digests) if path in pinned]


def download_task(wildcards):
    given = {"download": WANTED[wildcards.file]}
    return make_task(SCRIPTS / "download.py", None, given, attempts("download", wildcards.file))


checked = per_plan(lambda plan: f".snakemake/checked/{plan.name}.pickle")


rule download:
    output:
        file=DOWNLOADS / "{file}",
    log:
        "logs/download/{file}.log",
    wildcard_constraints:
        file=one_of(WANTED),
    localrule: True
    params:
        task=download_task,
    run:
        execute(params.task, input, output, log)


rule prepare:
    """Snakemake deletes a job's outputs first, so the job that may refuse a file owns no result."""
    input:
        ancient(per_plan(downloads)),  # Data count by their digests, and not their dates.
        RECORDS_BEGAN,
    output:
        checked=".snakemake/checked/{study}.pickle",
    log:
        "logs/{study}/prepare.log",
    priority: 100
    localrule: True
    params:
        task=task("prepare"),
    run:
        execute(params.task, input, output, log)


rule publish:
    input:
        checked=checked,
    output:
        read="results/{study}/stages/read.parquet",
        findings="results/{study}/stages/findings.parquet",
        mixes="results/{study}/stages/mixes.parquet",
        preparation="results/{study}/stages/preparation.json",
    log:
        "logs/{study}/publish.log",
    priority: 100
    localrule: True
    params:
        task=task("publish"),
    run:
        execute(params.task, input, output, log)


checkpoint properties:
    """Only for a recipe with several properties, where the data say which of them get a plan."""
    input:
        checked=checked,
    output:
        names="results/{study}/stages/properties.txt",
    log:
        "logs/{study}/properties.log",
    priority: 100
    localrule: True
    params:
        task=task("properties"),
    run:
        execute(params.task, input, output, log)


rule split:
    input:
        checked=checked,
    output:
        features=STAGES + "features.parquet",
        folds=STAGES + "folds.parquet",
        schema=STAGES + "schema.json",
    log:
        LOGS + "split.log",
    priority: 100
    localrule: True
    params:
        task=task("split"),
    run:
        execute(params.task, input, output, log)
