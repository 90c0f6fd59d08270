"""Print the real studies' scores, as means over three seeds: python benchmarks/accuracy.py [STUDY]

Each rival is untuned, and is the best of its kind under the validation that it is shown for.
"""

import contextlib
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from harness import BUILT_IN, project
from physics import broken_laws
from sklearn.exceptions import ConvergenceWarning

from mixlens.core.runs import Validation, Variant
from mixlens.core.settings.study import Study
from mixlens.data.dataset import Dataset
from mixlens.data.folds import assign_folds
from mixlens.data.prepare import Prepared, prepare
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.new_lab import Recommendation, Scope, recommend, trial_draws
from mixlens.fitting.scores import score
from mixlens.fitting.trial_baselines import TRIAL_MEAN, assess_baselines
from mixlens.fitting.validation import cross_validate
from mixlens.labs.regressor import rows_by_source
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.tables.new_lab import coverage, coverage_by_lab, new_lab
from mixlens.project.config import load_studies
from mixlens.recipes import get_recipe

PAPER_STUDIES = ("uhpc_tensile", "uhpc_flexural", "ash", "scm")
CONCRETE_STUDIES = ("uhpc_mixes", "recycled", "boxcrete")
TREE_MODELS = ("catboost", "lightgbm", "xgboost", "gbrt", "rf")
SEEDS = (0, 1, 2)
USUAL_TRIALS = 3

Figures = Iterator[tuple[str, str, float]]
"""A table's title, a row's name and a value. Of the rows `kind: name`, the best is shown."""


def held_out(choice: Choice, data: Dataset, validation: str, seed: int) -> pd.DataFrame:
    """One model's predictions, with the inputs of `data` that it can take."""
    model = StrengthModel(choice.name, data.schema, choice.params, seed)
    splits = data.cv_splits() if validation == Validation.CV else data.holdout_splits()
    return cross_validate(model, splits).assign(variant=Variant.MAIN)


def untuned(study: Study, name: str) -> Choice:
    return Choice(name, get_recipe(study.recipe).setting)


def unseen(data: Dataset, result: Recommendation, rivals: list[pd.DataFrame], seed: int) -> Figures:
    runs = {f"tree model on the same inputs: {run['model'].iloc[0]}": run for run in rivals}
    runs["recommended"] = result.trials[result.trials["scope"] == Scope.ALL]
    runs["the mean"] = held_out(Choice(BASELINE), data, data.holdout, seed)
    for name, run in runs.items():
        yield "R2 on unseen labs (boxcrete: unseen mixes)", name, score(run)["r2"]
        yield "RMSE on unseen labs (boxcrete: unseen mixes)", name, score(run)["rmse"]


def papers_protocol(study: Study, data: Dataset, seed: int) -> Figures:
    """On the paper's folds, no model is told the lab, and all see the paper's inputs alone."""
    for name in study.models:
        label = name if name == RECOMMENDED else f"paper model: {name}"
        folds = (
            held_out(untuned(study, name), data, Validation.CV, seed).groupby("fold").apply(score)
        )
        yield "RMSE on the paper's folds, like for like", label, folds["rmse"].mean()
        if name != RECOMMENDED:
            rmse = score(held_out(untuned(study, name), data, data.holdout, seed))["rmse"]
            yield "RMSE on unseen labs, with the paper's inputs", label, rmse


def with_trials(
    study: Study, data: Dataset, result: Recommendation, rivals: list[pd.DataFrame], seed: int
) -> Figures:
    baselines = assess_baselines(pd.concat(rivals), data, study.new_lab, seed)
    table = new_lab(pd.concat([result.trials, baselines]), data, study.new_lab, seed)
    names = {RECOMMENDED: "recommended", TRIAL_MEAN: "mean of the trials"}
    for row in table.itertuples():
        name = names.get(row.model, "best tree model, corrected")
        yield "RMSE with trial mixes", f"{name}, {row.trial_mixes}", row.rmse
        if row.model == RECOMMENDED:
            yield (
                "Coverage of the 90% interval, mean over labs",
                f"{row.trial_mixes} trials",
                row.coverage,
            )
            yield "Width of the interval", f"{row.trial_mixes} trials", row.width
            yield "Size", "labs large enough for trials", row.sources


