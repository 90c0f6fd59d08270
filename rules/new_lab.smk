# Fit the recommended model, and measure its error in a new lab.


rule recommend:
    input:
        data=stage("data"),
    output:
        trials=STAGES + "trials.parquet",
        ages=STAGES + "ages.parquet",
        recommended=STAGES + "recommended.npz",
        fold_models=STAGES + "fold_models.npz",
    log:
        LOGS + "recommend.log",
    priority: 30
    params:
        task=task("recommend"),
    run:
        execute(params.task, input, output, log)


rule trial_baselines:
    input:
        data=stage("data"),
        fits=per_plan(lambda plan: [*plan.fits(plan.contenders), plan.stage("informed")]),
    output:
        trials=STAGES + "trial_baselines.parquet",
    log:
        LOGS + "trial_baselines.log",
    priority: 30
    params:
        task=task("trial_baselines"),
    run:
        execute(params.task, input, output, log)
