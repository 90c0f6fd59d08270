"""Headings of the tables of scores."""

from mixlens.outputs.headings import (
    FILES_ONLY,
    MAE,
    MODEL,
    R2,
    RMSE,
    SETTING,
    TARGET_UNIT,
    VALIDATION,
    VARIANT,
    Heading,
    Headings,
)

_SCORES = {"r2": R2, "rmse": RMSE, "mae": MAE}
_RANKING = {"model": MODEL, **_SCORES}

TABLES: dict[str, Headings] = {
    "fold_scores": FILES_ONLY,
    "metrics": {
        "model": MODEL,
        "setting": SETTING,
        "variant": VARIANT,
        "validation": VALIDATION,
        **_SCORES,
    },
    "model_differences": {
        "validation": VALIDATION,
        "model": MODEL,
        "variant": VARIANT,
        "rmse": RMSE,
        "difference": Heading("RMSE above the leader's", TARGET_UNIT),
        "standing": Heading("Standing"),
    },
    "best_rival": {
        "validation": VALIDATION,
        "rmse": Heading("RMSE of the recommended model", TARGET_UNIT),
        "rival_label": Heading("Best rival"),
        "variant": Heading("Its inputs", codes=VARIANT.codes),
        "rival_rmse": Heading("Its RMSE", TARGET_UNIT),
        "gain_pct": Heading("Gain", "%", 1, interval=("gain_low", "gain_high")),
        "standing": Heading("Standing"),
    },
    "weighted_models": _RANKING,
    "unweighted_models": _RANKING,
    "sensitivity": {
        "variant": VARIANT,
        **_RANKING,
        "skipped_because": Heading("Skipped because"),
    },
}
