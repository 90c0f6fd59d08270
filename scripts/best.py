"""For the scripts that work on the best of several models."""

from job import Job
from mixlens.core.runs import Variant
from mixlens.core.schema import Schema
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import rank_models


def ranked_models(job: Job, schema: Schema, weighted: bool = False) -> list[StrengthModel]:
    """Return the job's `choices`, unfitted, best first by the cross-validation in its `fits`."""
    choices = {choice.name: choice for choice in job.setting("choices", list[Choice])}
    names = list(choices)
    if len(names) > 1:
        names = rank_models(job.table("fits"), Variant.WEIGHTED if weighted else Variant.MAIN)
    seed = job.setting("seed", int)
    return [StrengthModel(name, schema, choices[name].params, seed, weighted) for name in names]
