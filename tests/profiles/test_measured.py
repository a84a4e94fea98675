from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from railwear.profiles import RAILS, ProfileFile, lay_at, load_profile, plain_wear, register_rail
from railwear.profiles.files import read_scan
from railwear.profiles.measured import measure_head
from railwear.profiles.polyline import arc_length, inclined
from railwear.profiles.rail_wear import measure_wear

USERS = Path(__file__).parents[3] / "shared" / "user_files" / "profiles"
NEW = load_profile("60E1", "rail")


def worn_head(new, side, vertical, lip=0.0):
    """What is left inside the new head, the same head lowered, and a flange at 70 degrees; with its true wear."""
    head = new.head.points_mm @ (1, 1j)
    centre = 26j
    rays = np.exp(1j * np.angle(head - centre))

    def reach(points):
        return np.interp(np.angle(1j * rays), np.angle(1j * (points - centre)), np.abs(points - centre))

    radius = np.abs(head - centre)
    drop = vertical * np.clip((33 - head.imag) / 23, 0, 1)
    lowered = head + drop * (1j + 0.07 * head.real / 35)  # widened, so that the sides stay unworn
    worn = np.minimum(radius, reach(lowered))
    if side:
        normal, face = (
            np.exp(1j * np.radians(200)),
            complex(np.interp(-16, -new.z[new.y < 0] * 1e3, new.y[new.y < 0] * 1e3) + side, 16),
        )
        to_face = ((face - centre) / normal).real / np.maximum((rays / normal).real, 1e-3)
        worn = (worn**-80 + to_face**-80) ** (-1 / 80)
    worn = worn + lip * np.exp(-((np.abs(lowered - complex(head.real.max() - 2, 11 + vertical)) / 3) ** 2))
    points = centre + worn * rays
    rows = np.column_stack([points.real, points.imag])
    true = measure_wear(new, replace(new, y=rows[:, 0] / 1e3, z=rows[:, 1] / 1e3))
    corner = head[np.argmin(np.abs(np.angle(np.gradient(head)) + np.pi / 4))]
    local = (points[(points.real < 5) & (points.imag < 30)] - corner) * np.exp(0.25j * np.pi)
    area = np.trapezoid(np.maximum(radius**2 - worn**2, 0) / 2, np.angle(1j * rays))
    return rows, (1e3 * true.side, 1e3 * true.vertical, local.imag[np.argmin(np.abs(local.real))]), area


def gauged(folder, rows, tilt_deg=0.0, shift=(0, 0), noise=0.0, signs=(1, 1), spacing=0.4, seed=0):
    arc = arc_length(rows)
    rows = np.column_stack([np.interp(np.arange(0, arc[-1], spacing), arc, column) for column in rows.T])
    rows = inclined(rows, np.radians(tilt_deg)) + shift + np.random.default_rng(seed).normal(0, noise, rows.shape)
    np.savetxt(folder / "rail.csv", rows * signs, "%.4f", ",", header="x,y", comments="")
    return folder / "rail.csv"


def measured(path, new=NEW, **how):
    return measure_head(read_scan(ProfileFile(file=str(path), **how)).head, new)


def depths(found):
    return 1e3 * found.wear.side, 1e3 * found.wear.vertical, found.corner_mm


@settings(derandomize=True, deadline=None, max_examples=60, phases=[Phase.generate])
@given(
    name=st.sampled_from(RAILS),
    side=st.floats(0.5, 14),
    vertical=st.floats(0, 10),
    lip=st.sampled_from([0, 1.5]),
    tilt=st.floats(-6, 6),
    shift=st.tuples(st.floats(-800, 800), st.floats(-200, 200)),
    noise=st.floats(0, 0.05),
    signs=st.tuples(*[st.sampled_from([1, -1])] * 2),
    spacing=st.sampled_from([0.1, 0.3, 0.5]),
    seed=st.integers(0, 1000),
)
def test_known_wear_is_found_through_a_shifted_tilted_and_noisy_gauge(
    tmp_path_factory, name, side, vertical, lip, tilt, shift, noise, signs, spacing, seed
):
    new = load_profile(name, "rail")
    rows, true, area = worn_head(new, side, vertical, lip)
    found = measured(gauged(tmp_path_factory.mktemp("m"), rows, tilt, shift, noise, signs, spacing, seed), new)
    assert found.doubts == []
    assert depths(found) == pytest.approx(true, abs=0.1)
    assert 1e6 * found.wear.area == pytest.approx(area, abs=4)


def test_a_lip_is_flow_and_does_not_move_the_datum(tmp_path):
    rows, true, _ = worn_head(NEW, 0, 4, lip=2.5)
    found = measured(gauged(tmp_path, rows, 2, noise=0.02), gauge_side="-y")
    assert depths(found) == pytest.approx(true, abs=0.05)
    head = NEW.head.points_mm @ (1, 1j)
    lip = rows[(rows[:, 0] > 30) & (rows[:, 1] < 20)] @ (1, 1j)
    lip = lip[lip.real > np.interp(lip.imag, 1e3 * NEW.z[NEW.y > 0], 1e3 * NEW.y[NEW.y > 0])]
    assert found.flow_mm == pytest.approx(np.abs(lip[:, None] - head).min(axis=1).max(), abs=0.05)
    assert found.flow_mm2 > 1


