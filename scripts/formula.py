"""Search for an explicit formula, and score the study's own."""

from pathlib import Path

import pandas as pd

from job import Job
from mixlens.analysis.formula.found import find_formula
from mixlens.analysis.formula.own import FormulaError, score_own
from mixlens.core.settings.analysis import FormulaSearch
from mixlens.data.dataset import Dataset
from mixlens.errors import InputError


def main(
    job: Job, data: Dataset, formula: FormulaSearch, property_name: str, config: Path | None
) -> None:
    found = find_formula(data, formula)
    predictions, constants = [found.predictions], [found.constants]
    for name, own in formula.own.items():
        if own.property == property_name:
            try:
                own_predictions, own_constants = score_own(name, own, data)
            except FormulaError as error:
                raise InputError(config or "config", f"formula.own.{name}: {error}") from None
            predictions.append(own_predictions)
            constants.append(own_constants)
    job.save("front", found.front)
    job.save("rows", found.rows)
    job.save("constants", pd.concat(constants))
    job.save("predictions", pd.concat(predictions))
