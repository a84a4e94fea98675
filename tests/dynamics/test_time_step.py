"""The step looks after itself: on worn rails, and when a run fails."""

from dataclasses import replace

import numpy as np
import pytest

from railwear.dynamics.records import DERAILED, DIVERGED
from railwear.simulation.removal import WearingRails, smooth_wear
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.wear import passage
from railwear.wear.passage import RunFailed, record_passage, simulate_passage

TRACK = {"support": "ballasted", "irregularity": {"spectrum": "fra_5"}}


def at_step(run, step_ms):
    return replace(run, numerics=run.numerics.model_copy(update={"time_step_ms": step_ms}))


@pytest.mark.parametrize("vehicle", ["c80", "metro_a", "loco_coco"])
def test_the_longest_step_wears_rails_to_the_wheels_shape_as_a_short_one_would(vehicle, monkeypatch):
    monkeypatch.setattr(passage, "_REFINEMENTS", (1,))
    run = at_step(catalogue_run(vehicle, "60E1", 60, curve(300, 100, 30, 50), TRACK), 4)
    rails = WearingRails(run.rails, np.array([0.0, run.length]), run.contact.scan_step_mm * 1e-3)
    run = replace(run, varying_rails=rails.sections)
    for _ in range(30):
        depths = rails.from_bins(smooth_wear(simulate_passage(run).rail_wear, 2e-3).repeat(2, axis=0))
        rails.remove(depths * 1e-4 / depths.max())
        run = replace(run, varying_rails=rails.sections)
    long, short = (simulate_passage(at_step(run, step)) for step in (4, 0.5))
    assert long.mean_rail_wear.sum(axis=1) == pytest.approx(short.mean_rail_wear.sum(axis=1), rel=0.03)
    for name in ("mean_friction_work_j_m", "peak_y_over_q"):
        assert long.indices.summary()[name] == pytest.approx(short.indices.summary()[name], rel=0.03)


def fail_at(monkeypatch, outcomes):
    """Ends the runs at the time steps [ms] in `outcomes` so, after some of their samples."""
    roll_on = passage.roll_on

    def failing(model, *arguments):
        taken, state = roll_on(model, *arguments), model.state[0]
        if state["distance"] > 50:
            state["outcome"] = outcomes.get(1e3 * state["step"], 0)
        return taken

    monkeypatch.setattr(passage, "roll_on", failing)


RUN = catalogue_run("metro_a", "CHN60", 60, straight(100), TRACK)


@pytest.mark.parametrize("outcome", [DERAILED, DIVERGED])
def test_a_failure_that_a_finer_step_does_not_confirm_leaves_no_trace(outcome, monkeypatch):
    expected, expected_samples = record_passage(at_step(RUN, 0.25))
    fail_at(monkeypatch, {1: outcome})
    result, samples = record_passage(RUN)
    assert np.array_equal(result.rail_wear, expected.rail_wear)
    assert np.array_equal(samples, expected_samples)


@pytest.mark.parametrize(
    ("outcomes", "physical"),
    [
        ({1: DERAILED, 0.25: DERAILED}, True),
        ({1: DIVERGED, 0.25: DERAILED, 0.0625: DERAILED}, True),
        ({1: DERAILED, 0.25: DIVERGED, 0.0625: DERAILED}, False),
        ({1: DIVERGED, 0.25: DIVERGED, 0.0625: DIVERGED}, False),
    ],
)
def test_a_failure_is_physical_only_when_two_steps_in_a_row_agree(outcomes, physical, monkeypatch):
    fail_at(monkeypatch, outcomes)
    blocks = []
    with pytest.raises(RunFailed, match="Metro Type A") as raised:
        simulate_passage(RUN, observe=blocks.append)
    assert raised.value.physical is physical
    assert raised.value.outcome == ("derailed" if physical else "diverged")
    assert np.diff(np.concatenate(blocks)["time"]) == pytest.approx(2e-3)
