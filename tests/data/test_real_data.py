"""The real compilations, against the counts and faults in their notes. Skipped without them."""

from pathlib import Path

import pytest

from mixlens.core.settings.analysis import Screening
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import score
from mixlens.fitting.validation import cross_validate
from mixlens.outputs.tables.screening import screening
from support import BUILT_IN, ROOT, audit_table, dataset, prepared, rows_with, study

DATA = ROOT.parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real data are not here")


def real(name, **changes):
    files = [str(DATA / Path(path).name) for path in study(**BUILT_IN[name]).data]
    return BUILT_IN[name] | {"data": files} | changes


def test_uhpc_tensile():
    data, audit = dataset(**real("uhpc_tensile")), audit_table(**real("uhpc_tensile"))
    assert len(data.features) + len(rows_with(audit, "repeat")) == 127
    assert data.features["FS"].value_counts().to_dict() == {"S": 81, "H": 18, "N": 14, "T": 13}
    assert (data.features["source"].nunique(), len(data.schema.inputs)) == (18, 8)
    assert data.features["FRI"].corr(data.target) == pytest.approx(0.42, abs=0.01)
    assert len(data.features) + (audit["action"] == "left out").sum() == 2188
    assert 113 in rows_with(audit, "fibre may be missing")
    assert {1698, 1699} <= set(rows_with(audit, "outlier by z-score"))
    assert 1342 in rows_with(audit, "same test in another source")
    predictions = cross_validate(StrengthModel("gbrt", data.schema, {}, 0), data.cv_splits())
    assert 0.3 < score(predictions)["r2"] < 0.8


def test_uhpc_flexural_holds_reprinted_sources_out_together():
    data = dataset(**real("uhpc_flexural"))
    group = data.folds["group"].groupby(data.features["source"].str.split("-").str[1]).first()
    assert group["7"] == group["111"]
    assert "68" not in group  # Both its tests are repeats from Ref-6.


def test_ash():
    data = dataset(**real("ash"))
    counts = {"POFA": 51, "CCA": 51, "SCBA": 48, "RHA": 45, "WSA": 23, "GSA": 20, "BLA": 15}
    assert data.features["SCM_ID"].value_counts().to_dict() == counts
    assert (data.target.mean(), data.target.std()) == pytest.approx((0.950, 0.202), abs=0.001)
    limits = screening(data, Screening(), 0).set_index("scm_type")
    assert list(limits.loc[["RHA", "SCBA"], "reported_pct"]) == [10.5, 4.0]
    pooled = limits.loc[["RHA", "SCBA", "POFA", "WSA"], "pooled_limit_pct"]
    assert list(pooled) == pytest.approx([26.7, 27.4, 17.9, 17.0], abs=0.1)


def test_ash_audit_finds_the_listed_faults():
    audit = audit_table(**real("ash"))
    disagree = set(rows_with(audit, "replacement disagrees with the masses"))
    assert {"RHA:860", "RHA:863", "CCA:17", "CCA:19", "SCBA:508", "SCBA:520"} <= disagree
    assert {"RHA:884", "RHA:938"} <= set(rows_with(audit, "implausible dosage"))
    falling = audit[audit["finding"] == "strength falls with age"]
    assert len(falling) > 100


def test_scm():
    # The notes count 204 pairs, and their correction of the bagasse rows adds three.
    everything = audit_table(**real("scm", exclude=[]))
    assert (
        len(dataset(**real("scm", exclude=[])).features) + len(rows_with(everything, "repeat"))
        == 207
    )
    iron = everything.query("column == 'cement_fe2o3' and action == 'flagged'")
    assert "Study 39" in set(iron["source"])
    assert len(dataset(**real("scm")).features) == 185


def test_uhpc_mixes():
    result = prepared(**real("uhpc_mixes"))
    sources = {name: rows.features["source"].nunique() for name, rows in result.properties.items()}
    assert sources == {
        "compressive": 166,
        "flexural": 91,
        "tensile": 39,
        "splitting": 22,
        "flow": 96,
    }
    at_28_days = result.read.query("age_days == 28")
    assert at_28_days["compressive_mpa"].count() == 2073


def test_boxcrete_has_the_rows_of_its_authors_benchmark():
    data = dataset("compressive", **real("boxcrete"))
    assert (len(data.features), data.features["material_set"].nunique()) == (647, 3)
    assert not data.has_sources


def test_recycled():
    features = dataset("compressive", **real("recycled")).features
    assert (len(features), features["source"].nunique()) == (2312 - 57, 88)
