"""Goals are read as users write them, and checked when they are built."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.design.requirements import Goal, Objective, Requirement
from mixlens.errors import InputError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("compressive>=130", Requirement("compressive", 130)),
        (" w/b <= .45 ", Requirement("w/b", at_most=0.45)),
        ("compressive@7>=60", Requirement("compressive", 60, age_days=7)),
        ("compressive @ 7 days ≥ 60 MPa", Requirement("compressive", 60, age_days=7, unit="MPa")),
        ("fly ash≤1e2", Requirement("fly ash", at_most=100)),
        ("10", Requirement("strength", 10)),
    ],
)
def test_requirements_are_read(text, expected):
    assert Requirement.parse(text) == expected


@pytest.mark.parametrize(
    "text", ["compressive", "compressive=60", "flow>=2,5", "x>=nan", ">=3", "x>=1e999", "x@0>=1"]
)
def test_nonsense_is_refused(text):
    with pytest.raises(InputError):
        Requirement.parse(text)


@given(st.integers(-9999, 9999), st.booleans(), st.none() | st.integers(1, 365))
def test_a_requirement_reads_back_from_its_text(tenths, at_least, age):
    limits = (tenths / 10, math.inf) if at_least else (-math.inf, tenths / 10)
    requirement = Requirement("compressive", *limits, age)
    assert Requirement.parse(str(requirement)) == requirement


def test_limits_on_one_quantity_are_one_requirement():
    goal = Goal.parse(["slump>=100", "slump<=180", "slump>=120", "slump@1>=5"])
    assert goal.requirements == (
        Requirement("slump", 120, 180),
        Requirement("slump", 5, age_days=1),
    )
    with pytest.raises(InputError, match="at least 200 and at most 180: they contradict"):
        Goal.parse(["slump>=200", "slump<=180"])


def test_a_bare_number_asks_for_the_lower_bound_unless_a_confidence_is_given():
    assert Goal.parse(10).confidence is None
    assert Goal.parse("10", confidence=0.8).confidence == 0.8
    assert Goal.parse("strength>=10").confidence == 0.9


@pytest.mark.parametrize("confidence", [0, 1, 90, math.nan])
def test_a_confidence_is_a_chance(confidence):
    with pytest.raises(InputError, match="between 0 and 1"):
        Goal.parse("x>=1", confidence=confidence)


def test_there_is_one_objective():
    assert Goal.parse(maximize="compressive@7").objective == Objective("compressive", True, 7)
    with pytest.raises(InputError, match="one thing"):
        Goal.parse(minimize="co2", maximize="compressive")
