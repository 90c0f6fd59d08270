"""A study of several properties has a plan for each that its data can support."""

import numpy as np
import pandas as pd
import pytest

from support import QUICK, project

STUDY = QUICK | {"recipe": "concrete", "data": "mixes.csv", "models": ["brr", "recommended"]}
AUDIT = "results/plant/tables/audit.csv"


def simulated_mixes(count=60):
    random = np.random.default_rng(0)
    cement, water = random.uniform(280, 450, count), random.uniform(150, 200, count)
    aggregate = 2650 * (0.98 - cement / 3150 - water / 1000)
    return pd.DataFrame(
        {
            "source": [f"Simulated lab {number % 6}" for number in range(count)],
            "cement": cement,
            "water": water,
            "sand": 0.45 * aggregate,
            "coarse_aggregate": 0.55 * aggregate,
            "compressive_mpa": 20 * cement / water + random.normal(0, 2, count),
            "slump_mm": 2 * water - 240 + random.normal(0, 8, count),
        }
    ).round(1)


@pytest.fixture
def made(tmp_path):
    mixes = simulated_mixes()
    mixes.loc[::5, "slump_mm"] = None
    mixes.to_csv(tmp_path / "mixes.csv", index=False)
    return project(tmp_path, {"plant": STUDY})


def test_properties_share_their_folds_and_one_audit(made):
    made.run("audit")
    study = made.folder / "results/plant"
    strength, slump = (
        pd.read_parquet(study / name / "stages/folds.parquet").set_index("row")["source_fold"]
        for name in ("compressive", "slump")
    )
    assert (len(strength), len(slump), strength.nunique()) == (60, 48, 3)
    assert slump.equals(strength[slump.index])
    audit = made.table("plant", "audit")
    assert not audit.drop(columns=["in_use", "property"]).duplicated().any()
    assert set(audit["property"]) <= {"all", "compressive", "slump"}
    assert made.pending("audit") == set()
    jobs = made.pending()
    assert {"plant/report", "plant/slump/fit/brr", "plant/compressive/tables/metrics"} <= jobs
    assert not any("flexural" in job for job in jobs)
    assert "too few results for flow" in made.run("results/plant/flow/tables/rows.csv", fails=True)


def test_a_property_that_the_data_lose_leaves_no_table(made):
    made.run(AUDIT)
    assert (made.folder / "results/plant/slump/tables/audit.csv").exists()
    simulated_mixes().drop(columns="slump_mm").to_csv(made.folder / "mixes.csv", index=False)
    made.run(AUDIT)
    assert not (made.folder / "results/plant/slump/tables/audit.csv").exists()
    assert (made.folder / "results/plant/compressive/tables/audit.csv").exists()


def test_the_materials_file_counts_as_data(made):
    materials = made.folder / "materials.csv"
    materials.write_text("material,role,density_kg_m3\nsand,aggregate,2600\n")
    made.configure({"plant": STUDY | {"materials": "materials.csv"}})
    made.run(AUDIT)
    materials.write_text("material,role,density_kg_m3\nsand,aggregate,2700\n")
    assert "plant/prepare" in made.pending(AUDIT)
