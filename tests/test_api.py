import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import railwear as rw
from railwear.validation.runs import curve, straight

CASE = {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": {"sections": curve(300, 120, 40, 30)}}
STIFFNESS = "vehicle.elements.primary_spring.stiffness_n_m.x"


@pytest.fixture(scope="module")
def plain():
    return rw.simulate(CASE, {"fatigue": True})


def test_importing_the_package_loads_no_library():
    code = "import sys, railwear; assert not {'numpy', 'pydantic', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_export_is_documented_and_known_to_type_checkers():
    tree = ast.parse(Path(rw.__file__).read_text())
    typed = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname} | {"load_route"}
    assert typed == set(rw.__all__)
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    for name in rw.__all__:
        assert getattr(rw, name).__doc__
        assert f"`rw.{name}" in page
    assert not hasattr(rw, "simulat")


def test_a_path_a_dict_and_an_object_are_one_case(tmp_path):
    (tmp_path / "case.yaml").write_text(yaml.safe_dump(CASE | {"overrides": {STIFFNESS: "2e6"}}))
    cases = [rw.load_case(tmp_path / "case.yaml"), rw.load_case(CASE, {STIFFNESS: np.float64(2e6)})]
    cases.append(rw.load_case(rw.load_case(CASE), {STIFFNESS[:-1] + "0": 2e6}))
    assert cases[0] == cases[1] == cases[2]
    assert cases[0].vehicle.elements["primary_spring"].stiffness_n_m[0] == 2e6


def test_overrides_enter_named_and_unset_sections():
    pad = "track.support.fastener_vertical_stiffness_n_m"
    case = rw.load_case(CASE, {pad: 1e8, "trailing_load.mass_t": 50, "lubrication.outer": "grease"})
    assert (case.track.support.fastener_vertical_stiffness_n_m, case.trailing_load.mass_t) == (1e8, 50)
    assert (case.lubrication.outer.kind, case.lubrication.inner.kind) == ("grease", "dry")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("contact.frictoin", "did you mean 'friction'"),
        ("vehicle.elements.primary.at_m", "primary_spring"),
        ("track.sections.9.cant_mm", "entries; number them from 0"),
        ("grinding.interval", "did you mean 'interval_mt'"),
        ("vehicle.bodies.car_body.mass_kg", "too light"),
    ],
)
def test_a_wrong_override_is_explained(path, message):
    with pytest.raises(rw.InputError, match=message):
        rw.load_case(CASE, {path: 1})


def test_loaded_things_go_into_a_case(plain, tmp_path):
    rw.write_profile(rw.load_profile("CHN60"), tmp_path / "rail.csv")
    things = {
        "vehicle": rw.load_vehicle("metro_a"),
        "wheel": rw.load_profile("LMA"),
        "left_rail": tmp_path / "rail.csv",
    }
    again = rw.simulate(CASE | things, {"rail": rw.load_profile("CHN60")}, out=tmp_path / "out")
    assert again.summary["indices"] == pytest.approx(plain.summary["indices"], rel=0.01)
    assert again.histories.shape == plain.histories.shape


def test_the_tables_are_those_of_the_files(plain, tmp_path):
    rw.simulate(CASE, {"fatigue": "true"}, out=tmp_path)
    for name in ("histories", "rail_wear", "wheel_wear"):
        written = pd.read_csv(tmp_path / f"{name}.csv")
        pd.testing.assert_frame_equal(getattr(plain, name), written, check_dtype=False, rtol=1e-4, atol=0.06)


def test_histories_hold_contact_details_on_request(plain):
    detailed = rw.simulate(CASE, {"contact_details": True}).histories
    added = {name.removeprefix("ws1L_") for name in detailed.columns.difference(plain.histories.columns)}
    assert {"creep_x", "creep_y", "spin_1_m", "rail_y_mm", "contact_angle_deg", "t_gamma_N"} <= added


@pytest.mark.parametrize(("turn", "outer", "inner"), [("right", "left", "right"), ("left", "right", "left")])
def test_grade_and_grease_go_to_the_outer_rail(turn, outer, inner):
    place = next(i for i, section in enumerate(CASE["track"]["sections"]) if section["kind"] == "curve")
    case = rw.load_case(CASE, {f"track.sections.{place}.turn": turn, "fatigue": True})
    dry, hard, greased = (
        rw.simulate(case, changes).rail_wear.sum()
        for changes in ({}, {"rail_grade.outer": "R350HT"}, {"lubrication.outer": "grease"})
    )
    assert hard[f"{outer}_wear_mm"] / dry[f"{outer}_wear_mm"] == pytest.approx((300 / 390) ** 2)
    assert 0 < hard[f"{outer}_fatigue_damage"] < dry[f"{outer}_fatigue_damage"]
    assert hard[f"{inner}_wear_mm"] == dry[f"{inner}_wear_mm"]
    assert greased[f"{outer}_wear_mm"] < 0.8 * dry[f"{outer}_wear_mm"]


def test_a_trailing_load_is_pulled_up_a_gradient():
    case = CASE | {"track": {"sections": [{"kind": "straight", "length_m": 150, "gradient_permille": 20}]}}
    alone, pulling = (
        rw.simulate(case | keys).histories.filter(like="X_kN").tail(500).sum(axis=1).mean()
        for keys in ({}, {"trailing_load": {"mass_t": 100}})
    )
    resistance = 100 * (9 + 0.17 * 60 / 3.6 + 0.02 * (60 / 3.6) ** 2) / 1e3
    assert abs(pulling - alone) == pytest.approx(100 * 9.81 * 0.02 + resistance, rel=0.05)


def test_a_failed_run_has_histories_but_no_wear():
    run = rw.simulate(CASE, {"speed_km_h": 200, "track.sections": straight(50) + curve(200, 0, 60, 200)})
    assert (run.summary["outcome"], run.histories.empty) == ("derailed", False)
    with pytest.raises(rw.RunFailed, match="derailed"):
        run.rail_wear.sum()
