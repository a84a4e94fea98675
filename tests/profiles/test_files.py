from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.files.tables import read_columns, write_table
from railwear.profiles import RAILS, WHEELS, ProfileFile, lay_at, load_profile, source_file, write_profile
from railwear.profiles.formats import MAX_PROFILE_BYTES, MAX_PROFILE_LINES
from railwear.profiles.inspection import describe
from railwear.profiles.polyline import inclined
from railwear.simulation.case import Case, prepare_run

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
USERS = REFERENCE.parent / "user_files" / "profiles"

RAIL = load_profile("60E1", "rail").points_mm[::8]
WHEEL = load_profile("S1002", "wheel").points_mm[::8]
CANTED = inclined(RAIL, np.arctan(1 / 20))
# Worn by 5 mm around the gauge corner, and lying at 1:40.
WORN = inclined(RAIL + np.outer(np.exp(-((np.hypot(*(RAIL - (-36, 12)).T) / 18) ** 2)), (5, 2)), 0.025)


def text(points, separator=" "):
    return "".join(separator.join(f"{value:.9f}" for value in row) + "\n" for row in points)


def saved(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return folder / name


def distance_mm(points, profile):
    """The greatest distance from the points to the profile."""
    dense, points = profile.points_mm @ (1, 1j), points @ (1, 1j)
    chord = np.argmin(np.abs(points[:, None] - (dense[:-1] + dense[1:]) / 2), axis=1)
    along = (points - dense[chord]) / np.diff(dense)[chord]
    return np.abs((along - np.clip(along.real, 0, 1)) * np.diff(dense)[chord]).max()


def simpack(points, keys="units.len.f = 1000"):
    body = f"spline.begin\n type = 1\n{keys}\n point.begin\n! y z\n{text(points)} point.end\nspline.end\n"
    return "header.begin\n type = 0 ! rail\nheader.end\n" + body


@pytest.mark.parametrize(("name", "kind"), [(n, "rail") for n in RAILS] + [(n, "wheel") for n in WHEELS])
def test_a_written_profile_reads_back(tmp_path, name, kind):
    profile = load_profile(name, kind)
    for suffix in (".csv", ".dxf", *((".prr", ".ban") if kind == "rail" else (".prw", ".whl"))):
        write_profile(profile, tmp_path / f"copy{suffix}")
        copy = load_profile(tmp_path / f"copy{suffix}", kind)
        assert np.interp(profile.arc, copy.arc, copy.y) == pytest.approx(profile.y, abs=1e-7)
        assert np.interp(profile.arc, copy.arc, copy.z) == pytest.approx(profile.z, abs=1e-7)
        assert (copy.inclination, copy.note) == (0, "")
    assert (tmp_path / "copy.csv").read_text().startswith("y_mm,z_mm\n")


@pytest.mark.parametrize("suffix", [".csv", ".prr", ".ban", ".dxf"])
@pytest.mark.parametrize("inclination", [0, "as_laid"])
def test_a_worn_rail_reads_back_with_its_inclination(tmp_path, suffix, inclination):
    rail = load_profile(ProfileFile(file=str(saved(tmp_path, "w.txt", text(WORN))), inclination=inclination), "rail")
    write_profile(rail, tmp_path / f"copy{suffix}")
    copy = load_profile(tmp_path / f"copy{suffix}", "rail")
    assert distance_mm(rail.points_mm[::5], copy) < 0.001
    assert copy.inclination == rail.inclination


def test_a_drawing_holds_the_outline_in_millimetres(tmp_path):
    import ezdxf

    rail = load_profile("60N", "rail")
    write_profile(rail, tmp_path / "r.dxf")
    drawing = ezdxf.readfile(tmp_path / "r.dxf")
    assert drawing.units == ezdxf.units.MM
    assert np.array(drawing.modelspace()[0].get_points("xy")) == pytest.approx(rail.points_mm * (1, -1))
    with pytest.raises(InputError, match="written as"):
        write_profile(rail, tmp_path / "r.prw")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    kind=st.sampled_from(["rail", "wheel"]),
    unit=st.sampled_from([1, 10, 25.4, 1000]),
    signs=st.tuples(*[st.sampled_from([1, -1])] * 4),
    origin=st.sampled_from([(0, 0), (70, 0), (750, 460), (-200, -170)]),
)
def test_units_axes_order_and_datum_are_worked_out(tmp_path_factory, kind, unit, signs, origin):
    points = ((CANTED if kind == "rail" else WHEEL) + origin) * signs[:2] / unit
    path = saved(tmp_path_factory.mktemp("p"), "p.dat", text(points[:: signs[2], :: signs[3]]))
    assert describe(path)["kind"] == kind
    assert distance_mm((RAIL if kind == "rail" else WHEEL)[3:-3], load_profile(path, kind)) < 0.03


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", "Gleis Süd 3\r\n\r\nY [mm];Z [mm]\r\n" + text(RAIL, ";").replace(".", ","), "cp1252"),
        ("a.csv", "钢轨廓形测量\n横坐标,纵坐标\n" + text(RAIL, ","), "gb18030"),
        ("a.txt", "z_m\ty_m\n" + text(RAIL[:, ::-1] / 1e3, "\t"), "utf-16"),
        ("a.txt", text(RAIL[:1], "\t") + text(RAIL[1:]), "utf-8-sig"),
        ("a.txt", text(np.column_stack([np.arange(len(RAIL)), 0 * RAIL[:, 0], RAIL])), "ascii"),
        ("a.csv", "x,y,z\n" + text(np.column_stack([0 * RAIL[:, 0], RAIL]), ","), "ascii"),
        ("a.BAN", 'XYPoints=3\nRefPoint1=0.0, 0.0\n\n"1 2\n' + text(-RAIL).replace(".", ","), "ascii"),
        ("a.ban", "MINIPROF 1\n32.5 37.1 14.7 (dimensions)\n\n" + text(np.c_[-RAIL, RAIL[:, 0]]), "ascii"),
        ("a.rail", "# GENSYS\n" + text(RAIL * (-1, 1)), "ascii"),
        ("a.prr", simpack(RAIL / 1e3, "units.len.f = 1").upper(), "utf-8-sig"),
        ("a.txt", text(np.vstack([RAIL, RAIL[:1]])), "ascii"),
    ],
    ids=range(11),
)
def test_dialects_give_the_same_rail(tmp_path, name, content, encoding):
    rail = load_profile(saved(tmp_path, name, content, encoding), "rail")
    assert distance_mm(RAIL[1:-1], rail) < 0.002
    assert rail.inclination == 0


