import json
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from railwear.dynamics import setup
from railwear.validation.runs import curve, straight

CASE = {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": {"sections": curve(300, 120, 60, 60)}}


@pytest.fixture
def simulate(railwear, tmp_path):
    def run(**keys):
        (tmp_path / "case.yaml").write_text(yaml.safe_dump(CASE | keys))
        return railwear("simulate", tmp_path / "case.yaml", "--out", tmp_path / "out")

    return run


def summary(tmp_path):
    return json.loads((tmp_path / "out" / "summary.json").read_text())


def test_the_tables_agree_with_the_summary(simulate, tmp_path):
    status, output, _ = simulate(safety={"y_over_q": 0.1})
    assert status == 0
    assert "uncalibrated" in output
    assert "BROKEN" in output
    figures = summary(tmp_path)
    histories, rails = (pd.read_csv(tmp_path / "out" / name) for name in ("histories.csv", "rail_wear.csv"))
    assert figures["limits_broken"] == ["peak_y_over_q"]
    assert figures["simulated_s"] == pytest.approx(histories["time_s"].iloc[-1], abs=0.01)
    peak = histories.filter(like="Q_kN").max(axis=None)
    assert figures["indices"]["peak_vertical_force_kn"] == pytest.approx(peak, rel=1e-4)
    deepest = figures["rail_wear_per_pass"]["left"]["peak_depth_mm"]
    assert deepest == pytest.approx(rails["left_wear_mm"].max(), rel=1e-4)


def test_set_changes_the_case_and_its_vehicle(simulate, railwear, tmp_path):
    simulate()
    before = summary(tmp_path)["indices"]["mean_friction_work_j_m"]
    options = ["--set", "vehicle.elements.primary_spring.stiffness_n_m.x=2e6", "--set", "histories=false"]
    assert railwear("simulate", tmp_path / "case.yaml", "--out", tmp_path / "out", *options)[0] == 0
    assert summary(tmp_path)["indices"]["mean_friction_work_j_m"] < 0.7 * before
    assert not (tmp_path / "out" / "histories.csv").exists()
    status, _, error = railwear("simulate", tmp_path / "case.yaml", "--out", tmp_path / "out", "--set", "speed_km_h")
    assert (status, "KEY=VALUE" in error) == (2, True)


@pytest.mark.parametrize("name", ["rail_wear.csv", "summary.json", "histories.csv"])
def test_a_file_that_it_did_not_write_is_kept(name, simulate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    status, _, error = simulate(speed_km_h=200, track={"sections": curve(200, 0, 60, 200)})
    assert (status, name in error) == (2, True)
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [(name, "mine")]


def test_a_long_run_says_how_long_it_will_take(simulate, monkeypatch):
    assert "should take" not in simulate(histories=False)[2]
    monkeypatch.setattr(sys.modules["railwear.cli.simulate"], "_LONG_JOB_S", 0)
    assert "should take about" in simulate(histories=False)[2]


def test_the_command_does_without_pandas(tmp_path):
    (tmp_path / "case.yaml").write_text(yaml.safe_dump(CASE))
    command = [sys.executable, "-X", "importtime", "-c", "from railwear.cli import main; main()"]
    done = subprocess.run(
        [*command, "simulate", "case.yaml", "--out", "o"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, " numpy" in done.stderr, " pandas" in done.stderr) == (0, True, False)


def test_pressure_above_the_hardness_is_called_out(simulate):
    assert "above the steel's hardness" in simulate(wear={"rail_hardness_gpa": 1})[1]
    assert "above the steel's hardness" not in simulate(track={"sections": straight(20)})[1]


def assert_no_results(tmp_path, outcome):
    assert summary(tmp_path)["outcome"] == outcome
    assert not {"indices", "rail_wear_per_pass", "wheel_wear"} & set(summary(tmp_path))
    assert not list((tmp_path / "out").glob("*_wear.csv"))


def test_a_derailment_has_a_place_and_clears_earlier_results(simulate, tmp_path):
    simulate()
    status, _, message = simulate(speed_km_h=200, track={"sections": straight(200) + curve(200, 0, 60, 200)})
    assert status == 1
    assert "derailed at 2" in message
    assert 200 < summary(tmp_path)["failure"]["distance_m"] < 300
    assert_no_results(tmp_path, "derailed")


@pytest.mark.parametrize("fault", [float("nan"), 1e30])
def test_a_diverging_run_has_a_place_and_no_results(fault, simulate, tmp_path, monkeypatch):
    tabulate = setup.route.tabulate_alignment

    def spoilt(*arguments):
        table = tabulate(*arguments)
        table["gravity"][int((setup.route.APPROACH + 50) / setup.route.ALIGNMENT_STEP) :] = fault
        return table

    monkeypatch.setattr(setup.route, "tabulate_alignment", spoilt)
    status, _, message = simulate()
    assert status == 1
    assert "diverged at" in message
    assert summary(tmp_path)["failure"]["distance_m"] == pytest.approx(50, abs=12)
    assert_no_results(tmp_path, "diverged")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"speed_kmh": 60}, "did you mean 'speed_km_h'"),
        ({"speed_km_h": 0}, "speed_km_h"),
        ({"vehicle": "tgv"}, "metro_a"),
        ({"rail": "LMA"}, "60E1"),
        ({"contact": {"friction": 3}}, "contact.friction"),
        ({"wear": {"chart": {"severe_from_m_s": 0.9}}}, "severe_to_m_s"),
        ({"track": {"sections": [{"kind": "curve", "length_m": 10}]}}, "radius_m"),
        ({"track": {"sections": straight(50), "gauge_mm": 1000}}, "gauge"),
        ({"track": {"sections": straight(50), "gauge_mm": 1676}}, "gauge"),
    ],
)
def test_a_bad_case_is_explained(keys, message, simulate, tmp_path):
    status, _, error = simulate(**keys)
    assert status == 2
    assert message in error
    assert not (tmp_path / "out" / "summary.json").exists()
