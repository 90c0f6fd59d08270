# From a study's file to its features and folds.

# A file that is there already has no rule, so nothing can replace or delete it.
WANTED = {
    name: download
    for plan in PLANS.values()
    for name, download in plan.study.downloads.items()
    if not (DOWNLOADS / name).exists()
}

# Without its records Snakemake takes any file for current, so what is older than them is rebuilt.
RECORDS_BEGAN = Path(".snakemake/began")
if not RECORDS_BEGAN.exists():
    RECORDS_BEGAN.parent.mkdir(exist_ok=True)
    RECORDS_BEGAN.touch()


def data_files(plan):
    """Leave out a file that is neither there nor to be fetched: the script explains that better."""
    paths = map(Path, plan.study.data)
    return [path for path in paths if path.is_file() or path.name in WANTED]


rule download:
    output:
        file=DOWNLOADS / "{file}",
    log:
        "logs/download/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, WANTED)) or "(?!)",
    localrule: True
    params:
        task=lambda w: make_task(SCRIPTS / "download.py", None, {"download": WANTED[w.file]}),
    run:
        execute(params.task, input, output, log)


rule prepare:
    """Snakemake deletes a job's outputs first, so the job that may refuse a file owns no result."""
    input:
        ancient(per_plan(data_files)),  # They count by their digests, and not their dates.
        RECORDS_BEGAN,
    output:
        checked=".snakemake/checked/{plan}.pickle",
    log:
        LOGS + "prepare.log",
    priority: 100
    localrule: True
    params:
        task=task("prepare"),
    run:
        execute(params.task, input, output, log)


rule split:
    input:
        checked=rules.prepare.output.checked,
    output:
        read=STAGES + "read.parquet",
        findings=STAGES + "findings.parquet",
        mixes=STAGES + "mixes.parquet",
        features=STAGES + "features.parquet",
        folds=STAGES + "folds.parquet",
        schema=STAGES + "schema.json",
    log:
        LOGS + "split.log",
    priority: 100
    localrule: True
    params:
        task=task("split"),
        # After a refusal, `prepare` has no record of its own to compare with.
        prepared=task("prepare"),
    run:
        execute(params.task, input, output, log)
