# Try `suggest` and `design` on labs that the model has not seen.


rule replay:
    input:
        data=stage("data"),
        mixes=stage("mixes"),
        preparation=stage("preparation"),
        fold_models=STAGES + "fold_models.npz",
    output:
        replays=STAGES + "replays.parquet",
    log:
        LOGS + "replay.log",
    params:
        task=task("replay"),
    run:
        execute(params.task, input, output, log)
