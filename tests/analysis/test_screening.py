"""Replacement limits, against hand calculations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.analysis.screening import find_limit, level_means, screen
from mixlens.core.settings.analysis import Screening


def table(*mixes):
    rows = [("X", str(i), level, ratio) for i, (level, ratio) in enumerate(mixes)]
    return pd.DataFrame(rows, columns=["scm_type", "source", "replacement", "ratio"])


def screened(*mixes):
    return screen(table(*mixes), Screening(), 0).iloc[0]


def test_pooling_invents_no_level_above_those_tested():
    row = screened((7.5, 1.05), (12.5, 1.05))
    assert list(row[["pooled_limit_pct", "pooled_group"]]) == [12.5, "moderate"]


def test_a_pooled_level_stands_where_its_mixes_were_tested():
    # The bins labelled 5 and 10 stand at 4.5 and 8.5, and 0.98 is a quarter of the way down.
    row = screened((4, 1.0), (5, 1.04), (8, 0.88), (9, 0.84))
    assert row["pooled_limit_pct"] == pytest.approx(5.5)
    assert row["tested_to_pct"] == 9


def test_rows_are_named_when_pooling_lowers_the_limit():
    note = screened((13, 1.02), (17, 0.85))["note"]
    assert "pooled rule stops at the 15% level: row 0, 1" in note


def test_crossing_is_interpolated_and_rounded_down():
    row = screened((10, 1.1), (20, 1.037), (25, 0.937))
    assert list(row[["highest_tested_pct", "limit_pct", "reported_pct", "group"]]) == [
        20,
        22.85,
        22.5,
        "high",
    ]


def test_a_rebound_after_a_dip_does_not_count():
    row = screened((5, 1.0), (10, 0.96), (15, 1.1))
    assert (row["limit_pct"], row["group"]) == (7.5, "low")


def test_a_curve_that_never_drops_is_not_extrapolated():
    row = screened((5, 1.1), (10, 1.05))
    assert (row["limit_pct"], row["limit_reached"], row["group"]) == (10, False, "moderate")
    assert "two labs" in row["note"]


def test_a_curve_that_starts_below_has_no_range():
    row = screened((5, 0.97), (10, 1.05))
    assert np.isnan(row["limit_pct"])
    assert row["group"] == "none"


def test_a_mean_of_exactly_the_threshold_holds():
    mixes = (9.9, 0.97), (10.2, 0.99), (15, 0.9)
    assert screened(*mixes)[["highest_tested_pct", "limit_pct"]].tolist() == [10, 10]
    assert list(level_means(table(*mixes), Screening(), pooled=False)["response"]) == [
        "equivalent",
        "reducing",
    ]


def test_pooling_outvotes_one_odd_level_and_names_its_row():
    row = screened((1, 1.0), (10, 1.1), (10, 1.1), (11, 0.95), (20, 1.02), (25, 0.94))
    assert row["limit_pct"] == pytest.approx(10.8)
    assert row["pooled_limit_pct"] == 22.5
    assert "11% level: row 3" in row["note"]


@given(st.dictionaries(st.integers(1, 60), st.floats(0.5, 1.5), min_size=1))
def test_a_limit_lies_between_its_last_good_level_and_the_next(curve):
    levels = sorted(curve)
    highest, limit, _ = find_limit(levels, [curve[level] for level in levels], 0.98)
    if np.isnan(limit):
        assert curve[levels[0]] < 0.98
    else:
        assert (
            highest <= limit <= min((level for level in levels if level > highest), default=highest)
        )
