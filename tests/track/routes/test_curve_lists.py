"""Curve lists as railways keep them, and the questions that they raise."""

import shlex

import openpyxl
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.track import Track
from railwear.track.routes import read_route, read_routes

PLAIN = "start_m,radius_m,transition_m,circle_length_m,cant_mm,{}\n100,500,60,120,80,{}\n700,800,60,120,50,{}"


def figures(route):
    return [
        (round(c.start_m), c.turn, round(c.radius_m), round(c.entry_transition_m), round(c.circle_length_m), c.cant_mm)
        for c in route.curves
    ]


def offered(table, text):
    """The entries that a refusal offers, which are the same for a shell and for YAML."""
    with pytest.raises(InputError) as refusal:
        table(text)
    *_, options, setting = str(refusal.value).splitlines()
    entries = shlex.split(options)[1::2]
    assert yaml.safe_load(setting.split("YAML, ")[1]) == {"columns": entries}
    return entries


@pytest.mark.parametrize(
    "text",
    [
        "From,To,Dir,R,Cant,Spiral,Length\n7.200,7.500,LH,600,70,50,300\n8.000,8.400,RH,900,40,50,400",
        "From,To,L/R,R,Cant,Spiral,Length\n7200,7500,L,600,70,50,200\n8000,8400,R,900,40,50,300",
        "km von;km bis;Bogenrichtung;Halbmesser;Überhöhung;Übergangsbogen\n7,2;7,5;li;600;70;50\n8;8,4;re;900;40;50",
        "von;bis;Richtung;Radius;Überhöhung;Klothoide\n7,200;7,500;links;600;70;50\n8,000;8,400;rechts;900;40;50",
        "曲线表\n序号,里程,,偏向,半径,超高,缓和曲线长,\n,起点,终点,,(m),(mm),前,后\n"
        "1,K7+200,K7+500,左偏,600,70,50,50\n2,K8+000,K8+400,右偏,900,40,50,50\n合计,,,,,,100,100",
        "Start,End,Radius,Hand,Cant,Transition\nWest junction\n7200,7500,600,L,70,50\n7500,8000,straight,-,0,0\n"
        "Note 2: relaid, see plan\n8000,8400,900,R,40,50\nTotal,,750,,,100",
        "Type,Start,Length,Radius,Cant\nClothoid,7200,50,,\nArc,7250,200,-600,70\nClothoid,7450,50,,\n"
        "Straight,7500,500,,\nClothoid,8000,50,900,\nArc,8050,300,900,40\nClothoid,8350,50,900,",
        "Start,Radius (m),Turn,Cant (mm),Transition (m),Circle (m)\n4m 834y,600,L,70,50,200\n4m 1709y,900,R,40,50,300",
    ],
    ids=["km", "length of circle", "German", "German without units", "two header rows", "notes", "elements", "yards"],
)
def test_ledgers_give_the_same_curves(table, text):
    assert figures(table(text)) == [(7200, "left", 600, 50, 200, 70), (8000, "right", 900, 50, 300, 40)]


def test_straights_set_the_tracks_ends_and_absent_transitions_are_told(table):
    route = table("start,end,radius\n0,200,0\n200,500,-650\n500,900,∞")
    assert (route.length_m, figures(route)) == (900, [(200, "left", 650, 0, 300, None)])
    assert "no transitions" in " ".join(route.warnings)
    assert figures(table("length,radius\n200,0\n300,-650\n400,0")) == figures(route)


def test_a_north_american_list(table):
    route = table(
        "Begin MP,End MP,Degree,Hand,Spiral (ft),Curve length (ft),Ea (in),Grade (%)\n"
        "3.10,3.29,5°43'55\",L,200,1000,2 1/2,-0.8"
    )
    (curve,) = route.curves  # 5.732 degrees over a chord of 100 ft are 1000 ft of radius
    assert (curve.start_m, curve.radius_m, curve.circle_length_m) == pytest.approx((4989, 304.8, 182.88), abs=0.05)
    assert (curve.cant_mm, curve.mean_gradient_permille) == pytest.approx((63.5, -8))


