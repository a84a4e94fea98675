import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.tables import write_table
from railwear.pipeline import stages
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.screening import screen
from railwear.profiles import load_profile, write_profile
from railwear.report.kinds.suspension import blocks
from railwear.simulation.case import conicity_of
from railwear.studies.config import resolve_config
from railwear.studies.suspension.conclusion import calibrate
from railwear.studies.suspension.recovery import describe_recovery, recovery_table
from railwear.studies.suspension.settings import SuspensionSettings, SyntheticRecord
from railwear.studies.suspension.signals import analyse, resample
from railwear.studies.suspension.study import SuspensionStudy
from railwear.track import Irregularity, generate_irregularity
from railwear.vehicles import load_vehicle
from railwear.wear.passage import record_passage

SPECTRUM = {"spectrum": "fra_5", "min_wavelength_m": 1.5}
SIMULATION = {
    "vehicle": "c80",
    "rail": "CHN60",
    "speed_km_h": 80,
    "gross_mass_t": 99.6,
    "numerics": {"time_step_ms": 2},
    "track": {"support": "ballasted", "irregularity": SPECTRUM, "sections": [{"kind": "straight", "length_m": 450}]},
    "parameters": {
        "wedge": {"sets": "wedge.relative_friction"},
        "side_bearing_kz_n_m": {"sets": "side_bearing.stiffness_n_m.z"},
    },
}
NEW_WHEELS = {"wheel_age": [0, 0]}
OBJECTIVE = {"synthetic": {"seed": 2, "duration_s": 200, "roughness": 1.15}, "uncertainty": NEW_WHEELS, "runs": 48}


def study_of(results, objective=OBJECTIVE, name="wagon", **simulation):
    data = {"kind": "suspension", "samples": 8, "simulation": SIMULATION | simulation, "objective": objective}
    resolved = resolve_config({"studies": {name: data}}, "config.yaml", results)["studies"][name]
    return SuspensionStudy(name, SuspensionSettings.model_validate(resolved), results)


def run(study):
    study.folder.mkdir(exist_ok=True)
    return calibrate(study, study.folder)["calibration"]


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    study = study_of(tmp_path_factory.mktemp("results"))
    stages.write_dataset(study)
    return study, run(study)


def test_the_wedge_is_recovered_under_misdeclared_conditions_and_the_side_bearing_is_undetermined(calibrated):
    _, found = calibrated
    wedge, bearing = found["parameters"].values()
    roughness, confirmation = found["conditions"]["vertical_roughness"], found["confirmation"]
    assert found["accepted"]
    assert wedge["determined"] and wedge["lower_95"] < wedge["hidden"] < wedge["upper_95"] < wedge["before"]
    assert 1 < roughness["lower_95"] < 1.15 < roughness["upper_95"]
    assert not bearing["determined"]
    assert "does not determine side_bearing_kz_n_m" in found["warnings"][-1]
    assert confirmation["after"]["spectral_distance_db"] < confirmation["before"]["spectral_distance_db"]


def test_the_exported_vehicle_loads_as_it_is_and_says_synthetic(calibrated):
    study, found = calibrated
    vehicle = load_vehicle(study.folder / "vehicle.yaml")
    assert vehicle.name == "C80, calibrated"
    assert vehicle.elements["wedge"].relative_friction == pytest.approx(found["parameters"]["wedge"]["fitted"])
    assert vehicle.elements["pad"] == load_vehicle("c80").elements["pad"]
    assert vehicle.mass_kg == pytest.approx(99_600)
    assert "synthetic" in vehicle.note and "SYNTHETIC" in study.notes()[0]


def test_a_record_file_reuses_every_run_and_matches_its_source(calibrated):
    synthetic, source = calibrated
    record = {"file": str(synthetic.folder / "synthetic_record.csv")}
    study = study_of(synthetic.results, OBJECTIVE | {"record": record}, "supplied")
    dataset, original = study.dataset(), Dataset.read(synthetic.folder / "dataset.csv")
    for output in study.outputs:
        assert dataset[output] == pytest.approx(original[output], rel=1e-3)
    fitted = run(study)["parameters"]["wedge"]["fitted"]
    assert fitted == pytest.approx(source["parameters"]["wedge"]["fitted"], rel=0.01)
    assert study.cache.simulated <= 8  # those that confirm the fit
    assert "SYNTHETIC" not in "".join(study.notes())


