import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from railwear.errors import InputError
from railwear.profiles import load_profile
from railwear.validation.cases import main, solve_table
from railwear.validation.contact import BENCHMARK_WHEEL
from railwear.vehicles import load_vehicle

HERTZ = "case,a_mm,b_mm,N_N,mu,xi,eta,phi_per_mm,V_mm_s\n"
WHEEL_RAIL = "case,side,y_ws_mm,roll_rad,yaw_rad,pitch_rate_rad_s,V_mm_s,Fz_N,mu,rail,cant_rad,gauge_mm,r0_mm\n"
CURVING = "case,radius_m,cant_mm,start_speed_m_s,friction\n"


@pytest.fixture
def cases(tmp_path):
    """A table's path, with catalogue profiles beside it under the names of the references'."""
    for name, profile in {
        BENCHMARK_WHEEL: load_profile("S1002", "wheel"),
        "wheel_profile.csv": load_profile("LM-type", "wheel"),
        "rail_MBench_UIC60_v3.csv": load_profile("60E1", "rail"),
        "rail_profile.csv": load_profile("60E1", "rail"),
    }.items():
        pd.DataFrame({"y_mm": 1e3 * profile.y, "z_mm": 1e3 * profile.z}).to_csv(tmp_path / name, index=False)
    return tmp_path / "cases.csv"


def test_the_script_solves_a_sliding_patch(cases):
    cases.write_text(HERTZ + "007,6,6,1e5,0.3,0.5,0,0,1000\n")
    out = cases.parent / "new" / "out.csv"
    subprocess.run([sys.executable, Path(__file__).parents[2] / "scripts/validate.py", "hertz", cases, out], check=True)
    header, row = (line.split(",") for line in out.read_text().splitlines())
    assert (header, row[0]) == (["case", "Fx_N", "Fy_N", "wear_work_W"], "007")
    assert list(map(float, row[1:])) == pytest.approx([-3e4, 0, 1.5e4], rel=0.005)


def test_another_separator_and_result_columns_change_nothing(cases):
    cases.write_text(HERTZ + "A,6.5,4,1e5,0.3,0.001,0.002,0.0001,1000\n")
    clean = solve_table("hertz", cases)
    cases.write_text(
        "Title\n\n" + HERTZ.replace(",", ";")[:-1] + ";Fx_N\nA;6,5;4;100000;0,3;0,001;0,002;0,0001;1000;x\n"
    )
    pd.testing.assert_frame_equal(solve_table("hertz", cases), clean)


def test_wheels_mirror_and_blank_options_take_their_defaults(cases):
    rows = [
        "1,right,3,0,0.002,-4.35,2000,8e4,0.3,,,,",
        "1,right,3,0,0.002,-4.35,2000,8e4,0.3,rail_MBench_UIC60_v3.csv,0,1435,460",
        "1,Left,-3,0,-0.002,-4.35,2000,8e4,0.3,,,,",
        "2,right,4,0,0.002,-4.35,2000,8e4,0.3,,,1437,",
    ]
    cases.write_text(WHEEL_RAIL + "\n".join(rows))
    right, left, wider = solve_table("wheel-rail", cases).iloc[:, 2:].to_numpy()
    assert left == pytest.approx(right * [1, -1, 1, -1, 1])
    assert wider == pytest.approx(right + np.array([0, 0, 0, 1, 0]), rel=2e-3)


@pytest.mark.parametrize("rail", ["rail_site_b_hr.csv", "rail_r300_wide.csv"])
def test_measured_and_odd_rails_solve_from_tread_to_flange(rail, cases, reference):
    shutil.copy(reference / "contact" / rail, cases.parent)
    shifts = np.arange(-8, 14)
    cases.write_text(WHEEL_RAIL + "".join(f"{y},R,{y},0,0.01,-4.35,2000,9e4,0.3,{rail},0.025,,\n" for y in shifts))
    wheels = solve_table("wheel-rail", cases)
    assert wheels["area_mm2"].between(15, 400).all()
    assert (wheels["wear_work_W"] > 0).all()
    assert wheels["Fy_tr_N"].iloc[-1] > 4e4


@pytest.mark.parametrize(("radius", "cant", "speed", "friction"), [(150, 100, 8, ""), (2500, 30, 25, "Constant")])
def test_other_curves_are_in_balance(radius, cant, speed, friction, cases):
    cases.write_text(CURVING + 2 * f"A,{radius},{cant},{speed},{friction}\n")
    wheels, roll = solve_table("curving", cases), np.arcsin(cant / 1500)
    assert len(wheels) == 8
    # The sum of Y tells the speed, which the coasting car can only have lost.
    inward = 1e3 * wheels["Y_kN"].sum() / load_vehicle("gz18").mass_kg + 9.81 * np.sin(roll)
    assert -0.1 < speed - np.sqrt(inward * radius / np.cos(roll)) < 0.6


def test_a_negative_radius_is_the_mirrored_curve(cases):
    cases.write_text(CURVING + "right,300,120,16,\nleft,-300,120,16,\n")
    right, left = solve_table("curving", cases).iloc[:, 3:].to_numpy().reshape(2, 4, 2, 5)
    assert left == pytest.approx(right[:, ::-1] * [-1, -1, 1, -1, 1], abs=0.01)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("hertz", "case,a_mm\nA,1\n", "b_mm"),
        ("hertz", HERTZ + "A,-6,6,1e5,0.3,0,0,0,1000\n", "line 2: a_mm"),
        ("hertz", HERTZ + "A,6,six,1e5,0.3,0,0,0,1000\n", "line 2, b_mm"),
        ("hertz", HERTZ + "A,6,6,1e5,0.3,0,0,0,1000\nA,7,6,1e5,0.3,0,0,0,1000\n", "other inputs"),
        ("wheel-rail", WHEEL_RAIL + "1,up,0,0,0,-4,2000,1e4,0.3,,,,\n", "left or right"),
        ("wheel-rail", WHEEL_RAIL + "1,left,0,0,0,-4,2000,1e4,0.3,lost.csv,,,\n", "lost.csv"),
        ("curving", CURVING + "A,0,0,10,\n", "50 m or more"),
        ("curving", CURVING + "A,300,0,10,sticky\n", "falling or constant"),
        ("curving", CURVING + "A,100,0,60,\n", "case A: GZ18 derailed"),
    ],
)
def test_bad_cases_are_explained(kind, text, message, cases, capsys):
    cases.write_text(text)
    with pytest.raises(SystemExit, match="2"):
        main([kind, str(cases), str(cases.with_name("out.csv"))])
    assert message in capsys.readouterr().err
    assert not cases.with_name("out.csv").exists()


def test_a_case_that_fails_is_told_and_the_others_are_written(cases, capsys):
    cases.write_text(CURVING + "A,100,0,60,\nB,800,110,16,\n")
    with pytest.raises(SystemExit, match="1"):
        main(["curving", str(cases), str(cases.with_name("out.csv"))])
    assert "line 2: case A: GZ18 derailed" in capsys.readouterr().err
    assert pd.read_csv(cases.with_name("out.csv"))["case"].tolist() == 8 * ["B"]
    with pytest.raises(InputError, match="case A"):
        solve_table("curving", cases)
