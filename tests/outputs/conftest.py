"""One whole custom study with awkward names, built once for the tests of its outputs."""

import numpy as np
import pandas as pd
import pytest

from support import QUICK, project

FEATURES = ["w/b [%]", "$5 mix$", "=A1", "<b>", "水泥"]
TARGET = "slump <i>{x}"


@pytest.fixture(scope="session")
def awkward_settings(tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("my study")
    table = pd.DataFrame(random.uniform(1, 2, (60, 5)).round(2), columns=FEATURES)
    table["<b>"] = random.choice(["=SUM(A1)", "<script>x</script>", "$\\frac$", "粉煤灰", ""], 60)
    table[TARGET] = 9 * table["=A1"] - 5 * table["w/b [%]"] - 6 + random.normal(0, 0.3, 60).round(2)
    table.loc[7, TARGET] = 30
    table["Lab"] = np.repeat([f"=lab <{i}> & Müller_{'x' * 60}" for i in range(6)], 10)
    table.assign(cure=20.0).mask(table == 1.5).to_csv(folder / "my mixes.csv", index=False)
    return QUICK | {
        "recipe": "custom",
        "data": str(folder / "my mixes.csv"),
        "target": TARGET,
        "features": FEATURES,
        "source": "Lab",
        "derived": {"ratio": "`$5 mix$` / 水泥"},
        "extra_inputs": ["cure"],
        "exclude": [{"rows": "3-5", "reason": "cast in frost"}],
        "credit": "<script>credit</script>",
        "models": ["brr", "recommended"],
        "tuning": QUICK["tuning"] | {"nested": True},
    }


@pytest.fixture(scope="session")
def awkward(awkward_settings, tmp_path_factory):
    made = project(tmp_path_factory.mktemp("report"), {"own": awkward_settings})
    made.run()
    return made
