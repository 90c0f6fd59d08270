"""The batch sheet: what to weigh out, for any volume."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from mixlens.core.schema import with_unit
from mixlens.design.search import Design
from mixlens.design.wording import A_MIX_TO_TEST
from mixlens.errors import InputError
from mixlens.predict import Predictor, UserLab
from mixlens.sheet.export import to_workbook

USUAL_LITRES = 20.0
LITRES_PER_M3 = 1000
BATCH, TRADE_OFF, PER_M3 = "Batch", "Trade-off", "Mass (kg/m³)"
NOTE_WIDTH, CHART_WIDTH_PX = 110, 500
WEIGHING = "Allow for air and waste, and correct the water for the moisture of the aggregates."


def batch_table(lab: UserLab, mixes: pd.DataFrame, litres: float = USUAL_LITRES) -> pd.DataFrame:
    """Return a row for each material of each mix. A study without materials has none."""
    if not 0 < litres < math.inf:
        raise InputError("batch", f"give a volume above 0 litres, not {litres:g}.")
    predictor = lab.predictor
    weighed = predictor.describe(_read(predictor, mixes)).masses
    numbers = pd.Series([f"Mix {number + 1}" for number in range(len(mixes))], mixes.index)
    names = mixes.get("mix", numbers).fillna(numbers)
    rows = [
        (name, predictor.materials[material].label, round(mass, 3), _to_weigh(mass, litres))
        for name, (_, masses) in zip(names, weighed.iterrows(), strict=True)
        for material, mass in masses[masses > 0].items()
    ]
    columns = ["Mix", "Material", PER_M3, f"To weigh for {litres:g} litres (kg)"]
    return pd.DataFrame(rows, columns=columns)


def batch_workbook(
    lab: UserLab, mixes: pd.DataFrame, litres: float = USUAL_LITRES, design: Design | None = None
) -> bytes:
    """Return an Excel file with the masses to weigh, the mixes' predictions, and the notes."""
    notes = [design.headline, *design.notes] if design else [A_MIX_TO_TEST]
    batch = batch_table(lab, mixes, litres)
    tables = {BATCH: batch, "Mixes": mixes, "Notes": pd.DataFrame({"Note": [*notes, WEIGHING]})}
    if design:
        tables |= {"Start": design.start, TRADE_OFF: design.trade_off, "To cast": design.to_cast}
    headers = {name: with_unit(name, unit) for name, unit in lab.predictor.units.items()}
    tables = {title: table.rename(columns=headers) for title, table in tables.items() if len(table)}
    if lab.trials:
        tables["Trials"] = lab.trials.read.sheet.typed()

    def finish(book: Any, sheets: Mapping[str, Any]) -> None:
        sheets["Notes"].set_column(0, 0, NOTE_WIDTH, book.add_format({"text_wrap": True}))
        if BATCH in sheets:
            _follow_the_volume(book, sheets[BATCH], batch, litres)
        if design and len(design.trade_off) > 1:
            _chart(book, sheets[TRADE_OFF], design)

    return to_workbook(tables, finish)


def _follow_the_volume(book: Any, sheet: Any, batch: pd.DataFrame, litres: float) -> None:
    """Make the masses to weigh follow a cell, so that the sheet serves for any batch."""
    bold, kg = book.add_format({"bold": True}), book.add_format({"num_format": "0.000"})
    sheet.write_string("D1", "To weigh (kg)", bold)
    sheet.write_string("F1", "Batch volume (litres)", bold)
    sheet.write_number("G1", litres, book.add_format({"bg_color": "#FFF2CC", "border": 1}))
    sheet.set_column("F:F", 22)
    for row, mass in enumerate(batch[PER_M3], 2):
        formula = f"=C{row}*$G$1/{LITRES_PER_M3}"
        sheet.write_formula(f"D{row}", formula, kg, mass * litres / LITRES_PER_M3)
    sheet.fit_to_pages(1, 0)


def _chart(book: Any, sheet: Any, design: Design) -> None:
    *costs, strength = design.axes
    count, position = len(design.trade_off), design.trade_off.columns.get_loc

    def cells(column: str) -> list[object]:
        return [TRADE_OFF, 1, position(column), count, position(column)]

    for number, cost in enumerate(costs):
        chart = book.add_chart({"type": "scatter"})
        chart.add_series({"categories": cells(cost), "values": cells(strength)})
        chart.set_x_axis({"name": design.axes[cost]})
        chart.set_y_axis({"name": design.axes[strength]})
        chart.set_legend({"none": True})
        sheet.insert_chart(count + 2, 0, chart, {"x_offset": number * CHART_WIDTH_PX})


def _read(predictor: Predictor, mixes: pd.DataFrame) -> pd.DataFrame:
    inputs = [c.name for c in predictor.layout.columns if not predictor.layout.is_result(c.name)]
    return predictor.read(mixes.filter(inputs)).checked().imputed


def _to_weigh(kg_per_m3: float, litres: float) -> float:
    """Four figures are finer than any batching tolerance.

    >>> _to_weigh(352, 25), _to_weigh(3.37, 25)
    (8.8, 0.08425)
    """
    return float(f"{kg_per_m3 * litres / LITRES_PER_M3:.4g}")
