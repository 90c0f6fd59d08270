"""A workbook with one sheet per biomass ash, and one row per mix and age."""

from pathlib import Path

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.reading import Reading
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet

ASHES = ("POFA", "RHA", "SCBA", "GSA", "WSA", "BLA", "CCA")
MASSES = {
    "cement_kg_m3": "cement",
    "ash_kg_m3": "scm",
    "water kg_m3": "water",
    "fine_aggregate_kg_m3": "fine_aggregate",
    "coarse_aggregate_kg_m3": "coarse_aggregate",
    "superplasticizer_kg_m3": "superplasticizer",
}
COLUMNS = MASSES | {
    "paper": "source",
    "replacement_pct": "replacement_pct",
    "curing_days": "age_days",
    "compressive_strength_MPa_": "strength_mpa",
}


def load(preparation: Preparation, log: Findings) -> tuple[Sheet, list[Sheet]]:
    path = Path(preparation.data[0])
    sheets = [load_sheet(path, Reading(sheet=f"{ash} 1", header_rows=[1])) for ash in ASHES]
    return Sheet.of(path, pd.concat(map(_one_ash, sheets, ASHES))), sheets


def _one_ash(sheet: Sheet, ash: str) -> pd.DataFrame:
    cells = sheet.named()
    mixes = cells[list(COLUMNS)].rename(columns=COLUMNS).assign(scm_type=ash)
    mixes["source"] = mixes["source"].mask(mixes["source"] == "").ffill()
    added = cells.filter(like="pozzolan added").apply(pd.to_numeric, errors="coerce") > 0
    mixes["other_additive"] = [" + ".join(added.columns[row]) for row in added.to_numpy(bool)]
    # A mix belongs to the nearest plain-cement mix above it. Replicates have the same masses.
    is_control = (mixes["scm"] == 0) & (mixes["other_additive"] == "")
    masses = mixes[list(MASSES.values())].astype("str").agg("/".join, axis=1)
    control = masses.where(is_control).groupby(mixes["source"]).ffill().fillna("no control")
    mixes["series"] = [f"{ash} {number + 1}" for number in control.factorize()[0]]
    return mixes.set_axis([f"{ash}:{row}" for row in mixes.index])
