"""Tables about the formula that was found, and about the study's own."""

import pandas as pd

from mixlens.outputs.catalogue import output


@output("Formula")
def formula(front: pd.DataFrame) -> pd.DataFrame:
    """The formula as it grew, one term at a time. Held-out scores come from repeating the whole
    search inside each fold. A gap in an input takes its median, and a value beyond the stated
    range takes the nearest end. The terms predict; they need not be causes."""
    return front


@output("Formula")
def formula_constants(constants: pd.DataFrame) -> pd.DataFrame:
    """The constants of the chosen formula and of the study's own, fitted to all rows. The 95%
    intervals come from leaving out each lab in turn, or else each mix, with the terms fixed."""
    return constants


@output("Formula")
def formula_predictions(formula_rows: pd.DataFrame) -> pd.DataFrame:
    """The chosen formula's variables and its value for each mix. It was fitted to these rows."""
    return formula_rows
