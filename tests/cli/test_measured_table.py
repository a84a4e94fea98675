import numpy as np
import pandas as pd
import pytest

from railwear.errors import InputError
from railwear.files.tables import write_table
from railwear.pipeline.cache import Cache
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.register.entries import Conditions, Simulators
from railwear.studies.register.reading import Register
from railwear.tasks.calibration.measured import read_measured
from railwear.tasks.measure import Measurement, tabulate
from railwear.tasks.prediction.curves import chosen_curves, read_tracks
from railwear.track.routes import CantChoice

HEADER = "curve,radius_m,cant_mm,tonnage_mt,outer_side_mm\n"
TRAFFIC = {"traffic": [{"vehicle": "metro_a", "speed_km_h": 70}], "wheel_ages": "new", "timetable": {"mt_per_year": 10}}


@pytest.fixture
def simulators(tmp_path):
    return Simulators(CurveSimulation.model_validate(TRAFFIC), Cache(tmp_path))


@pytest.fixture
def read(tmp_path, simulators):
    def read(text, *columns, **options):
        if text:
            (tmp_path / "wear.csv").write_text(text, encoding="utf-8")
        return read_measured(tmp_path / "wear.csv", simulators, columns, **options)

    return read


@pytest.fixture
def route(tmp_path, simulators):
    def route(heading="remark", first="", second=""):
        (tmp_path / "route.csv").write_text(
            f"name,start_m,radius_m,turn,transition_m,circle_length_m,cant_mm,{heading}\n"
            f"C1,100,300,left,50,100,110,{first}\nC2,900,500,right,50,100,80,{second}\n"
        )
        routes = read_tracks([tmp_path / "route.csv"], (), CantChoice(), ())
        return list(map(Register(routes, (), simulators.settings).applied_to, chosen_curves(routes)))

    return route


def write_survey(folder, *rows):
    """The table of railwear measure."""
    names = ("curve", "rail", "date", "side_mm", "vertical_mm", "datum_fixed")
    measured = [{"file": "a.ban", "grind_mm": 0.4, **dict(zip(names, row, strict=True))} for row in rows]
    unread = {"file": "b.ban", "datum_fixed": False, "error": "b.ban: the file is empty; save it again"}
    write_table(folder / "wear.csv", tabulate(map(Measurement, [*measured, unread])))


@pytest.mark.parametrize("header", ["R,Cant,MGT,High rail gauge face wear (mm)", "半径,超高,通过总重(Mt),上股侧磨"])
def test_usual_headings_and_adverse_cant(read, header):
    found = read(f"{header}\n900,-30,40,3\n1200,100,40,2\n")
    assert found.readings[["tonnes", "measured_mm"]].to_numpy().tolist() == [[4e7, 3], [4e7, 2]]
    assert [site.stretch.sections[2]["cant_mm"] for site in found.sites] == [-30, 100]
    assert "adverse" in " ".join(found.notes)
    assert ("metric tonnes" in " ".join(found.notes)) == ("MGT" in header)


def test_mgt_beside_feet_is_asked_about(read):
    text = "Radius (ft),Cant (mm),MGT,outer_side_mm\n900,30,40,3\n1200,100,40,2\n"
    with pytest.raises(InputError, match="MGT=tonnage_million_short_tons"):
        read(text)
    tonnes = read(text, "MGT=tonnage_million_short_tons").readings["tonnes"]
    assert tonnes[0] == pytest.approx(40e6 * 2000 * 0.45359237 / 1000)


def test_visits_to_one_curve_stay_together(read):
    found = read(HEADER + "A,400,90,10,1\nB,500,70,10,0.5\nA,400,90,20,2\nB,500,70,,0.7\n")
    assert found.readings["site"].tolist() == [0, 0, 1]
    assert "1 row(s) are passed over" in found.notes[0]


def test_each_vehicle_runs_at_the_lesser_of_its_own_speed_and_the_curves(read, simulators):
    found = read("radius_m,cant_mm,speed_km_h,tonnage_mt,outer_side_mm\n300,90,50,9,1\n900,90,130,9,1\n700,90,,9,1\n")
    speeds = [simulators[Conditions()].request(site.stretch).scenario.flows[0].run.speed for site in found.sites]
    assert 3.6 * np.array(speeds) == pytest.approx([50, 70, 70])


def test_wear_and_grinding_count_from_a_first_visit(read):
    found = read(
        "curve,radius_m,cant_mm,tonnage_mt,outer_side_mm,outer_wear_mm,inner_vertical_mm,ground_mm\n"
        "A,400,90,0,3,2.5,,0.5\nA,400,90,20,5,4.5,2,1.1\nB,500,70,10,,1,,\n"
    )
    expected = [("side", 5, 3, 0.6), ("vertical", 2, 1, 0.6), ("wear", 1, 0, np.nan)]  # A's inner rail has no start
    columns = ["part", "measured_mm", "first_mm", "ground_mm"]
    pd.testing.assert_frame_equal(found.readings[columns], pd.DataFrame(expected, columns=columns), check_dtype=False)


