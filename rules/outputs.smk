# Tables and figures. The catalogue says what each of them reads.


rule table:
    input:
        unpack(per_plan(lambda plan, name: plan.inputs(TABLES[name]))),
    output:
        csv=report(
            "results/{plan}/tables/{name}.csv",
            caption="caption.rst",
            category="{plan}",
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
        task=task("table", entry=lambda plan, name: TABLES[name]),
        caption=lambda w: TABLES[w.name].caption,
    run:
        execute(params.task, input, output, log)


rule figure:
    input:
        unpack(per_plan(lambda plan, name, _: plan.inputs(FIGURES[name]))),
    output:
        figure=report(
            "results/{plan}/figures/{name}.{format}",
            caption="caption.rst",
            category="{plan}",
            subcategory=lambda w: FIGURES[w.name].section,
            labels={"figure": "{name}.{format}"},
        ),
    log:
        LOGS + "figures/{name}.{format}.log",
    wildcard_constraints:
        name="|".join(FIGURES),
        format="|".join(FORMATS),
    localrule: True
    params:
        task=task(
            "figure",
            entry=lambda plan, name, _: FIGURES[name],
            file_format=lambda plan, name, ending: ending,
        ),
        caption=lambda w: FIGURES[w.name].caption,
    run:
        execute(params.task, input, output, log)


rule study_audit:
    input:
        each_property(audit=lambda plan: plan.files("audit")),
        read=stage("read"),
    output:
        csv="results/{study}/tables/audit.csv",
    log:
        "logs/{study}/tables/audit.log",
    wildcard_constraints:
        study=one_of(name for name, study in STUDIES.items() if study.has_properties),
    priority: 1
    localrule: True
    params:
        task=task("study_audit"),
    run:
        execute(params.task, input, output, log)
