# Tables, figures and the report. The catalogue says what each of them reads.

TABLES, FIGURES = catalogue("tables"), catalogue("figures")


def entry_settings(plan, entry, *names):
    return plan.settings("simulated", *names, *entry.settings, module=entry.module)


def report_settings(plan):
    captions = {kind: list(plan.outputs(kind).values()) for kind in ("figures", "tables")}
    return plan.settings(study=plan.study, captions=captions, data_digests=plan.data_digests)


rule table:
    input:
        unpack(per_study(lambda plan, name: plan.inputs(TABLES[name]))),
    output:
        csv=report(
            "results/{study}/tables/{name}.csv",
            caption="caption.rst",
            category="{study}",
            subcategory=lambda w: TABLES[w.name].section,
            labels={"table": "{name}"},
        ),
        parquet=STAGES + "tables/{name}.parquet",
    log:
        LOGS + "tables/{name}.log",
    wildcard_constraints:
        name="|".join(TABLES),
    priority: 1
    localrule: True
    params:
        settings=per_study(lambda plan, name: entry_settings(plan, TABLES[name])),
        code=per_study(lambda plan, name: code("table", TABLES[name].module, *plan.rules_modules)),
        caption=lambda w: TABLES[w.name].caption,
    script:
        "../scripts/table.py"


rule figure:
    input:
        unpack(per_study(lambda plan, name, _: plan.inputs(FIGURES[name]))),
    output:
        figure=report(
            "results/{study}/figures/{name}.{format}",
            caption="caption.rst",
            category="{study}",
            subcategory=lambda w: FIGURES[w.name].section,
            labels={"figure": "{name}.{format}"},
        ),
    log:
        LOGS + "figures/{name}.{format}.log",
    wildcard_constraints:
        name="|".join(FIGURES),
        format="png|pdf|svg",
    localrule: True
    params:
        settings=per_study(lambda plan, name, _: entry_settings(plan, FIGURES[name], "figures")),
        code=lambda w: code("figure", FIGURES[w.name].module),
        caption=lambda w: FIGURES[w.name].caption,
    script:
        "../scripts/figure.py"


rule report:
    input:
        schema=rules.split.output.schema,
        tables=per_study(lambda plan: [plan.stage(f"tables/{n}") for n in plan.outputs("tables")]),
        figures=per_study(lambda plan: plan.figure_files("png")),
    output:
        page="results/{study}/report.html",
        workbook="results/{study}/tables.xlsx",
    log:
        LOGS + "report.log",
    localrule: True
    params:
        settings=per_study(report_settings),
        code=lambda w: [code("report"), file_digest(PACKAGE / "outputs" / "report" / "page.html")],
    script:
        "../scripts/report.py"
