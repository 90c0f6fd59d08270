"""The page that Streamlit runs. Its one argument is the results folder."""

import sys
from pathlib import Path

import streamlit as st

from mixlens.app.forms import literal, mix_form, shown_problems, trial_form
from mixlens.app.views import Views
from mixlens.predict import Predictor, trained_studies


@st.cache_resource(max_entries=4)
def load(results: Path, study: str, saved_at: float) -> Predictor:
    """`saved_at` is part of the key, so that a retrained model replaces the one in memory."""
    return Predictor.load(study, results)


def show(results: Path) -> None:
    studies = trained_studies(results)
    if not studies:
        st.info(
            f"There is no trained study in {literal(results.resolve())}. Run the workflow first."
        )
        return
    study = st.sidebar.selectbox("Study", studies)
    predictor = load(results, study, (results / study / "model.zip").stat().st_mtime)
    predictor.check_is_current(results)
    st.subheader(literal(f"{study}: {predictor.schema.target.about.lower()}"), anchor=False)
    if predictor.saved.manifest.simulated:
        st.info("This model was trained on simulated data. It says nothing about real concrete.")
    with st.sidebar:
        mix = mix_form(predictor, study)
    headline = st.container()
    why, vary, tested, sheet = st.tabs(["Why", "Vary and design", "Trial mixes", "A whole sheet"])
    with tested:
        views = Views(predictor, study, mix, trial_form(predictor, study, mix))
    for place, view in (
        (headline, views.headline),
        (why, views.reasons),
        (vary, views.vary),
        (sheet, views.sheet),
    ):
        with place, shown_problems():
            view()


st.set_page_config("mixlens", layout="wide")
with shown_problems():
    show(Path(sys.argv[1]))
