"""Compute SHAP values, and the partial dependence of the top inputs."""

import pandas as pd

from job import Job
from mixlens.analysis.explain.attribution import partial_dependence, shap_table, subjects
from mixlens.core.settings.analysis import Explaining
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.validation import ranked_models


def main(
    job: Job,
    data: Dataset,
    fits: pd.DataFrame,
    choices: list[Choice],
    explain: Explaining,
    seed: int,
) -> None:
    explained = list(
        subjects(ranked_models(choices, fits, data.schema, seed)[0], data, explain.max_rows)
    )
    shap = pd.concat(map(shap_table, explained), ignore_index=True)
    top = shap["shap"].abs().groupby(shap["feature"]).mean().nlargest(explain.curves).index
    job.save("shap", shap)
    job.save("curves", pd.concat(partial_dependence(explained, name) for name in top))
