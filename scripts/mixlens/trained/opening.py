"""Opening a model file of any released format, or saying why it cannot be trusted."""

import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from mixlens import __version__, recipes
from mixlens.errors import InputError
from mixlens.trained.saved import FORMAT, MANIFEST, Manifest, SavedModel

MAX_UNPACKED_BYTES = 1_000_000_000
SAME_ANSWER = 1e-5
REBUILD = "Run `mixlens run` to build it again."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, TypeError, ValueError)


def open_model(path: Path) -> tuple[SavedModel, list[str]]:
    """Return the model, and what its user should know about it."""
    if not path.is_file():
        raise InputError(path, "there is no such file.")
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(path, archive)
    except DAMAGE:
        problem = "this is not a mixlens model, or it is damaged."
        raise InputError(path, f"{problem} Get a fresh copy, or build it again.") from None


def title_of(path: Path) -> str:
    """Return the study's title without opening its models, or else the name of its folder."""
    with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
        return str(json.loads(archive.read(MANIFEST))["origin"]["title"] or path.parent.name)
    return path.parent.name


def _read(path: Path, archive: zipfile.ZipFile) -> tuple[SavedModel, list[str]]:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(path, f"it unpacks to over the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB.")
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        newer = f"the model has format {fields['format']}, from a newer mixlens."
        raise InputError(
            path, f"{newer} Version {__version__} reads up to format {FORMAT}: upgrade."
        )
    if fields["format"] == 1:
        from mixlens.trained import format_1  # Only a refit needs the fitting libraries.

        _check_recipe(path, fields["study"]["recipe"])
        note = (
            f"{path} is in format 1, so it was refitted from the rows and settings inside it. "
            f"Its answers differ from those that it gave before. {REBUILD}"
        )
        return format_1.refit(path, archive, fields), [note]
    manifest = Manifest.model_validate(fields)
    _check_recipe(path, manifest.preparation.recipe)
    model = SavedModel.read(archive, manifest)
    for entry in manifest.properties:
        if not np.allclose(model.answers(entry.name, entry.checked), entry.answers, SAME_ANSWER):
            problem = (
                f"it no longer gives the answers that mixlens {manifest.mixlens} stored in it, so "
                f"it has been altered, or version {__version__} computes differently."
            )
            raise InputError(path, f"{problem} {REBUILD}")
    return model, []


def _check_recipe(path: Path, name: str) -> None:
    if name not in recipes.NAMES:
        raise InputError(path, f"it needs the recipe '{name}', which this mixlens does not have.")
