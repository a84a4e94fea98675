from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path as Polygon
from railwear.simulation.life import first_reached, wear_lives

from railwear.profiles import lay_at, load_profile
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.grinding import GrindingZone, Template, cut, place, surface_angle
from railwear.simulation.removal import remove_wear
from railwear.wear.bins import BIN, bin_count

NEW = lay_at(load_profile("CHN60", "rail"), 1 / 40, 1435, 16)
MIDDLE = (NEW.y.min() + NEW.y.max()) / 2
TEMPLATE = Template.of(NEW, GrindingZone(), MIDDLE)


def grind(rail, depths, template=TEMPLATE):
    placed = template.moved(*place(template, rail, depths))
    return placed, cut(placed, rail)


def test_the_template_ends_at_the_zones_angles():
    template = Template.of(NEW, GrindingZone(gauge_deg=40, field_deg=10), MIDDLE)
    assert np.degrees(surface_angle(template.y, template.z))[[0, -1]] == pytest.approx([40, -10], abs=0.5)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.floats(0.015, 0.08), st.floats(0.002, 0.01), st.floats(0, 2e-3), st.floats(0.03, 0.07), st.floats(0, 2e-3))
def test_a_hollow_cracked_rail_only_loses_metal_and_gets_the_template(centre, width, wear, crack_at, crack):
    worn = remove_wear(NEW, wear * np.exp(-(((BIN * np.arange(bin_count(NEW)) - centre) / width) ** 2)))
    depths = 1e-4 + crack * (np.abs(worn.arc - crack_at) < 0.003)
    placed, done = grind(worn, depths)
    ground = done.rail

    outline = Polygon(np.vstack([worn.points_mm, worn.points_mm[[-1, 0]] + (0, 50)]))
    angle = surface_angle(ground.y, ground.z)
    just_inside = ground.points_mm + 0.003 * np.column_stack([np.sin(angle), np.cos(angle)])
    assert outline.contains_points(just_inside[50:-50]).all()

    zone = (worn.y >= placed.y[0]) & (worn.y <= placed.reach) & (worn.z < 0.025)
    assert np.all(done.depths[zone] >= depths[zone] - 1e-9)
    spare = (done.depths - depths)[zone | (depths > 1e-4)]
    assert np.abs(spare).min() < 1e-8  # no deeper than one point needs
    reached = (ground.y > placed.y[0] + 2e-3) & (ground.y < placed.reach - 2e-3)
    assert ground.z[reached] == pytest.approx(placed.surface(ground.y[reached])[0], abs=5e-6)


def test_the_template_follows_a_rail_that_has_moved():
    moved = replace(NEW, y=NEW.y + 4e-3, z=NEW.z + 1e-3)
    assert place(TEMPLATE, moved, np.zeros(NEW.y.size)) == pytest.approx((4e-3, 1e-3), abs=2e-5)
    assert abs(measure_wear(moved, grind(moved, np.zeros(NEW.y.size))[1].rail).area) < 1e-6


def test_a_limit_is_reached_within_a_step_or_at_a_grinding():
    tonnes, used = np.array([0, 10, 10, 20]), np.array([[0, 0.1], [0.2, 0.4], [0.3, 0.6], [0.4, 1.0]])
    assert [first_reached(tonnes, used, limit) for limit in (0.5, 0.8, 1.1)] == pytest.approx([10, 15, np.inf])
    assert wear_lives(tonnes, used) == pytest.approx([50, 20])


def test_a_facet_that_passes_below_the_end_of_the_outline_leaves_no_spike():
    rail = NEW
    for shift in (6e-3, 9e-3, 12e-3):
        rail = cut(TEMPLATE.moved(shift, shift), rail).rail
        gauge_side = rail.z[: np.argmin(rail.z)]
        assert np.diff(gauge_side).max() < 1e-6


def test_grinding_through_an_overhanging_lip_leaves_an_outline_that_does_not_double_back():
    gauge_side = NEW.y < MIDDLE
    undercut = replace(NEW, y=NEW.y + 2e-3 * gauge_side * np.exp(-(((NEW.z - 0.016) / 1.5e-3) ** 2)))
    ground = cut(TEMPLATE.moved(6e-3, 6e-3), undercut).rail
    assert np.diff(ground.z[: np.argmin(ground.z)]).max() < 1e-6
