"""Print the speed figures, on two cores: python benchmarks/speed.py [PART ...]"""

import argparse
import hashlib
import io
import re
import statistics
from pathlib import Path

import pandas as pd
from harness import BUILT_IN, SCRATCH, SHARED, build, mixlens, project, python

from mixlens.simulate import ash

PLAIN = SHARED / "reference" / "plain_tuning.py"
COST = re.compile(r"Finished in ([\d.]+) s, with at most (\d+) MB")
REPEATS = 3


def plain_search(folder: Path, study: str, seed: int, reuse: bool) -> tuple[float, pd.DataFrame]:
    """Run the plain script on the study's own features and folds."""
    features, folds = (
        pd.read_parquet(folder / f"results/{study}/stages/{name}.parquet")
        for name in ("features", "folds")
    )
    text = features.drop(columns=["row", "source"]).assign(fold=folds["fold"]).to_csv(index=False)
    # Its scores depend on nothing but the table and the seed, and take many minutes.
    kept = SCRATCH / f"plain-{hashlib.sha256(text.encode()).hexdigest()[:16]}-{seed}.jsonl"
    seconds = float("nan")
    if not (reuse and kept.exists()):
        (folder / "plain.csv").write_text(text)
        seconds, lines = python(folder, PLAIN, "plain.csv", "--target", "TS", "--seed", seed)
        kept.write_text(lines)
    return seconds, pd.read_json(io.StringIO(kept.read_text()), lines=True).set_index("model")


def searches(folder: Path, study: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"results/{study}/tables/tuning.csv").set_index("model")


def tuning(options: argparse.Namespace) -> None:
    folder = project("tuning", {"uhpc_tensile": BUILT_IN["uhpc_tensile"]})
    ours = build(folder, "results/uhpc_tensile/tables/tuning.csv")
    theirs, plain = plain_search(folder, "uhpc_tensile", 0, reuse=False)
    both = searches(folder, "uhpc_tensile")[["seconds", "cv_rmse"]]
    print(both.join(plain[["seconds", "cv_rmse"]].add_prefix("plain_")).round(3))
    print(f"tuning.csv from nothing: {ours:.1f} s. Plain script: {theirs:.1f} s.")
    print(f"That is {theirs / ours:.1f} times as fast.")


def accuracy(options: argparse.Namespace) -> None:
    for name in options.studies:
        studies = {f"{name}_{seed}": BUILT_IN[name] | {"seed": seed} for seed in options.seeds}
        folder = project(f"accuracy_{name}", studies, keep=True)
        build(folder, *(f"results/{study}/tables/tuning.csv" for study in studies))
        ratios = pd.DataFrame(
            {
                seed: searches(folder, study)["cv_rmse"]
                / plain_search(folder, study, seed, reuse=True)[1]["cv_rmse"]
                for study, seed in zip(studies, options.seeds, strict=True)
            }
        )
        print(ratios.T.round(3))
        print(f"{name}: RMSE is {statistics.geometric_mean(ratios.stack()):.4f} of the script's.")


def waits(options: argparse.Namespace) -> None:
    folder = project("waits", {name: BUILT_IN[name] for name in ("uhpc_demo", "ash_demo")})
    print(f"Both demos from nothing: {build(folder):.0f} s")
    print(f"Largest job: {job_costs(folder)['MB'].max():.0f} MB")
    mixes = pd.read_csv(folder / "data/uhpc_demo.csv")
    for rows in (1, 10_000):
        mixes.sample(rows, replace=True, random_state=0).to_csv(folder / f"{rows}.csv", index=False)
    figure = "results/uhpc_demo/figures/shap_beeswarm.png"
    for name, words in {
        "Nothing to do": ("run", "--cores", 2),
        "One figure redrawn": ("run", figure, "--force", "--cores", 2),
        "Audit of both demos from their files": ("run", "audit", "--forceall", "--cores", 2),
        "Predict 1 mix": ("predict", "--study", "uhpc_demo", "1.csv"),
        "Predict 10,000 mixes": ("predict", "--study", "uhpc_demo", "10000.csv"),
    }.items():
        print(f"{name}: {statistics.median(mixlens(folder, *words) for _ in range(REPEATS)):.1f} s")


def scale(options: argparse.Namespace) -> None:
    costs = {}
    for times in (1, 10):
        folder = project(f"scale_{times}", {"ash_demo": BUILT_IN["ash_demo"]})
        ash.simulate(scale=times).to_csv(folder / "data/ash_demo.csv", index=False)
        print(f"{670 * times} simulated rows: {build(folder):.0f} s")
        costs[f"{670 * times} rows"] = (
            job_costs(folder).groupby("rule").agg({"s": "sum", "MB": "max"})
        )
    print(pd.concat(costs, axis=1).round().to_string())


def job_costs(folder: Path) -> pd.DataFrame:
    logs = folder / "logs"
    rows = [
        (log.relative_to(logs).parts[1].removesuffix(".log"), *map(float, found.groups()))
        for log in logs.rglob("*.log")
        if (found := COST.search(log.read_text()))
    ]
    return pd.DataFrame(rows, columns=["rule", "s", "MB"])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tuning, waits, scale, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument(
        "--studies", nargs="+", default=["uhpc_tensile", "uhpc_demo", "uhpc_flexural"]
    )
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part in ("tuning", "accuracy") and not PLAIN.exists():
            print(f"Skipping {part}: the plain script is not at {PLAIN}.")
        else:
            parts[part](arguments)
