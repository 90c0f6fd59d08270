"""Compute SHAP interaction values, from the best tree model if the explained one is none."""

import pandas as pd

from best import ranked_models
from job import Job, run
from mixlens.analysis.explain.attribution import interaction_table, subjects
from mixlens.core.settings.analysis import Explaining

MAX_ROWS = 200


def main(job: Job) -> None:
    data, settings = job.data(), job.setting("explain", Explaining)
    ranked = ranked_models(job, data.schema)
    ranked.sort(key=lambda model: model.name != settings.model)
    trees = [model for model in ranked if model.model.ensemble]
    explained = subjects(trees[0], data, min(MAX_ROWS, settings.max_rows)) if trees else []
    empty = pd.DataFrame(columns=["row", "feature", "partner", "interaction", "label"])
    job.save("interactions", pd.concat([*map(interaction_table, explained)] or [empty]))


run(main)
