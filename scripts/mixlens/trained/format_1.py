"""A model of format 1, refitted from its rows. The pickle beside them is never read."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.core.settings.preparation import Preparation, Splitting
from mixlens.data import mixes as steps
from mixlens.data.dataset import Dataset
from mixlens.data.folds import assign_folds
from mixlens.data.properties import property_rows
from mixlens.data.repeats import likely_repeats, source_groups
from mixlens.fitting.new_lab import recommend
from mixlens.labs.calibrated import CalibratedModel
from mixlens.recipes.layout import layouts
from mixlens.trained.origin import Origin
from mixlens.trained.saved import SavedModel, SavedProperty, read_table


def refit(path: Path, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> SavedModel:
    preparation, seed = Preparation.model_validate(manifest["study"]), manifest["seed"]
    old_schema, calibration = manifest["features"], manifest["calibration"]
    layout = next(f for f in layouts(preparation) if f.engineered == old_schema["engineered"])
    stored = read_table(archive, "mixes.parquet").loc[read_table(archive, "features.parquet").index]
    mixes = steps.complete(stored, layout, Findings(), in_blocks=False)

    # The stored mixes are imputed, so only the old schema knows which columns were never stated.
    unstated = [name for feature in old_schema["absent"] for name in feature["made_of"]]
    rows = property_rows(
        "",
        steps.fuse(mixes, layout, preparation),
        stored.drop(columns=unstated, errors="ignore"),
        source_groups(mixes, likely_repeats(mixes, layout)),
        layout,
        preparation,
    )
    schema = replace(rows.schema, sheet_units=old_schema["sheet_units"])
    folds = assign_folds({"": rows}, _splitting(mixes), seed)[""]
    counts = [count for count in map(int, calibration["factors"]) if count]
    counts = counts or NewLabReplay().trial_mixes
    replay = NewLabReplay(level=calibration["level"], trial_mixes=counts)
    result = recommend(Dataset(rows.features, folds, schema), replay, seed)

    digests = manifest["data_digests"]
    origin = Origin(
        study=path.parent.name if path.stem == "model" else path.stem,
        simulated=manifest["simulated"],
        seed=seed,
        digests={file: digests[Path(file).name] for file in preparation.data},
    )
    model = CalibratedModel(result.regressor.fitted, result.calibration)
    return SavedModel(origin, preparation, mixes, {"": SavedProperty(schema, rows.features, model)})


def _splitting(mixes: pd.DataFrame) -> Splitting:
    """Format 1 kept no folds, and allowed as few as three of sources."""
    sources, usual = mixes["source"].nunique(), Splitting().source_folds
    return Splitting(source_folds=min(max(sources, 3), usual), whole_mixes=False, min_type_rows=1)