def test_tracks_by_line_track_and_direction(table, tmp_path):
    text = "line,direction,turn,start_m,radius_m,circle_m\nL1,Up,L,0,300,90\nl1.,Down,L,0,304,90\n,up,R,500,400,90"
    assert [curve.radius_m for curve in table(text, "up").curves] == [300, 400]
    assert [route.name for route in read_routes(tmp_path / "curves.csv")] == ["L1 Up", "L1 Down"]


def test_each_sheet_is_a_track(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Stations"])
    for name, radius in (("Up", 500), ("Down", 504), ("Vertical curves", 9000)):
        sheet = book.create_sheet(name)
        sheet.append(["start_m", "end_m", "radius_m"])
        sheet.append([0, 200, radius])
    book.save(tmp_path / "line.xlsx")
    up, down = read_routes(tmp_path / "line.xlsx")
    assert [(route.name, route.curves[0].radius_m) for route in (up, down)] == [("Up", 500), ("Down", 504)]
    assert "sheets not read: Sheet, Vertical curves" in up.warnings


@pytest.mark.parametrize(
    ("heading", "cells", "field", "values"),
    [
        ("Vmax km/h", (80, ""), "speed_km_h", [80, None]),
        ("Speed limit (mph)", (50, 25), "speed_km_h", [80.4672, 40.2336]),
        ("gauge", (1.067, 1.067), "gauge_mm", [1067, 1067]),
        ("轨距加宽", (0, 5), "gauge_mm", [None, 1440]),
        ("Gradient 1 in X", (200, -50), "mean_gradient_permille", [5, -20]),
        ("Gradient", ("1 in 80", "level"), "mean_gradient_permille", [12.5, 0]),
        ("Grade", ("R260", "350HT"), "mean_gradient_permille", [None, None]),
        ("Curve", ("L", "R"), "turn", ["left", "right"]),
        ("方向", ("左", "右"), "turn", ["left", "right"]),
    ],
)
def test_further_columns_are_used(table, heading, cells, field, values):
    route = table(PLAIN.format(heading, *cells))
    assert [getattr(curve, field) for curve in route.curves] == pytest.approx(values)
    assert "not used" not in " ".join(route.warnings)


@pytest.mark.parametrize(
    ("heading", "cells", "entry"),
    [
        ("Bend", ("left", "right"), "Bend=turn"),
        ("", ("L", "R"), "#6=turn"),
        ("Direction", (-1, 1), "Direction=turn"),
        ("Rd", ("Up", "Down"), "Rd=bound"),
        ("Trk No", (1, 2), "Trk No=track"),
        ("Freight line speed (mph)", (40, 50), "Freight line speed (mph)=speed_mph"),
        ("Gauge as laid", (1000, 1000), "Gauge as laid=gauge"),
        ("Grade", (2.5, 1), "Grade=gradient_permille"),
        ("Ruling $(gradient)", (2.5, 1), "Ruling (gradient)=gradient"),
    ],
)
def test_a_doubtful_column_is_asked_about_and_may_be_set_aside(table, heading, cells, entry):
    text = PLAIN.format(heading, *cells)
    assert offered(table, text) == [entry]
    assert len(table(text, columns=[entry.split("=")[0] + "=ignore"]).curves) == 2


def test_the_offered_line_reads_the_table(table, tmp_path):
    text = "Radus (ft),Circle (ft)\n1000,500"
    assert table(text, columns=offered(table, text)).curves[0].radius_m == pytest.approx(304.8)
    route = {"file": "curves.csv", "columns": {"Radus": "radius"}, "missing_cant_mm": 0}
    assert validate(Track, {"route": route}, "case.yaml", tmp_path).length_m == pytest.approx(152.4)


def test_a_heading_that_ends_in_in_is_not_in_inches(table):
    columns = ["Ease In=entry_transition", "Ease Out=exit_transition"]
    assert table("radius,circle,Ease In,Ease Out\n400,90,50,60", columns=columns).length_m == 200


@pytest.mark.parametrize("entry", ["Grade=%", "gradient=percent", "#6=gradient_percent", " grade = Gradient (%)"])
def test_ways_to_state_a_unit(table, entry):
    assert table(PLAIN.format("Grade", 2.5, 1), columns=[entry]).curves[0].mean_gradient_permille == 25


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab=#$`'\\!-%曲 ", max_size=8))
def test_any_heading_can_be_mapped_by_the_offered_line(table, noise):
    text = PLAIN.format(f"{noise} speed x (km/h)", 70, 90)
    assert [curve.speed_km_h for curve in table(text, columns=offered(table, text)).curves] == [70, 90]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("Grade", "not HEADING=NAME"),
        ("Grad=gradient_percent", "no column is headed 'Grad'; choose from 'Grade'"),
        ("Grade=gradient_procent", "choose from gradient_percent"),
        ("gradient_percent=Grade", "heading comes first"),
    ],
)
def test_a_faulty_mapping_is_explained(table, entry, message):
    with pytest.raises(InputError, match=message):
        table(PLAIN.format("Grade", 2.5, 1), columns=[entry])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("radius_m,circle_m,cant_mm,speed\n500,90,0.08,8000", r"(?s)0\.08 mm is too small.*8000 is outside"),
        (PLAIN.format("gauge_mm", 1435, 14), "line 3, gauge_mm: give the whole gauge"),
        ("start_m,radius_m,circle_m,Road code\n0,500,200,A\n4,504,200,B", "on top of each other|several tracks"),
        ("start_m,end_m,radius_m\n0,200,500\n900,1100,600\n4,204,504", "at 0 and 4 m lie on top of each other"),
        ("start,end,radius,total length\n3.10,3.35,500,402", "start=start_mile"),
        ("start_m,end_m,radius,total length\n3.1,3.5,500,400", "start_m=start_km"),
        ("radius,circle\n(furlongs),(furlongs)\n20,10", "is unknown"),
        ("type,start_m,length_m,radius_m\narc,0,90,500\ntransition,400,200,800", "line 3: the transition joins no"),
        ("type,length_m,radius_m\nstraight,90,0\nUB,50,500\narc,90,500", "line 3, type: write straight"),
        ("colour,size\n1,2", r"'colour', 'size'\. config/route_template\.csv"),
    ],
)
def test_a_wrong_route_is_refused(table, text, message):
    with pytest.raises(InputError, match=message):
        table(text)


