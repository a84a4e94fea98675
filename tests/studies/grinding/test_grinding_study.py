from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from railwear.errors import InputError
from railwear.pipeline import stages
from railwear.profiles import load_profile, write_profile
from railwear.profiles.rail_wear import measure_wear
from railwear.report.study_page import write_study_page
from railwear.simulation.cracks import CENTRAL
from railwear.simulation.history import History
from railwear.simulation.service import RailsInService
from railwear.studies.config import open_study, resolve_config
from railwear.studies.grinding.conclusion import conclude
from railwear.studies.grinding.deliverables import export, shapes
from railwear.studies.grinding.simulation import GrindingPlan
from railwear.studies.grinding.study import first_end

ROOT = Path(__file__).parents[3]
TINY = yaml.safe_load((ROOT / "config/test/tiny.yaml").read_text())["studies"]["grinding"]


def opened(results, settings):
    return open_study(resolve_config({"studies": {"grinding": settings}}, "test", results), "grinding", results)


def study_with(results, **simulation):
    return opened(results, TINY | {"simulation": TINY["simulation"] | simulation})


def life(study, interval_mt, cut, growth=CENTRAL):
    return study.lives([GrindingPlan(study.simulator.new_profile(interval_mt), cut)], [growth]).item().arrays


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def study(results):
    return study_with(results, limits={"side_mm": 3})


@pytest.fixture(scope="module")
def whole(study):
    return life(study, (3, 7), "whole_head")


def test_each_rail_is_ground_at_its_own_interval_until_the_first_is_worn_out(whole):
    history, (side, end) = History(whole), first_end(whole)
    assert history.tonnes[-2] < end.tonnes <= history.tonnes[-1]
    assert np.isinf(history.worn_out(1 - side))
    for rail, interval in enumerate((3e6, 7e6)):
        cut_at = history.tonnes[1:][np.diff(whole["ground"][:, 0, rail]) > 0]
        assert cut_at.size == whole["cuts"][rail] > 1
        assert cut_at == pytest.approx(interval * np.arange(cut_at.size))


def test_the_removal_tables_add_up_to_the_area_and_the_template_reads_back(study, whole, tmp_path):
    totals = export(study, whole, tmp_path)
    for side in ("left", "right"):
        table = pd.read_csv(tmp_path / f"{side}_removal_by_position.csv")
        assert table["first_depth_mm"].min() >= 0
        area = (table["first_depth_mm"] / np.cos(np.radians(table["first_angle_deg"]))).sum()
        assert area == pytest.approx(totals[side]["first"]["area_mm2"], rel=0.1)
        assert pd.read_csv(tmp_path / f"{side}_removal_by_angle.csv")["first_y_mm"].is_monotonic_increasing
    assert list(pd.read_csv(tmp_path / "rail.csv")) == ["y_mm", "z_mm"]
    high = load_profile(tmp_path / "left_rail.ban", "rail")
    assert high.arc[-1] == pytest.approx(np.hypot(*np.diff(whole["first_left_after"])).sum(), rel=1e-3)


def test_a_deeply_ground_outline_stays_inside_the_rail_and_does_not_fold(results):
    deep = study_with(results, grinding={"least_depth_mm": 2}, limits={"vertical_mm": 12})
    arrays = life(deep, 0.5, "whole_head")
    ground = shapes(arrays, "later", "left")[1]
    assert ground.z.min() > 4e-3
    assert ground.y.max() <= deep.simulator.rails[0].y.max() + 1e-4
    assert np.diff(ground.z[ground.z.argmin() :]).min() > -1e-4


def test_cracks_end_a_life_sooner_when_they_grow_faster_and_later_when_they_are_ground_out(results):
    cracking = study_with(results, fatigue={"peak_damage": 2e-4}, limits={"side_mm": 5})
    slow, fast = (first_end(life(cracking, 1, None, growth))[1] for growth in (0, 2))
    assert slow.limit == fast.limit == "fatigue"
    assert fast.tonnes < slow.tonnes
    assert first_end(life(cracking, fast.tonnes / 2e6, "band", 2))[1].tonnes > 1.3 * fast.tonnes


def run_whole(study):
    study.folder.mkdir()
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_search):
        stage(study)
    stages.write_optimum(study, conclude)
    for stage in (stages.write_sensitivity, stages.write_summary, write_study_page):
        stage(study)
    return stages.read_json(study.folder / "summary.json"), (study.folder / "report.html").read_text()


def test_known_answer_rails_that_cannot_crack_are_left_alone(tmp_path):
    """Every cut only brings the shallow limit on top nearer, so no plan can outlast doing nothing."""
    changes = {
        "fatigue": {"peak_damage": 1e-12},
        "limits": {"vertical_mm": 0.4},
        "grinding": {"cut": "whole_head", "least_depth_mm": 0.15, "interval_mt": [3, 300]},
        "timetable": {"mt_per_year": 2},
    }
    summary, page = run_whole(study_with(tmp_path, **changes))
    optimum = summary["optimum"]
    assert (optimum["choice"], optimum["improved"]) == ("untouched", False)
    assert "Leave the rails alone" in page
    assert optimum["removal"]["left"]["first"]["area_mm2"] == pytest.approx(0, abs=1e-6)
    assert summary["life_years"]["optimised"] == pytest.approx(summary["life_mt"]["optimised"] / 2)
    assert summary["life_mt"]["optimised"] > summary["life_mt"]["baseline"]
    for plan in optimum["plans"].values():
        assert all(interval is None or interval < plan["life_mt"][CENTRAL] for interval in plan["interval_mt"].values())


