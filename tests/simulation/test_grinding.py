from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.profiles import lay_at, load_profile
from railwear.simulation.cracks import CENTRAL, Cracks
from railwear.simulation.grinding import GrindingZone, Template, place, surface_angle
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import WearingRails
from railwear.simulation.template_grinding import TemplateGrinding

NEW = lay_at(load_profile("CHN60", "rail"), 1 / 40, 1435, 16)
MIDDLE = (NEW.y.min() + NEW.y.max()) / 2
TEMPLATE = Template.of(NEW, GrindingZone(), MIDDLE)
LEAST = 1e-4


def regime(cut, template=TEMPLATE, **changes):
    plain = TemplateGrinding((template, template), (30e6, 80e6), cut, LEAST, (NEW, NEW), WearLimits())
    return replace(plain, **changes)


def new_rails():
    """With each place's distance from the middle of the head."""
    rails = WearingRails((NEW, NEW), np.zeros(1), 0.16e-3)
    return rails, rails.grid.outline(rails.inward[0, 0])[0] - MIDDLE


def cracked(rails, depths):
    cracks = Cracks.none(rails.inward.shape)
    cracks.depth[CENTRAL, 0, 0], cracks.damage[CENTRAL, 0, 0] = depths, depths > 0
    return cracks


def test_the_template_ends_at_the_zones_angles():
    template = Template.of(NEW, GrindingZone(gauge_deg=40, field_deg=10), MIDDLE)
    assert np.degrees(surface_angle(template.y, template.z))[[0, -1]] == pytest.approx([40, -10], abs=0.5)


def test_the_template_follows_a_rail_that_has_moved():
    moved = replace(NEW, y=NEW.y + 4e-3, z=NEW.z + 1e-3)
    assert place(TEMPLATE, moved, np.zeros(NEW.y.size)) == pytest.approx((4e-3, 1e-3), abs=2e-5)


def test_each_rail_has_its_own_interval():
    assert [regime("band").due(side, number) for side in (0, 1) for number in (0, 2)] == [0, 60e6, 0, 160e6]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.sampled_from(["band", "whole_head"]),
    st.floats(-0.03, 0.02),
    st.floats(0, 1.5e-3),
    st.floats(-0.028, 0.015),
    st.floats(1e-5, 2e-3),
    st.sampled_from([0, 1e-4, 3e-4]),
)
def test_a_worn_rail_only_loses_metal_and_is_cut_below_its_cracks(cut, hollow_at, wear, crack_at, crack, tolerance):
    rails, y = new_rails()
    rails.remove(np.broadcast_to(wear * np.exp(-(((y - hollow_at) / 0.012) ** 2)), rails.inward.shape))
    before, depths = rails.inward, crack * (np.abs(y - crack_at) < 0.003)
    removed = regime(cut, tolerance=tolerance).grind(rails, cracked(rails, depths), 0, 1)
    assert (rails.inward >= before).all()
    assert not removed[0, 1].any()
    assert removed[0, 0, depths > 0].min() >= crack + LEAST - 1e-9


def test_a_whole_head_cut_of_a_new_rail_is_no_deeper_than_it_must_be():
    rails, y = new_rails()
    removed = regime("whole_head").grind(rails, cracked(rails, 0 * y), 0, 0)[0, 0]
    assert removed[(y > -0.03) & (y < 0.015)] == pytest.approx(LEAST, rel=0.2)


def test_a_band_cut_on_the_crown_is_as_wide_as_the_chord_of_its_radius():
    rails, y = new_rails()
    crack, radius = 0.02e-3, 0.3
    removed = regime("band", least_depth=0.02e-3).grind(rails, cracked(rails, crack * (np.abs(y) < 1e-4)), 0, 0)[0, 0]
    # The stones' 6 mm of the crown's own shape, and then a tangent that leaves the circle after sqrt(2 R d).
    assert np.ptp(y[removed > 1e-7]) == pytest.approx(6e-3 + 2 * np.sqrt(2 * radius * 2 * crack), rel=0.1)


def test_a_band_cut_leaves_the_rest_of_the_head_and_a_sound_rail_alone():
    areas = {}
    for cut in ("band", "whole_head"):
        rails, y = new_rails()
        removed = regime(cut).grind(rails, cracked(rails, 1e-3 * (np.abs(y + 0.028) < 0.002)), 0, 0)[0, 0]
        areas[cut] = removed.sum()
        assert removed[y > 0].any() == (cut == "whole_head")
    assert areas["band"] < 0.7 * areas["whole_head"]
    rails, y = new_rails()
    assert not regime("band", tolerance=1e-4).grind(rails, cracked(rails, 0 * y), 0, 0).any()


def test_a_cut_follows_the_cracks_of_its_own_rate_of_growth():
    rails, y = new_rails()
    assert not regime("band", growth=0).grind(rails, cracked(rails, np.full(y.size, 1e-3)), 0, 0).any()


def test_a_grinding_that_would_wear_the_rail_out_is_left_out():
    rails, y = new_rails()
    before, tight = rails.inward, regime("whole_head", limits=WearLimits(vertical_mm=1))
    assert not tight.grind(rails, cracked(rails, 2e-3 * (np.abs(y) < 0.003)), 0, 1).any()
    np.testing.assert_array_equal(rails.inward, before)
