"""Headings of the tables that replay `suggest` and `design`."""

from mixlens.outputs.headings import RMSE, SOURCES, Heading, Headings

_METHOD = Heading("Method")

TABLES: dict[str, Headings] = {
    "replay_trials": {
        "label": Heading("Trial mixes"),
        "rmse": RMSE,
        "cut": Heading("Less error than at random", share=True),
        "sources": SOURCES,
    },
    "replay_search": {"label": _METHOD, "casts": Heading("Casts", decimals=1), "sources": SOURCES},
    "replay_design": {
        "label": _METHOD,
        "answered": Heading("Labs with an answer", share=True),
        "met": Heading("Answers that reach the result", share=True),
        "saving": Heading("CO₂ saved", share=True, decimals=1),
        "sources": SOURCES,
    },
}
