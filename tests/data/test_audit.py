"""The audit finds faults that were planted in the simulated tables."""

import pandas as pd

from support import ASH_DEMO, UHPC_DEMO, audit_table, cells, dataset, prepared, rows_with


def saved(table, tmp_path, demo, **settings):
    table.to_csv(tmp_path / "a.csv", index=False)
    return demo | {"data": str(tmp_path / "a.csv")} | settings


def test_a_rounded_reprint_ties_its_sources_whatever_stands_above_it(tmp_path):
    table = cells(UHPC_DEMO)
    tests = table.iloc[[0] * 3].assign(
        source=[*"XYZ"], sand=["500", "1000", "1001"], strength_mpa=["83.4", "83.4", "83"]
    )
    groups = prepared(**saved(pd.concat([table, tests]), tmp_path, UHPC_DEMO)).properties[""].groups
    assert list(groups[-3:]) == ["X", "Y", "Y"]


def test_repeats_slips_and_the_account_of_rows(tmp_path):
    table = cells(UHPC_DEMO).assign(fiber_kg_m3="", second_fiber="none")
    copies = table.iloc[[0, 1, 2]].copy()  # Rows 180 to 182.
    copies.iloc[1, 0], copies.iloc[2, -3] = "Simulated lab 17", "40"
    table = pd.concat([table, copies], ignore_index=True)
    table.loc[20, "fiber_diameter_mm"], table.loc[21, "fiber_volume_pct"] = "200", "0.02"
    study = saved(table, tmp_path, UHPC_DEMO, exclude=[{"rows": "30-31", "reason": "cracked"}])
    audit, data = audit_table(**study), dataset(**study)

    assert rows_with(audit, "repeat") == [180, 181]
    assert rows_with(audit, "repeat within a source") == [180]
    assert rows_with(audit, "same test in another source") == [181]
    assert rows_with(audit, "equal inputs, far-apart results") == [4, 182]
    assert rows_with(audit, "likely unit slip") == [22, 23]
    assert rows_with(audit, "outlier by z-score") == [182]
    whole = audit[audit["row"].isna()].set_index("column")["finding"]
    assert whole.to_dict() == {"fiber_kg_m3": "empty column", "second_fiber": "constant column"}
    left_out = audit.loc[audit["action"] == "left out", "row"]
    assert sorted([*left_out, *data.features.index]) == list(range(2, 183))
    folds = data.folds["source_fold"].groupby(data.features["source"]).unique()
    assert list(folds["Simulated lab 01"]) == list(folds["Simulated lab 17"])


def test_faults_of_scm_sheets(tmp_path):
    table = cells(ASH_DEMO, 240)
    table.loc[1, "replacement_pct"] = str(float(table.loc[1, "replacement_pct"]) + 0.3)
    table.loc[2, ["scm_sio2", "scm_cao"]] = "90", "20"
    table.loc[3, "superplasticizer"] = "499"
    table.loc[4, ["scm_ssa", "scm_ssa_unit", "scm_ssa_method"]] = "3500", "m2/kg", "Blaine"
    table.loc[240] = table.loc[5].to_dict() | {"age_days": "90", "strength_mpa": "5"}
    audit = audit_table(**saved(table, tmp_path, ASH_DEMO))
    found = ["replacement disagrees with the masses", "oxides sum past 100", "implausible dosage"]
    found += ["likely unit slip", "strength falls with age"]
    assert [rows_with(audit, finding) for finding in found] == [[3], [4], [5], [5, 6], [7, 242]]


def test_an_absent_input_is_left_out_and_said_so(tmp_path):
    table = cells(UHPC_DEMO).drop(columns=["strain_rate", "loading_rate_mm_min", "silica_fume"])
    result = prepared(**saved(table, tmp_path, UHPC_DEMO))
    rows = result.properties[""]
    assert [feature.name for feature in rows.schema.absent] == ["SR", "F/C"]
    assert "SR" not in rows.features
    assert not rows_with(result.findings, "strain rate not stated")
