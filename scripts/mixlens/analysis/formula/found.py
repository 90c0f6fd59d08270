"""The formula that is found on all rows, and how well the search does on rows that it never saw."""

from typing import NamedTuple

import pandas as pd

from mixlens.analysis.formula.equation import Equation
from mixlens.analysis.formula.search import FormulaSearcher
from mixlens.analysis.inputs import distinct_inputs
from mixlens.core.runs import Setting, Variant
from mixlens.core.settings.analysis import FOUND_FORMULA, FormulaSearch
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import between, score, summarise
from mixlens.fitting.validation import held_out_rows


class Found(NamedTuple):
    front: pd.DataFrame
    rows: pd.DataFrame
    constants: pd.DataFrame
    predictions: pd.DataFrame


def find_formula(data: Dataset, settings: FormulaSearch) -> Found:
    """A formula's held-out scores are those of the whole search, rerun inside each fold.

    The rerun stops after as many terms or, for the chosen formula, by its own rule.
    """
    final = FormulaSearcher(data, settings).fit(data.features)
    chosen, inputs = final.front_[-1], final.inputs(data.features)
    runs = []
    for split in data.splits():
        inner = FormulaSearcher(data, settings).fit(split.train)
        held_out = inner.inputs(split.held_out)
        for step, equation in enumerate(final.front_):
            rival = inner.front_[: None if equation is chosen else step + 1][-1]
            runs.append(
                held_out_rows(split, data.schema, rival.predict(held_out)).assign(model=step)
            )
    has_extras = len(distinct_inputs(data.schema)) > len(data.schema.inputs)
    variant = Variant.INFORMED if has_extras else Variant.MAIN
    predictions = pd.concat(runs).assign(label="Formula", setting=Setting.FORMULA, variant=variant)

    scores = summarise(predictions).pivot(
        index="model", columns="validation", values=["rmse", "r2"]
    )
    scores.columns = pd.Index([f"{validation}_{name}" for name, validation in scores.columns])
    front = pd.DataFrame(_describe(e, e is chosen, inputs, data.target) for e in final.front_)
    constants = [
        {"model": FOUND_FORMULA, "constant": f"c{number}", "term": term.text}
        | between("value", chosen.constants[number], final.margins_[number])
        for number, term in enumerate(chosen.terms)
    ]
    return Found(
        front.join(scores),
        chosen.table(inputs).assign(measured=data.target, predicted=chosen.predict(inputs)),
        pd.DataFrame(
            constants, columns=["model", "constant", "term", "value", "value_low", "value_high"]
        ),
        predictions[predictions["model"] == len(front) - 1].assign(model=FOUND_FORMULA),
    )


def _describe(
    equation: Equation, chosen: bool, inputs: pd.DataFrame, measured: pd.Series
) -> dict[str, object]:
    fitted = pd.DataFrame({"measured": measured, "predicted": equation.predict(inputs)})
    return {
        "size": equation.size,
        "chosen": chosen,
        "formula": equation.text,
        "latex": equation.latex,
        "where": "; ".join(variable.meaning for variable in equation.variables),
        "training_rmse": score(fitted)["rmse"],
    }
