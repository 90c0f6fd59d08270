"""Headings of the tables about drivers, thresholds and formulas."""

from mixlens.outputs.headings import FEATURE, FILES_ONLY, MODEL, TARGET_UNIT, Heading, Headings

_WITHIN_LABS = {
    "effect": Heading("Measured effect", TARGET_UNIT),
    "labs_varied": Heading("Labs that varied it", decimals=0),
    "labs_agree": Heading("Labs that agree", decimals=0),
    "verdict": Heading("Verdict"),
}

TABLES: dict[str, Headings] = {
    "interaction_pairs": FILES_ONLY,
    "formula_predictions": FILES_ONLY,
    "drivers": {
        "feature": FEATURE,
        "level": Heading("Kind", level_of="feature"),
        "share_pct": Heading("Share of SHAP", "%", 0, interval=("share_low", "share_high")),
        "low": Heading("From", trailing_zeros=False),
        "high": Heading("To", trailing_zeros=False),
        **_WITHIN_LABS,
    },
    "category_effects": {
        "feature": FEATURE,
        "level": Heading("Kind", level_of="feature"),
        "mixes": Heading("Mixes", decimals=0),
        "mean_shap": Heading("Mean SHAP value", TARGET_UNIT),
        "between_labs": Heading("Difference between labs", TARGET_UNIT),
        **_WITHIN_LABS,
    },
    "importance": {
        "feature": FEATURE,
        "mean_abs_shap": Heading("Mean size of its SHAP value", TARGET_UNIT),
        "share_pct": Heading("Share", "%", 1),
    },
    "thresholds": {
        "feature": FEATURE,
        "kind": Heading("Kind", codes={"breakpoint": "bend", "zero crossing": "change of sign"}),
        "value": Heading("At"),
        "labs_across": Heading("Labs that tested both sides", decimals=0),
        "located": Heading("Located by the data"),
        "why_not": Heading("Why not"),
    },
    "formula": {
        "formula": Heading("Formula", is_formula=True),
        "chosen": Heading("Chosen"),
        "training_rmse": Heading("RMSE on the rows fitted", TARGET_UNIT),
        "cv_rmse": Heading("RMSE in cross-validation", TARGET_UNIT),
        "new_source_rmse": Heading("RMSE in new labs", TARGET_UNIT),
        "new_mix_rmse": Heading("RMSE on new mixes", TARGET_UNIT),
    },
    "formula_constants": {
        "model": MODEL,
        "constant": Heading("Constant"),
        "term": Heading("Term", is_formula=True),
        "value": Heading("Value"),
    },
}
