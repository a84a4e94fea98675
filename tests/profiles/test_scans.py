import numpy as np
import pytest

from railwear.errors import InputError
from railwear.profiles import load_profile
from railwear.profiles.inspection import describe
from railwear.profiles.polyline import inclined

RAIL = load_profile("54E1", "rail").points_mm[::10]
WORN = np.column_stack([np.maximum(RAIL[:, 0], -29 - (RAIL[:, 1] - 16) / 3), RAIL[:, 1]])
WIDTH = 69.99  # 14 mm down


def saved(folder, points, name="scan.csv", header="x,y"):
    np.savetxt(folder / name, points, "%.4f", ",", header=header, comments="")
    return folder / name


@pytest.mark.parametrize("degrees", [-40, -20, -9, 12, 14, 30])
@pytest.mark.parametrize("up", [1, -1])
def test_a_tilted_head_is_turned_upright(tmp_path, degrees, up):
    path = saved(tmp_path, inclined(RAIL, np.radians(degrees)) * (1, up))
    found = describe(path)
    assert found["head_width_mm"] == pytest.approx(WIDTH, abs=0.05)
    assert found["warnings"] == [f"it was tilted by about {abs(degrees)} degrees, and was turned back"]
    worn = load_profile(saved(tmp_path, inclined(WORN, np.radians(degrees)) * (up, up)), "rail")
    y, z = worn.points_mm[(worn.y > 0) & (worn.z > 0.017)].T
    assert worn.inclination == 0 and np.polyfit(z, y, 1)[0] == pytest.approx(1 / 20, abs=0.002)


@pytest.mark.parametrize(
    ("height", "reading"),
    [(200, 0), (-80, 0), (0, 999), (0, -999.9), (150, 9999), (0, -32768), (0, np.nan), (200, (0, 0)), (0, (999, 999))],
)
@pytest.mark.parametrize(
    "rows", [[60], [40, 41, 42, 43, 44, 45, 150], [0, 1, 2, 100, -2, -1], [0, 80, 82], range(90, 105)]
)
def test_dropouts_are_left_out(tmp_path, height, reading, rows):
    points = RAIL * (1, -1) + (0, height)
    points[list(rows), slice(None) if np.ndim(reading) else 1] = reading
    found = describe(saved(tmp_path, points))
    assert found["head_width_mm"] == pytest.approx(WIDTH, abs=0.02)
    assert found["warnings"][0] == f"dropouts and stray points were left out ({len(rows)})"


def test_reflections_are_left_out(tmp_path):
    points = RAIL.copy()
    points[[70, 71, 72, 140], 1] += (-31.2, -28.7, -30.1, 55.5)
    assert describe(saved(tmp_path, points))["warnings"] == ["dropouts and stray points were left out (4)"]


@pytest.mark.parametrize("signs", [(1, 1), (-1, -1), (1e-3, -1e-3)])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(("groove", "keeper"), [(47, 6), (30, 0)])
def test_a_grooved_rail_is_refused_as_one(tmp_path, signs, whole, groove, keeper):
    turn = np.linspace(0, np.pi, 30)
    bottom = np.column_stack([47 - 14 * np.cos(turn), groove - 14 + 14 * np.sin(turn)])
    points = [*RAIL[RAIL[:, 1] < 14] * (0.8, 1), *bottom, (64, keeper + 1), (66, keeper), (77, keeper), (80, 30)]
    if whole:
        points += [(60, 65), (20, 75), (20, 160), (104, 172), (104, 180), (-76, 180), (-76, 172), (8, 160), (8, 45)]
    with pytest.raises(InputError, match="grooved rail"):
        describe(saved(tmp_path, np.array(points) * signs))


@pytest.mark.parametrize("width", [8, 20, 33])
def test_a_switch_blade_is_refused_as_one(tmp_path, width):
    y = np.linspace(-1.3, 1.3, 200)
    with pytest.raises(InputError, match=r"[Ss]witch blade"):
        describe(saved(tmp_path, np.column_stack([y * width / 2, 14 * y**4])))


def test_miniprof_offsets_are_added(tmp_path):
    wheel = load_profile("S1002", "wheel").points_mm[::8]
    wheel = wheel[wheel[:, 0] > -60] + (67, 2)
    found = describe(saved(tmp_path, wheel, "w.whl", "Xoffset=3,0\nYOffset=\nColumnDef=X,Y\n"))
    assert found["flange_thickness_mm"] == pytest.approx(32.5, abs=0.01)
    with pytest.raises(InputError, match="line 1"):
        describe(saved(tmp_path, wheel, "w.whl", "Xoffset=three\n"))
