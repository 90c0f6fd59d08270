"""Compute SHAP values, and the partial dependence of the top inputs."""

import pandas as pd

from best import ranked_models
from job import Job, run
from mixlens.analysis.explain.attribution import partial_dependence, shap_table, subjects
from mixlens.core.settings.analysis import Explaining


def main(job: Job) -> None:
    data, settings = job.data(), job.setting("explain", Explaining)
    explained = list(subjects(ranked_models(job, data.schema)[0], data, settings.max_rows))
    shap = pd.concat(map(shap_table, explained), ignore_index=True)
    top = shap["shap"].abs().groupby(shap["feature"]).mean().nlargest(settings.curves).index
    job.save("shap", shap)
    job.save("curves", pd.concat(partial_dependence(explained, label) for label in top))


run(main)
