"""Figures as a journal needs them, and the faults that once misled their readers."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mixlens.core.schema import Feature, Schema
from mixlens.core.settings.analysis import Screening
from mixlens.core.settings.style import Style
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import NothingToShowError
from mixlens.outputs.figures import style
from mixlens.outputs.figures.attribution import shap_beeswarm
from mixlens.outputs.figures.dependence import pdp_shap, shap_pairs
from mixlens.outputs.figures.held_out import predicted_vs_measured, validations
from mixlens.outputs.figures.render import render
from mixlens.outputs.figures.replay import replay
from mixlens.outputs.figures.screening import screening_limits
from mixlens.outputs.tables.models import model_differences
from mixlens.outputs.tables.replay import replay_design, replay_search
from mixlens.outputs.tables.screening import screening

SHAPE = Feature("FS", "Fibre type", categorical=True, level_labels={"S": "straight", "H": "hooked"})
DOSE, WATER = Feature("SP_pct", "Superplasticizer", "%"), Feature("w_b", "Water / binder")
SCHEMA = Schema((SHAPE, DOSE, WATER), Feature("TS", "Strength", "MPa"))
ROWS = np.arange(40)
SHAP = pd.concat(
    pd.DataFrame({"row": ROWS, "feature": name, "label": "RF"} | columns)
    for name, columns in {
        "FS": {"value": np.nan, "level": ["S", "H"] * 20, "shap": [-1.0, 2.0] * 20},
        "SP_pct": {"value": [*ROWS[:-1] / 10, 86.0], "level": "", "shap": ROWS / 40},
        "w_b": {"value": 0.3 + ROWS / 100, "level": "", "shap": -ROWS / 80},
    }.items()
)


def two_panels():
    return style.panels(2, 2, note="Model: RF.")[0]


def picture(draw, file_format="png", **settings):
    return Image.open(io.BytesIO(render(draw, file_format, Style(**settings), simulated=False)))


@pytest.mark.parametrize("file_format", ["png", "tiff"])
@pytest.mark.parametrize(("width", "mm"), [(style.SINGLE_COLUMN, 84), (style.DOUBLE_COLUMN, 174)])
def test_a_figure_is_as_wide_as_the_journal_asks(file_format, width, mm):
    def draw():
        return style.panels(width=width)[0]

    image = picture(draw, file_format, dpi=254, column_width_mm=84, page_width_mm=174)
    assert (image.format, image.mode) == (file_format.upper(), "RGB")
    assert image.width == pytest.approx(10 * mm, abs=1)
    assert float(image.info["dpi"][0]) == pytest.approx(254, abs=0.1)


def test_letters_and_the_mark_of_simulation_are_drawn_and_the_note_is_not():
    svg = render(two_panels, "svg", Style(), simulated=True).decode()
    assert all(f"<!-- {text} -->" in svg for text in ("(a)", "(b)", "Simulated data"))
    assert "Model: RF" not in svg
    assert picture(two_panels, dpi=50).info["Description"] == "Model: RF."


def test_a_font_that_is_not_installed_is_reported():
    assert picture(two_panels, dpi=50).info["Warning"] == ""
    assert (
        "'No Such Sans' is not" in picture(two_panels, dpi=50, font="No Such Sans").info["Warning"]
    )


def test_a_figure_with_nothing_to_show_is_marked():
    def draw():
        raise NothingToShowError("No pairs.")

    assert picture(draw, dpi=50).info["Comment"] == "empty"


def test_each_level_of_a_category_has_its_own_worded_line():
    axes = shap_beeswarm(SHAP, pd.DataFrame({"feature": ["FS", "w_b"]}), SCHEMA).axes[0]
    labels = [label.get_text() for label in axes.get_yticklabels()]
    assert labels == ["Fibre type: hooked", "Fibre type: straight", "Water / binder"]
    assert axes.lines[0].get_xydata().tolist() == [[2, 0], [-1, 1]]


def test_pairs_show_shap_values_coloured_by_the_partner():
    pairs = pd.DataFrame({"feature": ["SP_pct"], "partner": ["w_b"], "label": ["RF"]})
    (dots,) = shap_pairs(SHAP, pairs, SCHEMA).axes[0].collections
    assert list(dots.get_offsets()[:, 1]) == list(ROWS / 40)
    assert list(dots.get_array()) == list(0.3 + ROWS / 100)


def test_a_far_row_does_not_flatten_the_rest_and_only_located_thresholds_are_drawn():
    curves = pd.DataFrame({"feature": "SP_pct", "value": [0, 2, 86.0], "level": "", "effect": 0.0})
    thresholds = pd.DataFrame(
        {"feature": "SP_pct", "kind": "breakpoint", "value": [1.5, 3], "located": [True, False]}
    ).assign(value_low=1.0, value_high=2.0)
    (axes,) = pdp_shap(curves, SHAP, thresholds, SCHEMA).axes
    assert axes.get_xlim()[1] < 5
    assert axes.get_xlabel() == "Superplasticizer (%)\nShaded: 1 row at 86"
    assert axes.get_title("left") + axes.get_title() == "Bend at 1.5"


def test_an_interval_that_is_cut_ends_in_an_arrow():
    metrics = pd.DataFrame(
        [
            ("ann", "ANN", "cv", 2, np.nan),
            ("ann", "ANN", "new_source", 5, 90),
            ("mean", "Mean", "new_source", 4, 5),
        ],
        columns=["model", "label", "validation", "rmse", "rmse_high"],
    ).assign(setting="default", variant="main", rmse_low=1)
    folds = pd.DataFrame({"source_fold": [0, 1], "group": [0, 1], "mix": [5, 6], "role": "cv"})
    (axes,) = validations(
        metrics, Dataset(pd.DataFrame({"source": ["a", "b"]}), folds, SCHEMA)
    ).axes
    (arrow,) = (line for line in axes.lines if line.get_marker() == ">")
    assert arrow.get_xydata().tolist() == [[12, 0]]
    assert axes.get_xlim() == (0, 12)


def test_a_limit_is_printed_where_it_lies_on_the_axis(ash):
    pooled = screening_limits(screening(ash, Screening(), 0), ash.schema).axes[0]
    marks = [mark for mark in pooled.texts if mark.get_text() != "none"]
    assert marks
    for mark in marks:
        assert float(mark.get_text().strip("≥%")) == pytest.approx(mark.xy[0], abs=0.05)


def test_cross_validation_is_titled_with_the_mean_over_folds_as_in_the_table(uhpc):
    runs = pd.DataFrame(
        {
            "validation": ["cv"] * 4 + ["new_source"] * 2,
            "fold": [0, 0, 1, 1, 0, 1],
            "measured": [10.0, 20] * 3,
            "predicted": [11.0, 21, 13, 23, 14, 24],
        }
    ).assign(model="rf", label="RF", setting="default", variant="main")
    assert [title.partition("RMSE ")[2] for title in titles(runs, uhpc)] == ["2.00 MPa", "4.00 MPa"]


def test_each_validation_shows_its_own_best_rival_with_the_same_inputs(uhpc):
    errors = {
        ("cv", "rf", "main"): 1,
        ("cv", "svr", "main"): 2,
        ("cv", "recommended", "main"): 3,
        ("new_source", "rf", "main"): 6,
        ("new_source", "svr", "main"): 7,
        ("new_source", "svr", "informed"): 4,
        ("new_source", "recommended", "main"): 5,
    }
    runs = pd.DataFrame(
        [
            (*run, measured, measured + error)
            for run, error in errors.items()
            for measured in (9, 20)
        ],
        columns=["validation", "model", "variant", "measured", "predicted"],
    ).assign(label=lambda t: t["model"], setting="default", fold=0)
    assert [title.partition("\n")[0] for title in titles(runs, uhpc)] == [
        "Cross-validation: rf",
        "New labs: svr, extra inputs",
        "Cross-validation: recommended",
        "New labs: recommended",
    ]


def test_the_result_is_not_given_the_papers_symbol_for_tension():
    assert style.feature_labels(["FS", "TS"], SCHEMA) == ["Fibre type, FS", "Strength"]


def test_a_replay_in_one_lab_is_not_drawn():
    def drawn(labs):
        runs = pd.DataFrame({"source": range(labs), "replay": "search", "method": "suggested"})
        runs = runs.assign(casts=2.0, met=np.nan, saving=np.nan)
        no_trials = pd.DataFrame(columns=["rmse_low"])
        return replay(no_trials, replay_search(runs, 0), replay_design(runs, 0), SCHEMA)

    assert [axes.get_xlabel()[-7:] for axes in drawn(4).axes] == ["Labs: 4"]
    with pytest.raises(NothingToShowError):
        drawn(1)


def titles(runs, data):
    runs = runs.assign(row=np.resize(data.features.index[[0, -1]], len(runs)))
    differences = model_differences(runs, runs[:0], data)
    figure = predicted_vs_measured(runs, runs[:0], differences, data)
    return [axes.get_title() + axes.get_title("left") for axes in figure.axes]