def test_each_curve_knows_its_rows(table):
    route = table(
        "name,start_m,radius_m,turn,circle_m,rail_grade,present_outer_side_mm\n"
        "# 3,900,400,L,90,R350HT,2.5\n# 1,0,800,R,90,R260,\n# 2,90,300,R,90,R260,7\n# 4 is being relaid"
    )
    assert [curve.rows for curve in route.curves] == [(2, 1), (0,)]
    assert route.table.quantity("present_outer_side", blanks=True)[[2, 0]].tolist() == [7, 2.5]
    assert route.table.text("rail_grade")[0] == "R350HT"
    assert "not used" not in " ".join(route.warnings)


def test_a_workbook_of_segments(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["in our export", "Radius", "Radius", "Length"],
        ["Type", "Start Radius Of Curvature", "End Radius Of Curvature", "Segment Length (ft)"],
        ["CIRCULARARC", 500, 500, 1000],
        ["Total", None, None, 1000],
        ["working"],
        ["LINE", 0, 0, 7],
    ):
        book.active.append(row)
    sheet = book.create_sheet("Slopes")
    sheet.append(["Start Dist Along", "Horizontal Length", "Start Gradient", "End Gradient"])
    sheet.append([0, 304.8, 0.01, 0.01])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="other columns are in feet"):
        read_route(tmp_path / "t.xlsx")
    route = read_route(tmp_path / "t.xlsx", columns=[f"{end} Radius Of Curvature=m" for end in ("Start", "End")])
    assert (route.length_m, route.curves[0].mean_gradient_permille) == pytest.approx((304.8, 10))