@pytest.mark.parametrize("truth", [{"roughness": 2}, {"gross_mass_t": 50}])
def test_a_poor_fit_is_no_calibration(calibrated, truth):
    objective = OBJECTIVE | {"synthetic": OBJECTIVE["synthetic"] | truth}
    study = study_of(calibrated[0].results, objective, "poor")
    found = run(study)
    assert not found["accepted"] and not any(row["determined"] for row in found["parameters"].values())
    assert not (study.folder / "vehicle.yaml").exists()
    assert next(blocks(study, {"optimum": {"calibration": found}})).text.startswith("Not calibrated")


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("usual"), {})


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000))
def test_a_synthetic_record_has_every_condition_misdeclared_within_its_prior(usual, seed):
    hidden = usual.conditions.hidden(SyntheticRecord(), np.random.default_rng(seed))
    assert 0.2 <= hidden.friction <= 0.5
    assert np.abs(np.subtract(hidden, usual.conditions.declared))[1:6] == pytest.approx([0.15] * 3 + [3, 0.03 * 99.6])
    assert np.all((usual.conditions.low < hidden) & (hidden < usual.conditions.high))


def test_a_stated_truth_is_kept_and_a_known_condition_is_not_fitted(tmp_path):
    truth = {"friction": 0.7, "roughness": 1.1, "cross_level_roughness": 0.9, "gross_mass_t": 90, "wheel_age": 0}
    study = study_of(tmp_path, {"synthetic": truth, "uncertainty": {"gauge_mm": 0}})
    assert study.hidden.conditions == (0.7, 1.1, 1.1, 0.9, 1435, 90, 0)
    assert "gauge_mm" not in study.conditions.names


def test_a_wheel_from_a_file_runs_as_it_is(tmp_path):
    write_profile(load_profile("LM-type", "wheel"), tmp_path / "worn.csv")
    assert "wheel_age" not in study_of(tmp_path, {}, wheel="worn.csv").conditions.names


def test_each_condition_reaches_the_ride(usual):
    declared = usual.conditions.declared

    def ride(**changes):
        return usual.wagon.ride(usual.baseline, declared._replace(**changes), usual.tracks.usual)

    assert ride(friction=0.45).vehicle_run.contact.friction == 0.45
    assert ride(gross_mass_t=102).vehicle_run.vehicle.mass_kg == pytest.approx(102_000)
    new, wider, worn = (ride(**changes).vehicle_run for changes in ({}, {"gauge_mm": 1438}, {"wheel_age": 0.9}))
    assert wider.rails[1].y - new.rails[1].y == pytest.approx(0.0015, abs=1e-6)
    assert abs(conicity_of(worn) - conicity_of(new)) > 0.01
    # The body follows the longest waves, whatever its suspension.
    ratio = ride(vertical_roughness=1.2).run()["spectra"] / ride().run()["spectra"]
    assert ratio[0, 1] == pytest.approx(1.2**2, rel=0.05)


def test_the_fits_tracks_scatter_far_less_than_real_ones(usual):
    def spread(tracks):
        rides = [usual.wagon.ride(usual.baseline, usual.conditions.declared, track) for track in tracks]
        return np.log([ride.run()["spectra"][0, 1:4] for ride in rides]).std(axis=0).mean()

    assert spread(usual.tracks.fresh(4, 450)[0]) < 0.4 * spread(usual.tracks.synthetic(i, 450) for i in range(4))


def measured(folder, channels=4, **keys):
    """A track of 2 km, whose second kilometre is the rougher."""
    errors = 1e3 * generate_irregularity(Irregularity(**SPECTRUM, seed=7, random_amplitudes=True), 2000, 0.25)
    errors *= np.interp(np.arange(len(errors)), [3900, 4100], [0.6, 1.2])[:, None]
    columns = dict(
        zip(("alignment_mm", "vertical_mm", "cross_level_mm", "gauge_mm")[:channels], errors.T, strict=False)
    )
    write_table(folder / "track.csv", {"chainage_m": 0.25 * np.arange(len(errors))} | columns)
    return SIMULATION["track"] | {"irregularity": {"file": "track.csv", **keys}}


def test_a_measured_irregularity_is_what_the_fit_runs_on(tmp_path):
    objective = OBJECTIVE | {"synthetic": {"seed": 2, "duration_s": 80, "roughness": 1}}
    found = run(study_of(tmp_path, objective, track=measured(tmp_path)))
    wedge, roughness = found["parameters"]["wedge"], found["conditions"]["vertical_roughness"]
    assert found["accepted"] and wedge["determined"] and wedge["lower_95"] < wedge["hidden"] < wedge["upper_95"]
    assert 0.9 < roughness["lower_95"] < 1 < roughness["upper_95"] < 1.1


