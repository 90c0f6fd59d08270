"""Runs the scripts. Each has a `main`, whose parameters say what it needs.

A parameter typed `pd.DataFrame`, `Dataset` or `Schema` receives the rule's input of that name.
One typed `Job` receives the job, to save its outputs. Any other receives the setting of that name.
"""

import gc
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

import pandas as pd
from pydantic import TypeAdapter

from mixlens.core.schema import Schema
from mixlens.data.dataset import Dataset
from mixlens.errors import InputError
from running.messages import Done, News, Order


@dataclass(frozen=True)
class Job:
    order: Order
    tell: Callable[[News], object]

    def say(self, progress: str) -> None:
        self.tell(News(progress))

    def warn(self, warning: str) -> None:
        self.tell(News(warning, is_warning=True))

    def paths(self, name: str) -> list[Path]:
        return self.order.inputs[name]

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(map(pd.read_parquet, self.paths(name)), ignore_index=True)

    def schema(self, name: str) -> Schema:
        return TypeAdapter(Schema).validate_json(self.paths(name)[-1].read_bytes())

    def dataset(self, name: str) -> Dataset:
        features, folds = (pd.read_parquet(p).set_index("row") for p in self.paths(name)[:2])
        return Dataset(features, folds, self.schema(name))

    def properties(self) -> dict[str, "Job"]:
        """For a rule with `each_property`: by property, a job that has that property's inputs."""
        inputs: dict[str, dict[str, list[Path]]] = {}
        for key, paths in self.order.inputs.items():
            owner, is_owned, name = key.partition(":")
            if is_owned:
                inputs.setdefault(owner, {})[name] = paths
        return {p: Job(self.order._replace(inputs=own), self.tell) for p, own in inputs.items()}

    def call(self, module: str, name: str) -> Any:
        """Call a function with what its parameters ask for."""
        function = getattr(import_module(module), name)
        gc.freeze()  # The imported libraries hold no garbage, and searching them slows every job.
        loaders: dict[type, Callable[[str], object]] = {
            Job: lambda _: self,
            pd.DataFrame: self.table,
            Schema: self.schema,
            Dataset: self.dataset,
        }
        hints = {key: kind for key, kind in get_type_hints(function).items() if key != "return"}
        setting = self.order.settings.__getitem__
        return function(**{key: loaders.get(kind, setting)(key) for key, kind in hints.items()})

    def save(self, name: str, content: pd.DataFrame | str | bytes) -> None:
        """Write beside the output and rename, so that a killed job leaves no half of a file."""
        if isinstance(content, pd.DataFrame):
            content = content.reset_index(drop=content.index.name != "row").to_parquet()
        path = self.order.outputs[name]
        unfinished = path.with_name(f".{path.name}.part")
        unfinished.write_bytes(content.encode() if isinstance(content, str) else content)
        unfinished.replace(path)

    def run(self) -> Done:
        start = time.process_time()
        with self.order.log.open("wb") as log:  # By descriptor, to catch what C libraries print.
            os.dup2(log.fileno(), sys.stdout.fileno())
            os.dup2(log.fileno(), sys.stderr.fileno())
        try:
            self.call(self.order.script, "main")
        except InputError as error:
            print(error, flush=True)
            return Done(succeeded=False)
        except Exception:
            traceback.print_exc()
            return Done(succeeded=False)
        print(f"Finished in {time.process_time() - start:.2f} s.", flush=True)
        return Done(succeeded=True)
