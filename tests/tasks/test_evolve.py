import json
from dataclasses import replace

import numpy as np
import pytest
import yaml

import railwear as rw
from railwear.pipeline.cache import Cache
from railwear.pipeline.case_service import MAX_ZONES, case_service, case_zones, flows_of, in_the_field
from railwear.simulation.case import prepare_run
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.tasks import evolve
from railwear.validation.runs import curve, straight

CASE = {
    "vehicle": "metro_a",
    "rail": "CHN60",
    "speed_km_h": 60,
    "wheel_ages": "new",
    "least_steps": 4,
    "longest_circle_m": 30,
    "steps": {"depth_mm": 0.5},
    "track": {"sections": [{"kind": "curve", "length_m": 100, "radius_m": 300, "cant_mm": 100}]},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def worn(results):
    return rw.evolve(CASE, tonnage_mt=20, results=results)


def test_a_case_that_states_no_more_is_the_request_of_predict(tmp_path):
    sections = [*straight(1), *curve(400, 90, 50, 100), {"kind": "transition", "length_m": 50}, *straight(1)]
    stretch = Stretch(sections, [(section["kind"], section["length_m"]) for section in sections])
    predicted = CurveSimulator(CurveSimulation.model_validate({"wheel_ages": "new"}), Cache(tmp_path))
    track = {"sections": sections, "support": "metro_slab", "vertical_radius_m": 3000}
    case, _ = in_the_field(
        rw.load_case({key: CASE[key] for key in ("vehicle", "rail", "speed_km_h")} | {"track": track})
    )
    run, theirs = prepare_run(case), predicted.request(stretch, whole_life=False)
    flows = [replace(flows_of(run, [run.wheel])[0], share=theirs.scenario.flows[0].share)]
    assert replace(case_service(case, flows, theirs.tonnes), longest=theirs.longest).key == theirs.key


def test_wear_grows_from_nothing_and_the_outer_rail_takes_the_side_wear(worn):
    for _, rows in worn.wear.groupby(["rail", "section"]):
        assert rows["tonnage_mt"].iloc[[0, -1]].tolist() == pytest.approx([0, 20])
        assert rows["area_mm2"].iloc[0] == pytest.approx(0, abs=1e-6)
        assert rows["area_mm2"].is_monotonic_increasing
        assert (rows["deepest_mm"] >= 0.95 * rows["side_mm"] - 1e-3).all()
    side = worn.wear.groupby(["position", "rail"])["side_mm"].max()
    assert side["outer", "left"] > 0.1 > side["inner", "right"]
    assert sorted(worn.profiles["tonnage_mt"].unique()) == pytest.approx([0, 4, 8, 12, 16, 20])
    assert np.isinf(worn.lives["life_mt"]).all()


def test_a_rail_stops_at_its_limit(results):
    ended = rw.evolve(CASE, 20, {"limits.side_mm": 0.1}, results=results)
    left = ended.lives.iloc[0]
    assert (left["limit"], left["side_mm"]) == ("side wear", pytest.approx(0.1, rel=0.02))  # read between two steps
    assert ended.wear.groupby("rail")["tonnage_mt"].max().tolist() == pytest.approx([left["life_mt"], 20])
    assert ended.summary["rails"]["right"]["life_mt"] is None


def test_a_worn_rail_needs_its_new_section_and_then_keeps_its_wear(results, tmp_path):
    far = rw.evolve(CASE, 100, results=results)
    rw.write_profile(far.profile("left"), tmp_path / "left.csv")
    rails = {"left_rail": tmp_path / "left.csv", "least_steps": 1}
    with pytest.raises(rw.InputError, match="new_rail"):
        rw.evolve(CASE, 0.1, rails, results=results)
    start = rw.evolve(CASE, 0.1, rails | {"new_rail": "CHN60"}, results=results).wear.iloc[0]
    for name in ("side_mm", "vertical_mm", "area_mm2"):
        assert start[name] == pytest.approx(far.lives[name][0], rel=0.02, abs=0.03)


def test_equal_requests_share_a_result_and_no_folder_is_littered(worn, results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(evolve, "scratch_folder", lambda: results)
    calls = []
    assert rw.evolve(CASE, 20, progress=lambda *done: calls.append(done)).wear.equals(worn.wear)
    assert calls == list(tmp_path.iterdir()) == []


def test_a_measured_irregularity_is_run_in_full(tmp_path):
    rows = [f"{s},{np.sin(s / 3):.3f},{np.cos(s / 4):.3f}" for s in np.arange(0, 400, 0.5)]
    (tmp_path / "record.csv").write_text("\n".join(["chainage_m,alignment_mm,vertical_mm", *rows]))
    measured = {"track.irregularity": {"file": tmp_path / "record.csv", "missing_channels": "zero"}}
    assert case_zones(rw.load_case(CASE, {"track.repeat": 2})).path.length == 30
    assert case_zones(rw.load_case(CASE, {"track.repeat": 2} | measured)).path.length == 200


def test_a_long_track_gets_fewer_sections_and_a_longer_one_is_refused():
    bend = [*straight(50), *curve(400, 90, 50, 100), {"kind": "transition", "length_m": 50}]
    zones = case_zones(rw.load_case(CASE, {"track.sections": 30 * bend}))
    assert np.diff(zones.track_edges) == pytest.approx(30 * [50, 50, 100, 50])
    with pytest.raises(rw.InputError, match=f"at most {MAX_ZONES}"):
        rw.evolve(CASE, 1, {"track.sections": 50 * bend})


@pytest.mark.parametrize("tonnage_mt", [0, -1, float("nan"), 3e7])
def test_a_tonnage_out_of_range_is_refused(tonnage_mt):
    with pytest.raises(rw.InputError, match="million gross tonnes"):
        rw.evolve(CASE, tonnage_mt)


def test_the_command_replaces_its_own_files_only(railwear, worn, results, tmp_path):
    (tmp_path / "case.yaml").write_text(yaml.safe_dump(CASE))
    out = tmp_path / "out"

    def run(*options):
        return railwear("evolve", tmp_path / "case.yaml", "--out", out, "--results", results, "--tonnage-mt", *options)

    status, output, _ = run(20)
    assert (status, "over 20" in output) == (0, True)
    assert json.loads((out / "summary.json").read_text())["rails"] == worn.summary["rails"]
    assert (out / "wear.png").read_bytes().startswith(b"\x89PNG")
    measured = rw.measure([out / "profiles" / "left_20Mt.csv"], new="CHN60")
    assert measured["area_mm2"][0] == pytest.approx(worn.lives["area_mm2"][0], rel=0.03)
    assert "is an input" in run(1, "--set", f"left_rail={out / 'profiles' / 'left_4Mt.csv'}")[2]

    (out / "profiles" / "mine.csv").write_text("mine")
    status, _, error = run(1, "--set", "speed_km_h=250")
    assert (status, "derailed" in error) == (1, True)
    assert [path.name for path in out.rglob("[!.]*.*")] == ["mine.csv"]