def test_known_answer_rails_that_crack_at_once_and_hardly_wear_are_ground(tmp_path):
    """Left alone they last one crack limit; ground, they last until several such cracks have been cut away."""
    changes = {
        "fatigue": {"peak_damage": 1e-3},
        "wear": {"scale": 1e-3},
        "cracks": {"limit_mm": 1.5},
        "limits": {"vertical_mm": 3, "side_mm": 4},
        "grinding": {"interval_mt": [0.04, 0.06]},
    }
    optimum = run_whole(study_with(tmp_path, **changes))[0]["optimum"]
    untouched, chosen = (optimum["plans"][name] for name in ("untouched", optimum["choice"]))
    assert all(end.startswith("fatigue") for end in untouched["ended_by"])
    assert (np.divide(chosen["life_mt"], untouched["life_mt"]) > 1.5).all()


def worn_head(file):
    """A CHN60 that has lost 2 mm on top and 3 mm of its gauge face, with its undersides."""
    new = load_profile("CHN60", "rail")
    y, z = new.head.points_mm.T
    worn = np.column_stack(
        [y + 3 * np.clip((-y - 15) / 12, 0, 1) * np.clip((32 - z) / 8, 0, 1), z + 2 * np.clip((14 - z) / 6, 0, 1)]
    )
    pd.DataFrame(worn, columns=["y_mm", "z_mm"]).to_csv(file, index=False)
    return str(file)


def start_wear_mm(results, **left):
    simulator = study_with(results, grinding={"left": left}, limits={}).simulator
    return 1e3 * np.array(measure_wear(simulator.unworn[0], simulator.rails[0])[:2])


def test_a_measured_rail_shows_its_own_wear_whatever_is_typed(tmp_path):
    file = worn_head(tmp_path / "high.csv")
    assert start_wear_mm(tmp_path, measured=file) == pytest.approx((3, 2), abs=0.15)
    assert start_wear_mm(tmp_path, measured=file, side_wear_mm=9) == pytest.approx((3, 2), abs=0.15)
    with pytest.raises(InputError, match="left rail is past its wear limit"):
        study_with(tmp_path, grinding={"left": {"measured": file}}, limits={"side_mm": 2})


def test_typed_wear_counts_where_the_datum_is_not_fixed(tmp_path):
    write_profile(load_profile("CHN60", "rail"), tmp_path / "top.prr")
    typed = {"measured": str(tmp_path / "top.prr"), "side_wear_mm": 5, "vertical_wear_mm": 4}
    assert start_wear_mm(tmp_path, **typed) == pytest.approx((5, 4), abs=1e-3)
    with pytest.raises(InputError, match="no profile that has it"):
        start_wear_mm(tmp_path, side_wear_mm=5)


@pytest.mark.parametrize("name", ["contact__avg_HR.BAN", "contact__site_b_hr.prr", "contact__rail_left_iter288.ban"])
def test_other_peoples_worn_rails_are_ground_to_any_target_with_little_metal(name, tmp_path):
    file = ROOT.parent / "shared/user_files/profiles" / name
    if not file.is_file():
        pytest.skip("these rails are not distributed with this project")
    rail = {"measured": str(file), "side_wear_mm": 2, "vertical_wear_mm": 2}
    simulator = study_with(tmp_path, grinding={"left": rail, "right": rail}, limits={"preset": "main_line"}).simulator
    areas = []
    for worn_share in (0, 1):
        plan = GrindingPlan(np.r_[worn_share, simulator.new_profile(30)[1:]], "whole_head")
        areas.append(1e6 * RailsInService(simulator.request(plan, CENTRAL).service).arrays()["ground"][-1, 0, 0])
    assert 0 < areas[1] < areas[0] < 200


@pytest.mark.parametrize(("turn", "greased"), [("right", "outer"), ("left", "inner")])
def test_a_study_of_format_1_keeps_each_rails_lubrication_and_ranges(turn, greased, tmp_path):
    stored = yaml.safe_load((ROOT / "tests/studies/stored/1/grinding.yaml").read_text())["studies"]["grinding"]
    stored["simulation"]["track"]["sections"][0]["turn"] = turn
    study = opened(tmp_path, stored)
    simulation = study.settings.simulation
    assert study.settings.kind == "grinding"
    assert getattr(simulation.lubrication, greased).gauge_face_friction == 0.15
    left, right = study.simulator.stock.runs(simulation.track)[0].lubrication
    assert (left.gauge_face_friction, right.gauge_face_friction) == (0.15, None)
    assert (simulation.grinding.left.tilt_mrad, simulation.grinding.interval_mt) == ((0, 90), (40, 320))
    assert (simulation.grinding.tolerance_mm, simulation.grinding.left.side_wear_mm) == (0.15, None)
