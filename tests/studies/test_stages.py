import numpy as np
import pandas as pd
import pytest

from railwear.errors import InputError
from railwear.pipeline import stages, training
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.stages import read_json
from railwear.pipeline.training import Predictor
from railwear.pipeline.verification import Verification, after_verification


def optimise(study):
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_search):
        stage(study)
    stages.write_optimum(study, after_verification(lambda *_: {}))
    return read_json(study.folder / "optimum.json")


def test_the_verified_optimum_is_the_true_one(bowl):
    optimum = optimise(bowl())
    assert optimum["point"] == pytest.approx([0.8, 0.3], abs=0.03)
    assert optimum["baseline"] == pytest.approx(1 + 0.7**2 + 0.6**2)
    assert optimum["simulated"] == pytest.approx(1 + np.sum((np.array(optimum["point"]) - [0.8, 0.3]) ** 2))
    assert optimum["agrees"]


def test_the_optimiser_keeps_out_of_a_region_that_failed(bowl):
    study = bowl(cliff=0.6, samples=64, max_failed_share=0.5)
    optimum = optimise(study)
    dataset, found = Dataset.read(study.folder / "dataset.csv"), read_json(study.folder / "search.json")["point"]
    assert set(dataset.failed["failure"]) == {"the vehicle derailed at 12.0 m: over the cliff"}
    assert len(dataset.failed) == np.sum(dataset["x_m"] > 0.6)
    assert not dataset["failure"][np.linalg.norm(dataset.points - found, axis=1).argmin()]
    assert 0.5 < optimum["point"][0] <= 0.6


def test_too_many_failures_stop_the_study_with_the_reason(bowl):
    with pytest.raises(InputError, match=r"16 of 32 samples failed \(16 derailed\), above max_failed_share 0.1.*cliff"):
        bowl(cliff=0.5).dataset()


def test_an_output_that_is_no_number_fails_its_sample(bowl):
    study = bowl(max_failed_share=1)
    study.cliff, study.measure = 0.25, lambda arrays: {"objective": np.nan}
    assert list(study.simulated_table(study.points()).failed["failure"]).count("not solved: its objective is nan") == 8


def test_a_numerical_failure_does_not_steer_the_search(bowl):
    study = bowl(cliff=0.6, samples=64, max_failed_share=0.5)
    study.outcome = "diverged"
    optimise(study)
    assert read_json(study.folder / "search.json")["point"][0] > 0.7


def test_a_dataset_is_the_same_from_threads_from_the_cache_and_from_its_file(bowl, tmp_path):
    new = bowl(cliff=0.95, threads=2).dataset()
    new.write(tmp_path / "dataset.csv")
    for other in (bowl(cliff=0.95).dataset(), Dataset.read(tmp_path / "dataset.csv")):
        pd.testing.assert_frame_equal(other.table, new.table, check_exact=True)


def test_the_test_rows_do_not_reach_the_choice(bowl):
    study = bowl()
    dataset = study.dataset()
    spoilt = Dataset(dataset.table.assign(objective=dataset["objective"] + (dataset["sample"] >= 26)))
    true, false = (training.train(study, data, {})[1]["surrogates"]["objective"] for data in (dataset, spoilt))
    assert true["cross_validation"] == false["cross_validation"]
    assert true["models"][true["chosen"]]["test_r2"] > 0.99 > false["models"][true["chosen"]]["test_r2"]


def test_many_rows_bound_the_gaussian_processes_but_not_the_other_models(bowl, monkeypatch):
    for name, rows in (("CROSS_VALIDATED", 30), ("GAUSSIAN", 50), ("REFITTED", 40)):
        monkeypatch.setattr(training, f"MOST_{name}_ROWS", rows)
    study = bowl(samples=200)
    dataset = study.dataset()
    predictor, record = training.train(study, dataset, {})
    assert record["surrogates"]["objective"]["chosen"] == "gaussian_process"
    assert len(predictor.surrogates["objective"].fitted["points_"]) == 50
    local = predictor.interpolating(dataset)
    assert len(local.surrogates["objective"].fitted["points_"]) == 40
    assert local.predict(dataset.points[-1:], "objective") == pytest.approx(dataset["objective"][-1], rel=1e-3)

    linear = training.train(bowl(samples=200, surrogate={"models": ["linear"]}), dataset, {})[0]
    assert linear.predict(dataset.points, "objective").mean() == pytest.approx(dataset["objective"].mean())


def test_a_sampled_design_is_not_passed_off_as_a_prediction(bowl):
    study = bowl(samples=32)
    optimise(study)
    dataset = Dataset.read(study.folder / "dataset.csv")
    verification = Verification(study, Predictor.load(study), dataset)
    verification.try_out(1, np.array([study.baseline, dataset.points[3]]))
    assert [trial.candidate.tolist() for trial in verification.trials] == [study.baseline.tolist()]


@pytest.mark.parametrize("noisy", [False, True])
def test_only_a_surrogate_with_skill_ranks_causes(bowl, noisy):
    study, random = bowl(), np.random.default_rng(1)
    if noisy:
        study.measure = lambda arrays: {"objective": random.uniform(1, 2)}
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_sensitivity):
        stage(study)
    assert list(read_json(study.folder / "sobol.json")["objective"]) == ([] if noisy else ["x", "y"])
