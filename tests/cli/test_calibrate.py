import json

import numpy as np
import pytest
import yaml

from railwear.files.settings import validate
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.measures import curve_measures
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.studies.alignment.simulation import MARGIN_M, WearSimulator, curve_stretch
from railwear.studies.config import open_study, read_config
from railwear.tasks.calibration.fit import fit_scale
from railwear.tasks.calibration.measured import read_measured
from railwear.wear.settings import UNCALIBRATED

HIDDEN = 0.17
QUICK = {"numerics": {"time_step_ms": 2}, "longest_circle_m": 45, "least_steps": 8}
HEADER = "curve,radius_m,cant_mm,tonnage_mt,outer_side_mm\n"


def test_a_hidden_coefficient_is_recovered_from_other_irregularities_and_noisy_gauges(railwear, tmp_path, monkeypatch):
    field = {"wear": {"scale": HIDDEN}, "track": {"irregularity": {"spectrum": "fra_5", "seed": 7}}}
    simulator = WearSimulator(validate(AlignmentSimulation, QUICK | field | {"timetable": {"years": 2}}, "test"))
    lines, random = ["Curve;R (m);Cant (mm);Transition;Tonnage (Mt);High rail side wear (mm)"], np.random.default_rng(1)
    for radius, cant in ((320, 110), (400, 90), (500, 70)):
        arrays = simulator.simulate(**curve_stretch(Geometry(*np.array([radius, 45, 45, cant, 0, 0])), 3000))
        wear = curve_measures(arrays, simulator.settings.limits, 0, MARGIN_M, arrays["edges"][-1] - MARGIN_M)
        side = wear["outer_side_mm"] + random.normal(0, 0.03)
        lines.append(f"C{radius};{radius};{cant};45;{simulator.tonnes / 1e6:.2f};{side:.2f}".replace(".", ","))
    (tmp_path / "wear.csv").write_text("\n".join(lines))
    config = {"studies": {"alignment": {"kind": "alignment", "samples": 4, "simulation": QUICK}}}
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "config.yaml").write_text(yaml.safe_dump(config))

    monkeypatch.chdir(tmp_path)
    status, output, _ = railwear("calibrate", "wear.csv", "--out", "out", "--cores", 1)
    assert status == 0
    assert "from study alignment of config/config.yaml" in output
    assert "95 % interval" in output
    found = json.loads((tmp_path / "out/calibration.json").read_text())
    assert found["scale"] == pytest.approx(HIDDEN, rel=0.1)
    assert found["interval"][0] < HIDDEN < found["interval"][1]
    assert found["left_out_error_pct"] < 25

    written = [tmp_path / "out/config.yaml"]
    assert "calibrated on 3 curves of wear.csv" in open_study(read_config(written), "alignment").notes()[0]
    edited = read_config(written, {"studies": {"alignment": {"simulation": {"wear": {"scale": 1}}}}})
    assert UNCALIBRATED in open_study(edited, "alignment").notes()


def test_the_interval_covers_the_truth_as_often_as_it_says():
    random, rates, covered = np.random.default_rng(1), np.linspace(20, 100, 6), []
    for _ in range(100):
        measured = (0.05 * rates * random.lognormal(0, 0.2, 6))[:, None]
        low, high = fit_scale(lambda row, scales: rates[row] * scales[:, None], measured, np.arange(6)).interval
        covered.append(low < 0.05 < high)
    assert 0.88 <= np.mean(covered) < 1


def test_visits_to_one_curve_are_left_out_together(tmp_path):
    (tmp_path / "wear.csv").write_text(HEADER + "A,400,90,10,1\nB,500,70,10,0.5\nA,400,90,20,2\nB,500,70,20,\n")
    rows = read_measured(tmp_path / "wear.csv", AlignmentSimulation())
    assert rows.curve.tolist() == [0, 1, 0]
    assert "1 row(s)" in rows.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "A,400,90,10,1\nA,400,90,20,2\n", "give 2 to"),
        (HEADER + "A,400,90,10,1\nB,500,70,10,450\n", "line 3, outer_side_mm"),
        (HEADER + "A,400,90,56000000,1\nB,500,70,10,1\n", "line 2, tonnage_mt"),
        (HEADER + "A,0.4,90,10,1\nB,0.5,70,10,1\n", "the radius must be"),
        ("radius_m,cant_mm,outer_side_mm\n400,90,1\n", "tonnage"),
        ("radius_m,cant_mm,tonnage_mt,depth\n400,90,1,1\n", "outer_side_mm"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(railwear, tmp_path, text, cause):
    (tmp_path / "wear.csv").write_text(text)
    status, _, message = railwear("calibrate", tmp_path / "wear.csv", "--results", tmp_path, "--out", tmp_path)
    assert status == 2
    assert cause in message
