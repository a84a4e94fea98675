"""The three-piece wagon, and through it friction, wedges, preloads, seats, one-sided stops and rods."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.dynamics.elements import element_forces, slider_forces, start_elements
from railwear.dynamics.multibody import YAW, Multibody, X, Y, Z
from railwear.dynamics.nonlinear import NonlinearElements
from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.vehicles import Vehicle, load_vehicle
from railwear.vehicles.parts import Corner
from railwear.vehicles.schema import GRAVITY
from railwear.wear.passage import record_passage

WAGON = load_vehicle("c80")
SPRUNG_WEIGHT = (91400 + 2 * 745) * GRAVITY
FRONT, FRONT_RIGHT = Corner(1, 0, 0), Corner(1, 0, 1)


def changed(element, **values):
    data = WAGON.model_dump()
    data["elements"][element] |= values
    return validate(Vehicle, data, "wagon.yaml")


class Rig:
    """Moves chosen freedoms slowly, with all others held, and reads the force that this takes."""

    def __init__(self, vehicle=WAGON):
        self.multibody = Multibody(vehicle)
        self.parts = NonlinearElements(self.multibody, 1e-3)

    def freedom(self, name, corner, motion):
        return np.eye(self.multibody.size)[self.multibody.body(name, corner).freedoms[motion]]

    def nonlinear_force(self, shape, travels):
        parts, tables = self.parts, self.parts.tables.size
        forces, needed = np.zeros(len(parts.deflection)), []
        for travel in travels:
            readings = parts.readings @ shape * travel
            start_elements.py_func(parts.tables.view(np.recarray), parts.sliders.view(np.recarray))
            element_forces.py_func(parts.tables.view(np.recarray), readings, forces)
            slider_forces.py_func(parts.sliders.view(np.recarray), readings[tables:], forces[tables:])
            needed.append(forces @ parts.deflection @ shape)
        return np.array(needed)

    @property
    def sprung_mass(self):
        bolsters = [self.freedom("bolster", Corner(end, 0, 0), Z) for end in (1, -1)]
        return self.freedom("car_body", FRONT, Z) + sum(bolsters)


def wagon_run(speed=80, step=1.0, length=250, vehicle=None):
    track = {
        "support": "ballasted",
        "irregularity": {"spectrum": "fra_5"},
        "sections": [{"kind": "straight", "length_m": length}],
    }
    case = {"vehicle": "c80", "rail": "CHN60", "speed_km_h": speed, "numerics": {"time_step_ms": step}, "track": track}
    run = prepare_run(Case.model_validate(case))
    return replace(run, vehicle=vehicle or run.vehicle)


def test_static_loads_follow_from_the_masses():
    multibody = Multibody(WAGON)
    preloads = {link.name: link.preload for link in multibody.links}
    assert preloads["side_bearing"] == pytest.approx(20e3)
    assert preloads["centre_plate"] == pytest.approx(91400 * GRAVITY / 4 - 20e3)
    assert preloads["spring_nest"] == pytest.approx(SPRUNG_WEIGHT / 4)
    assert preloads["pad"] == pytest.approx(SPRUNG_WEIGHT / 8 + 497 * GRAVITY / 2)
    assert multibody.axle_loads == pytest.approx(WAGON.mass_kg * GRAVITY / 4)


def test_wedge_loop_has_coulombs_limits_and_area():
    rig, amplitude = Rig(), 0.01
    travel = amplitude * np.sin(np.linspace(0, 4.5 * np.pi, 451))
    force = rig.nonlinear_force(rig.sprung_mass, travel)
    closing, opening = 0.09 * 2 / 1.7, 0.09 * 2 * 0.7 / 1.7
    assert force.max() == pytest.approx(closing * (SPRUNG_WEIGHT + 4 * 4.235e6 * amplitude), rel=1e-3)
    sliding_up = (np.gradient(travel) < 0) & (np.abs(travel) < amplitude / 2)
    assert force[sliding_up] == pytest.approx(-opening * (SPRUNG_WEIGHT + 4 * 4.235e6 * travel[sliding_up]))
    friction = 0.09 * SPRUNG_WEIGHT
    area = 4 * friction * (amplitude - friction / (8 * 20e6))
    assert np.trapezoid(force[-201:], travel[-201:]) == pytest.approx(area, rel=0.01)


def test_wedges_stick_below_their_limit_without_creeping():
    rig, travel = Rig(), np.array([2e-4] * 20 + [0])
    assert rig.nonlinear_force(rig.sprung_mass, travel) == pytest.approx(8 * 20e6 * travel, abs=1e-6)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.floats(-0.01, 0.01), min_size=1, max_size=4))
def test_wedges_never_give_back_more_work_than_they_took(corners):
    rig = Rig()
    travel = np.interp(np.linspace(0, len(corners), 25 * len(corners) + 1), range(len(corners) + 1), [0, *corners])
    work = rig.nonlinear_force(rig.sprung_mass, travel)[1:] * np.diff(travel)
    assert np.cumsum(work).min() >= -1e-9


def test_turning_a_bogie_takes_the_centre_plates_and_side_bearings_friction():
    rig = Rig()
    torque = rig.nonlinear_force(_bogie_yaw(rig), [0.02])
    plate = 0.25 * 0.125 * (91400 * GRAVITY / 2 - 40e3)
    assert torque == pytest.approx(plate + 2 * 0.35 * 20e3 * 0.76)


def _bogie_yaw(rig):
    shape = rig.freedom("bolster", FRONT, YAW)
    for body in rig.multibody.bodies.values():
        if body.corner.bogie == 1 and body.name in ("side_frame", "wheelset"):
            x, y, _ = body.centre - [4.1, 0, 0]
            shape[[body.freedoms[X], body.freedoms[Y], body.freedoms[YAW]]] = -y, x, 1
    return shape


def test_a_lifted_body_loses_its_seats_preloads_and_no_more():
    rig = Rig()
    up = -rig.freedom("car_body", FRONT, Z)
    needed = rig.nonlinear_force(up, [0.05]) + 0.05 * up @ rig.multibody.stiffness @ up
    assert needed == pytest.approx(91400 * GRAVITY)


@pytest.mark.parametrize(("along", "forces"), [("-z", [0, 50e3]), ("+z", [-50e3, 0]), ("z", [-50e3, 50e3])])
def test_a_signed_stop_acts_one_way(along, forces):
    with_stop, without = (Rig(changed("solid_springs", along=along, force_kn=[0, force])) for force in (12.5, 0))
    travel = [-0.036, 0.036]
    added = [rig.nonlinear_force(rig.sprung_mass, travel) for rig in (with_stop, without)]
    assert added[0] - added[1] == pytest.approx(forces)


def test_cross_braces_resist_warp_by_their_geometry():
    rig, slack = Rig(), Rig(changed("cross_brace", stiffness_n_m=1e-3))
    shear = rig.freedom("side_frame", FRONT_RIGHT, X)
    added = shear @ (rig.multibody.stiffness - slack.multibody.stiffness) @ shear
    assert added == pytest.approx(2 * 14.8e6 * 1.1**2 / (1.1**2 + 1.981**2))
    turned = _bogie_yaw(rig)
    assert turned @ (rig.multibody.stiffness - slack.multibody.stiffness) @ turned == pytest.approx(0, abs=1e-3)


def test_body_accelerations_converge_in_the_time_step():
    coarse, fine = (record_passage(wagon_run(step=step))[1] for step in (1.0, 0.25))
    count = min(coarse.size, fine.size)
    a, b = (samples["acceleration"][:count, 2:4] for samples in (coarse, fine))
    assert a.std(axis=0) == pytest.approx(b.std(axis=0), rel=0.01)
    assert np.all((a - b).std(axis=0) < 0.05 * b.std(axis=0))
    assert coarse["Q"].mean() == pytest.approx(WAGON.axle_load_n / 2, rel=0.005)


@pytest.mark.parametrize("force_kn", [500, 1e4])
def test_a_stiff_stop_that_is_struck_converges_too(force_kn):
    tight = changed("gib_stop", travel_mm=[1, 2], force_kn=[0, force_kn])
    coarse, fine = (record_passage(wagon_run(step=step, length=100, vehicle=tight))[1] for step in (1.0, 0.25))
    assert coarse["acceleration"][:, 2].std() == pytest.approx(fine["acceleration"][:, 2].std(), rel=0.03)


@pytest.mark.parametrize("speed_km_h", [WAGON.service_speed_km_h, 120])
def test_the_wagon_hunts_neither_at_its_service_speed_nor_at_its_bogies_rating(speed_km_h):
    assert residual_amplitude(wagon_run(speed_km_h)) < HUNTING_AMPLITUDE


@pytest.mark.parametrize(
    ("element", "values", "message"),
    [
        ("wedge", {"pressed_by": "gib_stop"}, "name a spring element"),
        ("centre_plate_friction", {"radius_m": None}, "give radius_m"),
        ("side_bearing_friction", {"along": ["x", "x"]}, "twice"),
        ("cross_brace", {"to_m": [0.55, 0.9905, 0.35]}, "must differ"),
    ],
)
def test_mistakes_in_elements_are_named(element, values, message):
    with pytest.raises(InputError, match=message):
        changed(element, **values)
