# Explain the best model, and search for a formula.


def tree_candidates(plan):
    return list(dict.fromkeys([*plan.explainable, *plan.contenders]))


rule explain:
    input:
        data=dataset,
        fits=per_study(lambda plan: plan.fits(plan.explainable if plan.explainable[1:] else [])),
    output:
        shap=STAGES + "shap.parquet",
        curves=STAGES + "curves.parquet",
    log:
        LOGS + "explain.log",
    priority: 15
    params:
        settings=per_study(lambda plan: choosing(plan, plan.explainable, "explain")),
        code=per_study(lambda plan: model_code("explain", plan.explainable)),
    script:
        "../scripts/explain.py"


rule interactions:
    input:
        data=dataset,
        fits=per_study(lambda plan: plan.fits(tree_candidates(plan))),
    output:
        interactions=STAGES + "interactions.parquet",
    log:
        LOGS + "interactions.log",
    priority: 15
    params:
        settings=per_study(lambda plan: choosing(plan, tree_candidates(plan), "explain")),
        code=per_study(lambda plan: model_code("interactions", tree_candidates(plan))),
    script:
        "../scripts/interactions.py"


rule formula:
    input:
        data=dataset,
    output:
        front=STAGES + "front.parquet",
        rows=STAGES + "formula_rows.parquet",
    log:
        LOGS + "formula.log",
    priority: 10
    params:
        settings=per_study(lambda plan: plan.settings("formula", "seed")),
        code=lambda w: code("formula"),
    script:
        "../scripts/formula.py"
