"""Strength that falls with age, which says that a mix's or a whole source's numbers are off."""

import re

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.schema import Law
from mixlens.core.settings.preparation import Preparation
from mixlens.data.repeats import first_alike
from mixlens.recipes.layout import Layout
from mixlens.sheet.units import plain

SCATTER = 0.02
"""A smaller fall is within the repeatability of a strength test."""
SUSPECT_SHARE, FEWEST_FALLS = 0.25, 3
_AGE = re.compile(r"(?<![a-z])age(?![a-z])|^(curing )?days$")
_STRENGTH = re.compile(r"strength|mpa|psi|^f'?c")


def check_ages(
    tested: pd.DataFrame,
    layout: Layout,
    preparation: Preparation,
    log: Findings,
    scatter: float = SCATTER,
) -> None:
    """Flag both tests of each fall, and every test of a source in which falls are common."""
    ages = [
        column.name
        for column in layout.inputs
        if (preparation.laws.get(column.name) == Law.AGE or _AGE.search(plain(column.name)))
        and tested[column.name].dtype.kind == "f"
    ]
    if not ages:
        return
    per_test = [ages[0], *(c.name for c in layout.inputs if c.kind == "strength")]
    same_mix = [name for name in tested if name not in (*per_test, *layout.measured, "mix")]
    for column in layout.columns:
        is_strength = column.kind == "strength" or _STRENGTH.search(plain(column.name))
        if column.name in layout.measured and is_strength:
            rows = tested.dropna(subset=[ages[0], column.name])
            if rows[ages[0]].nunique() > 1:
                tests = {"mix": first_alike(rows[same_mix]), "age": rows[ages[0]]}
                tests |= {"strength": rows[column.name], "source": rows["source"]}
                _check_strength(pd.DataFrame(tests), column.name, scatter, log)


def _check_strength(tests: pd.DataFrame, column: str, scatter: float, log: Findings) -> None:
    steps = tests.groupby(["mix", "age"]).agg(now=("strength", "mean"), lab=("source", "first"))
    steps["days"] = steps.index.get_level_values("age")
    by_mix = steps.groupby("mix")
    steps["before"], steps["after"] = by_mix["now"].shift(), by_mix["now"].shift(-1)
    steps["later"] = by_mix["days"].shift(-1)
    steps["fell"] = steps["now"] < (1 - scatter) * steps["before"]
    at = tests.join(steps, on=["mix", "age"])
    will_fall = ~at["fell"] & (at["after"] < (1 - scatter) * at["now"])

    def flag(mask: pd.Series, detail: str, *values: pd.Series) -> None:
        log.note(Action.FLAGGED, Finding.FALLS_WITH_AGE, mask, column, detail, *values)

    flag(at["fell"], "{:.4g} at {:g} days, after {:.4g}", at["now"], at["age"], at["before"])
    flag(will_fall, "{:.4g}, and then {:.4g} at {:g} days", at["now"], at["after"], at["later"])
    by_source = steps.dropna(subset="before").groupby("lab")["fell"]
    falls, count = (
        tests["source"].map(n).astype(float) for n in (by_source.sum(), by_source.size())
    )
    suspect = (falls >= FEWEST_FALLS) & (falls >= SUSPECT_SHARE * count)
    detail = "in {}, it falls in {:g} of {:g} steps"
    flag(suspect & ~at["fell"] & ~will_fall, detail, tests["source"], falls, count)
