"""Xie et al. (2020): one file of mixes with a column per SCM, and one of binder analyses."""

from pathlib import Path

import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.reading import Reading
from mixlens.recipes.scm.pairing import flag_unlike_controls
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet

SCM_COLUMNS = {
    "fly_ash_kg_m3": "FA",
    "ggbfs_kg_m3": "GGBFS",
    "silica_fume_kg_m3": "SF",
    "kaolin_kgm3": "MK",
}
NAMES = {"FA": "Fly ash", "GGBFS": "Slag", "SF": "Silica fume", "MK": "Metakaolin", "BA": "SCBA"}
ANALYSED_AS = {"Fluidized fly ash": "FFA", "Natural zeolite": "Natural Zeolite"}
ANALYSIS = {"SiO2": "sio2", "Al2O3": "al2o3", "Fe2O3": "fe2o3", "CaO": "cao", "blaine": "ssa"}
IN_FLY_ASH_COLUMN = {135: "GGBFS", 503: "RHA", 504: "RHA", 505: "RHA"}
BAGASSE_ENTERED_TWICE = [641, 642, 643]
SAME_WATER_BINDER = 0.03


def load(preparation: Preparation, log: Findings) -> tuple[Sheet, list[Sheet]]:
    path = Path(preparation.data[0])
    sheets = [load_sheet(Path(name), Reading(header_rows=[1])) for name in preparation.data]
    cells, analyses = (sheet.named() for sheet in sheets)
    numbers = cells.apply(lambda c: pd.to_numeric(c.str.replace("[,%]", "", regex=True), "coerce"))
    amounts = _scm_amounts(cells, numbers, log)
    has_cube = numbers["fc_cube_28d_mpa"].notna()
    mixes = pd.DataFrame(
        {
            "source": "Study " + cells["study_number"],
            "series": cells.index.astype("str"),  # Controls are found here, and nowhere else.
            "mix": cells["specimen_code"],
            "scm_type": amounts.idxmax(axis=1).where(amounts.any(axis=1), ""),
            "cement": numbers["Cement (kg/m3)"],
            "scm": amounts.sum(axis=1),
            "water": numbers["water_eff_kg_m3"],
            "fine_aggregate": numbers["nfa_kg_m3"],
            "coarse_aggregate": numbers[["nca_kg_m3", "rca_kg_m3"]].sum(axis=1),
            "superplasticizer": numbers["superplasticizer_kg_m3"],
            "other_additive": ((amounts > 0).sum(axis=1) > 1).map({True: "second SCM", False: ""}),
            "strength_mpa": numbers["fc_cube_28d_mpa"].fillna(numbers["fc_cyl_28d_mpa"]),
        }
    )
    binder = mixes["cement"] + mixes["scm"]
    stated = numbers["wbr_total"].drop(BAGASSE_ENTERED_TWICE).reindex(mixes.index)
    tests = mixes.assign(
        binder=binder,
        water_binder=stated.fillna(mixes["water"] / binder),
        recycled=numbers["rca_volume_ratio_%"],
        has_cube=has_cube,
    )
    options = _possible_pairs(tests.dropna(subset="strength_mpa"))
    several = options.groupby("row").size() > 1
    log.note(Action.LEFT_OUT, "several different controls", several, "control_strength_mpa")
    pairs = log.kept(options)
    flag_unlike_controls(pairs, preparation.pairing, log)
    mixes["control_strength_mpa"] = pairs["strength_mpa_0"]
    for prefix, kind in (("scm", mixes["scm_type"].replace(ANALYSED_AS)), ("cement", "OPC")):
        wanted = pd.DataFrame({"study": cells["study_number"], "kind": kind})
        mixes = mixes.join(_analysis(analyses, wanted).add_prefix(f"{prefix}_"))
    return Sheet.of(path, mixes.assign(scm_type=mixes["scm_type"].replace(NAMES))), sheets


def _scm_amounts(cells: pd.DataFrame, numbers: pd.DataFrame, log: Findings) -> pd.DataFrame:
    """Return the mass of each SCM in each mix, with the file's misplaced entries put right."""
    amounts = numbers[list(SCM_COLUMNS)].rename(columns=SCM_COLUMNS)
    for slot in ("other_scm1", "other_scm2"):
        names = cells[f"{slot}_type"].replace("", None).groupby(cells["study_number"]).ffill()
        by_name = pd.get_dummies(names).mul(numbers[f"{slot}_kg_m3"], axis=0)
        amounts = amounts.add(by_name, fill_value=0)
    amounts = amounts.fillna(0)
    for row, name in IN_FLY_ASH_COLUMN.items():
        amounts.loc[row, [name, "FA"]] = amounts.at[row, "FA"], 0
    amounts.loc[BAGASSE_ENTERED_TWICE, "GGBFS"] = 0
    rows = cells.index.to_series()
    moved = rows.map(IN_FLY_ASH_COLUMN)
    log.note(
        Action.CHANGED, "SCM in the fly-ash column", moved.notna(), "scm_type", "it is {}", moved
    )
    twice = rows.isin(BAGASSE_ENTERED_TWICE)
    log.note(Action.CHANGED, "ash repeated in the slag column", twice, "scm", "counted once")
    return amounts


def _possible_pairs(tests: pd.DataFrame) -> pd.DataFrame:
    alike = ["source", "recycled", "has_cube"]
    controls = tests[tests["scm"] == 0].drop_duplicates([*alike, "water_binder", "strength_mpa"])
    single = tests[(tests["scm"] > 0) & (tests["other_additive"] == "")]
    options = single.reset_index().merge(controls, on=alike, suffixes=("", "_0"))
    gap = (options["water_binder"] - options["water_binder_0"]).abs().round(3)
    return options[gap <= SAME_WATER_BINDER].set_index("row")


def _analysis(analyses: pd.DataFrame, wanted: pd.DataFrame) -> pd.DataFrame:
    """Look up each mix's binder. A study with two cements does not say which mix has which."""
    table = pd.DataFrame(
        {name: analyses.filter(regex=f"^{start}").iloc[:, 0] for start, name in ANALYSIS.items()}
    )
    table["study"] = analyses["study_no"]
    table["kind"] = analyses["Type of binder"].str.replace("^OPC.*", "OPC", regex=True)
    table = table.drop_duplicates(["study", "kind"], keep=False).set_index(["study", "kind"])
    found = wanted.join(table, on=["study", "kind"])[list(ANALYSIS.values())].fillna("")
    method = (found["ssa"] != "").map({True: "Blaine", False: ""})
    return found.assign(ssa_unit="m2/kg", ssa_method=method)
