from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.track import equilibrium_cant_mm, rail_spacing_m
from railwear.validation.runs import catalogue_run, curve
from railwear.wear.passage import record_passage


def test_standard_gauge_has_the_textbook_figures():
    assert rail_spacing_m(1435) == 1.5
    radii = np.array([300, 1200])
    assert equilibrium_cant_mm(radii, 80, 1435) == pytest.approx(11.8 * 80**2 / radii, rel=1e-3)


@pytest.mark.parametrize(("gauge_mm", "base_mm"), [(1000, 1060), (1668, 1733)])
def test_other_gauges_balance_over_their_own_base(gauge_mm, base_mm):
    assert equilibrium_cant_mm(300, 65, gauge_mm) == pytest.approx(base_mm * (65 / 3.6) ** 2 / 9.81 / 300, abs=1)


@settings(derandomize=True, deadline=None, max_examples=5)
@given(st.integers(900, 1700))
def test_a_car_at_the_equilibrium_cant_feels_no_lateral_force(gauge_mm):
    sections = curve(300, equilibrium_cant_mm(300, 50, gauge_mm), 50, 200)
    run = catalogue_run("metro_a", "CHN60", 50, sections, {"gauge_mm": gauge_mm})
    vehicle = run.vehicle.model_copy(update={"back_to_back_mm": gauge_mm - 82})
    samples = record_passage(replace(run, vehicle=vehicle))[1][-500:]
    assert samples["acceleration"][:, 0].mean() == pytest.approx(0, abs=0.005)
    assert samples["Y"].sum(axis=1).mean() / vehicle.mass_kg == pytest.approx(0, abs=0.005)
