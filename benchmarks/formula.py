"""Print the formula's RMSE on new sources: python benchmarks/formula.py [SEED ...]"""

import sys

import pandas as pd
from harness import BUILT_IN, build, project

SEEDS = [int(word) for word in sys.argv[1:]] or [0, 1, 2]
ONE_TERM = {
    "uhpc_tensile": "a + b*sqrt(FRI)",
    "uhpc_flexural": "a + b*sqrt(FRI)",
    "ash": "a + b*SCM_pct",
    "scm": "a + b*SCM_pct",
}
"""Each was picked with all sources in view, which the search is never allowed."""

studies = {
    f"{name}-{seed}": BUILT_IN[name]
    | {"seed": seed, "models": ["brr"], "tuning": {"search": "none"}}
    | {"formula": {"own": {"one term": {"expression": expression, "fit": {"a": 1, "b": 0}}}}}
    for name, expression in ONE_TERM.items()
    for seed in SEEDS
}
folder = project("formula", studies, keep=True)
build(folder, *(f"results/{s}/tables/{t}.csv" for s in studies for t in ("metrics", "formula")))

parts = {
    tuple(study.split("-")): pd.read_csv(folder / f"results/{study}/tables/metrics.csv")
    for study in studies
}
metrics = pd.concat(parts, names=["study", "seed", "line"]).reset_index()
new = metrics.query("validation == 'new_source' and model != 'brr'")
print("RMSE on new sources, mean over the seeds")
print(new.pivot_table("rmse", "model", "study")[list(ONE_TERM)].round(3).to_string())
print("\nEach seed")
print(new.pivot_table("rmse", ["model", "seed"], "study")[list(ONE_TERM)].round(3).to_string())
print("\nThe formula found on all rows")
for name in ONE_TERM:
    front = pd.read_csv(folder / f"results/{name}-{SEEDS[0]}/tables/formula.csv")
    print(f"{name}: {front.query('chosen')['formula'].item()}")
