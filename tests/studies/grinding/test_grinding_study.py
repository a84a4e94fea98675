from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from railwear.errors import InputError
from railwear.profiles import load_profile, write_profile
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.grinding import surface_angle
from railwear.studies.config import open_study, read_config
from railwear.studies.grinding.deliverables import export
from railwear.studies.grinding.targets import with_error

ROOT = Path(__file__).parents[3]


def study_with(results, **simulation):
    config = read_config([ROOT / "config/test/tiny.yaml"], {"studies": {"grinding": {"simulation": simulation}}})
    return open_study(config, "grinding", results)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    changes = {"grinding": {"interval_mt": [3, 20]}, "limits": {"side_mm": 1.6}}
    return study_with(tmp_path_factory.mktemp("results"), **changes)


@pytest.fixture(scope="module")
def whole(study):
    return study.cache.get(np.append(study.simulator.nominal, 0), fresh=1).arrays


def test_a_life_ends_at_the_wear_limit_and_counts_the_metal_ground_off(study, whole):
    tonnes, used = whole["tonnes"], whole["used"].max(axis=1)
    assert used[-2] < 1 <= used[-1]
    assert tonnes[-2] < tonnes[-1]  # by traffic, never by a grinding
    assert 5 * 3e6 < tonnes[-2] <= 1e6 * study.life_mt(whole) <= tonnes[-1]
    grindings = np.diff(tonnes) == 0
    assert tonnes[1:][grindings] == pytest.approx(3e6 * np.arange(grindings.sum()))
    assert (np.diff(whole["used"][:, 1])[grindings] > 0).all()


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


def test_fast_cracks_are_ground_out_and_a_deep_one_ends_the_life(tmp_path):
    cracking = study_with(tmp_path, fatigue={"peak_damage": 2e-4}, cracks={"limit_mm": 0.3}, limits={"side_mm": 3})
    arrays = cracking.simulator.simulate(np.append(cracking.simulator.nominal, 1), fresh=1)
    second_grinding = np.flatnonzero(np.diff(arrays["tonnes"]) == 0)[1]
    before, after = arrays["crack"][second_grinding : second_grinding + 2, 0]
    assert before > 0.3e-3
    assert after < 0.05 * before
    assert cracking.life_mt(arrays) < arrays["tonnes"][-1] / 1e6


def test_a_grinding_error_just_reaches_its_tolerance(study):
    exact = study.simulator.templates(np.full(7, 0.5))[0]
    error = with_error(exact, 1e-4, np.random.default_rng(1)).z - exact.z
    assert np.abs(error * np.cos(surface_angle(exact.y, exact.z))).max() == pytest.approx(1e-4)


def test_a_measured_rail_starts_with_the_wear_that_was_stated(study, tmp_path):
    write_profile(study.simulator.rails[0], tmp_path / "high.ban")
    left = {"measured": str(tmp_path / "high.ban"), "side_wear_mm": 3, "vertical_wear_mm": 2}
    simulator = study_with(tmp_path, grinding={"left": left, "worn_for_mt": 0}, limits={"side_mm": 14}).simulator
    assert measure_wear(simulator.unworn[0], simulator.rails[0])[:2] == pytest.approx((3e-3, 2e-3), abs=1e-6)
    with pytest.raises(InputError, match="left rail is past its wear limit"):
        study_with(tmp_path, grinding={"left": left}, limits={"side_mm": 2})


@pytest.mark.parametrize("name", ["contact__avg_HR.BAN", "contact__site_b_hr.prr", "contact__rail_left_iter288.ban"])
def test_real_worn_rails_are_ground_to_any_target_with_little_metal(name, tmp_path):
    file = ROOT.parent / "shared/user_files/profiles" / name
    if not file.is_file():
        pytest.skip("the measured rails are not distributed with this project")
    changes = {"grinding": {"left": {"measured": str(file)}, "worn_for_mt": 0}, "limits": {"side_mm": 14}}
    simulator = study_with(tmp_path, **changes).simulator
    areas = []
    for worn_share in (0, 1):
        first = simulator.live(np.array([worn_share, *simulator.nominal[1:], 0.5])).grindings[0]
        areas.append(1e6 * measure_wear(first.before[0], first.after[0]).area)
    assert 0 < areas[1] < areas[0] < 200