def intervals(study: Study, data: Dataset, result: Recommendation, seed: int) -> Figures:
    row = coverage(result.trials, data, study.new_lab, seed).iloc[0]
    for column in ("coverage", "coverage_low", "coverage_high"):
        yield "Coverage of the 90% interval, mean over labs", f"all rows, {column}", row[column]
    yield "Width of the interval", "all rows", row["width"]
    yield "Size", "rows", row["rows"]
    yield "Size", "labs", row["sources"]
    by_lab = coverage_by_lab(result.trials)["coverage"]
    for least in (0.9, 0.75, 0.5) if len(by_lab) else ():
        yield (
            "Share of labs by their own coverage",
            f"{least:.0%} or more",
            (by_lab >= least).mean(),
        )


def hidden_sources(study: Study, prepared: Prepared, data: Dataset, seed: int) -> Figures:
    """Train on each fold's other labs as if they were one table without a source column."""
    draws, target = trial_draws(data, study.new_lab, seed), data.target.to_numpy()
    held: dict[int, dict[str, list[bool]]] = {count: {} for count in study.new_lab.counts}
    for split in data.holdout_splits():
        rows, mixes = split.train.assign(source=None), data.folds["mix"][split.train.index]
        own = replace(prepared.properties[""], features=rows, groups=rows["source"], mix=mixes)
        folds = assign_folds({"": own}, study.split, seed)[""]
        result = recommend(Dataset(rows, folds, data.schema), study.new_lab, seed)
        sources = rows_by_source(split.held_out["source"])
        for draw in (draw for draw in draws if draw.source in sources):
            for count in held:
                trials = draw.trials(count)
                lab = result.regressor.lab(data.features.iloc[trials], target[trials])
                lower, upper = result.calibration.interval(
                    lab.forecast(data.features.iloc[draw.scored])
                )
                inside = (lower <= target[draw.scored]) & (target[draw.scored] <= upper)
                held[count].setdefault(draw.source, []).extend(inside)
    for count, labs in held.items():
        name = f"{count} trials" if count else "0 trials (not promised)"
        yield (
            "Coverage in new labs with sources hidden (first seed)",
            name,
            np.mean([*map(np.mean, labs.values())]),
        )


def measure(study: Study, prepared: Prepared, seed: int) -> Figures:
    name = "" if "" in prepared.properties else "compressive"
    rows = prepared.properties[name]
    data = Dataset(
        rows.features, assign_folds(prepared.properties, study.split, seed)[name], rows.schema
    )
    inputs = (*data.schema.inputs, *data.schema.extras)
    informed = replace(data, schema=replace(data.schema, inputs=inputs, extras=()))
    rivals = [
        held_out(untuned(study, rival), informed, data.holdout, seed) for rival in TREE_MODELS
    ]
    result = recommend(data, study.new_lab, seed)
    yield from unseen(data, result, rivals, seed)
    yield from intervals(study, data, result, seed)
    yield from with_trials(study, data, result, rivals, seed)
    for law, share in broken_laws(
        prepared, data, result.folds, trial_draws(data, study.new_lab, seed)
    ):
        yield "Share of held-out mixes that break a law", law, share
    if not name:
        yield from papers_protocol(study, data, seed)
    if not name and seed == SEEDS[0]:  # it costs five whole calibrations
        yield from hidden_sources(study, prepared, data, seed)


def show(title: str, figures: pd.DataFrame) -> None:
    means = figures.groupby(["name", "study"], sort=False, as_index=False)["value"].mean()
    means[["kind", "model"]] = means["name"].str.partition(": ")[[0, 2]]
    ranked = means.sort_values("value", ascending=not title.startswith("R2"))
    best = ranked.drop_duplicates(["kind", "study"]).sort_index()
    best["text"] = (best["value"].map("{:.4g}".format) + " " + best["model"]).str.strip()
    table = best.pivot_table("text", "kind", "study", aggfunc="first", sort=False)
    print(f"\n{title}\n{table.fillna('').rename_axis(index=None, columns=None).to_string()}")


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # the paper's ANN, at its defaults
    chosen = {name: BUILT_IN[name] for name in names}
    figures = []
    with contextlib.chdir(project("real", chosen)):
        for name, study in load_studies({"studies": chosen}).items():
            prepared = prepare(study.preparation, study.split)
            for seed in SEEDS:
                print(f"{name}, seed {seed}", file=sys.stderr)
                figures += [(name, *figure) for figure in measure(study, prepared, seed)]
    table = pd.DataFrame(figures, columns=["study", "title", "name", "value"])
    for title, rows in table.groupby("title", sort=False):
        show(str(title), rows)


if __name__ == "__main__":
    main(sys.argv[1:] or [*PAPER_STUDIES, *CONCRETE_STUDIES])
