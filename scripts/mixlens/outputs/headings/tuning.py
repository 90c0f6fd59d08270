"""Headings of the tables about the searches for parameters."""

from mixlens.outputs.headings import MODEL, TARGET_UNIT, Heading, Headings

TABLES: dict[str, Headings] = {
    "tuning": {
        "model": MODEL,
        "seconds": Heading("Time of the search", "s", 1),
        "cv_rmse": Heading("Best RMSE in cross-validation", TARGET_UNIT),
    },
    "search_ranges": {
        "model": MODEL,
        "parameter": Heading("Parameter"),
        "low": Heading("Allowed from", trailing_zeros=False),
        "high": Heading("Allowed to", trailing_zeros=False),
        "scale": Heading("Scale"),
        "tried_low": Heading("Tried from", trailing_zeros=False),
        "tried_median": Heading("Median tried", trailing_zeros=False),
        "tried_high": Heading("Tried to", trailing_zeros=False),
        "best": Heading("Best", trailing_zeros=False),
    },
    "tuning_gain": {
        "model": MODEL,
        "r2_untuned": Heading("R², untuned", decimals=2),
        "r2_tuned": Heading("R², tuned", decimals=2),
        "rmse_untuned": Heading("RMSE, untuned", TARGET_UNIT),
        "rmse_tuned": Heading("RMSE, tuned", TARGET_UNIT),
        "mae_untuned": Heading("MAE, untuned", TARGET_UNIT),
        "mae_tuned": Heading("MAE, tuned", TARGET_UNIT),
        "rmse_gain_pct": Heading("Gain in RMSE", "%", 1),
    },
}
