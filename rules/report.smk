# Gather a study's properties into what its reader opens.

FIRST_TABLES = ("metrics", "coverage")


def first_inputs(plan, name):
    """Of the models, the first look waits only for the recommended one and the mean."""
    model = models.RECOMMENDED if models.RECOMMENDED in plan.study.models else plan.study.models[0]
    cheapest = {
        "predictions": plan.fits([model, models.BASELINE]),
        "trials": [plan.stage("trials")],
    }
    return {need: cheapest.get(need, files) for need, files in plan.inputs(TABLES[name]).items()}


def first_tables(plan):
    final = [file for name in ("audit", "rows") for file in plan.files(name)]
    return [*final, *(plan.stage(f"first/{name}") for name in FIRST_TABLES)]


use rule table as first_table with:
    input:
        unpack(per_plan(first_inputs)),
    output:
        csv=STAGES + "first/{name}.csv",
        parquet=STAGES + "first/{name}.parquet",
    log:
        LOGS + "first/{name}.log",
    params:
        task=task("table", step="first_table", entry=lambda plan, name: TABLES[name]),


rule first_look:
    input:
        each_property(
            data=lambda plan: plan.files("data"),
            effects=lambda plan: plan.files("effects"),
            tables=first_tables,
        ),
    output:
        page="results/{study}/first_look.html",
    log:
        "logs/{study}/first_look.log",
    localrule: True
    params:
        task=task("first_look"),
    run:
        execute(params.task, input, output, log)


rule report:
    input:
        each_property(
            data=lambda plan: plan.files("data"),
            tables=lambda plan: [plan.stage(f"tables/{name}") for name in plan.outputs("tables")],
            figures=lambda plan: plan.figure_files("png"),
        ),
        first_look=rules.first_look.output.page,  # So that whoever waits for a report gets it.
    output:
        page="results/{study}/report.html",
        workbook="results/{study}/tables.xlsx",
        word="results/{study}/tables.docx",
        latex="results/{study}/tables.tex",
        summary="results/{study}/stages/summary.json",
    log:
        "logs/{study}/report.log",
    localrule: True
    params:
        task=task("report"),
    run:
        execute(params.task, input, output, log)
