"""The words, unit and rounding of each table's columns, for the page, Word and LaTeX alike.

Each module here has a `TABLES`, by the name of the table. The CSV files and the
workbook keep every column, unrounded, under its own name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mixlens.core.runs import Setting, Variant
from mixlens.outputs.words import VALIDATIONS

TARGET_UNIT = "{target}"
"""Stands for the unit of the study's target."""


@dataclass(frozen=True)
class Heading:
    """One column. If the table has `<column>_low` and `<column>_high`, they follow in brackets."""

    words: str
    unit: str = ""
    decimals: int | None = None
    """Without them, numbers keep three significant digits."""
    trailing_zeros: bool = True
    share: bool = False
    """The values are fractions, to be shown in %."""
    interval: tuple[str, str] | None = None
    """The columns of the interval's ends, if they have other names."""
    codes: Mapping[str, str] = field(default_factory=dict)
    is_name: bool = False
    """A number here only names something, such as a row."""
    is_formula: bool = False
    names_features: bool = False
    names_models: bool = False
    level_of: str = ""
    """The values are levels of the feature that this other column names."""
    levels_of_feature: str = ""
    """The values are levels of this feature."""


Headings = Mapping[str, Heading]
"""The columns that a reader sees, in order. Those that a table lacks or leaves blank are skipped.
A table that no module lists is shown under its columns' own names."""
FILES_ONLY: Headings = {}
"""For a table with a row for each mix, fold or pair, which is left to the CSV and the workbook."""

FEATURE = Heading("Input", names_features=True)
MODEL = Heading("Model", names_models=True)
VALIDATION = Heading("Scored on", codes=VALIDATIONS)
SETTING = Heading("Settings", codes={Setting.FIXED: "the paper's", Setting.FORMULA: ""})
VARIANT = Heading(
    "Variant",
    codes={
        Variant.MAIN: "plain",
        Variant.INFORMED: "with the extra inputs",
        "complete_chemistry": "only rows with full chemistry",
        "ssa_imputed": "surface area filled in",
        "ssa_removed": "surface area left out",
    },
)
R2 = Heading("R²", decimals=2)
RMSE = Heading("RMSE", TARGET_UNIT)
MAE = Heading("MAE", TARGET_UNIT)
SOURCES = Heading("Labs", decimals=0)
ROWS = Heading("Rows", decimals=0)
