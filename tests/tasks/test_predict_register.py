import pytest
import yaml

from railwear.tasks.prediction.predict import predict

ROUTE = "name,start_m,radius_m,turn,transition_m,circle_length_m,cant_mm\nC1,0,320,right,30,30,100\n"
SIMULATION = {
    "wheel_ages": "new",
    "least_steps": 6,
    "longest_circle_m": 30,
    "timetable": {"years": 2},
    "limits": {"side_mm": 3, "vertical_mm": 1.5},
    "grinding": {"interval_mt": 5, "depth_mm": 0.05},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("register")
    study = {"kind": "alignment", "samples": 8, "simulation": SIMULATION}
    (folder / "config.yaml").write_text(yaml.safe_dump({"studies": {"metro": study}}))

    def curves(register="", route=ROUTE, **options):
        (folder / "route.csv").write_text(route)
        (folder / "register.csv").write_text(register)
        options |= {"register": folder / "register.csv"} if register else {}
        return predict(
            folder / "route.csv", config=folder / "config.yaml", results=folder, year=2030, cores=1, **options
        )

    return curves


def test_a_rail_with_the_wear_of_its_first_years_has_the_rest_of_its_life(run):
    new = run().iloc[0]
    rows = [f"C1,{rail},{new[f'{rail}_side_mm']},{new[f'{rail}_vertical_mm']}" for rail in ("outer", "inner")]
    worn = run("\n".join(["curve,rail,side_mm,vertical_mm", *rows])).iloc[0]
    for rail in ("outer", "inner"):
        assert worn[f"{rail}_years_to_limit"] == pytest.approx(new[f"{rail}_years_to_limit"] - 2, rel=0.05)
        assert worn[f"{rail}_limit"] == new[f"{rail}_limit"] and worn[f"{rail}_wear_mm"] > new[f"{rail}_wear_mm"]
    faster = run(f"curve,rail,side_mm,vertical_mm,year_laid\n{rows[0]},2029").iloc[0]
    assert faster.outer_correction > 1.3 and faster.outer_years_to_wear_limit < 0.8 * worn.outer_years_to_wear_limit


def test_a_rail_past_its_limit_has_no_life_left(run):
    found = run("curve,present_outer_side_mm\nC1,3.5").iloc[0]
    assert (found.outer_years_to_limit, found.outer_limit) == (0, "side wear") and "limit of wear today" in found.remark


def test_traffic_and_steel_are_those_of_the_place(run):
    usual, other = run().iloc[0], run(f"curve,mt_per_year,outer_grade\nC1,{2 * run().mt_per_year[0]},R350HT").iloc[0]
    assert other.inner_years_to_limit == pytest.approx(usual.inner_years_to_limit / 2, rel=0.15)
    assert other.outer_years_to_wear_limit > 1.3 * usual.outer_years_to_wear_limit / 2


def test_straights_get_a_life_on_request(run):
    route = ROUTE + "C2,500,320,left,30,30,100\n"
    found = run(route=route, straights=True, curves=["straight 1"]).iloc[0]
    assert (found.start_m, found.end_m, found.outer_limit, found.broken_rules) == (90, 500, "grinding", "")
    assert 0.5 < found.outer_years_to_limit * found.mt_per_year / (1.5 / 0.05 * 5) <= 1.05
