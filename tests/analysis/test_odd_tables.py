"""Every finding, and its figure, on tables at the edge of what a study may be."""

import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from labs_simulation import as_dataset, labs
from mixlens.analysis.explain.attribution import partial_dependence, shap_table, subjects
from mixlens.analysis.formula.found import find_formula
from mixlens.analysis.verdicts import Verdict
from mixlens.analysis.within.effects import find_effects
from mixlens.core.settings.analysis import FormulaSearch
from mixlens.fitting.estimator import StrengthModel
from mixlens.outputs.catalogue import NothingToShowError
from mixlens.outputs.figures import findings as figures
from mixlens.outputs.tables import findings as tables

TABLE = labs(count=6, mixes=4)
ODD = {
    "one row for each lab": TABLE.assign(source=TABLE.index.astype(str)),
    "a category alone": TABLE[["source", "y"]].assign(kind=np.resize([*"abc"], len(TABLE))),
    "a level for each row": TABLE[["y", "real"]].assign(kind=TABLE.index.astype(str)),
    "nothing varies": TABLE[["source", "y"]].assign(x=1.0, kind="a"),
    "two values": TABLE[["y"]].assign(x=(TABLE["real"] > 0.5).astype(float)),
    "one value in one row": TABLE.assign(x=np.r_[5.0, np.zeros(len(TABLE) - 1)]),
    "nearly all gaps": TABLE.assign(real=TABLE["real"].where(TABLE.index < 3)),
    "results around zero": TABLE.assign(y=TABLE["y"] - 32),
    "awkward names": TABLE.rename(columns={"real": "水", "fickle": "1/min", "bystander": "exp"}),
    "tiny and huge": TABLE.assign(real=1e-9 * TABLE["real"], fickle=1e9 * TABLE["fickle"]),
}


@pytest.mark.parametrize("name", ODD)
def test_an_odd_table_gets_a_verdict_for_each_input_and_a_finite_formula(name):
    data = as_dataset(ODD[name])
    explained = list(subjects(StrengthModel("lightgbm", data.schema, {}, 0), data, 100))
    shap = pd.concat(map(shap_table, explained), ignore_index=True)
    curves = pd.concat(partial_dependence(explained, x) for x in data.schema.input_names)
    effects, lab_effects, adjusted = (
        pd.read_parquet(io.BytesIO(table.to_parquet())) for table in find_effects(data)
    )

    drivers = tables.drivers(effects, shap, data, 0)
    assert sorted(drivers["feature"]) == sorted(data.schema.input_names)
    assert set(drivers["verdict"]) <= set(Verdict)
    located = tables.thresholds(curves, shap, effects, adjusted, data, 0).query("located")
    assert located["value"].between(located["value_low"], located["value_high"]).all()
    assert np.isfinite(find_formula(data, FormulaSearch()).predictions["predicted"]).all()

    levels = tables.category_effects(effects, shap, data, 0)
    figures.driver_evidence(drivers, lab_effects, data.schema)
    with suppress(NothingToShowError):
        figures.category_levels(levels, lab_effects, data.schema)
    with suppress(NothingToShowError):
        figures.within_labs(drivers, adjusted, data.schema)
