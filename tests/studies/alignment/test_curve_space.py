import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import cumulative_trapezoid

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.search.design import sobol_design
from railwear.studies.alignment.bend import Bend
from railwear.studies.alignment.geometry import CurveSpace, DesignRules, Geometry, Ranges
from railwear.studies.alignment.settings import AlignmentObjective, AlignmentSimulation
from railwear.studies.alignment.simulation import CurveSimulator

SPACE = CurveSpace(Ranges(), DesignRules(), 60, 1435)


def with_corners(dimensions):
    points = sobol_design(64, dimensions, 1)
    return np.concatenate([points, points.round()])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(30, 110), st.floats(5, 70))
def test_every_point_obeys_the_rules_and_maps_back(speed, change):
    space = CurveSpace(Ranges(), DesignRules(max_gradient_change_permille=change), speed, 1435)
    assert not np.any([*space.rules.broken(space.geometry(with_corners(6)), speed, speed, 1435).values()])
    points = sobol_design(32, 6, 2)
    assert space.points(space.geometry(points)) == pytest.approx(points, abs=1e-5)


def test_broken_rules_are_named():
    curve = Geometry(*np.array([[250.0], [20], [25], [80], [40], [0]]))
    assert [rule for rule, broken in DesignRules().broken(curve, 60, 60, 1435).items() if broken[0]] == [
        "radius under 300 m",
        "deficiency over 75 mm",
        "transition too short",
        "circle under 25 m",
        "gradient over 35 per mille",
    ]


@pytest.mark.parametrize("degrees", [12, 30, 90])
def test_all_bends_join_the_same_end_points(degrees):
    bend, candidates = Bend(SPACE, AlignmentObjective(deflection_deg=degrees)), with_corners(3)
    curves, (curved, straights) = bend.geometry(candidates), bend.lengths(candidates)
    assert np.abs(SPACE.points(curves) - 0.5).max() <= 0.5 + 1e-9
    assert straights.min() > -0.01
    angle = np.radians(degrees)
    for radius, transition, length, straight in zip(
        curves.radius_m, curves.transition_m, curved, straights / 2, strict=True
    ):
        s = np.linspace(-straight, length + straight, 4000)
        curvature = np.interp(s, [0, transition, length - transition, length], [0, 1, 1, 0]) / radius
        end = np.trapezoid(np.exp(1j * cumulative_trapezoid(curvature, s, initial=0)), s)
        assert end == pytest.approx(bend.reach * (1 + np.exp(1j * angle)), abs=0.01)


def test_impossible_bounds_are_refused():
    with pytest.raises(InputError, match="turns by 2 degrees"):
        Bend(SPACE, AlignmentObjective(deflection_deg=2))
    with pytest.raises(InputError, match=r"ranges\.radius_m"):
        CurveSpace(Ranges(), DesignRules(), 300, 1435)


def test_the_default_traffic_is_the_papers_tonnage(tmp_path):
    assert CurveSimulator(AlignmentSimulation(), Cache(tmp_path)).tonnes == pytest.approx(56.064e6)
