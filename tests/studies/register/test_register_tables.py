import pytest

from railwear.errors import InputError
from railwear.profiles import load_profile, write_profile
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.register.entries import Entry, RailPast
from railwear.studies.register.places import RouteCurve, places_of
from railwear.studies.register.reading import Register
from railwear.track.routes import read_route

ROUTE = """name,start_m,radius_m,turn,transition_m,circle_length_m,cant_mm{}
C1,500,350,right,50,100,100{}
C2,1500,600,left,50,100,60{}
"""
TRAINS = [{"name": name, "consist": [{"vehicle": "metro_a"}], "mt_per_year": 5} for name in ("Stopping", "Goods")]


@pytest.fixture
def read(tmp_path):
    def entries(*tables, beside=("", "", "")):
        (tmp_path / "route.csv").write_text(ROUTE.format(*beside))
        paths = [tmp_path / f"register{number}.csv" for number in range(len(tables))]
        for path, text in zip(paths, tables, strict=True):
            path.write_text(text)
        route = read_route(tmp_path / "route.csv")
        register = Register({"main": route}, paths, CurveSimulation(trains=TRAINS), 2030)
        rows = {place.name: register.applied_to(RouteCurve("main", route, place)) for place in places_of(route)}
        return {name: row.entry for name, row in rows.items()} | {"rows": rows, "notes": " ".join(register.notes)}

    return entries


def test_columns_of_the_curve_table_and_both_layouts_beside_it_agree(read):
    headings = "grade,year laid,lubrication,present_outer_side_mm,present_inner_vertical_mm"
    within = read(beside=(f",{headings}", ",r350 ht,2020,yes,4.5,2", ",,,,,"))
    wide = read(f"curve,{headings}\n1,R350HT,2020-06-01,grease,4.5,2\n")
    long = read(
        "Curve;Rail;Steel;Laid;Lubrication;Side wear (mm);Vertical (mm)\n"
        "c1;High;R350HT;2020;grease;4,5;\nc1;right;R350HT;2020;dry;;2\n"
    )
    assert within["C1"] == wide["C1"] == long["C1"] and within["C2"] == Entry()
    assert within["C1"].pasts == (
        RailPast(2020, None, 4.5, None, None, 2030),
        RailPast(2020, None, None, 2, None, 2030),
    )
    assert [own and own.kind for own in within["C1"].conditions.lubrication] == ["grease", None]


def test_a_curve_overrules_a_stretch_and_that_the_whole_line(read):
    found = read(
        "curve,start_km,end_km,year_laid,mt_per_year,trains,gauge_mm\n"
        "C2,,,2025,,,1440\n,0.8,2,2010,3,goods,\nall,,,2000,,,\n"
    )
    assert [found[name].pasts[0].year_laid for name in ("C1", "straight 1", "C2")] == [2000, 2010, 2025]
    assert (found["C2"].conditions.mt_per_year, found["C2"].conditions.trains) == (3, ("goods",))
    assert found["C1"].conditions.mt_per_year is None and found["rows"]["C2"].curve.gauge_mm == 1440


def test_the_table_of_measure_gives_the_worst_of_the_latest_year_and_names_what_it_leaves(read):
    found = read(
        "file,curve,rail,date,side_mm,vertical_mm,corner_mm,datum_fixed,gauge_side,warnings,error\n"
        "a,C1,outer,2028-01-05,9,3,1,True,y<0,,\nb,C1,outer,2029-01-05,5,-0.02,1,True,y<0,,\n"
        "c,C1,outer,2029-03-05,6,0,1,True,y<0,,\nd,C2,outer,2029-01-05,8,2,1,False,y<0,,\ne,,,,1,1,1,True,y<0,,\n"
    )
    assert found["C1"].pasts[0] == RailPast(side_mm=6, vertical_mm=0, year_measured=2029) and found["C2"] == Entry()
    assert "(line 5): the datum is not fixed" in found["notes"] and "(line 6)" in found["notes"]
    assert "not used" not in found["notes"]


def test_a_measurement_of_an_earlier_rail_is_passed_over(read):
    found = read("curve,year_laid\nC1,2029\n", "curve,rail,side_mm,date\nC1,outer,13,2027-05-01\n")
    assert found["C1"].pasts[0] == RailPast(2029) and "before the outer rail was laid" in found["notes"]


def test_a_profile_without_a_datum_is_not_taken_for_unworn(read, tmp_path):
    write_profile(load_profile("CHN60", "rail"), tmp_path / "top.ban")
    with pytest.raises(InputError, match=r"line 2.*datum"):
        read("curve,outer_profile\nC1,top.ban\n")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("curve,grade\nC9,R260", "line 2: no curve has that name"),
        ("curve,grade\nC1,R999", "line 2, grade: found 'R999'"),
        ("curve,grade\nC1,R260\nC1,R350HT", "line 3: the grade of C1 differs"),
        ("curve,side_mm\nC1,3", "write outer or inner"),
        ("curve,rail,side_mm\nC1,top,3", "write outer, inner"),
        ("curve,rail,side_mm\nC1,outer,45", "outside"),
        ("curve,rail,sidewaer\nC1,outer,4", "--register-column"),
        ("curve,year_laid\nC1,19", "four digits"),
        ("curve,year_laid\nC1,2040", "after 2030"),
        ("curve,lubrication\nC1,sometimes", "write dry, grease"),
        ("curve,section\nC1,61E9", "give one of"),
        ("curve,trains\nC1,Express", "Stopping, Goods"),
        ("start,end,year_laid\n0.5,2,2020", "check the unit"),
        ("curve,colour\nC1,red", "says nothing of the rails"),
    ],
)
def test_a_fault_is_named_with_its_place(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table + "\n")
