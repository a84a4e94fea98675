import numpy as np
import pytest

from railwear.pipeline import stages
from railwear.profiles import load_profile
from railwear.report.study_page import write_study_page
from railwear.search.design import sobol_design
from railwear.simulation.service import Service
from railwear.studies.profile.comparison import LEAST_DRAWS, compare
from railwear.studies.profile.conclusion import conclude
from railwear.studies.profile.crown import check
from railwear.studies.profile.measures import equation_1, peak_wear
from railwear.studies.profile.settings import ProfileSettings
from railwear.studies.profile.study import ProfileStudy

CURVE = {"kind": "curve", "length_m": 40, "radius_m": 400, "cant_mm": 100}


def make_study(results, simulation=None, **objective):
    """By default worn wheels, which bear on the rail's shoulder until it is relieved."""
    track = {"irregularity": {"spectrum": "chinese_ballastless"}, "sections": [{"kind": "straight", "length_m": 200}]}
    quick = {"rail": "60N", "speed_km_h": 300, "track": track, "numerics": {"time_step_ms": 2}, "least_steps": 2}
    quick |= {"traffic": [{"vehicle": "crh5", "wheel_wear": {"depth_mm": 0.5}}], "interval_mt": 5}
    settings = ProfileSettings(
        kind="profile",
        samples=12,
        simulation=quick | {"scatter": {"zone_m": 20}} | (simulation or {}),
        objective={"fresh_tracks": 1} | objective,
        surrogate={"models": ["gaussian_process"], "folds": 2},
        search={"population": 24, "generations": 15},
        verify={"min_rounds": 6, "max_rounds": 6},
        sensitivity={"base_samples_log2": 6},
    )
    return ProfileStudy("profile", settings, results)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


def optimise(study):
    """The optimum's record, the exported rail and the report."""
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_search):
        stage(study)
    stages.write_optimum(study, conclude)
    for stage in (stages.write_sensitivity, stages.write_summary, write_study_page):
        stage(study)
    exported, page = load_profile(study.folder / "optimum/rail.csv", "rail"), study.folder / "report.html"
    return stages.read_json(study.folder / "optimum.json"), exported, page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def optimised(results):
    return optimise(make_study(results))


def test_equation_1_sees_only_unevenness():
    uneven = np.array([[[3.0, 1, 1, 3], [5, 5, 5, 5]], [[0, 0, 0, 0], [0, 4, 0, 4]]])
    assert equation_1(uneven, np.array([0.25, 0.75])) == pytest.approx(0.25 * 2 + 0.75 * 4)
    assert equation_1(uneven + 100, np.array([0.25, 0.75])) == pytest.approx(3.5)


def test_peak_wear_credits_wheels_that_wear_different_bands():
    apart, together = np.array([[[1.0, 0]], [[0, 1]]]), np.array([[[1.0, 0]], [[1, 0]]])
    assert (peak_wear(apart, np.full(2, 0.5)), peak_wear(together, np.full(2, 0.5))) == (0.5, 1)


def test_still_wheelset_gives_the_simulated_pressure(results):
    study = make_study(results, {"traffic": [{"vehicle": "crh380a"}]}, measure="equation_1")
    points = sobol_design(6, 10, 1)
    simulated = [study.measure(study.sample(point).arrays)["pressure_mpa"] for point in points]
    pressure_column = study.space.slopes(points).shape[1] + 1
    assert np.exp(study.features(points)[:, pressure_column]) / 1e6 == pytest.approx(simulated, rel=0.1)


def test_features_of_a_design_do_not_depend_on_its_neighbours(results):
    study, points = make_study(results), sobol_design(20, 10, 2)
    assert study.features(points)[::-1] == pytest.approx(study.features(points[::-1]), rel=1e-6, abs=1e-9)


def test_without_scatter_an_interval_wears_as_the_rails_are_measured_to(results):
    study = make_study(results, {"scatter": {"grinding_error_mm": 0, "gauge_mm": 0, "zone_m": 100}})
    request = study.request(study.baseline)
    found, measured = request.run(), Service.run(request.service)
    assert found["deepest"] == pytest.approx(measured["deepest"][-1], rel=0.05)
    assert found["area"] == pytest.approx(measured["area"][-1], rel=0.05)


