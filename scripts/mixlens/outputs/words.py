"""Numbers, features and validations as a reader meets them, in figures, tables and sentences."""

import re
from collections.abc import Iterable

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import Feature, Schema

VALIDATIONS: dict[str, str] = {
    Validation.CV: "Cross-validation",
    Validation.TEST: "Test set",
    Validation.NEW_SOURCE: "New labs",
    Validation.NEW_MIX: "New mixes",
}
SCORE_NAMES = {"r2": "R²", "rmse": "RMSE", "mae": "MAE"}
LONGEST_SYMBOL = 4


def number(value: float) -> str:
    """Round to three significant digits, or to a whole number.

    >>> [number(value) for value in (2.7, 0.08349, 1234.5, 0.00001, 0.0)]
    ['2.70', '0.0835', '1,234', '1.00e-05', '0']
    """
    if abs(value) >= 100 or value == 0:
        return f"{value:z,.0f}"
    return f"{value:#.3g}".removesuffix(".")


def brief(value: float) -> str:
    """Round as `number` does, for a value whose trailing zeros would claim too much.

    >>> [brief(value) for value in (28.0, 0.5, 0.08349, 1234.5)]
    ['28', '0.5', '0.0835', '1,234']
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3g}"


def span(low: float, high: float) -> str:
    """Round both ends of an interval as finely as the larger one.

    >>> span(0.0792, 3.114), span(-321.4, -19.1)
    ('0.08 to 3.11', '-321 to -19.1')
    """
    largest = max(abs(low), abs(high))
    if not 0.001 <= largest < 100:
        return f"{number(low)} to {number(high)}"
    decimals = len(number(largest).partition(".")[2])
    return f"{low:z.{decimals}f} to {high:z.{decimals}f}"


def as_written(formula: str) -> str:
    """Turn a formula's computer signs into those of a textbook.

    >>> as_written("2*dose**2 - log(age)")
    '2 · dose² - ln(age)'
    """
    return re.sub(r"\blog\(", "ln(", formula).replace("**2", "²").replace("*", " · ")


def feature_label(feature: Feature) -> str:
    """Name a feature in words, followed by the paper's symbol if it has one.

    >>> feature_label(Feature("FRI", "Fibre reinforcing index"))
    'Fibre reinforcing index, FRI'
    >>> feature_label(Feature("Water_to_Binder_ratio", "Water / binder"))
    'Water / binder'
    >>> feature_label(Feature("fly_ash"))
    'fly ash'
    """
    if feature.about in ("", feature.name):
        return feature.name.replace("_", " ")
    is_symbol = feature.name.isupper() and len(feature.name) <= LONGEST_SYMBOL
    return f"{feature.about}, {feature.name}" if is_symbol else feature.about


def result_label(schema: Schema) -> str:
    """The target has no symbol: the paper's TS would mislabel a study of flexural strength."""
    return schema.target.about or feature_label(schema.target)


def column_label(name: str, schema: Schema) -> str:
    return result_label(schema) if name == schema.target.name else feature_label(schema[name])


def run_label(model_label: str, variant: str) -> str:
    return f"{model_label}, extra inputs" if variant == Variant.INFORMED else model_label


def level_label(feature: Feature, level: str) -> str:
    return feature.level_labels.get(level, level)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(label: str) -> str:
    """Drop the capital of a label, unless it belongs to an abbreviation.

    >>> in_sentence("Fibre type"), in_sentence("SCM type"), in_sentence("SiO2")
    ('fibre type', 'SCM type', 'SiO2')
    """
    return label[:1].lower() + label[1:] if label.partition(" ")[0][1:].islower() else label


def counted(count: float, one: str, several: str = "") -> str:
    """
    >>> counted(1, "lab"), counted(1200, "row"), counted(3, "mix", "mixes")
    ('1 lab', '1,200 rows', '3 mixes')
    """
    return f"{count:,.0f} {one if count == 1 else several or one + 's'}"


def cut_short(items: list[str], most: int) -> list[str]:
    """
    >>> cut_short(["sand", "slag", "water"], 1)
    ['sand', '2 more']
    """
    return items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"]


def listed(items: Iterable[str]) -> str:
    """
    >>> listed(["sand"]), listed(["sand", "slag", "water"])
    ('sand', 'sand, slag and water')
    """
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
