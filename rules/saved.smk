# Save the model that `mixlens predict` uses.

from mixlens.trained.origin import Origin


def origin(plan):
    return Origin.of(plan.name, plan.study, plan.config, plan.input_digests)


rule saved:
    input:
        each_property(
            data=lambda plan: plan.files("data"),
            recommended=lambda plan: f"results/{plan.key}/stages/recommended.npz",
        ),
        mixes=stage("mixes"),
        resolved=stage("preparation"),
    output:
        model="results/{study}/model.zip",
    log:
        "logs/{study}/saved.log",
    priority: 90
    localrule: True
    params:
        task=task("saved", origin=origin),
    run:
        execute(params.task, input, output, log)
