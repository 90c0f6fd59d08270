import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.mix import physical
from mixlens.mix.fibers import material_of
from mixlens.mix.materials import Material, Materials
from mixlens.mix.specimens import describe
from support import physical_mix

BUILT_IN = Materials()
MIX = {"cement": 314, "slag": 145, "water": 180, "sand": 795, "coarse_aggregate": 954}


def test_volume_and_co2_by_hand():
    masses = physical_mix("concrete", [MIX | {"fiber_volume_pct": 1}])
    assert masses.at[2, "steel_fiber"] == pytest.approx(78.5)
    # 0.1 + 0.05 + 0.18 + 0.3 + 0.36 + 0.01
    assert physical.volume_m3(masses, BUILT_IN)[2] == pytest.approx(1.0)
    # 263.76 + 11.6 + 0.144 + 3.498 + 7.155 + 172.7
    assert physical.co2_kg_m3(masses, BUILT_IN)[2] == pytest.approx(458.857)
    assert physical.water_binder(masses, BUILT_IN)[2] == pytest.approx(180 / 459)


def test_a_missing_price_is_named_and_spoils_only_the_mixes_that_need_it():
    prices = {"cement": 0.1, "water": 0.0, "sand": 0.02}
    priced = BUILT_IN.updated(
        BUILT_IN[name].model_copy(update={"price_per_kg": price}) for name, price in prices.items()
    )
    masses = pd.DataFrame({"cement": 500.0, "water": 200, "sand": 1500, "slag": [0, 100]})
    assert physical.cost_per_m3(masses, priced).tolist() == pytest.approx([80, np.nan], nan_ok=True)
    assert physical.lacking(masses, priced, "price_per_kg") == ["slag"]
    assert physical.lacking(masses[:1], priced, "price_per_kg") == []


def test_a_borrowed_factor_says_so():
    masses = pd.DataFrame({"cement": [300.0], "rice_husk_ash": 50, "wood_ash": 0})
    assert physical.assumptions(masses, BUILT_IN) == [
        "Rice husk ash: CO₂ factor assumed as fly ash."
    ]


@settings(max_examples=15)
@given(st.one_of(st.floats(1e-4, 0.5), st.floats(1.7, 1e3)))
def test_a_batch_of_any_size_is_the_same_cubic_metre(size):
    batch = {name: mass * size for name, mass in MIX.items()} | {"fiber_volume_pct": 1}
    masses = physical_mix("concrete", [batch])
    assert masses.loc[2, list(MIX)].to_dict() == pytest.approx(MIX)


def test_masses_per_cubic_metre_stay_as_they_are_even_if_they_do_not_fill_one():
    masses = physical_mix("concrete", [MIX | {"sand": 1776}, {"cement": 400, "water": 180}])
    assert physical.volume_m3(masses, BUILT_IN).round(2).tolist() == [1.36, 0.31]


def test_a_stated_unit_settles_what_the_volume_cannot():
    in_grams = physical_mix("concrete", [{f"{name} (g)": 1.2 * m for name, m in MIX.items()}])
    assert in_grams.at[2, "cement"] == pytest.approx(314 / 0.99)
    slip = {f"{name} (kg/m3)": mass for name, mass in (MIX | {"sand": 7950}).items()}
    assert physical_mix("concrete", [slip]).at[2, "cement"] == 314


def test_the_papers_recipes_have_a_physical_mix_too():
    uhpc = {"cement": 800, "water": 180, "sand": 1000, "silica_fume": 200, "strength_mpa": 9}
    uhpc |= {"superplasticizer": 30, "superplasticizer_state": "liquid", "fiber_volume_pct": 2}
    masses = physical_mix("uhpc", [uhpc]).loc[2]
    assert masses[["superplasticizer", "steel_fiber"]].tolist() == pytest.approx([30, 157])

    ash = {"cement": 320, "replacement_pct": 20, "water": 180, "fine_aggregate": 750}
    ash |= {"coarse_aggregate": 1050, "strength_mpa": 30}
    masses = physical_mix("scm", [ash | {"scm_type": kind} for kind in ("RHA", "GGBS", "Zeolite")])
    assert masses[["rice_husk_ash", "slag", "other_scm"]].to_numpy() == pytest.approx(
        80 * np.eye(3)
    )


@pytest.mark.parametrize(
    ("words", "name"),
    {
        "twisted polygonal steel": "steel_fiber",
        "Hooked-end": "steel_fiber",
        "PE Fibre": "polyethylene_fiber",
        "polypropylene": "polypropylene_fiber",
        "PVA": "pva_fiber",
        "carbon steel, straight": "steel_fiber",
        "Sisal": "other_fiber",
        "Flax": "flax_fiber",
        "none": None,
    }.items(),
)
def test_a_fibre_type_names_its_material(words, name):
    flax = Material(name="flax_fiber", role="fiber", density_kg_m3=1450)
    assert material_of(words, BUILT_IN.updated([flax])) == name


@pytest.mark.parametrize(
    ("words", "shape", "size"),
    [
        ("150 mm cube", "cube", 150),
        ("50 X 50 X50", "cube", 50),
        ("40 x 40 x 160", "prism", 40),
        ("100x200", "cylinder", 100),
        ("6 x 12 in. cylinder", "cylinder", 152.4),
        ("15 cm cube", "cube", 150),
        ("ASTM C39 cylinder 75 x 150", "cylinder", 75),
        ("Dogbone", "dogbone", np.nan),
        ("K12", None, np.nan),
    ],
)
def test_specimens(words, shape, size):
    assert describe(words)[:2] == (shape, pytest.approx(size, nan_ok=True))
