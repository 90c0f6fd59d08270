# Fit, tune and score the models, one job for each.

SLOW_MODELS = ("catboost", "rf", "gbrt", "ann", "recommended")
SEARCH = {
    "choice": Plan.choice,
    "tuning": lambda plan, _: plan.study.tuning.model_copy(update={"nested": False}),
    "ranges": lambda plan, model: plan.study.search_ranges.get(model, {}),
}


def slow_first(wildcards):
    return 20 if wildcards.model in SLOW_MODELS else 10


rule fit:
    input:
        data=stage("data"),
    output:
        predictions=STAGES + "untuned/{model}.parquet",
    log:
        LOGS + "fit/{model}.log",
    priority: slow_first
    params:
        task=task("fit", choice=Plan.choice),
    run:
        execute(params.task, input, output, log)


rule informed:
    input:
        data=stage("data"),
        fits=per_plan(lambda plan: plan.fits(plan.contenders)),
    output:
        predictions=STAGES + "informed.parquet",
    log:
        LOGS + "informed.log",
    priority: 10
    params:
        task=task("informed", choices=lambda plan: plan.choices(plan.contenders)),
    run:
        execute(params.task, input, output, log)


rule tune:
    input:
        data=stage("data"),
    output:
        candidates=STAGES + "searches/{model}.parquet",
    log:
        LOGS + "tune/{model}.log",
    priority: slow_first
    params:
        task=task("tune", **SEARCH),
    run:
        execute(params.task, input, output, log)


rule fit_tuned:
    input:
        data=stage("data"),
        candidates=rules.tune.output.candidates,
    output:
        predictions=STAGES + "tuned/{model}.parquet",
    log:
        LOGS + "fit_tuned/{model}.log",
    priority: 5
    params:
        task=task("fit_tuned", **SEARCH, nested=lambda plan, _: plan.study.tuning.nested),
    run:
        execute(params.task, input, output, log)


rule sensitivity:
    input:
        data=stage("data"),
        fits=per_plan(lambda plan: plan.fits(plan.contenders)),
    output:
        predictions=STAGES + "sensitivity.parquet",
        skipped=STAGES + "skipped.parquet",
    log:
        LOGS + "sensitivity.log",
    priority: 10
    params:
        task=task(
            "sensitivity",
            choices=lambda plan: plan.choices(plan.contenders),
            runs=lambda plan: plan.recipe.sensitivities,
        ),
    run:
        execute(params.task, input, output, log)
