"""Small steps that several recipes share."""

import pandas as pd

from mixlens.sheet.units import plain


def ratio(numerator: pd.Series, denominator: pd.Series) -> pd.Series:
    """Divide, with a missing result where the denominator is zero."""
    return numerator / denominator.where(denominator != 0)


def names_something(texts: pd.Series) -> pd.Series:
    """Tell a material or an amount from the ways of writing that there is none."""
    words = texts.fillna("").map(plain).astype("str")
    return ~words.str.fullmatch(r"(?:(?:none|no|false|0[.,]?0* ?%?)(?: \+ )?)*")
