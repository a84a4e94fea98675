import copy
import json
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import railwear as rw
from railwear.pipeline import stages
from railwear.report.study_page import write_study_page
from railwear.studies.config import open_study, resolve_config
from railwear.studies.kinds import conclusion
from railwear.studies.parametric.measures import MEASURES

TINY = yaml.safe_load((Path(__file__).parents[3] / "config" / "test" / "tiny.yaml").read_text())["studies"][
    "parametric"
]
STIFFNESS = "vehicle.elements.primary_spring.stiffness_n_m.x"
FRICTION = {"sets": "contact.friction", "range": [0.15, 0.5]}


def opened(folder, objective=None, **simulation):
    study = copy.deepcopy(TINY)
    study["simulation"] |= {"no_hunting": False} | simulation
    study["objective"] = {"fresh_tracks": 2} | (objective or {})
    return open_study(resolve_config({"studies": {"mine": study}}, "config", folder), "mine", folder)


def finished(study):
    """The summary and the page."""
    for write in (stages.write_dataset, stages.write_surrogates, stages.write_search, stages.write_sensitivity):
        write(study)
    stages.write_optimum(study, conclusion("parametric"))
    stages.write_summary(study)
    write_study_page(study)
    return json.loads((study.folder / "summary.json").read_text()), (study.folder / "report.html").read_text("utf-8")


def test_a_study_runs_from_python_and_its_optimum_can_be_simulated_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("case.yaml").write_text(yaml.safe_dump(TINY["simulation"]["case"]))
    parameters = {"friction": FRICTION, "cant": {"sets": "track.sections.0.cant_mm", "range": [60, 110]}}
    study = TINY | {"simulation": {"case": "case.yaml", "parameters": parameters}}
    changes = {"objective": {"measure": "mean_friction_work_j_m", "fresh_tracks": 2}}
    done = rw.run_study(study, "mine", changes, folder="project", cores=1, quiet=True)
    assert list(done.summary["sobol"]["objective"]) == ["friction", "cant"]
    optimum = done.summary["optimum"]
    assert optimum["simulated"] < optimum["baseline"]
    for case, expected in (("case.yaml", "baseline"), (done.folder / "optimum" / "case.yaml", "simulated")):
        assert rw.simulate(case).summary["indices"]["mean_friction_work_j_m"] == pytest.approx(optimum[expected])
    assert done.dataset["objective"].equals(done.dataset["mean_friction_work_j_m"])


def test_every_measure_is_simulated(tmp_path):
    study = opened(tmp_path, tonnage_mt=0.5, no_hunting=True, overrides={"least_steps": 2, "numerics": {}})
    measures = study.measure(study.sample(study.baseline).arrays)
    assert list(measures) == ["objective", *MEASURES]
    worn = rw.evolve(study.space.present, 0.5, results=tmp_path).wear
    assert measures["left_area_mm2"] == pytest.approx(worn[worn["rail"] == "left"]["area_mm2"].max())
    passage = study.request(study.baseline).flows[0].run
    assert (passage.contact.friction, passage.numerics.time_step_ms) == (0.35, 1)


def test_hunting_keeps_the_optimum_from_the_softest_spring(tmp_path):
    soft = {"k": {"sets": STIFFNESS, "range": [2e5, 2e7], "logarithmic": True}}
    study = opened(tmp_path, parameters=soft, no_hunting=True, hunting_speed_km_h=130)
    summary, page = finished(study)
    data, optimum = study.dataset().table, summary["optimum"]
    assert data["hunting_share"][data["objective"].idxmin()] > 1 >= optimum["measures"]["optimum"]["hunting_share"]
    assert (optimum["improved"], optimum["held_back_by"]) == (True, ["hunting_share at most 1"])
    assert "95 % interval" in page
    assert set(optimum["other_laws"]) == {"energy", "usfd"}


def test_a_measure_that_nothing_changes_keeps_the_case(tmp_path):
    smooth = {"track": {"sections": [{"kind": "straight", "length_m": 5}]}}
    summary, page = finished(opened(tmp_path, {"measure": "fatigue_damage"}, overrides=smooth))
    assert (summary["optimum"]["improved"], "Keep the case as it stands" in page) == (False, True)


def test_limits_that_nothing_meets_are_told(tmp_path):
    impossible = {"maximise": True, "constraints": {"peak_y_over_q": {"at_least": 5}}}
    summary, page = finished(opened(tmp_path, impossible, parameters={"friction": FRICTION}))
    assert summary["optimum"]["simulated"] < 0
    assert "No design was found that keeps to peak_y_over_q at least 5" in page


def test_a_case_outside_the_ranges_is_compared_as_it_stands(tmp_path):
    summary, page = finished(opened(tmp_path, parameters={"friction": FRICTION | {"range": [0.4, 0.5]}}))
    optimum = summary["optimum"]
    assert optimum["measures"]["present"]["objective"] < optimum["simulated"] <= optimum["baseline"]
    assert "Keep the case as it stands" in page


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.floats(1e6, 9e6), st.floats(1e7, 1e8), st.booleans())
def test_the_baseline_is_the_case_as_it_stands(low, high, logarithmic):
    parameters = {"k": {"sets": STIFFNESS, "range": [low, high], "logarithmic": logarithmic}}
    study = opened(Path("unused"), parameters=parameters)
    assert study.request(study.baseline).key == study.request_for(study.space.present).key
    assert study.describe(np.array([[0.0], [1.0]]))["k"] == pytest.approx([low, high])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"objective": {"measure": "fatigue"}}, "did you mean 'fatigue_damage'.*choose from rail_wear_mm2"),
        ({"objective": {"measure": "side_mm"}}, "give simulation.tonnage_mt"),
        ({"parameters": {"a": FRICTION | {"sets": "contact.frction"}}}, "did you mean 'friction'"),
        ({"parameters": {"a": FRICTION | {"range": [0.2, 3]}}}, "contact.friction"),
        ({"parameters": {"a": FRICTION | {"range": [0.5, 0.2]}}}, "lower one first"),
        ({"parameters": {"a": {"sets": "track.repeat", "range": [1, 3]}}}, "any value in its range"),
        ({"parameters": {"a": FRICTION, "b": FRICTION}}, "set twice"),
        ({"parameters": {"sample": FRICTION}}, "choose another"),
        ({"case": "missing.yaml"}, "missing.yaml"),
    ],
)
def test_a_fault_stops_the_study_before_it_starts(keys, message, tmp_path):
    with pytest.raises(rw.InputError, match=message):
        opened(tmp_path, **keys)