@pytest.mark.parametrize(
    ("register", "tonnage_mt", "expected_mt"),
    [
        (("year_laid", 2020, 2023), None, [50, 60, 30]),
        (("outer_year_laid,inner_year_laid,annual_tonnage_mt", "2024,2010,20", "2025,2020,"), None, [20, 40, 60]),
        (("carried_mt", 80, 20), None, [70, 80, 20]),
        ((), 40, [30, 40, 40]),
    ],
)
def test_the_table_of_measure_is_joined_with_a_route(read, route, tmp_path, register, tonnage_mt, expected_mt):
    write_survey(
        tmp_path,
        ("C1", "outer", "2026-07-02", 4.125, 1, True),
        ("C1", "outer", "2026-07-02", 3, 0.8, True),
        ("c01", "outer", "2025-07-02", 3.5, 0.9, True),
        ("C1", "inner", "2026-07-02", -4, 9, False),
        ("2", "inner", "2026-07-02", 0, 0.7, True),
        ("C7", "outer", "2026-07-02", 1, 1, True),
        ("", "", "", 1, 1, True),
    )
    found = read("", route=route(*register), tonnage_mt=tonnage_mt)
    side = found.readings[found.readings["part"] == "side"]
    assert [site.radius_m for site in found.sites] == [300, 500]
    assert side["measured_mm"].tolist() == [3.5, 4.125, 0]
    assert side["tonnes"].to_numpy() / 1e6 == pytest.approx(expected_mt, abs=0.1)
    assert found.readings["ground_mm"].isna().all()  # grind_mm is metal yet to be removed
    for said in ("1 row(s) whose datum is not fixed", "curve C7 is passed over", "1 row(s) that name no curve"):
        assert said in " ".join(found.notes)


@pytest.mark.parametrize(
    "dates", [("2024-03-20", "2026-03-20"), ("20/03/2024", "20/03/2026"), ("1.3.2024", "1.3.2026")]
)
def test_two_dated_visits_need_no_tonnage(read, route, tmp_path, dates):
    write_survey(tmp_path, *((name, "outer", dates[i], 2 + i, 1, True) for name in ("C1", "C2") for i in range(2)))
    side = read("", route=route()).readings.query("part == 'side'")
    assert side[["tonnes", "first_mm", "measured_mm"]].to_numpy() == pytest.approx(
        np.array([[2e7, 2, 3]] * 2), rel=0.01
    )


def test_the_table_of_measure_asks_for_what_it_lacks(read, route, tmp_path):
    write_survey(tmp_path, ("C1", "outer", "2026-01-01", 2, 1, True), ("C2", "outer", "2026-01-01", 2, 1, True))
    with pytest.raises(InputError, match="--route"):
        read("")
    with pytest.raises(InputError, match="--tonnage-mt"):
        read("", route=route())
    write_survey(tmp_path, ("C1", "outer", "08/07/2025", 2, 1, True), ("C2", "outer", "08/07/2025", 2, 1, True))
    with pytest.raises(InputError, match="either way"):
        read("", route=route())


def test_a_curves_own_steel_and_grease_count(read, route, tmp_path):
    write_survey(tmp_path, ("C1", "outer", "", 2, 1, True), ("C2", "outer", "", 2, 1, True))
    on_route = read("", route=route("rail_grade,lubrication", "R350HT,yes", ","), tonnage_mt=9)
    in_table = read(HEADER.strip() + ",rail_grade,lubrication\nA,400,90,10,1,R350HT,yes\nB,500,70,10,1,,\n")
    for first, second in (on_route.sites, in_table.sites):
        own = first.entry.conditions
        assert (own.grades, own.lubrication[0].kind) == (("R350HT", "R350HT"), "grease")
        assert second.entry.conditions == Conditions()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "A,400,90,10,1\nA,400,90,20,2\n", "give 2 to"),
        (HEADER + "A,400,90,10,1\nB,500,70,10,450\n", "line 3, outer_side_mm"),
        (HEADER + "A,400,90,56000000,1\nB,500,70,10,1\n", "line 2, tonnage_mt"),
        (HEADER + "A,0.4,90,10,1\nB,0.5,70,10,1\n", "the radius must be"),
        (HEADER + "A,400,90,10,0.004\nB,500,70,10,0.002\n", "check the unit"),
        (HEADER + "A,400,90,0,8\nA,400,90,10,1\nB,500,70,10,1\n", "line 3: .* renewed"),
        ("radius_m,cant_mm,outer_side_mm\n400,90,1\n", "tonnage_mt"),
        ("radius_m,tonnage_mt,outer_side_mm\n400,90,1\n", "no cant"),
        ("radius_m,cant_mm,tonnage_mt,depth\n400,90,1,1\n", "outer_side_mm"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
