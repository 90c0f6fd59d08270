import pandas as pd
import pytest

from mixlens.mix.materials import Materials
from mixlens.mix.physical import volume_m3
from mixlens.recipes import get_recipe
from support import imputed_mixes, study

UHPC = {"cement": 850, "water": 190, "sand": 950, "silica_fume": 190, "superplasticizer": 15}
STEEL = {"fiber_type": "straight", "fiber_kg_m3": 157, "strength_mpa": 10}
ASH = {"scm_type": "RHA", "cement": 360, "scm": 40, "water": 180, "strength_mpa": 30}


def vary(recipe, mix, column, value):
    """Return the varied mix, and its volume over that of the start."""
    rules, preparation = get_recipe(recipe).rules, study(recipe=recipe).preparation
    start = imputed_mixes(recipe, [mix])
    varied = rules.vary(start, column, pd.Series(float(value), start.index), preparation)
    before, after = (volume_m3(rules.masses(m, preparation), Materials()) for m in (start, varied))
    return varied.loc[2], after[2] / before[2]


def test_more_sand_displaces_the_rest_of_a_uhpc():
    mix, volume = vary("uhpc", UHPC | STEEL, "sand", 1400)
    assert (mix["sand"], volume, mix["water"] / mix["cement"]) == pytest.approx(
        (1400, 1, 190 / 850)
    )


@pytest.mark.parametrize("size", [1, 0.004])
def test_fibre_displaces_matrix_and_a_batch_stays_a_batch(size):
    batch = {name: mass * size for name, mass in UHPC.items()}
    unchanged, _ = vary("uhpc", batch | STEEL, "fiber_volume_pct", 2)
    more, _ = vary("uhpc", batch | STEEL, "fiber_volume_pct", 4)
    assert unchanged["cement"] == pytest.approx(850 * size)
    assert more["cement"] == pytest.approx(850 * size * 96 / 98, rel=2e-3)


def test_an_ash_replaces_cement():
    mix, _ = vary("scm", ASH, "replacement_pct", 25)
    assert (mix["cement"], mix["scm"], mix["water"]) == (300, 100, 180)


def test_what_would_change_the_control_is_refused():
    with pytest.raises(ValueError, match="another control"):
        vary("scm", ASH, "water", 200)
