"""The examples of docs/predicting.md, run as they stand."""

import re
import shlex
import shutil

import pandas as pd

from mixlens.cli import main
from support import CONCRETE_DEMO, ROOT


def test_the_pages_examples_run(trained, tmp_path, monkeypatch):
    page = (ROOT / "docs/predicting.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.S))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/concrete_demo").mkdir(parents=True)
    shutil.copy(trained / "results/concrete/model.zip", "results/concrete_demo")
    table = pd.read_csv(CONCRETE_DEMO["data"]).drop(columns="source")
    table[:3].to_csv("tested.csv", index=False)
    table[3:8].to_csv("mixes.csv", index=False)
    (tmp_path / "prices.csv").write_text("material,price_per_kg\ncement,0.12\n")

    for line in blocks["sh"].splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0
    names = {}
    exec(blocks["python"], names)

    sheets = pd.read_excel("predictions.xlsx", sheet_name=None)
    assert list(sheets) == ["Predictions", "Trials", "Notes"]
    pd.testing.assert_series_equal(
        sheets["Predictions"]["slump"], names["table"]["slump"].reset_index(drop=True)
    )
    assert list(names["chance"] > 0.5) == list(names["table"]["compressive"] > 40)
