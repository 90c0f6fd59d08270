"""Nested dataclasses as plain data: JSON for their structure, and arrays beside it."""

import io
import json
from dataclasses import fields, is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
Stored = TypeVar("Stored")


def to_bytes(value: object) -> bytes:
    """A dataclass, or a list of them, as an `.npz` file."""
    arrays: Arrays = {}
    structure = json.dumps(_flatten(value, arrays, "value"))
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, structure=structure, **arrays)
    return content.getvalue()


def from_bytes(kind: type[Stored], content: bytes) -> Stored:
    arrays = dict(np.load(io.BytesIO(content)))
    return cast("Stored", _restore(kind, json.loads(arrays["structure"].item()), arrays))


def _flatten(value: object, arrays: Arrays, path: str) -> Any:
    """Return `value` as JSON, in which each array is replaced by its name in `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[path] = value
        return {"array": path}
    if is_dataclass(value):
        names = [field.name for field in fields(value)]
        return {name: _flatten(getattr(value, name), arrays, f"{path}.{name}") for name in names}
    if isinstance(value, list):
        return [_flatten(item, arrays, f"{path}.{number}") for number, item in enumerate(value)]
    return value


def _restore(kind: Any, plain: Any, arrays: Arrays) -> Any:
    """Rebuild what `_flatten` took apart, as the type `kind`."""
    if plain is None:
        return None
    if isinstance(kind, UnionType):
        return _restore(get_args(kind)[0], plain, arrays)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)  # a field that the file lacks takes its default
        return kind(**{name: _restore(hints[name], plain[name], arrays) for name in plain})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(plain)
    if get_origin(kind) is list:
        return [_restore(get_args(kind)[0], item, arrays) for item in plain]
    return arrays[plain["array"]] if isinstance(plain, dict) else plain
