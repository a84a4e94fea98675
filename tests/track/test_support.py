import numpy as np
import pytest

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.track import SUPPORTS, Track, lumping, support_properties


def track(support):
    return validate(Track, {"sections": [{"kind": "straight", "length_m": 1}], "support": support}, "case")


def point_stiffness(rigidity, order, modulus):
    """Of an infinite beam (order 4) or twisted bar (order 2) on a foundation, by Fourier transform."""
    wavenumber = np.geomspace(1e-6, 1e6, 20_000)
    return np.pi / np.trapezoid(1 / (rigidity * wavenumber**order + modulus), wavenumber)


@pytest.mark.parametrize(
    ("name", "stiffness", "mass", "damping"),
    [("ballasted", 143e6, 87, 50e3 * 1.43 / 0.6), ("high_speed_slab", 102e6, 97, 52e3 * 1.61 / 0.63)],
)
def test_vertical_values_match_worked_examples(name, stiffness, mass, damping):
    lumped = support_properties(track(name))
    found = lumped.rail_stiffness[1], lumped.rail_mass_vertical, lumped.rail_damping[1]
    assert found == pytest.approx((stiffness, mass, damping), rel=0.005)


@pytest.mark.parametrize("name", ["high_speed_slab", "metro_slab", "ballasted"])
def test_static_stiffness_is_that_of_the_continuous_rail(name):
    support, lumped = SUPPORTS[name], support_properties(track(name))
    lateral = support.fastener_lateral_stiffness_n_m / support.fastener_spacing_m
    vertical = support.fastener_vertical_stiffness_n_m / support.fastener_spacing_m
    expected = (
        point_stiffness(lumping.LATERAL_BENDING_STIFFNESS, 4, lateral),
        point_stiffness(lumping.VERTICAL_BENDING_STIFFNESS, 4, vertical),
        point_stiffness(lumping.TORSIONAL_STIFFNESS, 2, vertical * 0.150**2 / 4),
    )
    assert lumped.rail_stiffness == pytest.approx(expected, rel=1e-4)
    both_layers = 1 / (1 / vertical + 2 / support.bed_vertical_stiffness_n_m2)
    assert 1 / (1 / lumped.rail_stiffness[1] + 2 / lumped.slab_stiffness[1]) == pytest.approx(
        point_stiffness(lumping.VERTICAL_BENDING_STIFFNESS, 4, both_layers), rel=1e-4
    )


def test_rigid_track_has_no_properties():
    assert support_properties(track("rigid")) is None


@pytest.mark.filterwarnings("error")
def test_values_may_be_given_inline():
    inline = track(SUPPORTS["metro_slab"].model_dump())
    assert support_properties(inline) == support_properties(track("metro_slab"))
    assert Track.model_validate_json(inline.model_dump_json()) == inline


@pytest.mark.parametrize(
    ("support", "message"),
    [
        ("slab", "^case: support: unknown support; choose from high_speed_slab"),
        (None, "unknown support"),
        (SUPPORTS["ballasted"].model_dump() | {"slab_width_m": 0}, "^case: support.slab_width_m: [^\n]*$"),
    ],
)
def test_a_mistake_gives_one_message(support, message):
    with pytest.raises(InputError, match=message):
        track(support)
