"""The words that tell one run of a model from another, as the stage tables hold them."""

from enum import StrEnum


class Validation(StrEnum):
    """Which rows were held out."""

    CV = "cv"
    TEST = "test"
    NEW_SOURCE = "new_source"
    NEW_MIX = "new_mix"


class Variant(StrEnum):
    """What a model was given. A sensitivity run has its own name instead."""

    MAIN = "main"
    WEIGHTED = "weighted"
    INFORMED = "informed"
    """The recommended model's extra inputs too."""


class Setting(StrEnum):
    """Where a model's parameters came from."""

    DEFAULT = "default"
    FIXED = "fixed"
    TUNED = "tuned"
    FORMULA = "formula"


class Role(StrEnum):
    """A row's part in the paper's protocol."""

    CV = "cv"
    TEST = "test"
    TRAIN_ONLY = "train_only"
