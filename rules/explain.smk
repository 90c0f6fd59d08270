# Explain the best model, and search for a formula.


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


rule formula:
    input:
        data=stage("data"),
    output:
        front=STAGES + "front.parquet",
        rows=STAGES + "formula_rows.parquet",
    log:
        LOGS + "formula.log",
    priority: 10
    params:
        task=task("formula"),
    run:
        execute(params.task, input, output, log)
