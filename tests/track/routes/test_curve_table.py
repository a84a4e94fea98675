from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.track import Track, sample_alignment
from railwear.track.routes import read_route

HEADER = "start_m,radius_m,turn,entry_transition_m,circle_length_m,exit_transition_m,cant_mm,gradient_permille\n"


def test_the_template_reads_without_warnings():
    route = read_route(Path(__file__).parents[3] / "config" / "route_template.csv")
    assert [(c.name, c.start_m, c.cant_mm) for c in route.curves] == [
        ("C1", 500, 110),
        ("C2", 1200, 70),
        ("C3", 2000, 35),
    ]
    assert route.warnings == []


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1200.5,400,left,50,100,50,80,5",
        "Line 4\n\nFrom (km);R [m];Hand;Spiral;Total length;Cant (m);Grade %\n1,2005;400;L;50;200;0,08;0,5",
        "起点里程,终点里程,曲线半径,转向,缓和曲线长,超高,坡度(‰)\nK1+200.5,K1+400.5,400,左,50,80,5",
        "chainage,radius,transition,circle,cant,gradient ‰\n1200.5,-400,50,100,80,5",
    ],
)
def test_spellings_give_the_same_curve(table, text):
    (c,) = table(text).curves
    assert (c.start_m, c.end_m, c.radius_m, c.circle_length_m, c.cant_mm, c.mean_gradient_permille) == pytest.approx(
        (1200.5, 1400.5, 400, 100, 80, 5)
    )
    assert c.turn == "left"


def test_compound_reverse_and_missing(table):
    route = table(HEADER + "0,400,R,50,100,30,80,\n180,800,R,0,100,40,40,\n320,500,L,40,60,40,0,\n900,500,L,0,60,0,,")
    compound, reverse, bare = route.curves
    assert [(arc.radius_m, arc.cant_mm) for arc in compound.arcs] == [(400, 80), (800, 40)]
    assert (compound.compound, reverse.compound, reverse.is_simple, bare.is_simple) == (True, False, False, True)
    assert [route.margins(curve, 30) for curve in route.curves] == [(0, 0), (0, 30), (30, 0)]
    assert (reverse.cant_mm, bare.cant_mm, bare.gradients_permille) == (0, None, None)
    assert Track(sections=route.sections_of(route.run_of(reverse), margin_m=30)).length_m == 490
    with pytest.raises(InputError, match="missing on curve 3"):
        route.sections()


def test_routes_go_by_name(table):
    text = "route,radius,transition,circle\nA,300,0,50\n,400,0,50\nB,500,0,50"
    assert [[curve.radius_m for curve in table(text, name).curves] for name in "AB"] == [[300, 400], [500]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "0,400,up,50,100,50,80,5", "line 2, turn: write left or right"),
        (HEADER + "0,,left,50,100,50,80,5", "line 2, radius_m: it is empty"),
        (HEADER + "0,400,left,50,100,50,80,5\n500,0,left,50,100,50,80,5", "line 3: it has cant but no radius"),
        (HEADER + "0,400,left,50,-1,50,80,5", "line 2: the circle"),
        ("radius,circle,entry_transition\n400,100,50", "add exit_transition_m"),
        ("radius,transition\n400,100", "add circle_length_m"),
        ("radius,transition,circle,cant\n400,50,100,0.08", "cant=cant_m"),
        ("radius_ft,transition,circle_ft\n1500,150,300", "transition: other columns are in feet"),
        ("radius,transition,circle,total_length\n400,50,100,500", "not the circle plus the transitions"),
        ("start,end,radius,transition\n0,300,400,50\n900,600,400,50", "other way in the curve at 900 m"),
        ("a,b\n1,2", "radius_m"),
    ],
)
def test_bad_tables_are_explained(table, text, message):
    with pytest.raises(InputError, match=message):
        table(text)


LENGTH = st.sampled_from([0, 0, 20, 75])
ROW = st.tuples(
    LENGTH,
    st.sampled_from([300, 900]),
    st.sampled_from("LR"),
    LENGTH,
    LENGTH,
    st.integers(0, 150),
    st.integers(-35, 35),
)


@settings(
    derandomize=True,
    phases=[Phase.generate],
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(ROW, min_size=1, max_size=5))
def test_any_line_can_be_simulated_and_keeps_its_length_and_turning(table, rows):
    text, reached = HEADER, 0
    for straight, radius, turn, entry, leaving, cant, gradient in rows:
        text += f"{reached + straight},{radius},{turn},{entry},100,{leaving},{cant},{gradient}\n"
        reached += straight + entry + 100 + leaving
    route = table(text)
    track = Track(sections=route.sections())
    assert track.length_m == pytest.approx(reached - rows[0][0])
    curvature, roll, _ = sample_alignment(track, np.arange(0.125, track.length_m, 0.25))
    turning = sum(e.length_m * (e.start_curvature + e.end_curvature) / 2 for e in route.layout.elements)
    assert curvature.sum() / 4 == pytest.approx(turning, abs=1e-4)
    assert np.abs(np.diff(roll)).max() < 0.002


def test_falling_chainage_is_followed(table):
    route = table("start,end,radius,entry_transition,exit_transition\n2000,1700,500,50,80\n3000,2700,400,40,90")
    assert [(c.start_m, c.end_m, c.entry_transition_m) for c in route.curves] == [(3000, 2700, 40), (2000, 1700, 50)]
    assert route.distance(1900) == 1100


def test_stations_in_feet(table):
    (curve,) = table("Station (feet),Radius (feet),Spiral (ft),Circle (ft)\n12+50,1500,150,300").curves
    assert (curve.start_m, curve.radius_m) == pytest.approx((381, 457.2))


def test_lengths_that_miss_the_end_are_told(table):
    assert "not as long as" in " ".join(table("start,end,radius,transition,circle\n0,300,400,50,300").warnings)


@pytest.mark.parametrize(("row", "message"), [(",300,300,150", "line 3, Type"), ("CIRCULARARC,,,50", "no radius")])
def test_a_total_or_an_arc_without_a_radius_is_no_segment(table, row, message):
    with pytest.raises(InputError, match=message):
        table(f"Type,StartRadiusOfCurvature,EndRadiusOfCurvature,Length\nCIRCULARARC,300,300,150\n{row}")


def test_kilometres_are_not_taken_for_metres(table):
    route = table("start,end,radius,transition\n12.3,12.8,600,0\n13.1,13.5,450,0")
    assert (route.length_m, route.curves[0].start_m) == (1200, 12300)
    assert "read as km" in " ".join(route.warnings)
    with pytest.raises(InputError, match="start=start_km"):
        table("start,radius,transition,circle\n12.3,600,60,200\n15.1,450,60,200")


@pytest.mark.parametrize("mark", ".,")
def test_kilometres_to_the_metre_between_semicolons(table, mark):
    (curve,) = table(f"Start (km);End (km);Radius;Transition\n12{mark}300;12{mark}800;600;60").curves
    assert (curve.start_m, curve.end_m) == pytest.approx((12300, 12800))


def test_two_headings_for_one_quantity_are_named(table):
    with pytest.raises(InputError, match="'Cant' and 'Superelevation' both give cant"):
        table("Cant,Superelevation,radius_m,transition_m,circle_length_m\n50,60,600,60,200")
