from dataclasses import replace

import numpy as np
import pytest
import yaml

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.simulation import physics
from railwear.simulation.physics import FieldPhysics, Physics
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.studies.calibration import StoredCalibration, calibration_file
from railwear.studies.config import PROJECT_CONFIG, open_study, read_config
from railwear.tasks.prediction.project import choose_study
from railwear.wear.calibration import Calibration
from railwear.wear.settings import UNCALIBRATED, WearSettings

FITTED = (0.31, 0.17)
STRAIGHT = {"kind": "straight", "length_m": 100}


@pytest.fixture
def calibration(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = FieldPhysics()
    found = Calibration(
        top_scale=FITTED[0],
        face_scale=FITTED[1],
        face_interval=(0.1, 0.3),
        left_out_error_pct=9,
        fitted_on="3 curves of wear.csv",
        fitted_with=usual.fitted_with(usual.contact, usual.wear),
    )
    PROJECT_CONFIG.parent.mkdir()
    calibration_file(PROJECT_CONFIG).write_text(StoredCalibration(calibration=found).model_dump_json())
    return found


def simulation_with(**simulation):
    study = {"kind": "alignment", "samples": 8, "simulation": simulation}
    PROJECT_CONFIG.write_text(yaml.safe_dump({"studies": {"line": study}}))
    return choose_study(None, None).simulation


@pytest.mark.parametrize("change", [{}, {"rail_grade": "R350HT"}, {"numerics": {"time_step_ms": 1}}])
def test_it_holds_until_its_file_is_removed(calibration, change):
    wear = simulation_with(**change).wear
    assert wear.scales == FITTED
    assert wear.note.startswith("Wear depths are calibrated on 3 curves of wear.csv")
    resolved = read_config([PROJECT_CONFIG])
    assert read_config([PROJECT_CONFIG], resolved) == resolved
    calibration_file(PROJECT_CONFIG).unlink()
    assert simulation_with(**change).wear == WearSettings()


def test_it_holds_without_a_config(calibration):
    assert choose_study(None, None).simulation.wear.scales == FITTED


def test_it_holds_for_a_kind_with_another_default_friction(calibration):
    assert Physics(wear=WearSettings(calibration=calibration)).wear.scales == FITTED


@pytest.mark.parametrize(("path", "holds"), [("speed_km_h", True), ("contact.friction", False)])
def test_a_parametric_study_takes_it_unless_it_varies_the_physics(calibration, path, holds):
    case = {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": {"sections": [STRAIGHT]}}
    simulation = {"case": case, "parameters": {"x": {"sets": path, "range": [10, 20] if holds else [0.2, 0.4]}}}
    study = {"kind": "parametric", "samples": 8, "simulation": simulation}
    PROJECT_CONFIG.write_text(yaml.safe_dump({"studies": {"own": study}}))
    space = open_study(read_config([PROJECT_CONFIG]), "own").space
    for case in (space.present, space.case(np.array([0.9]))):
        assert (case.wear.scales == FITTED) == holds


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"wear": {"law": "usfd"}}, "another wear law"),
        ({"wear": {"chart": {"severe": 0.01}}}, "another wear law or chart"),
        ({"contact": {"model": "hertz"}}, "another contact model"),
        ({"contact": {"friction": 0.3}}, "a friction of 0.35"),
        ({}, "another version"),
    ],
)
def test_other_physics_voids_it(calibration, monkeypatch, change, cause):
    if not change:
        monkeypatch.setattr(physics, "physics_hash", lambda: "another")
    wear = simulation_with(**change).wear
    assert wear.note.startswith(UNCALIBRATED)
    assert f"void, since it was fitted with {cause}" in wear.note
    assert wear.scales == WearSettings(law=wear.law).scales


def test_a_typed_scale_wins_and_is_not_called_calibrated(calibration):
    wear = simulation_with(wear={"face_scale": 0.5}).wear
    assert wear.scales == (FITTED[0], 0.5)
    assert wear.note.startswith(UNCALIBRATED)


def test_the_cache_goes_by_the_scales_in_force(calibration, tmp_path):
    request = CurveSimulator(simulation_with(wheel_ages="new"), Cache(tmp_path)).request(Stretch.of_straight())
    typed, default = (
        replace(request, scenario=replace(request.scenario, wear=wear))
        for wear in (WearSettings(top_scale=FITTED[0], face_scale=FITTED[1]), WearSettings())
    )
    assert typed.key == request.key != default.key


def test_a_config_of_format_1_keeps_its_scale_and_is_not_called_calibrated(calibration):
    calibration_file(PROJECT_CONFIG).unlink()
    old = {"scale": 0.07, "interval": [0.02, 0.2], "curves": 2, "left_out_error_pct": 12.0, "source": "m.csv"}
    wear = simulation_with(wear={"scale": 0.07, "calibration": old}).wear
    assert wear.scales == (0.07, 0.07)
    assert wear.note.startswith(f"{UNCALIBRATED} The calibration on 2 curves of m.csv is void")


def test_a_damaged_file_is_named(calibration):
    calibration_file(PROJECT_CONFIG).write_text("{")
    with pytest.raises(InputError, match=r"config\.calibration\.json: not readable"):
        simulation_with()
