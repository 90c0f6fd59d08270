"""Search for an explicit formula."""

from job import Job, run
from mixlens.analysis.formula import find_formula
from mixlens.core.settings.analysis import FormulaSearch


def main(job: Job) -> None:
    settings, seed = job.setting("formula", FormulaSearch), job.setting("seed", int)
    front, rows = find_formula(job.data(), settings, seed)
    job.save("front", front)
    job.save("rows", rows)


run(main)
