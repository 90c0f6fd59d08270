"""Print how `suggest` and `design` fare in labs that the model has not seen.

python benchmarks/replay.py [real | simulated]
"""

import sys

import numpy as np
import pandas as pd
from harness import BUILT_IN, build, project

from mixlens.design.requirements import Goal
from mixlens.design.search import design
from mixlens.predict import Predictor
from mixlens.simulate.concrete import draw_lab
from mixlens.simulate.designing import START, design_in_labs, true_chance

PAPERS = ("uhpc_tensile", "uhpc_flexural", "ash", "scm")
CONCRETES = ("uhpc_mixes/compressive", "recycled/compressive")
GOALS = (["compressive>=35"], ["compressive>=50"], ["compressive>=50", "slump>=100"])
LABS, LABS_WITHOUT_TRIALS = 20, 1000


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


def real() -> None:
    plans = {"trials": PAPERS, "search": CONCRETES, "design": CONCRETES}
    names = [plan.partition("/")[0] for plan in (*PAPERS, *CONCRETES)]
    studies = {name: BUILT_IN[name] | {"tuning": {"search": "none"}} for name in names}
    files = {
        replay: {plan: f"results/{plan}/tables/replay_{replay}.csv" for plan in own}
        for replay, own in plans.items()
    }
    folder = project("replay", studies, keep=True)
    build(folder, *(path for paths in files.values() for path in paths.values()))
    tables = {
        replay: pd.concat(
            {plan: pd.read_csv(folder / path, index_col="method") for plan, path in paths.items()}
        )
        for replay, paths in files.items()
    }
    show("RMSE after three trial mixes, and the cut on random trials", tables["trials"])
    rmse = tables["trials"]["rmse"].unstack()
    shares = rmse.div(rmse["rival"], axis=0)
    shares.loc["mean"] = shares.mean()
    show("RMSE as a share of the best paper model's without trials", shares)
    show("Casts until one of a lab's strongest 5% is found", tables["search"].drop(columns="label"))
    show("The least-CO2 pick for a lab's median strength", tables["design"].drop(columns="label"))


def simulated() -> None:
    folder = project("replay_simulated", {"concrete_demo": BUILT_IN["concrete_demo"]}, keep=True)
    build(folder, "results/concrete_demo/model.zip")
    predictor = Predictor.load("concrete_demo", folder / "results")
    rows = {}
    for seed, texts in enumerate(GOALS):
        goal, random = Goal.parse(texts), np.random.default_rng(seed)
        untried = design(predictor.lab(), pd.DataFrame([START]), goal).mixes.iloc[:1]
        met = [true_chance(untried, draw_lab(random), goal) for _ in range(LABS_WITHOUT_TRIALS)]
        labs = design_in_labs(predictor, goal, LABS, seed)
        found = labs[labs["found"]]
        excess = found["co2"] / found["least_co2"] - 1
        rows[" and ".join(texts)] = {
            "No trials: chance stated": untried["chance"].item(),
            "No trials: met": np.mean(met),
            "Three trials: labs answered": labs["found"].mean(),
            "Three trials: chance stated": found["chance"].mean(),
            "Three trials: met": found["true_chance"].mean(),
            "Three trials: its standard error": found["true_chance"].sem(),
            "CO2 over the true least: mean": excess.mean(),
            "CO2 over the true least: worst": excess.max(),
            "Labs within 15% of the true least": (excess.dropna() <= 0.15).mean(),
        }
    show(f"Designs in {LABS} simulated labs, by the law of concrete_demo", pd.DataFrame(rows))


for part in sys.argv[1:] or ["real", "simulated"]:
    {"real": real, "simulated": simulated}[part]()
