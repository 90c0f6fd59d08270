"""Score one untuned model under every validation."""

import pandas as pd

from job import Job
from mixlens.core.runs import Variant
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.validation import cross_validate
from mixlens.models import BASELINE


def main(job: Job, data: Dataset, choice: Choice, seed: int) -> None:
    model = StrengthModel(choice.name, data.schema, choice.params, seed)
    runs = [cross_validate(model, data.splits()).assign(variant=Variant.MAIN)]
    if data.schema.balance_by and not model.model.knows_labs and choice.name != BASELINE:
        model.set_params(weighted=True)
        runs.append(cross_validate(model, data.splits()).assign(variant=Variant.WEIGHTED))
    job.save("predictions", pd.concat(runs).assign(setting=choice.setting))
