import numpy as np
import pytest

from benchmarks.known_optima import SHAPES, make_study, problem, verified_optimum


@pytest.mark.parametrize("shape", SHAPES)
def test_the_known_optimum_lies_on_both_limits_and_the_baseline_within_them(shape, tmp_path):
    study = make_study(shape, 1, tmp_path)
    best = problem(shape, 1, study.baseline)[1]
    assert problem(shape, 1, best)[0] == pytest.approx({"objective": 1, "plane": 0, "ball": 0})
    baseline = problem(shape, 1, study.baseline)[0]
    assert baseline["objective"] > 1.2 and max(baseline["plane"], baseline["ball"]) < 0


@pytest.mark.parametrize("shape", ["valley", "rosenbrock"])
def test_the_verification_finds_most_of_the_gain_that_the_sample_left(shape, tmp_path):
    study = make_study(shape, 1, tmp_path)
    found, _ = verified_optimum(study)
    rows = [problem(shape, 1, point)[0] for point in np.vstack([study.baseline, study.points()])]
    sampled = min(row["objective"] for row in rows if max(row["plane"], row["ball"]) <= 0)
    assert 0 <= found - 1 < 0.1 * (sampled - 1)
