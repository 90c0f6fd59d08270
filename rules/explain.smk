# Explain the best model, compare mixes within labs, and search for a formula.


def tree_candidates(plan):
    return list(dict.fromkeys([*plan.explainable, *plan.contenders]))


rule explain:
    input:
        data=stage("data"),
        fits=per_plan(lambda plan: plan.fits(plan.explainable)),
    output:
        shap=STAGES + "shap.parquet",
        curves=STAGES + "curves.parquet",
    log:
        LOGS + "explain.log",
    priority: 15
    params:
        task=task("explain", choices=lambda plan: plan.choices(plan.explainable)),
    run:
        execute(params.task, input, output, log)


rule interactions:
    input:
        data=stage("data"),
        fits=per_plan(lambda plan: plan.fits(tree_candidates(plan))),
    output:
        interactions=STAGES + "interactions.parquet",
    log:
        LOGS + "interactions.log",
    priority: 15
    params:
        task=task("interactions", choices=lambda plan: plan.choices(tree_candidates(plan))),
    run:
        execute(params.task, input, output, log)


rule within:
    input:
        data=stage("data"),
    output:
        effects=STAGES + "effects.parquet",
        lab_effects=STAGES + "lab_effects.parquet",
        adjusted=STAGES + "adjusted.parquet",
    log:
        LOGS + "within.log",
    priority: 15
    params:
        task=task("within"),
    run:
        execute(params.task, input, output, log)


rule formula:
    input:
        data=stage("data"),
    output:
        front=STAGES + "front.parquet",
        rows=STAGES + "formula_rows.parquet",
        constants=STAGES + "constants.parquet",
        predictions=STAGES + "formula_scores.parquet",
    log:
        LOGS + "formula.log",
    priority: 10
    params:
        task=task("formula"),
    run:
        execute(params.task, input, output, log)
