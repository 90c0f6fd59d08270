import io

import pandas as pd
import pytest

from mixlens.cli import main
from mixlens.predict import Predictor


@pytest.fixture(scope="session")
def labs(trained):
    """A new lab without trials, for each of the trained studies."""
    names = ("uhpc", "ash", "concrete")
    return {name: Predictor.load(name, trained / "results").lab() for name in names}


@pytest.fixture
def command(trained, tmp_path, monkeypatch, capsys):
    """Run a command on one table of mixes. Return its status, its table and what it said."""
    monkeypatch.chdir(tmp_path)

    def run(name, study, mixes, *words):
        mixes.to_csv("mixes.csv", index=False)
        where = ["--study", study, "--results", str(trained / "results")]
        status = main([name, "mixes.csv", *where, *words])
        printed, said = capsys.readouterr()
        return status, pd.read_csv(io.StringIO(printed)) if printed else None, said

    return run
