import random
from itertools import pairwise

import ezdxf
import numpy as np
import pytest
from ezdxf.math import bulge_to_arc

from railwear.errors import InputError
from railwear.profiles import load_profile
from railwear.profiles.dimensions import RAIL_HALVES

RAIL = load_profile("60E1", "rail")
UP = RAIL.points_mm * (1, -1)


def segments():
    """Start, end and bulge of the arcs and lines of the head, from left to right with y up."""
    right = []
    for (y0, z0, _), (y1, z1, radius) in pairwise(RAIL_HALVES["60E1"]):
        bulge = -np.tan(np.arcsin(np.hypot(y1 - y0, z1 - z0) / (2 * radius)) / 2)
        right.append(((y0, -z0), (y1, -z1), bulge))
    return [((-b[0], b[1]), (-a[0], a[1]), bulge) for a, b, bulge in reversed(right)] + right


def arcs(space):
    for start, end, bulge in random.Random(0).sample(segments() * 2, 16):  # in any order, and each drawn twice
        if bulge:
            centre, first, last, radius = bulge_to_arc(start, end, bulge)
            space.add_arc(centre, radius, np.degrees(first), np.degrees(last))
        else:
            space.add_line(end, start)


def bulged(space):
    space.add_lwpolyline([(*start, bulge) for start, _, bulge in segments()] + [(*UP[-1], 0)], "xyb")


def sheet(space):
    block = space.doc.blocks.new("RAIL")
    arcs(block)
    space.add_blockref("RAIL", (400, 300), dxfattribs={"xscale": -1})
    space.add_lwpolyline([(0, 0), (841, 0), (841, 594), (0, 594)], close=True)
    space.add_line((400, 300), (400, 100))
    space.add_text("60E1")
    space.doc.layers.add("old").off()
    space.add_lwpolyline(UP[::9].tolist(), dxfattribs={"layer": "old"})


def section(space):
    bulged(space)
    below = [(37.15, -37.5), (8.25, -48), (8.25, -145), (75, -160), (75, -172)]
    space.add_lwpolyline([UP[-1], *below, *((-y, z) for y, z in reversed(below)), UP[0]])


WAYS = {
    "arcs": arcs,
    "bulges": bulged,
    "sheet": sheet,
    "section": section,
    "lines": lambda space: [space.add_line(b, a) for a, b in pairwise(UP[::10].tolist())],
    "spline": lambda space: space.add_spline(UP[::20].tolist()),
    "3d": lambda space: space.add_polyline3d([(5, y, z) for y, z in UP[::10]]),
}


def drawn(folder, draw, units=ezdxf.units.MM, form="asc"):
    drawing = ezdxf.new(units=units)
    draw(drawing.modelspace())
    drawing.saveas(folder / "rail.DXF", fmt=form)
    return folder / "rail.DXF"


def assert_is_the_rail(path):
    rail = load_profile(path, "rail")
    assert rail.inclination == 0
    ours, theirs = (profile.points_mm[profile.z < 0.028] @ (1, 1j) for profile in (RAIL, rail))
    assert np.abs(ours[5:-5:5, None] - theirs).min(axis=1).max() < 0.03
    crown = np.abs(rail.y) < 0.03
    assert np.interp(rail.y[crown], RAIL.y, RAIL.z) == pytest.approx(rail.z[crown], abs=3e-6)
    return rail


@pytest.mark.parametrize("way", WAYS)
def test_a_head_is_read_however_it_is_drawn(tmp_path, way):
    assert_is_the_rail(drawn(tmp_path, WAYS[way]))


@pytest.mark.parametrize(("units", "size"), [(ezdxf.units.IN, 25.4), (ezdxf.units.FT, 304.8), (0, 1000)])
def test_units_are_the_drawings_or_come_from_the_size(tmp_path, units, size):
    assert_is_the_rail(drawn(tmp_path, lambda space: space.add_lwpolyline((UP[::8] / size).tolist()), units, "bin"))


def test_line_ends_and_trailing_spaces_change_nothing(tmp_path):
    path = drawn(tmp_path, bulged)
    path.write_bytes(path.read_bytes().replace(b"\n", b"  \r"))
    assert_is_the_rail(path)


def test_a_wrong_unit_is_named(tmp_path):
    assert "unit" in assert_is_the_rail(drawn(tmp_path, bulged, ezdxf.units.M)).note


def in_itself(space):
    space.doc.blocks.new("A").add_blockref("A", (0, 0))
    space.add_blockref("A", (0, 0))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda space: space.add_text("rail"), "no curved outline"),
        (lambda space: [space.add_lwpolyline((UP[::9] + shift).tolist()) for shift in (0, 2)], "several outlines"),
        (in_itself, "nested|no curved outline"),
    ],
)
def test_a_drawing_without_one_outline_is_explained(tmp_path, draw, message):
    with pytest.raises(InputError, match=message):
        load_profile(drawn(tmp_path, draw), "rail")


@pytest.mark.parametrize("form", ["asc", "bin"])
@pytest.mark.parametrize("kept", [30, 3000])
def test_a_damaged_drawing_is_explained(tmp_path, form, kept):
    path = drawn(tmp_path, bulged, form=form)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"rail\.DXF"):
        load_profile(path, "rail")
