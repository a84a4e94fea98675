import pandas as pd
import pytest

from railwear.profiles import load_profile
from railwear.tasks.wheels import wear_wheels

ROUTE = """name,start_m,radius_m,turn,entry_transition_m,circle_length_m,exit_transition_m,cant_mm
A,200,300,left,40,300,40,100
"""


def test_a_route_wears_a_wheel_to_the_limit_that_is_given(railwear, tmp_path):
    (route := tmp_path / "route.csv").write_text(ROUTE)
    out = tmp_path / "out"
    status, output, _ = railwear("wheels", "metro_a", "--route", route, "--limit", "distance_km=3000", "--out", out)
    assert status == 0
    assert "after 3,000 km, at the limit of distance_km" in output
    assert pd.read_csv(out / "duty.csv")["radius_m"].min() == pytest.approx(300, rel=0.02)
    steps = pd.read_csv(out / "by_distance.csv")
    assert steps["deepest_wear_mm"].is_monotonic_increasing
    assert pd.read_csv(out / "profiles.csv")["distance_km"].nunique() == len(steps)
    assert load_profile(out / "worn_wheel.csv", "wheel").kind == "wheel"
    assert (out / "wheels.png").is_file()


def test_dry_flanges_thin_faster_than_greased_ones():
    dry, greased = (
        wear_wheels("metro_a", lubrication=kind, limits={"distance_km": 10_000}).by_distance["flange_thickness_mm"]
        for kind in ("dry", "grease")
    )
    assert dry.iloc[-1] < greased.iloc[-1] - 0.1


def test_a_file_of_the_users_is_not_overwritten(railwear, tmp_path):
    (tmp_path / "profiles.csv").write_text("mine")
    assert railwear("wheels", "metro_a", "--out", tmp_path)[0] == 2
    assert (tmp_path / "profiles.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--limit", "hollow=1"], "hollow_mm"),
        (["--limit", "flange_height_mm=20"], "past the limit"),
        (["--route", "absent.csv"], "absent.csv"),
        (["--name", "Up"], "--route"),
        (["--lubrication", "butter"], "grease"),
        (["--gauge-mm", 1000], "back_to_back_mm"),
    ],
)
def test_bad_options_are_explained(arguments, message, railwear, tmp_path):
    status, _, error = railwear("wheels", "metro_a", "--out", tmp_path, *arguments)
    assert status == 2
    assert message in error
