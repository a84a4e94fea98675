import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from railwear.cli import app
from railwear.errors import InputError
from railwear.files.tables import write_table
from railwear.profiles import load_profile

ROOT = Path(__file__).parents[2]
USER_FILES = ROOT.parent / "shared" / "user_files"


def inspect(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)], catch_exceptions=False).stdout


def real(name):
    if not (USER_FILES / name).exists():
        pytest.skip(f"{name} belongs to others and is not distributed with this project")
    if name.endswith(".ifc"):
        pytest.importorskip("ifcopenshell")
    return USER_FILES / name


@pytest.mark.parametrize(
    ("file", "name", "figures", "warning"),
    [
        ("BC001_Alignment.xml", "A50034A", (13946.345, 23, 303.8, 150, 24.33), "14028.834"),
        ("BC001_Alignment.xml", "A50068A", (17765.138, 29, 300, 150, 35), None),
        ("Alignment_STN02.xml", "Asse_BP", (1458.595, 3, 600, 60, 10), "misplaced"),
        ("PR_Twin_Branch_section_alignment.xml", "", (852.429, 1, 792.48, None, 99.57), "too steep"),
        ("testfile_clothoid_and_parabola.xml", "", (18901.845, 18, 799, 150, None), "1524"),
        ("linear-placement-of-signal.ifc", "", (1029.372, 2, 1000, 60, 10), None),
        ("UT_AWC_2_no_geometry.ifc", "V2", (194.595, 3, 277, 80, 5.81), "adverse"),
        ("STN02_Alignment_horizontal.csv", "", (1458.595, 3, 600, 60, 10), "heading"),
    ],
)
def test_real_routes(file, name, figures, warning):
    found = json.loads(inspect(real(f"alignments/{file}"), "--json", "--name", name))
    keys = ("length_m", "curves", "min_radius_m", "max_cant_mm", "max_gradient_permille")
    assert tuple(found["alignments"][0][key] for key in keys) == pytest.approx(figures, abs=0.006)
    assert warning in " ".join(found["warnings"]) if warning else not found["warnings"]


def test_a_real_record():
    found = json.loads(inspect(real("measured/china_hsr_level_20170110.txt"), "--json"))
    assert (found["start_m"], found["end_m"], found["step_m"]) == (99999.75, 98000, 0.25)
    assert [channel["name"] for channel in found["channels"]] == ["vertical", "cross_level"]


RAIL = load_profile("60N", "rail")


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("alignment", {"route": ["$\\x{$\x1b[2J"], "radius_m": [400], "transition_m": [50], "circle_length_m": [90]}),
        ("irregularity", {"chainage_m": range(20), "vertical_mm": [1, -1] * 10}),
        ("rail", {"x": 1e3 * RAIL.y[::5], "y": -1e3 * RAIL.z[::5]}),
    ],
)
def test_tables_are_told_apart_and_drawn(tmp_path, kind, columns):
    write_table(tmp_path / "t.csv", columns)
    text = inspect(tmp_path / "t.csv", "--picture", tmp_path / "t.png")
    assert text.startswith(f"kind: {kind}\n")
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_a_profile_takes_settings(tmp_path):
    write_table(tmp_path / "t.csv", {"y_mm": 1e3 * RAIL.y[::5], "z_mm": 1e3 * RAIL.z[::5]})
    assert json.loads(inspect(tmp_path / "t.csv", "--json", "--set", "smoothing_mm=4"))["read_as"]["smoothing_mm"] == 4


def test_an_unknown_table_is_explained(tmp_path):
    (tmp_path / "t.csv").write_text("colour,size\nred,large\n")
    with pytest.raises(InputError, match="not read as a route, an irregularity record or a profile"):
        inspect(tmp_path / "t.csv")


@pytest.mark.parametrize("options", ["--set units", "--set units=m --set units=mm", "--set units=m --name Up"])
def test_no_option_is_dropped(options):
    with pytest.raises(InputError, match=r"give (each|one)"):
        inspect("rail.csv", *options.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y_mm,z_mm\n1,2\n3,x", "^[^\n]*line 3, z_mm"),
        ("lateral,vertical\n1,2\n3,x", "^[^\n]*line 3, vertical"),
        ("spline.begin\nmirror.y=1\nmirror.y=0\npoint.begin\npoint.end", "line 3: mirror.y is given twice"),
    ],
)
def test_a_profiles_fault_is_told_first(tmp_path, text, message):
    (tmp_path / "t.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        inspect(tmp_path / "t.txt")


@pytest.mark.parametrize(
    ("name", "content", "called"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        ("a.csv", b"%PDF-1.7", "a PDF"),
        ("a.txt", b"header.begin\nheader.end\ndata.begin\n0 1\ndata.end", "SIMPACK track excitation"),
        ("a.json", b'{"type": "FeatureCollection"}', "GeoJSON"),
        ("a.xml", b"<kml><Document/></kml>", "KML"),
    ],
)
def test_an_unread_format_is_named(tmp_path, name, content, called):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"^[^\n]*{called}[^\n]*does not read[^\n]*$"):
        inspect(tmp_path / name)


@pytest.mark.parametrize(
    ("header", "entry", "kind"),
    [
        ("start_m,Radus,circle_m", "Radus=radius", "alignment"),
        ("Chainge (m),top_mm,gauge_mm", "Chainge (m)=chainage_m", "irregularity"),
    ],
)
def test_the_nearest_kind_explains_and_its_line_works(tmp_path, header, entry, kind):
    step = 200 if kind == "alignment" else 1
    (tmp_path / "t.csv").write_text(header + "".join(f"\n{step * i},{20 + i % 3},30" for i in range(20)))
    with pytest.raises(InputError) as refusal:
        inspect(tmp_path / "t.csv")
    assert str(refusal.value).splitlines()[1] == f'  --column "{entry}"'
    assert inspect(tmp_path / "t.csv", "--column", entry).startswith(f"kind: {kind}")


@pytest.mark.parametrize(
    ("header", "called"),
    [("time_s,vertical_g,lateral_g,n", "accelerations"), ("R,Cant,MGT,High side", "measured wear")],
)
def test_another_commands_table_is_named(tmp_path, header, called):
    (tmp_path / "t.csv").write_text(f"{header}\n400,90,1,1\n500,70,2,2")
    with pytest.raises(InputError, match=called):
        inspect(tmp_path / "t.csv")


def test_names_stay_text_in_a_narrow_encoding(tmp_path):
    write_table(tmp_path / "t.csv", {"name": ["[red]:x: 线"], "radius_m": [400], "circle_length_m": [90]})
    command = [sys.executable, "-c", "from railwear.cli import main; main()", "inspect", tmp_path / "t.csv"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert rb"[red]:x: \u7ebf" in done.stdout
