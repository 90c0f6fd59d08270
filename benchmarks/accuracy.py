"""Print the four real studies' scores, as means over three seeds: python benchmarks/accuracy.py"""

import pandas as pd
from harness import BUILT_IN, build, project

STUDIES = ("uhpc_tensile", "uhpc_flexural", "ash", "scm")
SEEDS = (0, 1, 2)
TABLES = ("metrics", "new_lab", "coverage")

studies = {
    f"{name}-{seed}": BUILT_IN[name] | {"seed": seed, "tuning": {"search": "none"}}
    for name in STUDIES
    for seed in SEEDS
}
folder = project("real", studies, keep=True)
build(folder, *(f"results/{study}/tables/{table}.csv" for study in studies for table in TABLES))


def read(table: str) -> pd.DataFrame:
    parts = {
        tuple(study.split("-")): pd.read_csv(folder / f"results/{study}/tables/{table}.csv")
        for study in studies
    }
    return pd.concat(parts, names=["study", "seed", "line"]).reset_index()


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table[list(STUDIES)].assign(mean=table.mean(axis=1)).round(3).to_string()}")


metrics = read("metrics").query("variant == 'main' and validation != 'test'")
for validation, scores in metrics.groupby("validation"):
    rmse, r2 = (scores.pivot_table(score, "model", "study") for score in ("rmse", "r2"))
    gain = 100 * (1 - rmse.loc["recommended"] / rmse.drop(["recommended", "mean"]).min())
    show(f"R2, {validation}", r2)
    show(f"RMSE, {validation}", rmse)
    show("Less RMSE than the best paper model (%)", gain.to_frame("recommended").T)

trials = read("new_lab")
trials["model"] = trials["model"].where(
    trials["model"].isin(["recommended", "trial_mean"]), "refitted"
)
rmse = trials.pivot_table("rmse", ["model", "trial_mixes"], "study")
show("RMSE with trial mixes", rmse)
own = rmse.loc["recommended"]
show("Less RMSE than with none (%)", 100 * (1 - own / own.loc[0]))
intervals = pd.concat(
    [read("coverage").assign(trial_mixes=-1), trials.query("model == 'recommended'")]
)
for column in ("coverage", "coverage_low", "coverage_high", "width", "sources"):
    show(
        f"{column} (-1: all rows, no trials)", intervals.pivot_table(column, "trial_mixes", "study")
    )
