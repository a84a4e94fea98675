import json

import numpy as np
import pandas as pd
import pytest

from railwear.profiles import load_profile
from railwear.simulation.limits import WearLimits
from railwear.tasks.measure import measure

HEAD = load_profile("60E1", "rail").head.points_mm[::8]


def side_worn(depth):
    """The gauge face cut back by `depth` at 16 mm down, to a slope of 1 in 3."""
    y, z = HEAD.T
    return np.column_stack([np.maximum(y, -36.085 + depth - (z - 16) / 3), z])


def save(path, points, header="x,y"):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, points, "%.4f", ",", header=header, comments="")


@pytest.fixture
def week(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "week/C12_outer_2026-03-01.csv", side_worn(7) * (-1, -1))
    save(tmp_path / "week/east/a.csv", side_worn(2), "Curve: Mill Lane\nRail: low\nx,y")
    (tmp_path / "week/site.jpg").write_bytes(b"\xff\xd8")
    return tmp_path / "week"


def test_a_folder_gives_one_table_with_curves_and_rails(week, railwear):
    status, output, _ = railwear("measure", "week", "--new", "60e1", "--limit", "side_mm=10", "--out", "week")
    table = pd.read_csv(week / "wear.csv", keep_default_na=False)
    assert status == 0 and "7.00" in output and (week / "overlay.png").exists()
    assert table[["curve", "rail", "date"]].values.tolist() == [
        ["C12", "outer", "2026-03-01"],
        ["Mill Lane", "inner", ""],
    ]
    assert list(table["side_mm"]) == pytest.approx([7, 2], abs=0.02)
    assert list(table["limit_used_pct"]) == pytest.approx([70, 20], abs=0.2)
    assert list(table["gauge_side"]) == ["y>0", "y<0"] and table["datum_fixed"].all()
    assert len(measure(week, "60E1", limits=WearLimits())) == 2  # its own table is not taken for a rail


def test_an_unreadable_file_is_named_first_and_loses_no_other(week, railwear):
    (week / "z.ban").write_text("XYPoints=3\n\n1 2\n3 x\n")
    status, output, messages = railwear("measure", "week", "gone.csv", "--new", "60E1", "--json")
    rows = json.loads(output)
    assert status != 0 and messages.startswith("error: week/z.ban, line 4") and "gone.csv" in messages
    assert [row["side_mm"] for row in rows] == pytest.approx([None, None, 7, 2], abs=0.02)
    assert {"file", "vertical_mm", "corner_mm", "area_mm2"} < rows[2].keys()


def test_a_users_file_is_not_overwritten(week, railwear):
    (week / "wear.csv").write_text("mine")
    for files in ("week", "week/east"):
        assert railwear("measure", files, "--new", "60E1", "--out", "week")[0] == 2
    assert (week / "wear.csv").read_text() == "mine"


def test_a_worn_rail_is_not_taken_for_the_new_one(week, railwear):
    status, _, messages = railwear("measure", "week/east", "--new", "week/C12_outer_2026-03-01.csv")
    assert status == 2 and "no new rail" in messages


def test_the_metal_to_remove_is_what_stands_above_the_target(tmp_path):
    ridge = 0.5 * np.exp(-((HEAD[:, 0] / 5) ** 2))
    save(tmp_path / "ridged.csv", HEAD - np.outer(ridge, (0, 1)))
    (row,) = measure(tmp_path / "ridged.csv", "60E1", target="60E1").to_dict("records")
    assert row["grind_mm"] == pytest.approx(0.5, abs=0.02)
    assert row["grind_mm2"] == pytest.approx(0.5 * 5 * np.sqrt(np.pi), abs=0.6)