def test_a_spoilt_first_row_is_not_dropped_silently(tmp_path):
    assert "line 1" in load_profile(saved(tmp_path, "r.txt", "n/a 32.0\n" + text(RAIL)), "rail").note


def test_gensys_comments_may_stand_anywhere(tmp_path):
    rows = (WHEEL * (-1, 1))[::-1]
    content = "# y z\n" + text(rows[:90]).replace("\n", "  # tread\n", 2) + "#flange\n" + text(rows[90:])
    found = describe(saved(tmp_path, "w.wheel", content))
    assert (found["points"], found["warnings"]) == (len(WHEEL), [])


def test_an_origin_near_the_tape_circle_is_not_trusted_silently(tmp_path):
    shifted = WHEEL + np.array([2.5, 0])  # the middle of a rim 135 mm wide
    whole = describe(saved(tmp_path, "w.txt", text(shifted)))
    assert whole["flange_thickness_mm"] == pytest.approx(32.5, abs=0.01)
    cut = describe(saved(tmp_path, "w.txt", text(shifted[shifted[:, 0] > -60])))
    gauged = describe(saved(tmp_path, "w.whl", text(shifted + np.array([70, 0]))))
    for found in (whole, cut, gauged):
        assert "flange_back_mm" in found["warnings"][0]


