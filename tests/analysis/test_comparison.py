"""Paired differences between models."""

import numpy as np
import pandas as pd
import pytest

from mixlens.analysis.comparison import against_best_rival, against_leader
from mixlens.analysis.verdicts import Standing

GROUPS = pd.Series(np.repeat(np.arange(12), 10))


def run(model, errors, validation="new_source", variant="main", fold=0):
    table = {"row": range(len(errors)), "measured": 0.0, "predicted": errors, "fold": fold}
    names = {"model": model, "label": model, "setting": "default", "variant": variant}
    return pd.DataFrame(table | names | {"validation": validation})


def errors(seed):
    """Errors that rows of one lab mostly share."""
    random = np.random.default_rng(seed)
    return random.normal(0, 1, 12)[GROUPS] + random.normal(0, 0.3, len(GROUPS))


def test_the_interval_is_the_jackknife_of_the_difference():
    runs = pd.concat([run("a", [1.0, 1, 1]), run("b", [1.0, 2, 3])])
    row = against_leader(runs, pd.Series([*"xyz"])).iloc[1]
    left_out = np.sqrt([6.5, 5, 2.5]) - 1
    margin = 4.303 * np.sqrt(2 / 3 * ((left_out - left_out.mean()) ** 2).sum())
    assert row["difference"] == pytest.approx(np.sqrt(14 / 3) - 1)
    assert row["difference_high"] - row["difference"] == pytest.approx(margin, rel=1e-3)


def test_a_small_steady_gain_is_clear_because_the_rows_are_paired():
    table = against_leader(pd.concat([run("a", errors(0)), run("b", 0.95 * errors(0))]), GROUPS)
    assert table[["model", "standing"]].to_numpy().tolist() == [
        ["b", Standing.WINNER],
        ["a", Standing.BEHIND],
    ]


def test_equal_models_seldom_have_a_winner_though_rows_of_a_lab_err_together():
    contests = (pd.concat([run("a", errors(n)), run("b", errors(n + 100))]) for n in range(100))
    leaders = [against_leader(runs, GROUPS).at[0, "standing"] for runs in contests]
    assert leaders.count(Standing.WINNER) <= 8


def test_scoring_the_same_rows_again_does_not_narrow_the_interval():
    def table(repeats):
        folds = np.arange(len(GROUPS)) % 5
        runs = [
            run(model, errors(seed), "cv", fold=folds + 5 * repeat)
            for seed, model in enumerate("ab")
            for repeat in range(repeats)
        ]
        return against_leader(pd.concat(runs), GROUPS)

    pd.testing.assert_frame_equal(table(1), table(3))


def test_the_rival_is_the_best_under_each_validation_with_every_input():
    sizes = {
        ("recommended", "cv", "main"): 0.9,
        ("catboost", "cv", "main"): 1.0,
        ("lightgbm", "cv", "main"): 1.2,
        ("lightgbm", "cv", "weighted"): 0.1,
        ("recommended", "new_source", "main"): 2.0,
        ("catboost", "new_source", "main"): 3.0,
        ("lightgbm", "new_source", "main"): 2.5,
        ("lightgbm", "new_source", "informed"): 1.6,
    }
    runs = pd.concat(run(model, size * errors(0), *rest) for (model, *rest), size in sizes.items())
    table = against_best_rival(runs, GROUPS)
    assert list(table["rival"]) == ["catboost", "lightgbm"]
    assert list(table["gain_pct"]) == pytest.approx([10, -25])
    assert list(table["standing"]) == [Standing.WINNER, Standing.BEHIND]
