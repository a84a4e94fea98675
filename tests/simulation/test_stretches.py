import numpy as np
import pytest

from railwear.simulation.stretches import Cycle, Stretches
from railwear.track import Irregularity, generate_irregularity


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_stretch_that_runs_round_the_records_end_is_no_rougher_than_the_spectrum(seed):
    irregularity = Irregularity(spectrum="fra_5", seed=seed)
    channels, spacing, _ = Stretches(irregularity, 40_000, Cycle()).take(0, 0)
    plain = generate_irregularity(irregularity, 40_000, spacing)
    sharpest, usual = (np.abs(np.diff(values, 2, axis=0)).max() for values in (channels, plain))
    assert sharpest < 1.3 * usual
    assert channels.std(axis=0) == pytest.approx(plain.std(axis=0), rel=0.03)


@pytest.mark.parametrize(("steps", "kind", "start_m"), [(24, 0, 0), (48, 1, 37), (50, 2, 111)])
def test_in_one_cycle_every_place_meets_the_spectrums_variance_and_no_mean_error(steps, kind, start_m):
    irregularity = Irregularity(spectrum="fra_5", seed=steps)
    stretches = Stretches(irregularity, 200, Cycle(steps, 10))
    taken = [stretches.take(step, kind) for step in range(steps, 2 * steps)]
    met = np.concatenate([e.channels[(e.stations >= start_m) & (e.stations < start_m + 30)] for e in taken])
    spread = generate_irregularity(irregularity, 40_000, 0.3).std(axis=0)
    assert met.std(axis=0) == pytest.approx(spread, rel=0.03)
    assert np.all(np.abs(met.mean(axis=0)) < 0.01 * spread)
