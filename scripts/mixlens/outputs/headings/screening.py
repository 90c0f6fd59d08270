"""Headings of the tables about SCM types and their replacement limits."""

from mixlens.outputs.headings import FILES_ONLY, SOURCES, Heading, Headings
from mixlens.recipes.scm import TYPE

_TYPE = Heading("SCM", levels_of_feature=TYPE)
_MIXES = Heading("Mixes", decimals=0)

TABLES: dict[str, Headings] = {
    "screening_levels": FILES_ONLY,
    "scm_types": {
        "scm_type": Heading("Code"),
        "name": _TYPE,
        "mixes": _MIXES,
        "sources": SOURCES,
        "mean_ratio": Heading("Mean strength / control", decimals=2),
        "scored": Heading("Scored"),
    },
    "screening": {
        "scm_type": _TYPE,
        "pooled_limit_pct": Heading(
            "Pooled limit", "%", 1, interval=("pooled_limit_low", "pooled_limit_high")
        ),
        "pooled_limit_reached": Heading("Strength drops within the tested range"),
        "limit_pct": Heading(
            "Limit by the paper's rule", "%", 1, interval=("limit_low", "limit_high")
        ),
        "highest_tested_pct": Heading("Its last level that keeps strength", "%", 1),
        "tested_to_pct": Heading("Tested to", "%", 0),
        "mixes": _MIXES,
        "sources": SOURCES,
    },
}
