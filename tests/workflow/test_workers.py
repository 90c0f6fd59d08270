"""The processes that run the scripts."""

import pandas as pd
import pytest

from mixlens.core.settings.analysis import Explaining
from running.failures import Failure, explain
from running.messages import JobFailedError, News, Order
from running.workers import Workers

SCRIPT = """
import os
import pandas as pd
from job import Job
from mixlens.core.settings.analysis import Explaining
from mixlens.errors import InputError

def main(job: Job, numbers: pd.DataFrame, explain: Explaining, fate: str) -> None:
    os.write(1, b"from a C library\\n" if fate == "succeed" else b"")
    job.say("half way")
    if fate == "refuse":
        raise InputError("mixes.csv", "row 4 is odd.")
    if fate == "die":
        os._exit(9)
    if fate == "hoard":
        globals()["hoard"] = b"x" * 600_000_000
    if fate == "crash":
        1 / 0
    job.save("result", f"{numbers['x'].sum() * explain.curves} {os.getpid()}")
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, workers = tmp_path_factory.mktemp("Étude à part"), Workers()
    (folder / "example.py").write_text(SCRIPT)
    pd.DataFrame({"x": [1, 2]}).to_parquet(folder / "numbers.parquet")

    def run(fate, say=print):
        result, log = folder / "result.txt", folder / "job.log"
        settings = {"explain": Explaining(curves=5), "fate": fate}
        inputs = {"numbers": [folder / "numbers.parquet"]}
        try:
            workers.run(Order("example", settings, inputs, {"result": result}, log), say)
        except JobFailedError:
            return next(explain([Failure.read("example", [log])]))
        return *result.read_text().split(), log.read_text()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder))
        yield run


def test_a_job_gets_its_tables_and_typed_settings(run):
    said = []
    total, _, log = run("succeed", said.append)
    assert (total, said) == ("15", [News("half way")])
    assert log.startswith("from a C library\nFinished in")


def test_a_worker_outlives_its_jobs_even_failed_ones(run):
    process = run("succeed")[1]
    assert run("refuse") == "mixes.csv: row 4 is odd."
    assert run("crash").startswith("example failed. ZeroDivisionError: division by zero\nSee ")
    assert run("succeed")[1] == process


def test_a_dead_worker_fails_its_job_alone(run):
    assert "its process ended with code 9" in run("die")
    assert run("succeed")[0] == "15"


def test_a_worker_that_has_grown_large_is_replaced(run):
    process = run("hoard")[1]
    assert run("succeed")[1] != process
