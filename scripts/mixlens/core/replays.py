"""The names in the replays' table, for the code that reads it."""

from enum import StrEnum


class Replay(StrEnum):
    TRIALS = "trials"
    SEARCH = "search"
    DESIGN = "design"


class Method(StrEnum):
    RIVAL = "rival"
    NONE = "none"
    RANDOM = "random"
    CHOSEN = "chosen"
    OWN_CASTS = "own_casts"
    PREDICTION = "prediction"
    SUGGESTED = "suggested"
    CHANCE_80 = "chance_80"
    CHANCE_90 = "chance_90"
    HINDSIGHT = "hindsight"
