# Gather a study's properties into what its reader opens.


def captions(plan):
    return {kind: list(plan.outputs(kind).values()) for kind in ("figures", "tables")}


rule report:
    input:
        each_property(
            schema=lambda plan: plan.files("schema"),
            tables=lambda plan: [plan.stage(f"tables/{name}") for name in plan.outputs("tables")],
            figures=lambda plan: plan.figure_files("png"),
        ),
    output:
        page="results/{study}/report.html",
        workbook="results/{study}/tables.xlsx",
    log:
        "logs/{study}/report.log",
    localrule: True
    params:
        task=task("report", captions=captions),
    run:
        execute(params.task, input, output, log)
