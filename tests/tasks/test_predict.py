import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from railwear.errors import InputError
from railwear.pipeline import stages
from railwear.studies.alignment.study import WEAR_OUTPUTS
from railwear.studies.config import open_study, read_config
from railwear.tasks.prediction.predict import predict

WORN_RAIL = Path(__file__).parents[3] / "shared" / "user_files" / "profiles" / "contact__site_b_hr.prr"
HEADER = "name,start_m,radius_m,turn,transition_m,circle_length_m,cant_mm,speed_km_h"
BRIEF = {  # so little traffic that a hundred years take a few passages
    "wheel_ages": "new",
    "least_steps": 2,
    "longest_circle_m": 30,
    "timetable": {"mt_per_year": 0.01, "years": 100},
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()
    configure()


def configure(name="metro", study=None, **simulation):
    own = {"kind": "alignment", "samples": 8, "simulation": BRIEF | simulation} | (study or {})
    Path("config/config.yaml").write_text(yaml.safe_dump({"studies": {name: own}}))


def route(*rows, name="route.csv"):
    Path(name).write_text("\n".join([HEADER, *rows]) + "\n")
    return name


def test_a_life_is_simulated_whatever_the_years_and_over_100_is_said_so(railwear):
    curves, lives = route("sharp,0,300,right,30,30,100,60", "wide,500,2000,left,30,30,20,60"), []
    for years in (0.5, 30):
        configure(timetable={"years": years}, limits={"side_mm": 4}, least_steps=24)
        status, text, _ = railwear("predict", curves, "--curve", "sharp", "--out", f"after {years}")
        lives.append(pd.read_csv(f"after {years}/curves.csv").iloc[0])
    assert status == 0 and "study metro of config/config.yaml" in text
    assert lives[0].outer_years_to_limit == pytest.approx(lives[1].outer_years_to_limit, rel=0.1)
    assert lives[1].outer_limit == "side wear" and "worn to its limit" in lives[1].remark
    assert lives[1].outer_side_mm == pytest.approx(4, rel=0.05)  # at the section of the greatest W
    configure()
    railwear("predict", curves)
    table = pd.read_csv("results/predict/curves.csv")
    assert set(table["outer_years_to_limit"]) == {"over 100"} and list(table["rank"]) == [1, 2]


def test_left_and_right_curves_share_one_simulation_and_touching_ones_keep_their_speeds():
    found = predict(
        route(
            "a,500,400,left,30,30,90,60",
            "b,590,900,right,30,30,90,80",
            "c,900,400,left,30,30,90,60",
            "d,1100,400,right,30,30,90,60",
            "e,1300,900,right,30,30,90,80",
        )
    )
    assert found.outer_wear_mm[2] == found.outer_wear_mm[3]
    assert list(found.speed_km_h) == [60, 80, 60, 60, 80] and found.speeds_used[1] == "Metro Type A: 80"
    np.testing.assert_allclose(found.outer_wear_mm, found.outer_side_mm / 2 + found.outer_vertical_mm, atol=1e-5)


@pytest.mark.parametrize(("gauge_mm", "cant_mm", "deficiency_mm"), [(1668, 100, 92), (1000, 70, 48)])
def test_deficiency_is_that_of_the_real_gauge(gauge_mm, cant_mm, deficiency_mm):
    from railwear.vehicles import load_vehicle

    vehicle = load_vehicle("metro_a").model_dump(mode="json") | {"back_to_back_mm": gauge_mm - 80}
    Path("config/car.yaml").write_text(yaml.safe_dump(vehicle))
    configure(traffic=[{"vehicle": "car.yaml"}], track={"gauge_mm": gauge_mm})
    found = predict(route(f"a,0,300,right,50,30,{cant_mm},65"))
    assert found.deficiency_mm[0] == pytest.approx(deficiency_mm, abs=1)
    assert ("deficiency over 75" in found.broken_rules[0]) == (deficiency_mm > 75)


def test_a_derailment_comes_first_with_its_vehicle_tonnage_and_chainage_and_the_status_is_not_0(railwear):
    status, text, _ = railwear("predict", route("fine,5000,400,right,30,30,90,60", "bad,7000,100,left,30,30,0,130"))
    first, second = text.splitlines()[:2]
    assert status == 1 and first == "INCOMPLETE: 1 of 2 curves have no result."
    assert "Metro Type A derailed at chainage 70" in second and "0 Mt" in second
    assert list(pd.read_csv("results/predict/curves.csv")["outer_wear_mm"].isna()) == [False, True]


def test_danger_is_shown_curve_by_curve():
    configure(least_steps=12, wheel_ages="fleet")
    found = predict(
        route("a,0,2000,right,60,60,20,60", "b,1000,3500,right,140,100,90,200", "c,2000,25,left,10,20,0,15")
    )
    assert found.danger[0] == ""
    assert "lateral axle force" in found.danger[1] and "above its rated 80 km/h" in found.remark[1]
    assert "hardness" in found.danger[2]


def test_a_missing_cant_waits_for_a_choice(railwear):
    curves = route("a,0,400,right,30,30,,60", "b,500,400,left,30,30,90,60")
    status, text, _ = railwear("predict", curves)
    assert status == 1 and "--missing-cant-mm" in text
    assert railwear("predict", curves, "--missing-cant-mm", 90)[0] == 0


def test_routes_are_compared_under_every_law_and_names_stay_text(railwear):
    routes = route("=1+1,0,300,right,30,30,90,60", name="a.csv"), route("[b]x,0,900,left,30,30,40,60", name="b.csv")
    text = railwear("predict", *routes)[1]
    assert "survives the other wear laws" in text and "[b]x" in text
    assert list(pd.read_csv("results/predict/routes.csv")["worst_curve"]) == ["'=1+1", "[b]x"]


def test_a_worn_rail_is_not_taken_for_a_new_one():
    if not WORN_RAIL.is_file():
        pytest.skip("the worn rail is not distributed with this project")
    configure(rail=str(WORN_RAIL))
    with pytest.raises(InputError, match="is worn"):
        predict(route("a,0,400,right,30,30,90,60"))


def test_the_route_is_not_overwritten(railwear):
    status, _, message = railwear("predict", route("a,0,400,right,30,30,90,60", name="curves.csv"), "--out", ".")
    assert status == 2 and "is an input" in message


def test_a_surrogate_serves_only_if_it_tested_well_is_whole_and_is_that_of_the_config():
    ranges = {"radius_m": [500, 520], "circle_length_m": [50, 60], "max_transition_m": 60, "max_gradient_permille": 1}
    own = {"samples": 20, "test_share": 0.5, "surrogate": {"models": ["linear"], "folds": 2}}
    own["objective"] = {"deflection_deg": 12, "radius_m": [500, 520]}
    configure(study=own, ranges=ranges)
    study = open_study(read_config([Path("config/config.yaml")]), "metro")
    stages.write_dataset(study)
    stages.write_surrogates(study)
    curves = route("inside,0,510,right,55,55,80,60", "outside,500,700,right,55,55,60,60")

    def with_test_error(share):
        record = stages.read_json(study.folder / "training.json")
        for name in WEAR_OUTPUTS:
            tested = record["test_predictions"][name]
            tested["linear"] = [(1 + share) * value for value in tested["simulated"]]
        (study.folder / "training.json").write_text(json.dumps(record))
        return predict(curves)

    poor, good = with_test_error(0.2), with_test_error(0.02)
    assert list(poor.method) == ["simulated"] * 2 and "missed a test curve by 20 %" in " ".join(poor.attrs["notes"])
    assert list(good.method) == ["surrogate", "simulated"]
    assert good.outer_wear_mm[0] == pytest.approx(poor.outer_wear_mm[0], rel=0.3)
    configure(study=own, ranges=ranges, timetable={"mt_per_year": 0.02, "years": 100})
    assert list(predict(curves).method) == ["simulated"] * 2
    configure(study=own, ranges=ranges)
    (study.folder / "models" / "outer_wear_mm.npz").write_bytes(b"PK")
    assert list(predict(curves).method) == ["simulated"] * 2
