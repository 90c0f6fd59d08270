"""Compute SHAP interaction values, from the best tree model if the explained one is none."""

import pandas as pd

from job import Job
from mixlens.analysis.explain.attribution import interaction_table, subjects
from mixlens.core.settings.analysis import Explaining
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.validation import ranked_models

MAX_ROWS = 200


def main(
    job: Job,
    data: Dataset,
    fits: pd.DataFrame,
    choices: list[Choice],
    explain: Explaining,
    seed: int,
) -> None:
    ranked = ranked_models(choices, fits, data.schema, seed)
    ranked.sort(key=lambda model: model.name != explain.model)
    trees = [model for model in ranked if model.model.ensemble]
    explained = subjects(trees[0], data, min(MAX_ROWS, explain.max_rows)) if trees else []
    empty = pd.DataFrame(columns=["row", "feature", "partner", "interaction", "label"])
    job.save("interactions", pd.concat([*map(interaction_table, explained)] or [empty]))
