"""Fields that keep their values in the workspace."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mixlens.app.edits import bound_key, button
from mixlens.app.form import PLAIN_NUMBER
from mixlens.app.text import literal
from mixlens.app.workspace import SavedChoices
from mixlens.core.schema import Column
from mixlens.sheet.problems import CellError
from mixlens.sheet.table import read_number

_JUST_ASKED = "just asked"


class Fields:
    """`consequences(name, value)` returns the other fields that change with one."""

    def __init__(
        self,
        saved: SavedChoices,
        consequences: Callable[[str, Any], Mapping[str, object]] = lambda name, value: {},
    ) -> None:
        self.saved, self.values, self._consequences = saved, saved.read(), consequences

    def text(self, name: str, label: str, default: str = "", **options: Any) -> str:
        value = str(self.values.get(name, default))
        st.text_input(
            literal(label), value, key=self.key(name, value), autocomplete="off", **options
        )
        return value

    def number(
        self, name: str, label: str, column: Column = PLAIN_NUMBER, default: str = "", **more: Any
    ) -> float | None:
        """Return the number, NaN for a blank, or None after saying what is wrong at the field.

        It is a text field, since a browser's number field reads 1,5 as 15.
        """
        with st.container(gap=None):
            text = self.text(name, label, default, **more)
            try:
                return read_number(text, column) if text.strip() else math.nan
            except CellError as error:
                fault(f"'{text}' {error}.")
                return None

    def choice(
        self, name: str, label: str, options: Mapping[Any, str], default: Any = None, **more: Any
    ) -> Any:
        value = self._among(name, options, default)
        st.selectbox(
            literal(label),
            list(options),
            list(options).index(value) if value in options else None,
            lambda option: options.get(option, option),
            self.key(name, value),
            **more,
        )
        return value

    def open_choice(self, name: str, label: str, options: Mapping[str, str], **more: Any) -> Any:
        """A choice to which the engineer may add an option by typing it."""
        own = self.values.get(name)
        options = {**options, own: options.get(own, own)} if own else options
        return self.choice(name, label, options, "", accept_new_options=True, **more)

    def switch(self, name: str, label: str, options: Mapping[Any, str], default: Any = None) -> Any:
        """A choice with every option in view. Without a `default`, the first is chosen."""
        value = self._among(name, options, next(iter(options)) if default is None else default)
        st.segmented_control(
            label,
            list(options),
            default=value,
            required=True,
            format_func=lambda option: literal(options[option]),
            key=self.key(name, value),
            label_visibility="collapsed",
            wrap=True,
        )
        return value

    def several(self, name: str, label: str, options: Mapping[str, str], **more: Any) -> list[str]:
        value = [option for option in self.values.get(name, []) if option in options]
        key = self.key(name, value)
        st.multiselect(label, list(options), value, options.__getitem__, key, **more)
        return value

    def asked(self, label: str, inputs: str, disabled: bool) -> bool:
        """Show the button for a slow answer, and say whether it was asked of these `inputs`."""
        ask = {"asked": _JUST_ASKED}
        button(label, lambda: self.saved.replace(ask), type="primary", disabled=disabled)
        if self.values.get("asked") == _JUST_ASKED:
            self.values = {"asked": inputs}
            self.saved.replace(self.values)
        return self.values.get("asked") == inputs and not disabled

    def key(self, name: str, value: object) -> str:
        def save(old: object, new: object) -> None:
            self.saved.update({name: new, **self._consequences(name, new)})

        return bound_key(f"{self.saved.path}/{name}", value, save)

    def _among(self, name: str, options: Mapping[Any, str], default: Any) -> Any:
        """A rebuilt model may no longer offer what was chosen."""
        value = self.values.get(name, default)
        return value if value in options else default


def grid(name: str) -> DeltaGenerator:
    """Return a container that lays out its fields in as many columns as fit."""
    return st.container(key=f"fields-{name}")


def section(title: str, owner: object, is_needed: bool) -> DeltaGenerator:
    """Return an expander that opens when needed, and never shuts on a field as it is emptied."""
    opened = st.session_state.setdefault("opened", set())
    if is_needed:
        opened.add((owner, title))
    return st.expander(title, (owner, title) in opened)


def fault(text: str) -> None:
    st.markdown(f":small[:red[{literal(text)}]]")


def download(label: str, file_name: str, content: Callable[[], bytes], **options: Any) -> None:
    """The content is made only when the button is pressed."""
    st.download_button(
        label, content, file_name, on_click="ignore", icon=":material/download:", **options
    )