def test_without_an_underside_the_wear_is_a_lower_bound_and_says_so(tmp_path):
    rows, true, _ = worn_head(NEW, 5, 3)
    found = measured(gauged(tmp_path, rows[rows[:, 1] < 32], -2, noise=0.01))
    assert not found.datum_fixed and "no underside" in found.doubts[0]
    assert 1e3 * found.wear.vertical < true[1]


@pytest.mark.parametrize("tilt", [-3, -1, 0, 2])
@pytest.mark.parametrize("mirror", [1, -1])
def test_side_wear_shows_the_gauge_side_of_a_tilted_head(tmp_path, tilt, mirror):
    rows, true, _ = worn_head(NEW, 3, 0)
    path = gauged(tmp_path, rows[rows[:, 1] < 32], tilt, noise=0.01, signs=(mirror, 1))
    assert depths(measured(path)) == pytest.approx(true, abs=0.1)
    assert f"taken to be {'-y' if mirror == 1 else '+y'}, where the head is worn" in load_profile(path, "rail").note


@pytest.mark.parametrize("side", [0, 4, 12])
def test_a_head_with_undersides_may_have_its_vertical_coordinate_first(tmp_path, side):
    rows, true, _ = worn_head(NEW, side, 2)
    assert depths(measured(gauged(tmp_path, rows[:, ::-1], 3))) == pytest.approx(true, abs=0.05)


@pytest.mark.parametrize("tilt", [-25, -15, -10, 10, 25])
def test_a_long_worn_face_is_not_taken_for_the_crown_of_a_tilted_scan(tmp_path, tilt):
    rows, true, _ = worn_head(NEW, 13.7, 1.5)
    assert depths(measured(gauged(tmp_path, rows, tilt, noise=0.02))) == pytest.approx(true, abs=0.1)


def test_a_crown_alone_gives_no_wear(tmp_path):
    rows, *_ = worn_head(NEW, 5, 3)
    found = measured(gauged(tmp_path, rows[(rows[:, 1] < 25) & (rows[:, 0] < 25)]))
    assert np.isnan(depths(found)).all() and "too little" in found.doubts[0]


@pytest.mark.parametrize("other", ["49E1", "54E1", "CHN60", "R65", "CHN75"])
def test_the_wrong_section_is_noticed(tmp_path, other):
    rows, *_ = worn_head(load_profile(other, "rail"), 3, 1)
    assert "do not fit" in " ".join(measured(gauged(tmp_path, rows, noise=0.01)).doubts)


def test_a_registered_rail_has_its_wear_in_the_new_rails_axes_and_can_be_laid(tmp_path):
    rows, true, area = worn_head(NEW, 6, 4)
    found = register_rail(load_profile(gauged(tmp_path, rows, 4, (700, 90), 0.02, (-1, -1)), "rail"), NEW)
    again = measure_wear(NEW, found.rail)
    assert found.datum_fixed and found.rail.inclination == 0
    assert (1e3 * again.side, 1e3 * again.vertical) == pytest.approx(true[:2], abs=0.1)
    assert 1e6 * found.wear.area == pytest.approx(area, abs=3)
    assert np.diff(lay_at(found.rail, 1 / 40, 1435, 16).arc).max() < 0.06e-3


@pytest.mark.parametrize(("side", "vertical", "lip"), [(3, 0, 0), (10, 5, 0), (0, 4, 0), (0, 1, 2)])
def test_a_worn_rail_is_plainly_worn(tmp_path, side, vertical, lip):
    assert plain_wear(load_profile(gauged(tmp_path, worn_head(NEW, side, vertical, lip)[0], 1, noise=0.01), "rail"))


@pytest.mark.parametrize("name", ["60N", "49E1", "R65"])
@pytest.mark.parametrize(("middle", "width"), [(0, 1e-3), (0, 15), (-25, 10), (25, 10), (-33, 6), (0, 1e3)])
def test_a_new_or_ground_rail_is_not(tmp_path, name, middle, width):
    rows = load_profile(name, "rail").points_mm
    ground = rows + np.outer(np.exp(-(((rows[:, 0] - middle) / width) ** 2)) * (width > 1), (0, 2))
    assert plain_wear(load_profile(gauged(tmp_path, ground, 1.43), "rail")) is None


@pytest.mark.parametrize(
    ("name", "worn"),
    [
        ("contact__site_b_hr.prr", True),
        ("contact__rail_left_iter288.ban", True),
        ("contact__avg_HR.BAN", True),
        ("contact__MBench_UIC60_v3.prr", False),
        ("contact__MBench_UIC60_v3.ban", False),
        ("wrcc__SUIC519A.dat", False),
        ("rolland__UIC60.csv", False),
    ],
)
def test_other_projects_rails_are_told_apart(name, worn):
    if not (USERS / name).exists():
        pytest.skip(f"{name} belongs to another project and is not distributed with this one")
    assert bool(plain_wear(load_profile(USERS / name, "rail"))) == worn