def test_only_what_was_measured_is_spared_the_scatter_between_tracks(tmp_path):
    objective = {"synthetic": {"duration_s": 20}}
    whole = study_of(tmp_path, objective, track=measured(tmp_path, from_m=200)).tracks
    assert whole.mismatch(64, 1800) == pytest.approx(0.1 / 4, rel=0.05)
    assert whole.mismatch(64, 3600) == pytest.approx(1 / 4 - 1 / 8 + 0.1 / 8, rel=0.05)
    partly = study_of(tmp_path, objective, track=measured(tmp_path, 2, missing_channels="fra_5")).tracks
    assert partly.mismatch(64, 1800) == pytest.approx([0.1 / 4, 2 / 4], rel=0.05)
    with pytest.raises(InputError, match="duration_s to 90 or less"):
        study_of(tmp_path, {}, track=measured(tmp_path))


@pytest.mark.parametrize(("fresh_tracks", "runs"), [(16, 512), (96, 1024)])
def test_a_config_of_format_1_keeps_the_size_of_its_fit(tmp_path, fresh_tracks, runs):
    assert study_of(tmp_path, {"fresh_tracks": fresh_tracks}).settings.objective.runs == runs


def test_screening_keeps_a_symmetric_effect_that_vip_misses(tmp_path):
    study = study_of(tmp_path, parameters=SIMULATION["parameters"] | {"pad": {"sets": "pad.stiffness_n_m.z"}})
    points = study.points(0, 64)
    outputs = dict.fromkeys(study.outputs, 1 + (points[:, 0] - 0.5) ** 2 + points[:, 1])
    found = screen(study, Dataset(study.design_table(points).table.assign(**outputs)))
    assert found["vip"]["rho_vertical"]["wedge"] < 1
    assert found["kept"]["rho_vertical"] == [0, 1]


def test_recovery_counts_errors_and_coverage(tmp_path):
    row = {"before": 10, "hidden": 10, "determined": True, "lower_95": 10.5, "upper_95": 12.5}
    parameters = {"a": row | {"fitted": 11.5}, "b": row | {"fitted": 13, "lower_95": 5}}
    calibration = {"record": "synthetic", "accepted": True, "parameters": parameters}
    (tmp_path / "summary.json").write_text(json.dumps({"study": "s", "optimum": {"calibration": calibration}}))
    table = recovery_table([tmp_path / "summary.json"])
    assert list(table["error_pct"]) == [15, 30]
    assert "cover 1 of 2 hidden parameters" in describe_recovery(table)


def test_the_cube_spans_the_ranges_at_any_load(usual):
    vehicle = usual.wagon.vehicle(np.array([0, 1]), 60)
    assert vehicle.elements["wedge"].relative_friction == pytest.approx(0.6 * 0.09)
    assert vehicle.elements["side_bearing"].stiffness_n_m == pytest.approx((0, 0, 1.4 * 2.2e6))
    assert vehicle.mass_kg == pytest.approx(60_000)


def test_the_lateral_reading_holds_gravity_as_the_body_rolls(usual):
    ride = usual.wagon.ride(usual.baseline, usual.conditions.declared, usual.tracks.synthetic(1, 450))
    motion = record_passage(ride.vehicle_run, sensors=[(3, 0, 1)])[1]["acceleration"][:, [1, 0]].T
    ratio = replace(ride, sensor=(3, 0, 1)).run()["spectra"] / analyse(resample(motion, 500))["spectra"]
    assert ratio[1, 0] > 1.5  # at 0.5 Hz the body sways about a low centre, so that its tilt adds to its motion
    assert ratio[:, 10:40] == pytest.approx(1, rel=0.05)


def other(**parameter):
    return {"parameters": SIMULATION["parameters"] | {"other": parameter}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (other(sets="pads.stiffness_n_m.z"), "no positive number at 'pads.*did you mean 'pad'"),
        (other(sets="pad.stiffness_n_m"), "no positive number"),
        (other(sets="side_bearing.stiffness_n_m.x"), "no positive number"),
        (other(sets="side_bearing.stiffness_n_m.2"), "set the same value"),
        (other(sets="pad.stiffness_n_m.z", factors=[96e6, 224e6]), "factors multiply"),
        (other(sets="wedge.rebound_ratio", factors=[0.1, 2]), "out of bounds"),
        ({"gross_mass_t": 5}, "gross_mass_t.*running gear alone"),
        ({"track": {"sections": [{"kind": "straight", "length_m": 450}]}}, "track's quality"),
        ({"speed_km_h": 100}, "make the track 557 m"),
        ({"objective": {"uncertainty": {"friction": [0.5, 0.2]}}}, "lower end first"),
    ],
)
def test_mistakes_stop_the_study_before_any_simulation(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        study_of(tmp_path, **change)
