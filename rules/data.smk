# From a study's file to its features and folds.

# A file that is there already has no rule, so nothing can replace or delete it.
WANTED = {
    name: download
    for plan in PLANS.values()
    for name, download in plan.study.downloads.items()
    if not (DOWNLOADS / name).exists()
}


def data_files(plan):
    """Leave out a file that is neither there nor to be fetched: the script explains that better."""
    paths = map(Path, plan.study.data)
    return [path for path in paths if path.is_file() or path.name in WANTED]


def reading(plan, *names):
    return plan.settings("preparation", "split", *names, data_digests=plan.data_digests)


rule download:
    output:
        file=DOWNLOADS / "{file}",
    log:
        "logs/download/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, WANTED)) or "(?!)",
    localrule: True
    params:
        settings=lambda w: f'{{"download": {WANTED[w.file].model_dump_json()}}}',
    script:
        "../scripts/download.py"


rule prepare:
    """Snakemake deletes a job's outputs first, so the job that may refuse a file owns no result."""
    input:
        per_study(data_files),
    output:
        checked=".snakemake/checked/{study}.pickle",
    log:
        LOGS + "prepare.log",
    priority: 100
    localrule: True
    params:
        settings=per_study(reading),
        code=per_study(lambda plan: code("prepare", *plan.rules_modules)),
    script:
        "../scripts/prepare.py"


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
        # Those of `prepare` too: after a refusal, that job has no record to compare with.
        settings=per_study(lambda plan: reading(plan, "seed")),
        code=per_study(lambda plan: [code("split"), code("prepare", *plan.rules_modules)]),
    script:
        "../scripts/split.py"
