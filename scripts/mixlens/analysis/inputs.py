"""Which of a study's features say something of their own."""

import pandas as pd

from mixlens.core.schema import Feature, Schema


def distinct_inputs(schema: Schema) -> list[Feature]:
    """Return the inputs, and those extras that are not the inputs' columns in another form."""
    taken = {column for feature in schema.inputs for column in feature.made_of}
    return [*schema.inputs, *(f for f in schema.extras if taken.isdisjoint(f.made_of))]


def absences(rows: pd.DataFrame, category: str, features: list[Feature]) -> dict[str, str]:
    """Return the levels that only say that an amount is zero, each with that amount's name.

    >>> rows = pd.DataFrame({"shape": ["none", "hooked", "straight"], "fiber": [0.0, 1, 2]})
    >>> absences(rows, "shape", [Feature("fiber")])
    {'none': 'fiber'}
    """
    amounts = rows[[feature.name for feature in features if not feature.categorical]]
    zero = (amounts.loc[:, amounts.nunique() > 1] == 0).groupby(rows[category]).mean()
    matches = (zero == 1) & (zero.sum() == 1)
    return {str(level): str(row.idxmax()) for level, row in matches.iterrows() if row.any()}
