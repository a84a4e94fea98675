import numpy as np
import pytest

from railwear.files.settings import validate
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.cracks import CENTRAL, GROWTH_FACTORS, Cracks, CrackSettings
from railwear.wear.fatigue import FatigueSettings, make_fatigue, shakedown_index, t_gamma_damage
from railwear.wear.passage import simulate_passage

LAW = make_fatigue(FatigueSettings()).view(np.recarray)[0]
SETTINGS = CrackSettings(growth_mm=0.5, layer_mm=0.2)


def patch(**values):
    return np.rec.fromrecords([tuple(map(float, values.values()))], names=list(values))[0]


@pytest.mark.parametrize(("t_gamma", "damage"), [(10, 0), (40, 5e-6), (65, 1e-5), (120, 5e-6), (300, 0)])
def test_only_a_driving_wheel_does_burstows_damage(t_gamma, damage):
    for sign, expected in ((1, damage), (-1, 0)):
        contact = patch(force_x=sign * 4e3, creep_x=-sign * t_gamma / 8e3, force_y=-5e3, creep_y=t_gamma / 1e4)
        assert t_gamma_damage.py_func(contact, LAW) == pytest.approx(expected)


def test_the_shakedown_index_is_ekbergs_for_an_ellipse():
    a, b, load = 6e-3, 4e-3, 70e3
    contact = patch(
        force_x=12e3, force_y=16e3, normal_force=load, longest=a, pressure_per_length=1.5 * load / (np.pi * a * a * b)
    )
    expected = 20e3 / load - 2 * np.pi * a * b * 300e6 / (3 * load)
    assert shakedown_index.py_func(contact, LAW) == pytest.approx(expected)


def test_in_a_curve_each_rail_is_damaged_by_one_axle_of_a_bogie_and_wear_is_unchanged():
    track = {"sections": [{"kind": "curve", "length_m": 40, "radius_m": 400, "cant_mm": 100}]}
    run = prepare_run(validate(Case, {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": track}, "test"))
    flat = FatigueSettings(threshold_n=0, peak_n=1e-3, worn_away_n=1e9)  # every driving wheel does the peak damage
    plain, counted = simulate_passage(run), simulate_passage(run, fatigue=flat)
    assert plain.rail_fatigue.size == 0
    np.testing.assert_array_equal(plain.rail_wear, counted.rail_wear)
    driving_wheels = counted.rail_fatigue[0, :, 0].max(axis=1) / flat.peak_damage
    assert driving_wheels == pytest.approx(2, abs=0.3)


def test_a_film_cuts_the_damage_as_it_cuts_the_wear():
    track = {"sections": [{"kind": "curve", "length_m": 40, "radius_m": 400, "cant_mm": 100}]}
    case = {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": track, "contact": {"friction": 0.15}}
    flat = FatigueSettings(threshold_n=0, peak_n=1e-3, worn_away_n=1e9)
    damage = simulate_passage(prepare_run(validate(Case, case, "test")), fatigue=flat).rail_fatigue[0, :, 0]
    assert damage.max(axis=1) / flat.peak_damage == pytest.approx(2 * 0.5**1.5, rel=0.2)


def test_a_crack_starts_at_a_damage_of_one_and_then_races_the_wear():
    damage, wear = np.array([0.9, 3, 3, 3]), 1e-3 * np.array([0, 0, 0.2, 0.5])
    at_once = Cracks.none((4,)).after_traffic(damage, wear, SETTINGS)
    assert 1e3 * at_once.depth[CENTRAL] == pytest.approx([0, 1, 0.65, 0])
    assert 1e3 * at_once.depth[:, 1] == pytest.approx(GROWTH_FACTORS)
    in_steps = Cracks.none((4,))
    for _ in range(7):
        in_steps = in_steps.after_traffic(damage / 7, wear / 7, SETTINGS)
    assert in_steps.depth == pytest.approx(at_once.depth)
    assert in_steps.damage[CENTRAL] == pytest.approx([0.9, 1, 1, 0.5])
    worn = at_once.after_traffic(np.zeros(4), np.full(4, 0.75e-3), SETTINGS)
    assert 1e3 * worn.depth[CENTRAL] == pytest.approx([0, 0.25, 0, 0])
    assert worn.damage[CENTRAL] == pytest.approx([0, 1, 0.5, 0])


def test_grinding_takes_the_crack_first_and_then_the_damaged_layer():
    cut = 1e-3 * np.array([0.4, 1.1, 2])
    left = Cracks(np.ones(3), np.full(3, 1e-3)).after_grinding(cut, SETTINGS)
    assert 1e3 * left.depth == pytest.approx([0.6, 0, 0])
    assert left.damage == pytest.approx([1, 0.5, 0])
