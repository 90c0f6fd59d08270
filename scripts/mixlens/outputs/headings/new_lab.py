"""Headings of the tables about predictions in a new lab."""

from mixlens.outputs.headings import FILES_ONLY, RMSE, ROWS, SOURCES, TARGET_UNIT, Heading, Headings

_INTERVAL = {
    "rmse": RMSE,
    "coverage": Heading("Results inside the interval", share=True),
    "width": Heading("Width of the interval", TARGET_UNIT),
    "sources": SOURCES,
    "rows": ROWS,
}

TABLES: dict[str, Headings] = {
    "age_curves": FILES_ONLY,
    "coverage_by_lab": FILES_ONLY,
    "new_lab": {"label": Heading("Method"), "trial_mixes": Heading("Trial mixes"), **_INTERVAL},
    "coverage": {"level": Heading("Stated chance", share=True), **_INTERVAL},
}
