"""The numeric parts of a search, against hand calculations and brute force."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mixlens.design.blend import Blend
from mixlens.design.choice import draw, most_informative, most_promising
from mixlens.design.front import pareto

ALL = np.ones(3, bool)


@given(arrays(int, st.tuples(st.integers(1, 30), st.integers(1, 3)), elements=st.integers(0, 5)))
def test_the_front_is_what_brute_force_finds(losses):
    rows = {*map(tuple, losses)}
    beaten = {a for a in rows for b in rows if a != b and all(np.less_equal(b, a))}
    assert sorted(map(tuple, losses[pareto(losses)])) == sorted(rows - beaten)


@given(st.integers(0, 1000))
def test_each_informative_cast_leaves_the_least_variance(seed):
    random = np.random.default_rng(seed)
    root, noise = random.normal(size=(7, 4)), random.uniform(0.1, 1, 7)
    prior = root @ root.T

    def left_after(cast):
        among = prior[np.ix_(cast, cast)] + np.diag(noise[cast])
        return np.trace(prior - prior[:, cast] @ np.linalg.solve(among, prior[cast]))

    expected = []
    for _ in range(3):
        expected.append(min({*range(7)} - {*expected}, key=lambda i: left_after([*expected, i])))
    view = SimpleNamespace(covariance=prior, noise=noise)
    assert most_informative(view, 3, np.ones(7, bool)) == expected


def test_a_near_copy_of_a_cast_is_passed_over():
    loss = np.array([[1, 1.1, 9], [1, 1.1, 9], [9, 9, 2]])
    assert most_promising(loss, 0 * loss, ~ALL, 2, ALL) == [0, 2]


def test_a_cast_must_be_able_to_beat_the_best_trial():
    loss = np.array([[5, 5.5, 1], [5, 5.5, 20], [5, 5.5, 20]])
    tested = np.array([True, False, False])
    assert most_promising(loss, 0 * loss, tested, 1, ~tested) == [2]
    assert most_promising(loss, 1.0 * (loss == 1), tested, 1, ~tested) == [1]


def test_draws_have_the_covariance_of_the_view():
    covariance = np.array([[4, 2, 2], [2, 1, 1], [2, 1, 2.0]])  # Singular, as for two equal mixes.
    view = SimpleNamespace(covariance=covariance, forecast=SimpleNamespace(centre=np.arange(3.0)))
    draws = draw(view, np.random.default_rng(0))
    assert draws.mean(axis=0) == pytest.approx([0, 1, 2])
    assert np.cov(draws.T) == pytest.approx(covariance, rel=0.2)


@given(st.integers(0, 1000), st.floats(0.35, 0.6))
def test_every_blend_is_a_cubic_metre_that_can_be_weighed(seed, most_water):
    densities = np.array([3140, 2900, 1000, 1080, 2650, 2650])  # The coarse aggregate is held.
    low, high = np.array([[150, 40, 140, 0.5, 500, 1000], [500, 250, 210, 8, 1000, 1000.0]])
    kinds = np.array(["cement", "slag", "water", "admixture", "sand", "coarse"])
    binder = np.isin(kinds, ["cement", "slag"])
    blend = Blend(
        1 / densities, low, high, kinds == "slag", kinds == "water", binder, (0, most_water)
    )
    random = np.random.default_rng(seed)
    mixes = blend.near(blend.anywhere(50, random), 50, 0.2, random)
    assert len(mixes) > 25
    assert (mixes / densities).sum(axis=1) == pytest.approx(1, abs=0.003)
    assert ((mixes >= low) & (mixes <= high) | (mixes == 0) & (kinds == "slag")).all()
    assert mixes * [1, 1, 1, 10, 1, 1] == pytest.approx((mixes * [1, 1, 1, 10, 1, 1]).round())
    assert np.median(mixes[:, 2] / (mixes @ binder)) <= most_water + 0.005
