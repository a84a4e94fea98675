import json

import numpy as np
import pytest

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.pipeline import stages
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.screening import screen
from railwear.studies.suspension.conclusion import calibrate
from railwear.studies.suspension.recovery import describe_recovery, recovery_table
from railwear.studies.suspension.settings import SuspensionSettings
from railwear.studies.suspension.signals import analyse, resample
from railwear.studies.suspension.study import SuspensionStudy
from railwear.vehicles import load_vehicle
from railwear.wear.passage import record_passage

SIMULATION = {
    "vehicle": "c80",
    "rail": "CHN60",
    "speed_km_h": 80,
    "gross_mass_t": 99.6,
    "numerics": {"time_step_ms": 2},
    "track": {
        "support": "ballasted",
        "irregularity": {"spectrum": "fra_5", "min_wavelength_m": 1.5},
        "sections": [{"kind": "straight", "length_m": 450}],
    },
    "parameters": {
        "wedge": {"sets": "wedge.relative_friction"},
        "side_bearing_kz_n_m": {"sets": "side_bearing.stiffness_n_m.z"},
    },
}
OBJECTIVE = {"synthetic": {"seed": 2, "duration_s": 100}, "fresh_tracks": 16}


def open_study(results, objective=OBJECTIVE, **simulation):
    data = {"kind": "suspension", "samples": 12, "simulation": SIMULATION | simulation, "objective": objective}
    return SuspensionStudy("wagon", validate(SuspensionSettings, data, "config.yaml"), results)


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    study = open_study(tmp_path_factory.mktemp("results"))
    stages.write_dataset(study)
    return study, calibrate(study, study.baseline, study.folder)["calibration"]


def test_friction_is_recovered_and_the_side_bearing_is_called_undetermined(calibrated):
    _, found = calibrated
    wedge, bearing = found["parameters"].values()
    assert abs(wedge["before"] / wedge["hidden"] - 1) > 0.2
    assert wedge["determined"] and wedge["fitted"] == pytest.approx(wedge["hidden"], rel=0.1)
    assert not bearing["determined"]
    assert "does not determine side_bearing_kz_n_m" in found["warnings"][-1]
    assert (
        found["confirmation"]["after"]["spectral_distance_db"] < found["confirmation"]["before"]["spectral_distance_db"]
    )


def test_the_exported_vehicle_loads_as_it_is_and_says_synthetic(calibrated):
    study, found = calibrated
    vehicle = load_vehicle(study.folder / "vehicle.yaml")
    assert vehicle.elements["wedge"].relative_friction == pytest.approx(found["parameters"]["wedge"]["fitted"])
    assert vehicle.elements["pad"] == load_vehicle("c80").elements["pad"]
    assert vehicle.mass_kg == pytest.approx(99_600)
    assert "synthetic" in vehicle.note and "SYNTHETIC" in study.notes()[0]


def test_a_record_file_reuses_every_sample_and_matches_its_source(calibrated):
    synthetic, _ = calibrated
    study = open_study(synthetic.results, {"record": {"file": str(synthetic.folder / "synthetic_record.csv")}})
    dataset, original = study.dataset(), Dataset.read(synthetic.folder / "dataset.csv")
    assert study.cache.simulated == 0
    for output in study.outputs:
        assert dataset[output] == pytest.approx(original[output], rel=1e-3)
    assert "SYNTHETIC" not in "".join(study.notes())


def test_screening_keeps_a_symmetric_effect_that_vip_misses(tmp_path):
    study = open_study(tmp_path, parameters=SIMULATION["parameters"] | {"pad": {"sets": "pad.stiffness_n_m.z"}})
    points = study.points(0, 64)
    table = study.design_table(points).table
    found = screen(
        study, Dataset(table.assign(**dict.fromkeys(study.outputs, 1 + (points[:, 0] - 0.5) ** 2 + points[:, 1])))
    )
    assert found["vip"]["rho_vertical"]["wedge"] < 1
    assert found["kept"]["rho_vertical"] == [0, 1]


def test_recovery_counts_errors_and_coverage(tmp_path):
    row = {"hidden": 10, "determined": True, "lower_95": 10.5, "upper_95": 12.5}
    parameters = {"a": row | {"fitted": 11.5}, "b": row | {"fitted": 13, "lower_95": 5}}
    summary = {
        "study": "s",
        "optimum": {"calibration": {"record": "synthetic", "parameters": parameters}},
        "sobol": {"x": {"a": {"ST": 0.9}, "b": {"ST": 0.05}}},
    }
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    text = describe_recovery(recovery_table([tmp_path / "summary.json"]))
    assert "0 of 1 within 10 %, largest error 15.0 %" in text
    assert "cover 1 of 2" in text


def test_the_cube_spans_the_ranges_at_the_stated_load(tmp_path):
    wagon = open_study(tmp_path, gross_mass_t=60).wagon
    assert wagon.vehicle(np.array([0, 1])).elements["wedge"].relative_friction == pytest.approx(0.6 * 0.09)
    assert wagon.vehicle(np.array([0, 1])).elements["side_bearing"].stiffness_n_m == pytest.approx((0, 0, 1.4 * 2.2e6))
    assert wagon.vehicle(wagon.nominal_point).mass_kg == pytest.approx(60_000)


def test_the_lateral_reading_holds_gravity_as_the_body_rolls(tmp_path):
    wagon = open_study(tmp_path, sensor_m=(3, 0, 1)).wagon
    motion = record_passage(wagon.run, sensors=[(3, 0, 1)])[1]["acceleration"][:, [1, 0]].T
    ratio = (
        analyse(wagon.request(wagon.nominal_point).accelerations())["spectra"]
        / analyse(resample(motion, 500))["spectra"]
    )
    assert ratio[1, 0] > 1.5  # at 0.5 Hz the body sways about a low centre, so that its tilt adds to its motion
    assert ratio[:, 10:40] == pytest.approx(1, rel=0.05)


def other(**parameter):
    return {"parameters": SIMULATION["parameters"] | {"other": parameter}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (other(sets="pads.stiffness_n_m.z"), "no positive number at 'pads"),
        (other(sets="pad.stiffness_n_m"), "no positive number"),
        (other(sets="side_bearing.stiffness_n_m.x"), "no positive number"),
        (other(sets="wedge.relative_friction"), "set the same value"),
        (other(sets="pad.stiffness_n_m.z", factors=[96e6, 224e6]), "factors multiply"),
        (other(sets="wedge.rebound_ratio", factors=[0.1, 2]), "out of bounds"),
        ({"gross_mass_t": 5}, "running gear alone"),
        ({"track": {"sections": [{"kind": "straight", "length_m": 450}]}}, "track's quality"),
        ({"speed_km_h": 100}, "make the track 557 m"),
    ],
)
def test_mistakes_stop_the_study_before_any_simulation(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        open_study(tmp_path, **change)
