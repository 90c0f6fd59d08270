# Fit, tune and score the models, one job for each.

SLOW_MODELS = ("catboost", "rf", "gbrt", "ann", "recommended")


def search(plan, model):
    return {
        "model": model,
        "seed": plan.study.seed,
        "tuning": plan.study.tuning.model_copy(update={"nested": False}),
        "overrides": plan.choice(model).overrides,
        "ranges": plan.study.search_ranges.get(model, {}),
    }


def choosing(plan, names, *settings, **others):
    """The settings of a job that works on the best of these models."""
    return plan.settings("seed", *settings, choices=list(map(plan.choice, names)), **others)


def slow_first(wildcards):
    return 20 if wildcards.model in SLOW_MODELS else 10


rule fit:
    input:
        data=dataset,
    output:
        predictions=STAGES + "untuned/{model}.parquet",
    log:
        LOGS + "fit/{model}.log",
    priority: slow_first
    params:
        settings=per_study(lambda plan, model: plan.settings("seed", choice=plan.choice(model))),
        code=lambda w: model_code("fit", [w.model]),
    script:
        "../scripts/fit.py"


rule tune:
    input:
        data=dataset,
    output:
        candidates=STAGES + "searches/{model}.parquet",
    log:
        LOGS + "tune/{model}.log",
    priority: slow_first
    params:
        settings=per_study(lambda plan, model: plan.settings(search=search(plan, model))),
        code=lambda w: model_code("tune", [w.model]),
    script:
        "../scripts/tune.py"


rule fit_tuned:
    input:
        data=dataset,
        candidates=rules.tune.output.candidates,
    output:
        predictions=STAGES + "tuned/{model}.parquet",
    log:
        LOGS + "fit_tuned/{model}.log",
    priority: 5
    params:
        settings=per_study(
            lambda plan, model: plan.settings(
                search=search(plan, model), nested=plan.study.tuning.nested
            )
        ),
        code=lambda w: model_code("fit_tuned", [w.model]),
    script:
        "../scripts/fit_tuned.py"


rule sensitivity:
    input:
        data=dataset,
        fits=per_study(lambda plan: plan.fits(plan.contenders)),
    output:
        predictions=STAGES + "sensitivity.parquet",
        skipped=STAGES + "skipped.parquet",
    log:
        LOGS + "sensitivity.log",
    priority: 10
    params:
        settings=per_study(
            lambda plan: choosing(plan, plan.contenders, runs=plan.recipe.sensitivities)
        ),
        code=per_study(lambda plan: model_code("sensitivity", plan.contenders)),
    script:
        "../scripts/sensitivity.py"
