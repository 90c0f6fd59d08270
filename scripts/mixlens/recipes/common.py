"""Small steps that several recipes share."""

from collections.abc import Callable

import pandas as pd

from mixlens.mix.specimens import Specimen, describe
from mixlens.sheet.units import name_key, plain


def ratio(numerator: pd.Series, denominator: pd.Series) -> pd.Series:
    """Divide, with a missing result where the denominator is zero."""
    return numerator / denominator.where(denominator != 0)


def map_texts(texts: pd.Series, rule: Callable[[str], str | None]) -> pd.Series:
    """Apply a rule once to each distinct text. A gap stays a gap."""
    codes, distinct = texts.factorize()
    results = pd.array([*map(rule, distinct), None], dtype="str")
    return pd.Series(results[codes], texts.index, name=texts.name)


def specimens(texts: pd.Series) -> pd.DataFrame:
    """Return the shape, size and depth of each row's specimen."""
    distinct = texts.dropna().unique()
    table = pd.DataFrame(map(describe, distinct), index=distinct, columns=Specimen._fields)
    kinds = {"shape": "str", "size_mm": float, "depth_mm": float}
    return table.reindex(texts).set_axis(texts.index).astype(kinds)


def basis(mixes: pd.DataFrame) -> pd.Series:
    """Return what the sheet says of each row's masses, if anything."""
    stated = mixes.reindex(columns=["mass_basis"])["mass_basis"]
    return map_texts(stated, lambda text: "batch" if "batch" in plain(text) else plain(text))


def names_something(texts: pd.Series) -> pd.Series:
    """Tell a material or an amount from the ways of writing that there is none."""
    words = texts.fillna("").map(plain).astype("str")
    return ~words.str.fullmatch(r"(?:(?:none|no|false|0[.,]?0* ?%?)(?: \+ )?)*")


def fill_blocks(names: pd.Series, sources: pd.Series) -> pd.Series:
    """Carry a name down its block, in the sources that state it on a block's first row alone."""
    sources = sources.fillna("")
    on_every_row = (names == names.groupby(sources).shift()).groupby(sources).transform("any")
    return names.where(on_every_row, names.groupby(sources).ffill())


def is_among(sources: pd.Series, names: list[str]) -> pd.Series:
    return sources.fillna("").map(name_key).isin([*map(name_key, names)])
