"""Widgets whose values live in the workspace, and buttons that act on what was saved.

Streamlit abandons a run, callbacks included, when the next click arrives, and never repeats a
callback. So edits are not saved by callbacks: each run starts by comparing every widget with what
was last saved from it. Buttons act after that, and so see a field that was left without Enter.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from mixlens.app.text import shown_problems
from mixlens.sheet.problems import CellError

Action = Callable[[], str | None]
"""What a button does. It may return a sentence for the user."""


@dataclass
class _Binding:
    shown: Any
    save: Callable[[Any, Any], object]
    read: Callable[[Any, Any], Any]
    key: str


@dataclass
class _Session:
    bindings: dict[str, _Binding] = field(default_factory=dict)
    actions: list[Action] = field(default_factory=list)


def _session() -> _Session:
    session: _Session = st.session_state.setdefault("edits", _Session())
    return session


def bound_key(
    name: str,
    stored: Any,
    save: Callable[[Any, Any], object],
    read: Callable[[Any, Any], Any] = lambda shown, state: state,
) -> str:
    """Return the key for a widget that shows `stored`, and calls `save(old, new)` when edited.

    If another tab or a button has changed the stored value, the key is new, and so is the widget.
    If `save` raises a CellError, the widget keeps what was typed, and should say what is wrong.
    `read(old, state)` gives the value of a widget whose state is something else.
    """
    bindings = _session().bindings
    known = bindings.get(name)
    key = known.key if known and known.shown == stored else uuid4().hex
    bindings[name] = _Binding(stored, save, read, key)
    return key


def queued(action: Action) -> Callable[[], None]:
    """Return the callback for a button. It touches nothing of Streamlit's, so it always ends."""
    actions = _session().actions
    return lambda: actions.append(action)


def button(label: str, action: Action, **options: Any) -> None:
    st.button(label, on_click=queued(action), **options)


def apply_edits() -> None:
    session = _session()
    for binding in session.bindings.values():
        if binding.key not in st.session_state:
            continue
        value = binding.read(binding.shown, st.session_state[binding.key])
        if value != binding.shown:
            with shown_problems(), suppress(CellError):
                remark = binding.save(binding.shown, value)
                binding.shown = value
                _tell(remark)
    while session.actions:
        with shown_problems():
            _tell(session.actions.pop(0)())


def _tell(remark: object) -> None:
    if isinstance(remark, str):
        st.toast(remark, duration="long")
