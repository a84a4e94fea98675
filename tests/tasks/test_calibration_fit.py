"""The search for the scales, on wear that has a closed form."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.tasks.calibration.fit import NoFitError, fit_scales
from railwear.tasks.calibration.history import REACH, Growth, TrialWear

DEFAULTS = (0.1, 0.05)
FACTORS = np.linspace(0, REACH, 200)


def wear_mm(readings, top, face):
    """Side wear starts once the corner has worn in, and each scale has some effect on the other's place."""
    side = np.maximum(readings["rate"] * (face + 0.02 * top) - 0.5, 0)
    return np.where(readings["part"] == "side", side, (readings["rate"] * (0.1 * top + 0.03 * face)) ** 0.9)


def table(top, face, parts=("side", "vertical"), rates=(60, 90, 130)):
    rows = [(site, "outer", part, rate, 0.0) for site, rate in enumerate(rates) for part in parts]
    readings = pd.DataFrame(rows, columns=["site", "rail", "part", "rate", "ground_mm"])
    return readings.assign(lost_mm=wear_mm(readings, top, face))


def fit(readings):
    columns = {name: readings[name].to_numpy() for name in ("part", "rate")}

    def simulate(top, face):
        wear = wear_mm(columns, top * FACTORS[:, None], face * FACTORS[:, None])
        return TrialWear(top, face, [Growth(FACTORS, column) for column in wear.T])

    return fit_scales(simulate, readings, DEFAULTS)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.floats(0.5, 12), st.floats(0.4, 3), st.floats(0.05, 10))
def test_both_scales_are_found_from_far_away(top, face, common):
    hidden = np.array(DEFAULTS) * common * [top, face]
    if (hidden / DEFAULTS).max() < 50:
        found = fit(table(*hidden, rates=np.array([60, 90, 130]) / common))
        assert found.tells_ratio
        assert found.scales == pytest.approx(hidden, rel=0.04)


@pytest.mark.parametrize(
    "readings",
    [
        table(0.2, 0.1, ["side"]),
        table(0.2, 0.1, ["vertical"]),
        table(0.2, 0.1, rates=(20, 30, 90)).query("(site == 2) == (part == 'side')"),
    ],
    ids=["side alone", "vertical alone", "side wear on one curve"],
)
def test_a_ratio_that_cannot_be_told_stays_the_default(readings):
    found = fit(readings)
    assert not found.tells_ratio
    assert found.scales[0] / found.scales[1] == pytest.approx(2)
    assert found.scales[1] == pytest.approx(0.1, rel=0.02)


def test_side_wear_that_was_not_found_lowers_the_face_and_not_the_top():
    readings = table(0.3, 0.01, rates=(20, 25, 30))
    found = fit(readings)
    assert (readings.query("part == 'side'")["lost_mm"] == 0).all()
    assert found.scales[0] == pytest.approx(0.3, rel=0.1)
    assert found.fitted_mm == pytest.approx(readings["lost_mm"], abs=0.1)


def test_ground_metal_is_not_taken_for_wear():
    readings = table(0.2, 0.1)
    ground = 0.8 * (readings["part"] == "vertical")
    found = fit(readings.assign(ground_mm=ground, lost_mm=readings["lost_mm"] + ground))
    assert found.scales == pytest.approx([0.2, 0.1], rel=0.03)


@pytest.mark.parametrize("factor", [1e-4, 1e4])
def test_implausible_wear_has_no_fit(factor):
    with pytest.raises(NoFitError):
        fit(table(0.1, 0.05).eval(f"rate = rate * {factor}"))


def test_the_intervals_cover_the_truth_about_as_often_as_they_say():
    random, covered = np.random.default_rng(1), []
    for _ in range(60):
        readings = table(0.15, 0.05, rates=np.linspace(60, 160, 6))
        low, high = fit(readings.assign(lost_mm=readings["lost_mm"] * random.lognormal(0, 0.2, 12))).intervals().T
        covered.append((low < [0.15, 0.05]) & (high > [0.15, 0.05]))
    assert 0.88 <= np.mean(covered) < 1
