"""The batch sheet: what to weigh out, for any volume."""

import math

import pandas as pd

from mixlens.design.search import Design
from mixlens.design.subjects import Subjects
from mixlens.design.wording import A_MIX_TO_TEST
from mixlens.errors import InputError
from mixlens.predict import Predictor, UserLab
from mixlens.sheet.export import to_workbook

USUAL_LITRES = 20.0
LITRES_PER_M3 = 1000


def batch_table(lab: UserLab, mixes: pd.DataFrame, litres: float = USUAL_LITRES) -> pd.DataFrame:
    """Return a row for each material of each mix. A study without materials has none."""
    if not 0 < litres < math.inf:
        raise InputError("batch", f"give a volume above 0 litres, not {litres:g}.")
    predictor = lab.predictor
    weighed = Subjects(predictor).masses(_read(predictor, mixes))
    numbers = pd.Series([f"Mix {number + 1}" for number in range(len(mixes))], mixes.index)
    names = mixes.get("mix", numbers).fillna(numbers)
    rows = [
        (name, predictor.materials[material].label, round(mass, 2), _to_weigh(mass, litres))
        for name, (_, masses) in zip(names, weighed.iterrows(), strict=True)
        for material, mass in masses[masses > 0].items()
    ]
    columns = ["Mix", "Material", "Mass (kg/m³)", f"To weigh for {litres:g} litres (kg)"]
    return pd.DataFrame(rows, columns=columns)


def batch_tables(
    lab: UserLab, mixes: pd.DataFrame, litres: float = USUAL_LITRES, design: Design | None = None
) -> dict[str, pd.DataFrame]:
    """Return the worksheets of a batch sheet, by title. "Mixes" is one that `predict` reads."""
    notes = [design.headline, *design.notes] if design else [A_MIX_TO_TEST]
    tables = {
        "Batch": batch_table(lab, mixes, litres),
        "Mixes": mixes,
        "Notes": pd.DataFrame({"Note": [*notes, WEIGHING]}),
    }
    if design:
        tables |= {"Start": design.start, "Trade-off": design.trade_off, "To cast": design.to_cast}
    if lab.trials:
        tables["Trials"] = lab.trials.read.sheet.typed()
    return {title: table for title, table in tables.items() if len(table)}


def batch_workbook(
    lab: UserLab, mixes: pd.DataFrame, litres: float = USUAL_LITRES, design: Design | None = None
) -> bytes:
    return to_workbook(batch_tables(lab, mixes, litres, design))


WEIGHING = "Masses leave no room for air. Correct the water for the moisture of the aggregates."


def _read(predictor: Predictor, mixes: pd.DataFrame) -> pd.DataFrame:
    inputs = [c.name for c in predictor.layout.columns if not predictor.layout.is_result(c.name)]
    return predictor.read(mixes.filter(inputs)).checked().imputed


def _to_weigh(kg_per_m3: float, litres: float) -> float:
    """Four figures are finer than any batching tolerance.

    >>> _to_weigh(352, 25), _to_weigh(3.37, 25)
    (8.8, 0.08425)
    """
    return float(f"{kg_per_m3 * litres / LITRES_PER_M3:.4g}")
