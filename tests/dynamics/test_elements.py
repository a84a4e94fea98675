import numpy as np
import pytest

from railwear.dynamics.elements import element_forces, start_elements
from railwear.dynamics.nonlinear import tabulate
from railwear.dynamics.records import SLIDER
from railwear.kernels.compiled import entry_point
from railwear.vehicles.schema import BumpStop, Damper

PLACE = {"per": "bogie", "between": ("frame", "car_body"), "at_m": (0, 0, 1), "along": "y"}
STEP = 1e-3


@entry_point
def _step(elements, sliders, deflections, forces):
    start_elements(elements, sliders)
    element_forces(elements, deflections, forces)


def forces_along(element, deflections):
    table, forces = tabulate(element, STEP)[None], np.zeros(len(deflections))
    for i in range(forces.size):
        _step(table, np.zeros(0, SLIDER), deflections[i : i + 1], forces[i : i + 1])
    return forces


@pytest.mark.parametrize(("speed", "force"), [(0.05, 2e3), (-0.2, -5e3), (0.5, 8e3)])
@pytest.mark.parametrize("series", [None, 5e6])
def test_a_damper_at_steady_speed_follows_its_table(speed, force, series):
    damper = Damper(type="damper", speed_m_s=[0.1, 0.3], force_kn=[4, 6], series_stiffness_n_m=series, **PLACE)
    assert forces_along(damper, speed * STEP * np.arange(300))[-1] == pytest.approx(force)


def test_a_damper_on_a_spring_has_maxwells_response():
    rate, stiffness, omega = 1e5, 5e6, 2 * np.pi * 8
    damper = Damper(type="damper", speed_m_s=[1], force_kn=[rate / 1e3], series_stiffness_n_m=stiffness, **PLACE)
    motion = 1e-3 * np.exp(1j * omega * STEP * np.arange(1000))
    exact = (motion / (1 / stiffness + 1 / (1j * omega * rate))).imag
    assert forces_along(damper, motion.imag.copy())[500:] == pytest.approx(exact[500:], abs=0.005 * exact.max())


def test_a_bump_stop_is_free_and_then_acts_both_ways():
    stop = BumpStop(type="bump_stop", travel_mm=[20, 30], force_kn=[0, 10], **PLACE)
    assert forces_along(stop, np.array([0.019, 0.025, -0.04, 0])) == pytest.approx([0, 5e3, -20e3, 0])
