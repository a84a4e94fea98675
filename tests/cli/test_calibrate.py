import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from railwear.pipeline.cache import Cache
from railwear.simulation.history import History
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.measures import worst_section
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.studies.config import PROJECT_CONFIG
from railwear.tasks.calibration.calibrate import calibrate
from railwear.tasks.calibration.history import ground_mm
from railwear.tasks.prediction.project import choose_study
from railwear.wear.settings import UNCALIBRATED, WearSettings

HIDDEN = np.array(WearSettings().scales) * [2.5, 1.4]
QUICK = {"longest_circle_m": 30, "least_steps": 8, "wheel_ages": "new", "steps": {"depth_mm": 0.5}}
GRINDING = {"interval_mt": 4, "depth_mm": 0.15}
IN_FORCE = Path("config/config.calibration.json")
SIDE_ONLY = "curve,radius_m,cant_mm,transition_m,tonnage_mt,outer_side_mm\nA,320,110,30,4,{}\nB,330,110,30,4,{}\n"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture
def project(railwear, results, tmp_path, monkeypatch):
    """Runs calibrate on a table, in a project whose study has these further settings."""
    monkeypatch.chdir(tmp_path)
    PROJECT_CONFIG.parent.mkdir()

    def run(table, *options, **simulation):
        study = {"kind": "alignment", "samples": 4, "simulation": QUICK | simulation}
        PROJECT_CONFIG.write_text("# my notes\n" + yaml.safe_dump({"studies": {"line": study}}))
        Path("wear.csv").write_text(table)
        return railwear("calibrate", "wear.csv", "--results", results, "--cores", 1, *options)

    return run


def field_table(results, visits_mt, grinding=None):
    """Wear under the hidden scales, on other irregularities, through a noisy gauge. Tonnage counts from visit one."""
    field = {
        "wear": {"top_scale": HIDDEN[0], "face_scale": HIDDEN[1]},
        "track": {"irregularity": {"spectrum": "fra_5", "seed": 7}},
        "grinding": grinding,
    }
    simulator = CurveSimulator(CurveSimulation.model_validate(QUICK | field), Cache(results))
    lines = ["Curve;R (m);Cant (mm);Transition;Tonnage (Mt);High rail side wear;High rail head wear;Low rail head wear"]
    lines[0] += ";Ground off (mm)" * bool(grinding)
    random = np.random.default_rng(1)
    for radius, cant in ((320, 110), (420, 90)):
        request = simulator.request(Stretch.of_design(Geometry(radius, 30, 30, cant, 0, 0), 3000))
        history = History(Cache(results).get(replace(request, tonnes=1e6 * visits_mt[-1], longest=0)).arrays)
        for mt in visits_mt:
            outer, inner = (worst_section(history, side, 1e6 * mt) for side in range(2))
            wear = np.array([outer["side_mm"], outer["vertical_mm"], inner["vertical_mm"]]) + random.normal(0, 0.02, 3)
            ground = [grinding["depth_mm"] * (mt // grinding["interval_mt"])] if grinding else []
            figures = ";".join(f"{value:.2f}".replace(".", ",") for value in (*wear, *ground))
            lines.append(f"C{radius};{radius};{cant};30;{mt - visits_mt[0]};{figures}")
    return "\n".join(lines)


def fitted():
    found = json.loads(Path("results/calibrate/calibration.json").read_text())
    return [found["top_scale"], found["face_scale"]]


def test_both_hidden_scales_are_recovered_and_stay_in_force(project, results):
    table = field_table(results, (0, 14))
    status, output, _ = project(table)
    assert status == 0
    assert "from study line of config/config.yaml" in output
    first = fitted()
    assert first == pytest.approx(HIDDEN, rel=0.15)
    assert PROJECT_CONFIG.read_text().startswith("# my notes")
    for config in (None, "results/calibrate/config.yaml"):
        wear = choose_study(config, None).simulation.wear
        assert wear.scales == tuple(first)
        assert "calibrated on 2 curves of wear.csv" in wear.note

    status, output, _ = project(table, wear={"scale": 1})
    assert (status, fitted()) == (0, first)  # neither the calibration in force nor a typed scale moves a refit
    assert "Study line stays uncalibrated" in output
    assert choose_study("results/calibrate/config.yaml", None).simulation.wear.scales == tuple(first)


def test_rails_that_were_worn_at_the_first_visit_and_are_ground(project, results):
    assert project(field_table(results, (5, 17), GRINDING))[0] == 0
    assert fitted() == pytest.approx(HIDDEN, rel=0.2)


def test_the_regime_gives_the_metal_ground_off_where_the_table_does_not():
    parts, stated = ["vertical", "vertical", "wear", "side"], [np.nan, 0.1, np.nan, 0.1]
    readings = pd.DataFrame({"part": parts, "tonnes": [9e6, 9e6, 12e6, 9e6], "ground_mm": stated})
    assert ground_mm(readings, PreventiveGrinding(**GRINDING)).tolist() == pytest.approx([0.3, 0.1, 0.45, 0])


def test_side_wear_alone_keeps_the_default_ratio_and_a_poor_fit_changes_nothing(project, results):
    status, output, _ = project(SIDE_ONLY.format(0.5, 0.5))
    assert status == 0
    assert "cannot tell top_scale" in output
    (top, face), kept = fitted(), IN_FORCE.read_text()
    assert top / face == pytest.approx(np.divide(*WearSettings().scales))

    status, output, _ = project(SIDE_ONLY.format(0.2, 0.9))
    assert (status, IN_FORCE.read_text()) == (1, kept)
    assert output.startswith("NOT CALIBRATED")
    assert not json.loads(Path("results/calibrate/calibration.json").read_text())["calibrated"]
    assert not Path("results/calibrate/config.yaml").exists()

    IN_FORCE.unlink()
    Path("wear.csv").write_text(SIDE_ONLY.format(0.5, 0.5))
    found = calibrate("wear.csv", results=results, cores=1)
    assert found.scales["value"].tolist() == [top, face]
    assert found.fit["quantity"].tolist() == ["outer_side"] * 2
    assert choose_study(None, None).simulation.wear.note == UNCALIBRATED


@pytest.mark.parametrize(("own", "out"), [("out/fit.csv", "out"), (None, "config")])
def test_a_users_file_is_never_replaced(project, own, out):
    if own:
        Path(own).parent.mkdir()
        Path(own).write_text("mine")
    status, _, message = project(SIDE_ONLY.format(0.5, 0.5), "--out", out)
    assert status == 2
    assert "would be overwritten" in message
    assert Path(own or PROJECT_CONFIG).read_text().startswith(("mine", "# my notes"))


def test_a_calibration_that_it_did_not_write_is_not_replaced(project):
    content = {"calibration": {"top_scale": 1, "face_scale": 1, "left_out_error_pct": 1, "fitted_on": "my own"}}
    IN_FORCE.write_text(json.dumps(content))
    assert project(SIDE_ONLY.format(0.5, 0.5))[0] == 2
    assert json.loads(IN_FORCE.read_text()) == content
