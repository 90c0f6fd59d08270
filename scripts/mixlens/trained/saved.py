"""The file that holds a trained model: a zip of JSON, Parquet and arrays, and never any code."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd
from pydantic import BaseModel

from mixlens import __version__
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Preparation
from mixlens.data import mixes as steps
from mixlens.labs import storage
from mixlens.labs.calibrated import CalibratedModel
from mixlens.mix.materials import Materials
from mixlens.recipes.layout import Layout, layouts
from mixlens.trained.origin import Origin

FORMAT = 2
MANIFEST = "manifest.json"
CHECK_MIXES = 3

Answers = list[tuple[float, float, float]]


class PropertyEntry(BaseModel):
    """`answers` are the prediction and bounds of the training rows at the positions `checked`."""

    name: str
    features: Schema
    checked: list[int]
    answers: Answers


class Manifest(BaseModel):
    format: int = FORMAT
    mixlens: str = __version__
    origin: Origin
    preparation: Preparation
    properties: list[PropertyEntry]


@dataclass(frozen=True)
class SavedProperty:
    schema: Schema
    features: pd.DataFrame
    model: CalibratedModel


@dataclass(frozen=True)
class SavedModel:
    """`mixes` are the training rows, imputed. The first of the `properties` is the main one."""

    origin: Origin
    preparation: Preparation
    mixes: pd.DataFrame
    properties: Mapping[str, SavedProperty]

    @property
    def layout(self) -> Layout:
        engineered = next(iter(self.properties.values())).schema.engineered
        return next(form for form in layouts(self.preparation) if form.engineered == engineered)

    def with_materials(self, materials: Materials) -> Self:
        """Take another table of materials. No training mix holds one that is new."""
        table = {"material_table": tuple(materials.values())}
        other = replace(self, preparation=self.preparation.model_copy(update=table))
        new = [column.name for column in other.layout.inputs if column.name not in self.mixes]
        return replace(other, mixes=self.mixes.assign(**dict.fromkeys(new, 0.0)))

    def answers(self, name: str, positions: list[int]) -> Answers:
        """Predict some training mixes from their masses on, as for a user without trial mixes."""
        own = self.properties[name]
        mixes = self.mixes.loc[own.features.index[positions]]
        features = steps.fuse(mixes, self.layout, self.preparation)
        forecast = own.model.regressor.lab().forecast(features)
        return list(
            zip(forecast.prediction, *own.model.calibration.interval(forecast), strict=True)
        )

    def to_bytes(self) -> bytes:
        entries, members = [], {"mixes.parquet": self.mixes.to_parquet()}
        for name, own in self.properties.items():
            checked = [step * len(own.features) // CHECK_MIXES for step in range(CHECK_MIXES)]
            answers = self.answers(name, checked)
            entries.append(
                PropertyEntry(name=name, features=own.schema, checked=checked, answers=answers)
            )
            members[_member(name, "features.parquet")] = own.features.to_parquet()
            members[_member(name, "model.npz")] = storage.to_bytes(own.model)
        manifest = Manifest(origin=self.origin, preparation=self.preparation, properties=entries)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in ({MANIFEST: manifest.model_dump_json(indent=1)} | members).items():
                archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
        return content.getvalue()

    @classmethod
    def read(cls, archive: zipfile.ZipFile, manifest: Manifest) -> Self:
        properties = {
            entry.name: SavedProperty(
                entry.features,
                read_table(archive, _member(entry.name, "features.parquet")),
                storage.from_bytes(CalibratedModel, archive.read(_member(entry.name, "model.npz"))),
            )
            for entry in manifest.properties
        }
        mixes = read_table(archive, "mixes.parquet")
        return cls(manifest.origin, manifest.preparation, mixes, properties)


def read_table(archive: zipfile.ZipFile, member: str) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(archive.read(member)))


def _member(property_name: str, file: str) -> str:
    return f"{property_name}/{file}" if property_name else file
