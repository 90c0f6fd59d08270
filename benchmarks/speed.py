"""Print the speed figures and their baselines: python benchmarks/speed.py [PART ...]"""

import argparse
import io
import json
import re
import shutil
import statistics
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import rivals
from harness import BUILT_IN, ROOT, SCRATCH, build, copy_data, mixlens, project, timed

from mixlens.simulate import ash

FIRST_SIX = ("uhpc_demo", "ash_demo", "uhpc_tensile", "uhpc_flexural", "ash", "scm")
COST = re.compile(r"Finished in ([\d.]+) s")
REPEATS = 3
UHPC_MIX = """\
cement,silica_fume,quartz_powder,sand,water,superplasticizer,fiber_type,fiber_volume_pct,\
fiber_length_mm,fiber_diameter_mm
800,200,150,1000,185,30,straight steel,2,13,0.2
"""


def whole(options: argparse.Namespace) -> None:
    """Six reports from nothing, against the earlier release."""
    reports = [f"results/{study}/report.html" for study in FIRST_SIX]
    ours = build(project("whole", {study: BUILT_IN[study] for study in FIRST_SIX}), *reports)
    print(f"Now: {ours.seconds:.0f} s, largest process {ours.megabytes:.0f} MB.", flush=True)
    theirs = rivals.released_run(*reports)
    print(f"{rivals.RELEASE}: {theirs:.0f} s. That is {theirs / ours.seconds:.2f} times as fast.")


def first(options: argparse.Namespace) -> None:
    """The first page from the UHPC workbook, against an AutoML tool; and a first prediction."""
    folder = project("first", {"uhpc_tensile": BUILT_IN["uhpc_tensile"]})
    ours = build(folder, awaiting="results/uhpc_tensile/first_look.html")
    theirs = rivals.automl_report(
        folder, paper_table(folder).drop(columns="fold").to_csv(index=False)
    )
    print(f"First page: {ours.appeared:.1f} s, of a run of {ours.seconds:.0f} s.")
    print(f"{rivals.AUTOML}: {theirs:.1f} s. That is {ours.appeared / theirs:.2f} of its time.")

    shutil.rmtree(folder := SCRATCH / "engineer", ignore_errors=True)
    seconds = mixlens(ROOT, "init", folder).seconds
    copy_data(folder / "data")
    (folder / "mix.csv").write_text(UHPC_MIX)
    seconds += mixlens(folder, "predict", "--study", "uhpc_mixes", "mix.csv").seconds
    print(f"From init to a prediction from uhpc_mixes, without the download: {seconds:.0f} s.")


def tuning(options: argparse.Namespace) -> None:
    """The searches against the plain script, judged on test rows that neither has seen."""
    ratios, seconds = {}, {}
    for seed in options.seeds:
        folder = project("tuning", {options.study: BUILT_IN[options.study] | {"seed": seed}})
        tables = f"results/{options.study}/tables"
        ours = build(folder, f"{tables}/tuning.csv")
        build(folder, f"{tables}/tuning_gain.csv")
        paper_table(folder).to_csv(folder / "plain.csv", index=False)
        script = ROOT / "benchmarks" / "plain_tuning.py"
        theirs = timed(folder, sys.executable, script, "plain.csv", "--target=TS", f"--seed={seed}")
        plain = pd.read_json(io.StringIO(theirs.printed), lines=True).set_index("model")
        tuned = pd.read_csv(folder / tables / "tuning_gain.csv").set_index("model")
        ratios[f"seed {seed}"] = tuned["rmse_tuned"] / plain["test_rmse"]
        seconds[f"seed {seed}"] = {"mixlens": ours.seconds, "plain script": theirs.seconds}
    times, errors = pd.DataFrame(seconds), pd.DataFrame(ratios)
    print(f"Seconds\n{times.round(1)}\nTest RMSE over the plain script's\n{errors.round(3)}")
    speed = times.loc["plain script"].sum() / times.loc["mixlens"].sum()
    error = statistics.geometric_mean(errors.stack())
    print(f"{options.study}: {speed:.1f} times as fast, at {error:.3f} of its test RMSE.")


