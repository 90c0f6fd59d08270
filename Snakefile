# mixlens: from a table of concrete mixes to tested, explained models. See README.md.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/running.smk"
include: "rules/data.smk"
include: "rules/models.smk"
include: "rules/explain.smk"
include: "rules/new_lab.smk"
include: "rules/replay.smk"
include: "rules/saved.smk"
include: "rules/outputs.smk"
include: "rules/report.smk"


rule all:
    """Every output of the studies that need no download."""
    default_target: True
    input:
        *everything(USUAL),


rule literature:
    """Every output of the studies on public compilations."""
    input:
        *everything(LITERATURE),


rule audit:
    """Check the data, and fit nothing."""
    input:
        [f"results/{plan.name}/tables/audit.csv" for plan in USUAL],


for plan in STUDIES.values():
    if not workflow.is_rule(plan.name):

        rule:
            """Every output of this study."""
            name:
                plan.name
            input:
                *everything([plan]),


refuse_results_as_inputs()
