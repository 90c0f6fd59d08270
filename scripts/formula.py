"""Search for an explicit formula."""

from job import Job
from mixlens.analysis.formula import find_formula
from mixlens.core.settings.analysis import FormulaSearch
from mixlens.data.dataset import Dataset


def main(job: Job, data: Dataset, formula: FormulaSearch, seed: int) -> None:
    front, rows = find_formula(data, formula, seed)
    job.save("front", front)
    job.save("rows", rows)