@pytest.mark.parametrize("in_service", [False, True])
def test_both_directions_and_a_harder_steel_wear_the_outer_rail_as_they_should(results, in_service):
    def areas(reverse=False, **keys):
        traffic = [{"vehicle": "metro_a", "reverse": reverse}]
        case = {"speed_km_h": 60, "traffic": traffic, "track": {"sections": [CURVE]}, "interval_mt": 0.1}
        case |= {"wheel_ages": "new", "scatter": {"grinding_error_mm": 0, "gauge_mm": 0}}
        study = make_study(results, case | keys)
        return study.sample(study.baseline, in_service=in_service).arrays["rail_wear"].reshape(2, -1).sum(axis=1)

    forward, hard = areas(), areas(rail_grade={"outer": "R350HT"})
    assert areas(reverse=True) == pytest.approx(forward, rel=0.05)
    assert hard[0] < 0.8 * forward[0] and hard[1] == pytest.approx(forward[1], rel=0.05)


def test_trains_are_weighted_by_their_vehicle_passes(results):
    train = {"consist": [{"vehicle": "crh380a", "count": 2}, {"vehicle": "crh5", "count": 6}], "trains_per_day": 9}
    assert make_study(results, {"traffic": [], "trains": [train]}).shares == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize(
    ("measure", "factor", "guard"),
    [
        ("lost_area_mm2", 1.01, "lost area"),
        ("wheel_wear_mm_1", 1.11, "wheel wear of vehicle 1"),
        ("wheel_wear_mm_1", 1.09, None),
        ("conicity_1", 0.1, "least conicity of vehicle 1"),
        ("conicity_1", 10, "conicity of vehicle 1"),
        ("pressure_mpa", 1.01, "contact pressure"),
    ],
)
def test_each_guard(results, measure, factor, guard):
    study = make_study(results)
    excesses = study.guards(study.original, study.original | {measure: factor * study.original[measure]})
    assert [name for name, excess in excesses.items() if excess > 0] == ([guard] if guard else [])


def test_the_exported_optimum_is_feasible_and_gains_on_fresh_draws(results, optimised):
    study, (optimum, exported, page) = make_study(results), optimised
    assert optimum["improved"] and "Grind to the optimised crown" in page
    ground = study.space.profile(np.array(optimum["point"]))
    assert check(study.simulator.rail, ground, study.settings.simulation.crown) == []
    y, crown, same = study.space.design_y, np.abs(exported.y) < 0.025, np.abs(ground.y) < 0.025
    expected = np.interp(y, ground.y[same], ground.z[same])
    assert np.interp(y, exported.y[crown], exported.z[crown]) == pytest.approx(expected, abs=1e-7)
    found = optimum["best_crown"]["in_service"]
    assert found["draws"] >= LEAST_DRAWS
    assert 0 < found["gain_pct"]["interval"][0] < found["gain_pct"]["mean"] < found["gain_pct"]["interval"][1]
    assert found["payback_mt"]["mean"] < found["life_mt"]["baseline"] < found["life_mt"]["optimised"]
    assert set(optimum["other_laws"]) == {"energy", "usfd"}


def test_a_crown_that_never_pays_is_not_recommended(results, optimised):
    first_cut_mm = optimised[0]["best_crown"]["in_service"]["first_cut_mm"]
    study = make_study(results, limits={"vertical_mm": 1.01 * first_cut_mm})
    found = compare(study, np.array(optimised[0]["point"]), in_service=True)
    assert "does not pay" in found["faults"][0]
    assert found["payback_mt"]["mean"] is None


def test_no_gain_is_claimed_for_the_original_itself(results):
    study = make_study(results)
    found = compare(study, study.baseline, in_service=True)
    assert found["gain_pct"]["mean"] == 0
    assert found["faults"] == ["its gain is not significant"]


def test_equation_1_is_searched_on_single_passes_and_reported_in_service_too(results):
    unguarded = {"max_area_rise_pct": None, "max_wheel_wear_rise_pct": None, "min_conicity": 0}
    optimum, _, page = optimise(make_study(results, measure="equation_1", **unguarded))
    crown = optimum["best_crown"]
    assert optimum["searched_track"]["equation_1_mm"]["optimised"] == pytest.approx(optimum["simulated"])
    assert crown["in_service"]["draws"] >= LEAST_DRAWS and "equation_1_mm" in crown["single_pass"]
    assert "In service" in page


def test_original_is_exported_when_nothing_is_allowed(results):
    optimum, exported, page = optimise(make_study(results, safety={"y_over_q": 1e-4}))
    assert not optimum["improved"]
    assert optimum["simulated"] == optimum["baseline"]
    assert "Keep the original rail" in page
    assert optimum["baseline_breaks"] == ["safety limits"]
    assert exported.z.min() == pytest.approx(0, abs=1e-8)