def waits(options: argparse.Namespace) -> None:
    """Each command and each action in the app, on small and large inputs."""
    import app

    demos = {name: study for name, study in BUILT_IN.items() if study.get("simulated")}
    folder = project("waits", demos | {"uhpc_mixes": BUILT_IN["uhpc_mixes"]})
    print(f"The simulated studies from nothing: {build(folder).seconds:.0f} s")
    build(folder, "results/uhpc_mixes/model.zip")
    (folder / "1.csv").write_text(UHPC_MIX)
    for rows in (500, 10_000):
        varied(pd.read_csv(folder / "1.csv"), rows).to_csv(folder / f"{rows}.csv", index=False)
    model = ("--study", "uhpc_mixes")
    goal = ("--require", "compressive>=110", "--minimize", "co2")
    for name, words in {
        "Nothing to do": ("run",),
        "One figure redrawn": ("run", "results/uhpc_demo/figures/shap_beeswarm.png", "--force"),
        "Audit of the demos from their files": ("run", "audit", "--forceall"),
        "Predict 1 mix": ("predict", *model, "1.csv"),
        "Predict 10,000 mixes": ("predict", *model, "10000.csv"),
        "Design from 1 mix": ("design", *model, "1.csv", *goal),
        "Design among 10,000 mixes": ("design", *model, "10000.csv", *goal),
        "Suggest around 1 mix": ("suggest", *model, "1.csv"),
        "Suggest among 500 mixes": ("suggest", *model, "500.csv"),
    }.items():
        seconds = statistics.median(mixlens(folder, *words).seconds for _ in range(REPEATS))
        print(f"{name}: {seconds:.1f} s", flush=True)
    for name, seconds in app.timings(folder, "uhpc_mixes").items():
        print(f"In the app, {name}: {seconds:.2f} s")


def scale(options: argparse.Namespace) -> None:
    """The study `recycled`, and a simulated table of ten jittered copies of it."""
    folder = project("scale", {"recycled": BUILT_IN["recycled"]})
    build(folder, "results/recycled/stages/mixes.parquet")
    mixes = pd.read_parquet(folder / "results/recycled/stages/mixes.parquet").drop(columns="row")
    mixes = mixes.loc[:, mixes.replace(0, np.nan).notna().any()]
    copies = [
        varied(mixes, len(mixes), seed).assign(source=mixes["source"] + f", copy {seed}")
        for seed in range(10)
    ]
    costs = {}
    for table in (mixes, pd.concat(copies)):
        folder = project("scale", {"s": {"recipe": "concrete", "data": "s.csv", "simulated": True}})
        table.to_csv(folder / "s.csv", index=False)
        run = build(folder)
        print(f"{len(table)} rows: {run.seconds:.0f} s, largest process {run.megabytes:.0f} MB")
        costs[f"{len(table)} rows"] = job_seconds(folder)
    print(f"CPU seconds\n{pd.DataFrame(costs).round(1)}")


def svr(options: argparse.Namespace) -> None:
    """SHAP values of SVR on a large simulated table, against the earlier release."""
    study = {"recipe": "scm", "data": "s.csv", "simulated": True, "models": ["svr"]}
    folder = project("svr", {"s": study | {"tuning": {"search": "none"}}})
    (table := ash.simulate(scale=9)).to_csv(folder / "s.csv", index=False)
    target = "results/s/tables/importance.csv"
    ours = build(folder, target).seconds
    theirs = rivals.released_run(target, files=[folder / "s.csv", folder / "config.yaml"])
    print(f"{len(table)} rows, with fitting: {ours:.0f} s. {rivals.RELEASE}: {theirs:.0f} s.")


def paper_table(folder: Path) -> pd.DataFrame:
    """The paper's inputs, target and folds of the folder's one study, with no gaps."""
    (stages,) = folder.glob("results/*/stages")
    features, folds = (
        pd.read_parquet(stages / f"{name}.parquet") for name in ("features", "folds")
    )
    names = [
        feature["name"] for feature in json.loads((stages / "schema.json").read_text())["inputs"]
    ]
    medians = features.loc[folds["fold"] >= 0, names].median(numeric_only=True)
    return features[[*names, "TS"]].fillna(medians).assign(fold=folds["fold"])


def varied(mixes: pd.DataFrame, rows: int, seed: int = 0) -> pd.DataFrame:
    """Repeat these mixes, with their main masses and results each changed by up to 5%."""
    table = mixes.iloc[np.arange(rows) % len(mixes)].reset_index(drop=True)
    names = table.columns.intersection(["cement", "water", "sand", "compressive_mpa"])
    noise = np.random.default_rng(seed).uniform(0.95, 1.05, (rows, len(names)))
    return table.assign(**(table[names] * noise).round(1))


def job_seconds(folder: Path) -> pd.Series:
    logs = {log: COST.search(log.read_text()) for log in (folder / "logs").rglob("*.log")}
    jobs = [
        (log.parent.name if log.parent.name in ("tables", "figures", "fit") else log.stem, found[1])
        for log, found in logs.items()
        if found
    ]
    table = pd.DataFrame(jobs, columns=["job", "seconds"]).astype({"seconds": float})
    return table.groupby("job")["seconds"].sum()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (whole, first, tuning, waits, scale, svr)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--study", default="uhpc_tensile", help="the study to tune")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{parts[name].__doc__}", flush=True)
        parts[name](arguments)
