# Measure the error in a new lab, and save the model that `mixlens predict` uses.


rule recommend:
    input:
        data=dataset,
        mixes=rules.split.output.mixes,
    output:
        trials=STAGES + "trials.parquet",
        model="results/{study}/model.zip",
    log:
        LOGS + "recommend.log",
    priority: 30
    params:
        settings=per_study(lambda plan: reading(plan, "new_lab", "seed", "simulated")),
        code=lambda w: code("recommend"),
    script:
        "../scripts/recommend.py"


rule trial_baselines:
    input:
        data=dataset,
        fits=per_study(lambda plan: plan.fits(plan.contenders)),
    output:
        trials=STAGES + "trial_baselines.parquet",
    log:
        LOGS + "trial_baselines.log",
    priority: 30
    params:
        settings=per_study(lambda plan: choosing(plan, plan.contenders, "new_lab")),
        code=per_study(lambda plan: model_code("trial_baselines", plan.contenders)),
    script:
        "../scripts/trial_baselines.py"
