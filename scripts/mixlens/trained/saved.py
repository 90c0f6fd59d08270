"""The file that holds a trained model: a zip of a manifest, the training rows and the regressor."""

import io
import pickle
import zipfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import BaseModel, ValidationError

from mixlens import __version__
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Preparation
from mixlens.errors import InputError
from mixlens.labs.intervals import Calibration
from mixlens.labs.regressor import LabRegressor

FORMAT = 1
PICKLED_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")
REBUILD = "Run the workflow again to rebuild it."


def current_versions() -> dict[str, str]:
    return {"mixlens": __version__} | {name: version(name) for name in PICKLED_LIBRARIES}


class Stamp(BaseModel):
    """The part of the manifest that every format has."""

    format: int
    versions: dict[str, str]


class Manifest(Stamp):
    study: Preparation
    features: Schema
    calibration: Calibration
    seed: int
    simulated: bool
    data_digests: dict[str, str]


@dataclass(frozen=True)
class SavedModel:
    manifest: Manifest
    regressor: LabRegressor
    features: pd.DataFrame
    mixes: pd.DataFrame

    def to_bytes(self) -> bytes:
        members = {
            "manifest.json": self.manifest.model_dump_json(indent=1).encode(),
            "regressor.pickle": pickle.dumps(self.regressor),
            "features.parquet": self.features.to_parquet(),
            "mixes.parquet": self.mixes.to_parquet(),
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in members.items():
                archive.writestr(zipfile.ZipInfo(name), member)
        return content.getvalue()

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = archive.read("manifest.json")
                _check(path, Stamp.model_validate_json(manifest))
                return cls(
                    Manifest.model_validate_json(manifest),
                    pickle.loads(archive.read("regressor.pickle")),
                    pd.read_parquet(io.BytesIO(archive.read("features.parquet"))),
                    pd.read_parquet(io.BytesIO(archive.read("mixes.parquet"))),
                )
        except (zipfile.BadZipFile, KeyError, ValidationError):
            raise InputError(path, f"this is not a whole mixlens model. {REBUILD}") from None


def _check(path: Path, stamp: Stamp) -> None:
    if stamp.format != FORMAT:
        problem = f"the model has format {stamp.format}, and this mixlens reads format {FORMAT}."
        raise InputError(path, f"{problem} {REBUILD}")
    differences = [
        f"{name} {stamp.versions.get(name)} (installed: {installed})"
        for name, installed in current_versions().items()
        if name in PICKLED_LIBRARIES and stamp.versions.get(name) != installed
    ]
    if differences:
        raise InputError(path, f"the model was built with {', '.join(differences)}. {REBUILD}")
