"""What all scripts share: a log, typed settings, tables, and outputs that are whole or absent."""

import gc
import json
import resource
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import pandas as pd
from pydantic import TypeAdapter

from mixlens.core.schema import Schema
from mixlens.data.dataset import Dataset
from mixlens.errors import InputError

T = TypeVar("T")


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.output = snakemake.input, snakemake.output
        self.wildcards = snakemake.wildcards
        self._settings = json.loads(snakemake.params.settings)

    def setting(self, name: str, kind: type[T]) -> T:
        return TypeAdapter(kind).validate_python(self._settings[name])

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(map(pd.read_parquet, self.paths(name)), ignore_index=True)

    def paths(self, name: str) -> list[Path]:
        paths = self.input[name]
        return [Path(paths)] if isinstance(paths, str) else [*map(Path, paths)]

    def schema(self, name: str = "schema") -> Schema:
        return TypeAdapter(Schema).validate_json(self.paths(name)[-1].read_bytes())

    def data(self) -> Dataset:
        features, folds = (pd.read_parquet(p).set_index("row") for p in self.paths("data")[:2])
        return Dataset(features, folds, self.schema("data"))

    def call(self, module: str, name: str) -> Any:
        """Call a function of the catalogue with what its parameters ask for."""
        function = getattr(import_module(module), name)
        loaders: dict[type, Callable[[str], object]] = {
            pd.DataFrame: self.table,
            Schema: self.schema,
            Dataset: lambda _: self.data(),
        }
        hints = {key: kind for key, kind in get_type_hints(function).items() if key != "return"}
        return function(
            *(loaders[t](key) if t in loaders else self.setting(key, t) for key, t in hints.items())
        )

    def save(self, name: str, content: pd.DataFrame | str | bytes) -> None:
        """Write beside the output and rename, so that a killed job leaves no half of a file."""
        if isinstance(content, pd.DataFrame):
            content = content.reset_index(drop=content.index.name != "row").to_parquet()
        path = Path(self.output[name])
        unfinished = path.with_name(f".{path.name}.part")
        unfinished.write_bytes(content.encode() if isinstance(content, str) else content)
        unfinished.replace(path)

    def say(self, message: str) -> None:
        """Write to the log and to the terminal."""
        print(message)
        print(message, file=sys.__stderr__, flush=True)


def _cost() -> str:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"Finished in {usage.ru_utime + usage.ru_stime:.1f} s, with at most {megabytes:.0f} MB."


def run(main: Callable[[Job], None]) -> None:
    gc.freeze()  # The imported libraries hold no garbage, and searching them slows every job.
    snakemake = sys.modules["__main__"].snakemake
    with (
        open(snakemake.log[0], "w", encoding="utf-8", buffering=1) as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        try:
            main(Job(snakemake))
            print(_cost())
        except InputError as error:
            print(error)  # The workflow shows the log of a failed job.
            sys.exit(1)
        except Exception:
            traceback.print_exc()
            sys.exit(1)
