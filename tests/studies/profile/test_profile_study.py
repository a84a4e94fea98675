import numpy as np
import pytest

from railwear.pipeline import stages
from railwear.profiles import load_profile
from railwear.search.design import sobol_design
from railwear.studies.profile.crown import check
from railwear.studies.profile.measures import equation_1, peak_wear
from railwear.studies.profile.settings import ProfileSettings
from railwear.studies.profile.study import ProfileStudy


def make_study(results, **objective):
    track = {"irregularity": {"spectrum": "chinese_ballastless"}, "sections": [{"kind": "straight", "length_m": 300}]}
    settings = ProfileSettings(
        kind="profile",
        samples=12,
        simulation={"rail": "60N", "speed_km_h": 300, "traffic": [{"vehicle": "crh380a"}], "track": track},
        objective={"fresh_tracks": 1} | objective,
        surrogate={"models": ["gaussian_process"], "folds": 2},
        search={"population": 24, "generations": 15},
        verify={"min_rounds": 6, "max_rounds": 8},
    )
    return ProfileStudy("profile", settings, results)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


def optimise(study):
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_search, stages.write_optimum):
        stage(study)
    return stages.read_json(study.folder / "optimum.json"), load_profile(study.folder / "optimum/rail.csv", "rail")


def test_equation_1_sees_only_unevenness():
    uneven = np.array([[[3.0, 1, 1, 3], [5, 5, 5, 5]], [[0, 0, 0, 0], [0, 4, 0, 4]]])
    assert equation_1(uneven, np.array([0.25, 0.75])) == pytest.approx(0.25 * 2 + 0.75 * 4)
    assert equation_1(uneven + 100, np.array([0.25, 0.75])) == pytest.approx(3.5)


def test_peak_wear_credits_wheels_that_wear_different_bands():
    apart, together = np.array([[[1.0, 0]], [[0, 1]]]), np.array([[[1.0, 0]], [[1, 0]]])
    assert (peak_wear(apart, np.full(2, 0.5)), peak_wear(together, np.full(2, 0.5))) == (0.5, 1)


def test_still_wheelset_gives_the_simulated_pressure(results):
    study = make_study(results)
    points = sobol_design(6, 10, 1) * np.r_[0.5, np.ones(9)]
    simulated = [study.measure(study.cache.get(point).arrays)["pressure_mpa"] for point in points]
    pressure_column = study.space.slopes(points).shape[1] + 2
    assert np.exp(study.features(points)[:, pressure_column]) / 1e6 == pytest.approx(simulated, rel=0.1)


def test_features_of_a_design_do_not_depend_on_its_neighbours(results):
    study, points = make_study(results), sobol_design(20, 10, 2)
    assert study.features(points)[::-1] == pytest.approx(study.features(points[::-1]), rel=1e-6, abs=1e-9)


def test_exported_optimum_is_feasible_and_wears_less(results):
    study = make_study(results)
    optimum, exported = optimise(study)
    assert optimum["improved"]
    ground = study.space.profile(np.array(optimum["point"]))
    assert check(study.simulator.rail, ground, study.settings.simulation.crown) == []
    y = study.space.design_y
    crown, same = np.abs(exported.y) < 0.025, np.abs(ground.y) < 0.025
    expected = np.interp(y, ground.y[same], ground.z[same])
    assert np.interp(y, exported.y[crown], exported.z[crown]) == pytest.approx(expected, abs=1e-7)
    for track in ("searched_track", "fresh_tracks"):
        assert optimum[track]["peak_wear_mm"]["change_pct"] < 0
        assert optimum[track]["pressure_mpa"]["change_pct"] <= 0
        assert optimum[track]["conicity_1"]["optimised"] <= 0.10


def test_original_is_exported_when_nothing_is_allowed(results):
    study = make_study(results, safety={"y_over_q": 1e-4})
    optimum, exported = optimise(study)
    assert not optimum["improved"]
    assert optimum["simulated"] == optimum["baseline"]
    assert "The original is exported" in optimum["verdict"]
    assert optimum["baseline_breaks"] == ["safety limits"]
    assert exported.z.min() == pytest.approx(0, abs=1e-8)