def test_a_workbook_is_read(tmp_path):
    write_table(tmp_path / "w.xlsx", {"X": WHEEL[:, 0] + 70, "Y": -WHEEL[:, 1]})
    assert describe(tmp_path / "w.xlsx")["flange_thickness_mm"] == pytest.approx(32.5, abs=0.01)


def test_simpack_keys_apply_in_their_order(tmp_path):
    # Shifted, turned by 2 degrees from y towards z, cut, then mirrored, these points lie at 1:20.
    points = inclined(CANTED * (-1, -1), np.radians(2)) - (3, 4)
    keys = "shift.y=3\nshift.z=4\nrotate=2\nunits.ang.f=57.29578\nmirror.y=1\nmirror.z=1\nunits.len.f=1e3\n"
    keys += "bound.z.min=-25\nbound.z.max=5\nbound.y.min=1\nbound.y.max=0"
    found = describe(saved(tmp_path, "a.prr", simpack(points, keys)))
    assert found["points"] == np.sum(CANTED[:, 1] <= 25)
    assert [found["read_as"][key] for key in ("inclination", "gauge_side", "z_direction")] == [0.05, "-y", "down"]


def test_vampire_files_give_each_side(tmp_path):
    rows = np.hstack([(WORN + np.array([753, 0])) * (-1, -1), (CANTED + np.array([753, 0])) * (1, -1)])
    saved(tmp_path, "t.rai", "RAILPROFILE\nSite 1\nGAUGEPOINT EUROPEAN\nGAUGE 1435\n" + text(rows, ", "))
    right = WHEEL[WHEEL[:, 0] > -60] + (750, 0)
    header = "WHEELPROFILE\nS1002\nTREADDATUM EUROPEAN\nFLANGEBACK 1360\n"
    saved(tmp_path, "w.whe", header + text(np.hstack([right * (-1, 1), right])))
    track = {"sections": [{"kind": "straight", "length_m": 9}]}
    names = {"vehicle": "metro_a", "rail": "t.rai", "wheel": {"file": "w.whe"}, "speed_km_h": 60, "track": track}
    case = validate(Case, names, "case", tmp_path)
    run = prepare_run(case)
    assert source_file(case.wheel) == tmp_path / "w.whe" and source_file("s1002") is None
    assert distance_mm(WHEEL[WHEEL[:, 0] > -59], run.wheel) < 0.01
    assert distance_mm(lay_at(load_profile("60E1", "rail"), 1 / 40, 1435, 16).points_mm[9:-9], run.rails[1]) < 0.002
    assert "left one" in run.rails[0].note and "as in the track" in run.rails[0].note


