"""The papers' recipes vary one column, and give a real mix in the user's own terms."""

import pandas as pd
import pytest

from mixlens.design.sweep import sweep
from support import ASH_DEMO, cells

MATRIX = {"cement": 800, "water": 190, "superplasticizer": 10, "sand": 1200, "silica_fume": 160}
DENSITIES = pd.Series([3140, 1000, 1080, 2650, 2200], list(MATRIX))
FIBER = {"fiber_type": "straight", "fiber_length_mm": 13, "fiber_diameter_mm": 0.2}
TEST = {"section_width_mm": 13, "section_height_mm": 30, "strain_rate": 0.0003}
UHPC = pd.DataFrame([MATRIX | FIBER | TEST | {"fiber_volume_pct": 2}])
ASH = cells(ASH_DEMO).iloc[[2]].assign(control_strength_mpa="40")


def volume(mix):
    return mix[list(MATRIX)] @ (1 / DENSITIES) + mix["fiber_volume_pct"] / 100


def test_the_least_fibre_whose_lower_bound_will_do(labs, command):
    swept = sweep(labs["uhpc"], UHPC, "fiber_volume_pct").query("in_domain")
    required = swept["lower"].iloc[len(swept) // 2]
    status, best, _ = command("design", "uhpc", UHPC, "--require", str(required))
    assert status == 0
    assert best["fiber_volume_pct"].item() == swept["fiber_volume_pct"].iloc[len(swept) // 2]
    assert {"prediction", "lower", "upper", "in_domain", "why", "nearest"} <= set(best)


def test_the_most_ash_keeps_the_binder(command):
    _, best, said = command("design", "ash", ASH, "--require", "28")
    assert best["lower_mpa"].item() >= 28
    assert best["replacement_pct"].item() > 10
    assert (best["cement"] + best["scm"]).item() == pytest.approx(380, abs=0.1)
    assert "CO₂ factor assumed" in said


@pytest.mark.parametrize("words", [(), ("--vary", "sand"), ("--vary", "sand", "--prefer", "most")])
def test_a_batch_gives_the_same_real_mix_as_a_cubic_metre(command, words):
    batch = UHPC.assign(**UHPC[list(MATRIX)] * 0.012)
    per_m3, small = (
        command("design", "uhpc", m, "--require", "11", *words)[1] for m in (UHPC, batch)
    )
    assert volume(per_m3).item() == pytest.approx(volume(UHPC).item(), abs=0.001)
    assert list(small.loc[0, list(MATRIX)]) == pytest.approx(
        list(per_m3.loc[0, list(MATRIX)] * 0.012), rel=0.03
    )


def test_fibre_by_mass_gives_the_same_mix_as_by_volume(command):
    by_mass = UHPC.drop(columns="fiber_volume_pct").assign(fiber_kg_m3=157)
    first, second = (command("design", "uhpc", m, "--require", "11")[1] for m in (UHPC, by_mass))
    assert second["cement"].item() == first["cement"].item()
    assert second["fiber_kg_m3"].item() == pytest.approx(
        78.5 * first["fiber_volume_pct"][0], abs=0.1
    )


@pytest.mark.parametrize("words", [(), ("--vary", "cement", "--vary", "sand")])
def test_a_liquid_superplasticizer_stays_a_liquid(labs, command, words):
    liquid = UHPC.assign(superplasticizer=30, superplasticizer_state="liquid")
    best = command("design", "uhpc", liquid, "--require", "11", *words)[1].iloc[:1]
    assert best["superplasticizer"].item() == pytest.approx(30, rel=0.03)
    again = labs["uhpc"].predictor.predict(best[liquid.columns])
    assert again["prediction"].item() == pytest.approx(best["prediction"].item())


def test_surface_area_is_varied_in_the_users_unit(labs):
    area = {"scm_ssa_method": "Blaine"}
    per_kg, per_g = (
        sweep(labs["ash"], ASH.assign(scm_ssa=value, scm_ssa_unit=unit, **area), "scm_ssa")
        for value, unit in ((500, "m2/kg"), (0.5, "m2/g"))
    )
    assert list(per_kg["scm_ssa"]) == pytest.approx(list(1000 * per_g["scm_ssa"]))
    assert list(per_kg["prediction"]) == pytest.approx(list(per_g["prediction"]))


@pytest.mark.parametrize(
    ("study", "mix", "words", "reason"),
    [
        ("ash", ASH, ("--vary", "water"), "another control"),
        ("ash", ASH, ("--vary", "replacement_pct", "--vary", "scm_sio2"), "one column at a time"),
        ("uhpc", UHPC.assign(fiber_diameter_mm=200), (), "fiber_diameter_mm: likely unit slip"),
        ("uhpc", UHPC.assign(fiber_type="PVA"), (), "out of scope"),
        ("uhpc", UHPC.assign(fiber_length_mm=70), (), "outside the data"),
        ("uhpc", pd.concat([UHPC, UHPC]), ("--vary", "sand"), "give one mix"),
    ],
)
def test_no_dosage_where_there_is_no_sound_mix(command, study, mix, words, reason):
    status, _, said = command("design", study, mix, "--require", "10", *words)
    assert status == 1
    assert reason in said
