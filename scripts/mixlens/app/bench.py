"""One study as the page sees it now: its model, with the engineer's materials, trials and mix."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from mixlens.app.form import Form
from mixlens.app.material_sheet import by_material
from mixlens.app.trial_sheet import TrialSheet
from mixlens.app.workspace import Row, Workspace, as_table
from mixlens.predict import Predictor, UserLab
from mixlens.trained.new_mixes import NewMixes
from mixlens.trained.trials import Trials

T = TypeVar("T")


@st.cache_resource(max_entries=48, show_spinner=False)
def _shared(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def remembered(compute: Callable[[], T], *depends_on: object) -> T:
    """Compute once for all tabs, until something that it depends on changes."""
    place = compute.__code__.co_filename, compute.__code__.co_firstlineno
    value: T = _shared(fingerprint(place, depends_on), compute)
    return value


class Bench:
    """It lasts for one run of the page. What is slow to make is `remembered` between runs."""

    def __init__(self, results: Path, study: str, workspace: Workspace) -> None:
        self.study, self.workspace = study, workspace
        model = results / study / "model.zip"
        self._model_state = model, model.stat().st_mtime_ns
        self.trained = remembered(lambda: Predictor.load(study, results), self._model_state)
        self.trained.check_is_current(results)
        self.material_rows = workspace.materials.read()
        self.predictor_state = fingerprint(self._model_state, self.material_rows)
        self.predictor = remembered(self._with_materials, self.predictor_state)
        self.form = remembered(lambda: Form(self.predictor, self.listed), self.predictor_state)
        self.subjects = self.form.subjects
        self.trial_sheet = TrialSheet(workspace.trials, self.form)
        self.saved_mix = workspace.choices("mix")
        if not self.saved_mix.path.exists():
            self.saved_mix.replace(self.form.starting_mix())

    @cached_property
    def lab_state(self) -> str:
        return fingerprint(self.predictor_state, self.trial_rows)

    @cached_property
    def mix_state(self) -> str:
        return fingerprint(self.lab_state, self.mix_table.to_dict("records"))

    @cached_property
    def listed(self) -> dict[str, Row]:
        """The rows of the engineer's materials file, by their materials' names."""
        return by_material(self.material_rows, self.predictor.materials)

    @cached_property
    def trial_rows(self) -> list[Row]:
        return self.workspace.trials.read()

    @cached_property
    def mix_table(self) -> pd.DataFrame:
        return self.form.mix_table(self.saved_mix.read())

    @property
    def trials(self) -> Trials | None:
        return self.lab.trials

    @property
    def lab(self) -> UserLab:
        def set_up() -> UserLab:
            table = as_table(self.trial_rows, self.form.trial_columns)
            return self.predictor.lab(self.predictor.trials(table) if len(table) else None)

        return remembered(set_up, self.lab_state)

    @property
    def mix(self) -> NewMixes:
        return remembered(lambda: self.predictor.read(self.mix_table), self.mix_state)

    def _with_materials(self) -> Predictor:
        path = self.workspace.materials.path
        return self.trained.with_materials(path) if self.material_rows else self.trained