@pytest.mark.parametrize("header", ["", "y_mm z_mm\n"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_canted_rail_is_not_inclined_twice(tmp_path, header, mirror):
    rail = load_profile(saved(tmp_path, "r.txt", header + text(CANTED * (mirror, 1))), "rail")
    expected = lay_at(load_profile("60E1", "rail"), 1 / 40, 1435, 14)
    assert distance_mm(expected.points_mm[9:-9:5], lay_at(rail, 1 / 40, 1435, 14)) < 0.002
    assert "already inclined (canted) by 1:20" in rail.note
    assert mirror == 1 or "gauge_side" in rail.note


def test_a_worn_rail_lies_as_measured_unless_told_otherwise(tmp_path):
    path = saved(tmp_path, "r.prr", simpack(WORN * (-1, 1)))
    rail = load_profile(path, "rail")
    assert "mirrored" in rail.note and "set inclination" in rail.note
    laid = lay_at(rail, 1 / 20, 1435, 14)
    assert distance_mm(WORN - WORN[0] + laid.points_mm[0], laid) < 0.002
    told = load_profile(ProfileFile(file=str(path), gauge_side="+y", inclination="1:40"), "rail")
    assert told.note == ""
    assert lay_at(told, 1 / 40, 1435, 14).points_mm == pytest.approx(laid.points_mm, abs=1e-6)


def test_a_ground_crown_does_not_hide_that_a_rail_is_upright(tmp_path):
    ground = RAIL + np.outer(np.exp(-(((RAIL[:, 0] - 9) / 6) ** 2)), (0, 0.3))
    rail = load_profile(saved(tmp_path, "r.csv", "y_mm z_mm\n" + text(ground)), "rail")
    assert (rail.inclination, rail.note) == (0, "")
    assert distance_mm(ground, rail) < 0.001


@pytest.mark.parametrize(("noise", "stride"), [(0.005, 10), (0.02, 6), (0.03, 1)])
def test_noise_and_stray_points_are_smoothed_away(tmp_path, noise, stride):
    points = load_profile("60E1", "rail").points_mm[::stride]
    noisy = points + np.random.default_rng(0).normal(0, noise, points.shape)
    noisy[len(noisy) // 2, 1] -= 0.8
    rail = load_profile(saved(tmp_path, "r.txt", text(noisy)), "rail")
    y, z = rail.points_mm[np.abs(rail.y) < 0.008].T
    assert "smoothed" in rail.note and "stray" in rail.note
    assert np.gradient(np.gradient(z, y), y) == pytest.approx(1 / 300, abs=0.0025)
    assert distance_mm(RAIL[5:-5], rail) < 0.08


def test_missing_sides_and_tread_are_continued(tmp_path):
    rail = load_profile(saved(tmp_path, "r.txt", text(RAIL[RAIL[:, 1] < 3])), "rail")
    assert "gauge side ends" in rail.note and "field side ends" in rail.note
    assert distance_mm(RAIL[RAIL[:, 1] < 30], rail) < 0.3
    assert describe(tmp_path / "r.txt")["head_width_mm"] is None
    wheel = load_profile(saved(tmp_path, "w.txt", text(WHEEL[WHEEL[:, 0] < 30])), "wheel")
    assert "tread ends" in wheel.note and wheel.y[-1] == pytest.approx(0.06, abs=1e-4)


def test_a_ledge_on_which_the_gauge_side_ends_is_rounded_off(tmp_path):
    head = RAIL[RAIL[:, 1] < 28]
    along = np.linspace(6, 0.1, 30)[:, None]
    with_ledge = np.vstack([head[0] + along * (-0.9, 0.45), head])
    rail = load_profile(saved(tmp_path, "r.txt", "y_mm z_mm\n" + text(with_ledge)), "rail")
    assert "ledge" in rail.note
    assert rail.y[0] == pytest.approx(rail.y[20]) and rail.z[0] > 0.033
    assert distance_mm(with_ledge[:20], rail) < 0.1


@pytest.mark.parametrize("start", [0, 150, 330])
@pytest.mark.parametrize("z_sign", [1, -1])
def test_the_head_is_taken_from_a_whole_section(tmp_path, start, z_sign):
    below = np.array([(37, 37), (8, 51), (8, 140), (75, 160), (75, 172), (0, 172)])
    section = np.roll(np.vstack([RAIL, below, below[-2::-1] * (-1, 1)]), start, axis=0)
    rail = load_profile(saved(tmp_path, "r.txt", text(section * (1, z_sign))), "rail")
    assert distance_mm(RAIL[3:-3], rail) < 0.01 and rail.z.max() < 0.04


@pytest.mark.parametrize(
    ("name", "content", "kind", "message"),
    [
        ("a.txt", text(RAIL), "wheel", "shape of a rail"),
        ("a.txt", text(WHEEL), "rail", "shape of a wheel"),
        ("a.txt", text(RAIL[np.argsort(RAIL[:, 1])]), "rail", "in order"),
        ("a.txt", text(RAIL[:4]), "rail", "at least 10"),
        ("a.txt", text(np.ones((20, 2))), "rail", "not a rail"),
        ("a.csv", "y_mm z_mm\n" + text(RAIL / 1e3), "rail", "units: m,"),
        ("a.ban", text(RAIL[:20]) + "3 x\n" + text(RAIL[20:]), "rail", "line 21"),
        ("a.prr", simpack(RAIL)[:2000], "rail", "cut short"),
        ("a.prr", simpack(RAIL, "units.len.f = 0"), "rail", "line 6: units.len.f"),
        ("a.rai", "RAILPROFILE\n" + text(RAIL), "rail", "four numbers"),
        ("a.rpf", "", "rail", "Universal Mechanism files are not read"),
        ("a.ban", "\n" * (MAX_PROFILE_LINES + 1), "rail", "limit"),
        ("a.ban", " " * (MAX_PROFILE_BYTES + 1), "rail", "limit"),
    ],
    ids=range(13),
)
def test_bad_files_are_explained(tmp_path, name, content, kind, message):
    with pytest.raises(InputError, match=message):
        load_profile(saved(tmp_path, name, content), kind)


@pytest.mark.parametrize(
    ("name", "points", "dimensions"),
    [
        ("contact__site_b_hr.prr", 493, (67.59, "-y", "as_laid")),
        ("contact__avg_HR.BAN", 147, (None, "+y", "as_laid")),
        ("contact__left-roller-v1-pre-dry.ban", 345, (None, "-y", "as_laid")),
        ("contact__rail_left_iter288.ban", 571, (65.77, "+y", "as_laid")),
        ("contact__MBench_UIC60_v3.prr", 495, (71.93, "-y", 0.025)),
        ("contact__MBench_UIC60_v3.ban", 476, (71.93, "+y", 0.025)),
        ("wrcc__SUIC519A.dat", 1001, (None, "-y", 0.05)),
        ("rolland__UIC60.csv", 1000, (71.94, "-y", 0)),
        ("contact__worn_high_mileage.prw", 638, (35.36, 30.89)),
        ("contact__Car7216_0001r.whl", 645, (27.72, 33.06)),
        ("contact__Car7422_0001r.whl", 644, (28.49, 29.76)),
        ("contact__left-wheel-v1-pre-dry.whl", 667, (27.90, 36.16)),
        ("contact__whl_left_iter288.whl", 539, (28.36, 36.37)),
        ("contact__MBench_S1002_v3.prw", 399, (28.00, 32.50)),
        ("pk__S1002.wheel", 264, (28.00, 32.50)),
        ("wrcc__RUIC519A.dat", 1001, (28.00, 32.68)),
        ("wrcc__RUIC519B.dat", 1001, (28.00, 32.72)),
    ],
)
def test_real_files_give_their_known_dimensions(name, points, dimensions):
    if not (USERS / name).exists():
        pytest.skip(f"{name} belongs to another project and is not distributed with this one")
    found = describe(USERS / name)
    found |= found["read_as"]
    keys = {
        "rail": ("head_width_mm", "gauge_side", "inclination"),
        "wheel": ("flange_height_mm", "flange_thickness_mm"),
    }
    assert found["points"] == points
    assert tuple(found[key] for key in keys[found["kind"]]) == pytest.approx(dimensions, abs=0.01)


@pytest.mark.parametrize("name", ["60X", "LMA", "", "x" * 5000], ids=["typo", "wheel", "empty", "long"])
def test_an_unknown_name_lists_the_catalogue(name):
    with pytest.raises(InputError, match="60N, CHN60"):
        load_profile(name, "rail")


@pytest.mark.parametrize("name", ["rail_MBench_UIC60_v3", "rail_r300_wide", "rail_site_b_hr"])
def test_real_point_lists_are_interpolated(name):
    path = REFERENCE / "contact" / f"{name}.csv"
    if not path.exists():
        pytest.skip(f"{path.name} belongs to CONTACT and is not distributed with this project")
    rail = load_profile(path, "rail")
    dense = rail.y + 1j * rail.z
    given = read_columns(path, ("y_mm", "z_mm")) @ (1e-3, 1e-3j)
    chord = np.argmin(np.abs(given[:, None] - (dense[:-1] + dense[1:]) / 2), axis=1)
    direction = np.diff(dense)[chord] / np.diff(rail.arc)[chord]
    assert np.abs(((given - dense[chord]) / direction).imag).max() < 3e-7
    assert rail.arc[-1] == pytest.approx(np.abs(np.diff(given)).sum(), rel=1e-4)
