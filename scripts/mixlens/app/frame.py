"""What surrounds each step: the choice of a study, and of the step."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from mixlens.app.bench import Bench
from mixlens.app.edits import apply_edits
from mixlens.app.steps import batch, cast, design, materials, mix, results, sheet
from mixlens.app.text import literal, shown_problems
from mixlens.app.workspace import SavedChoices, Workspace
from mixlens.predict import trained_studies
from mixlens.trained.opening import title_of

STEPS: dict[str, tuple[str, Callable[[Bench], None]]] = {
    "mix": ("My mix", mix.show),
    "materials": ("Materials", materials.show),
    "cast": ("What to cast", cast.show),
    "results": ("My results", results.show),
    "design": ("Design", design.show),
    "batch": ("Batch sheet", batch.show),
    "sheet": ("A whole sheet", sheet.show),
}


def show(results_folder: Path, workbench: Path) -> None:
    st.set_page_config("mixlens", layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    with st.container():
        apply_edits()
    studies = trained_studies(results_folder)
    if not studies:
        folder = literal(results_folder.resolve())
        st.info(f"There is no trained study in {folder}. Build one with `mixlens run`.")
        return
    with shown_problems():
        top = st.container(horizontal=True, vertical_alignment="center")
        with top:
            study = _study(_titles(results_folder, studies), SavedChoices(workbench / "last.json"))
        bench = Bench(results_folder, study, Workspace(workbench / study))
        with top:
            step = _step(bench)
        with st.container():
            if bench.trained.simulated:
                st.caption("**Simulated data.** This model says nothing about real concrete.")
            for note in bench.trained.notes:
                st.caption(literal(note))
        # A container of its own, so that nothing of the last step lingers while this one is made.
        with st.container(key=f"step-{step}"):
            STEPS[step][1](bench)


def _titles(results_folder: Path, studies: list[str]) -> dict[str, str]:
    titles = {study: title_of(results_folder / study / "model.zip") for study in studies}
    shared = [*titles.values()]
    return {
        s: f"{title} ({s})" if shared.count(title) > 1 else title for s, title in titles.items()
    }


def _study(titles: dict[str, str], last: SavedChoices) -> str:
    """Each tab keeps its study in its address. A new tab opens the one that was chosen last."""
    names, before = list(titles), last.read().get("study")
    study = _in_address("study", names, before if before in names else names[0])
    st.selectbox(
        "Study",
        names,
        format_func=titles.__getitem__,
        key="study",
        label_visibility="collapsed",
        width=380,
    )
    if study != before:
        last.replace({"study": study})
    return study


def _step(bench: Bench) -> str:
    names = [name for name in STEPS if bench.subjects.totals or name not in ("materials", "batch")]
    step = _in_address("step", names, names[0])
    st.segmented_control(
        "Step",
        names,
        required=True,
        format_func=lambda name: STEPS[name][0],
        key="step",
        label_visibility="collapsed",
        wrap=True,
    )
    return step


def _in_address(key: str, options: list[str], default: str) -> str:
    """Return the widget's value, which starts as the address says, and keep the address in step."""
    if st.session_state.get(key) not in options:
        asked = st.query_params.get(key)
        st.session_state[key] = asked if asked in options else default
    value: str = st.session_state[key]
    if st.query_params.get(key) != value:
        st.query_params[key] = value
    return value
