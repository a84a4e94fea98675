import math

import numpy as np
import pytest

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.track import Track, sample_alignment
from railwear.track.routes import CantChoice, read_route, read_routes

PLAN = """<Line length="100."/><Spiral length="50" radiusStart="INF" radiusEnd="500" rot="ccw" spiType="bloss"/>
<Curve length="200" radius="500" rot="ccw"/><Spiral length="60" radiusStart="500" radiusEnd="0" rot="ccw"/>
<Line length="0"/><Line length="600"/>"""


def cant(value=90, shift=0, keys='curvature="ccw"', gauge=1.435):
    stations = {1000: 0, 1100 + shift: 0, 1150 + shift: value, 1350 + shift: value, 1410 + shift: 0, 2010: 0}
    rows = "".join(f'<CantStation station="{s}" appliedCant="{c}" speed="80" {keys}/>' for s, c in stations.items())
    return f'<Cant gauge="{gauge}">{rows}</Cant>'


def track(path, **keys):
    return validate(Track, {"route": {"file": path.name, **keys}}, "case.yaml", path.parent)


@pytest.mark.parametrize("more", [cant(), cant(0.09), cant(keys="")], ids=["mm", "m", "no side"])
def test_a_curve(landxml, more):
    profile = '<Profile><ProfAlign><PVI>1000 5</PVI><ParaCurve length="100">1250 10</ParaCurve><PVI>2010 2.4</PVI>'
    (curve,) = read_route(landxml(PLAN, more + profile + "</ProfAlign></Profile>")).curves
    assert (curve.start_m, curve.end_m, curve.turn, curve.radius_m) == (1100, 1410, "left", 500)
    assert (curve.entry_transition_m, curve.circle_length_m, curve.exit_transition_m) == (50, 200, 60)
    assert (curve.cant_mm, curve.cant_faults, curve.speed_km_h, curve.is_simple) == (90, (), 80, True)
    assert curve.gradients_permille == pytest.approx((20, -10))
    assert curve.mean_gradient_permille == pytest.approx((150 * 20 - 160 * 10) / 310)


def test_feet_and_inches(landxml):
    route = read_route(landxml(PLAN, cant(4, gauge=56.5), '<Imperial linearUnit="USSurveyFoot"/>'))
    (curve,) = route.curves
    assert (curve.radius_m, curve.cant_mm, curve.speed_km_h) == pytest.approx((152.4003, 101.6, 128.7475))
    assert route.other_gauge_mm is None


def test_dimensions_follow_from_points(landxml):
    plan = """<Line><Start>0 0</Start><End>30 0</End></Line>
    <Curve rot="cw"><Start>30 0</Start><Center>30 200</Center><End>230 200</End></Curve>"""
    assert read_route(landxml(plan)).length_m == pytest.approx(30 + 100 * math.pi)


def test_straights_fill_a_plan_that_lists_only_its_curves(landxml):
    arc = '<Curve rot="{}" radius="300" length="80" staStart="{}"><PI>0 0</PI></Curve>'
    path = landxml(arc.format("cw", 1100) + arc.format("ccw", 1400))
    path.write_text(path.read_text().replace('name="Up"', 'name="Up" length="600"'))
    route = read_route(path)
    assert [(c.start_m, c.straight_after_m) for c in route.curves] == [(1100, 220), (1400, None)]
    assert route.length_m == 600


@pytest.mark.parametrize("keys", ['staInternal="1200"', 'staBack="1200"'])
def test_station_equations(landxml, keys):
    more = cant().replace("1350", "5150").replace("1410", "5210").replace("2010", "5810")
    route = read_route(landxml(PLAN, f'<StaEquation staAhead="5000" {keys}/>' + more))
    assert (route.curves[0].end_m, route.curves[0].cant_faults, route.distance(5010)) == (5210, (), 210)
    with pytest.raises(InputError, match="not on the track"):
        route.distance(3000)


@pytest.mark.parametrize(
    ("more", "fault", "choice"),
    [
        ("", "missing", {"missing_cant_mm": 90}),
        (cant(keys='curvature="cw"'), "adverse", {"suspect_cant": "outer_rail"}),
        (cant(keys='curvature="ccw" adverse="true"'), "adverse", {"suspect_cant": "outer_rail"}),
        (cant(shift=120), "misplaced", {"suspect_cant": "outer_rail"}),
        (cant(shift=400), "misplaced", {"cant_mm": {1: 90}}),
        (cant(900), "above 200", {"cant_mm": {1: 90}}),
    ],
)
def test_doubtful_cant_needs_a_choice(landxml, more, fault, choice):
    path = landxml(PLAN, more)
    with pytest.raises(InputError, match=rf"{fault}.* curve 1 \(at 1100 m\)"):
        track(path)
    assert track(path, to_m=1090).length_m == 90
    chosen = track(path, **choice)
    assert chosen.sections == track(landxml(PLAN, cant())).sections
    assert [s.kind for s in chosen.sections] == ["straight", "transition", "curve", "transition", "straight"]


def test_a_ramp_that_passes_through_a_curve_is_not_its_cant(landxml):
    plan = '<Line length="400"/><Curve length="80" radius="4000" rot="ccw"/><Line length="400"/>'
    ramp = '<Cant><CantStation station="1000" appliedCant="{}" curvature="ccw"/>'
    ramp += '<CantStation station="1880" appliedCant="0" curvature="ccw"/></Cant>'
    assert read_route(landxml(plan, ramp.format(120))).curves[0].cant_faults == ("misplaced",)
    assert read_route(landxml(plan, ramp.format(0))).curves[0].cant_faults == ()


def test_adverse_cant_may_be_kept(landxml):
    route = read_route(landxml(PLAN, cant(-90))).with_cant(CantChoice(suspect_cant="as_read"))
    assert route.sections(route.curves[0].distance_m)[1].cant_mm == -90


def test_a_track_may_start_and_end_in_transitions(landxml):
    path = landxml(PLAN, cant())
    part = track(path, name="UP", from_m=1125, to_m=1380)
    curvature, roll, _ = sample_alignment(part, [0, 100, 255])
    assert curvature == pytest.approx([-1e-3, -2e-3, -1e-3])
    assert np.sin(roll) == pytest.approx([-0.03, -0.06, -0.03])
    assert validate(Track, part.model_dump(mode="json"), "again").sections == part.sections
    with pytest.raises(InputError, match="not both"):
        validate(Track, part.model_dump() | {"sections": [{"kind": "straight", "length_m": 1}]}, "case.yaml")


def test_another_gauge_must_be_set(landxml):
    with pytest.raises(InputError, match="1524 mm; set gauge_mm"):
        track(landxml(PLAN, cant(gauge=1.524)))


def test_one_faulty_track_does_not_bar_the_others(landxml):
    path = landxml(PLAN, others='<Alignment name="Down"><CoordGeom><Line length="x"/></CoordGeom></Alignment>')
    (route,) = read_routes(path)
    assert any("'Down'" in warning for warning in route.warnings)
    for name, message in [(None, "choose by name from 'Up', 'Down'"), ("Down", "length='x'"), ("Side", "no one track")]:
        with pytest.raises(InputError, match=message):
            read_route(path, name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk", "shift_jis", "big5"])
def test_encodings(landxml, encoding):
    path = landxml(PLAN)
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + path.read_text()
    path.write_bytes(text.replace('"Up"', '"上行線"').encode(encoding))
    assert read_route(path).name == "上行線"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><a>&d;</a>', "entities are refused"),
        ("<a>" * 200, "100 levels"),
        ("<LandXML><Units>", "not well-formed"),
        ("<LandXML/>", "no alignment"),
        ('<a><Alignment><CoordGeom><Line length="1"/></CoordGeom></Alignment></a>', "linearUnit"),
    ],
    ids=["entities", "deep", "cut", "empty", "no unit"],
)
def test_bad_files_are_explained(tmp_path, content, message):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(InputError, match=message):
        read_routes(tmp_path / "a.xml")


@pytest.mark.parametrize(
    ("plan", "more", "message"),
    [
        ('<Spiral rot="cw" length="50"/>', "", "element 1: the spiral has no radius"),
        ('<Curve rot="cw" length="50" radius="0"/>', "", "neither its dimensions"),
        (PLAN, "<Profile><ProfAlign><PVI>1000 0</PVI><PVI>2010 1.7e308</PVI></ProfAlign></Profile>", "1.7e308"),
    ],
)
def test_missing_dimensions_are_not_made_up(landxml, plan, more, message):
    with pytest.raises(InputError, match=message):
        read_route(landxml(plan, more))


def test_speed_stations_mix_with_cant_stations(landxml):
    plan = '<Curve rot="cw" radius="900" length="100"/><Line length="100"/><Curve rot="cw" radius="300" length="100"/>'
    speeds = (
        '<Cant><CantStation station="1000" appliedCant="0" speed="120"/><SpeedStation station="1150" speed="60"/>'
        '<CantStation station="1200" appliedCant="0" speed="0"/></Cant>'
    )
    assert [curve.speed_km_h for curve in read_route(landxml(plan, speeds)).curves] == [120, 60]


@pytest.mark.parametrize("rot", ["cw", "ccw"])
@pytest.mark.parametrize(
    "element",
    [
        '<Curve rot="{}" length="157.08"><Start>0 0</Start><Center>0 100</Center><End>100 100</End></Curve>',
        '<Spiral rot="{}" radiusEnd="500" length="60"><Start>0 0</Start><PI>40 0</PI><End>59.98 1.2</End></Spiral>',
    ],
)
def test_rot_is_checked_against_points_that_turn_from_north_to_east(landxml, element, rot):
    assert ("rot disagrees" in " ".join(read_route(landxml(element.format(rot))).warnings)) == (rot == "ccw")


def test_the_unit_of_a_small_cant_may_be_stated(landxml):
    path = landxml(PLAN, cant(0.5, gauge=56.5), '<Imperial linearUnit="foot"/>')
    assert '--column "cant=in"' in " ".join(read_route(path).warnings)
    assert read_route(path, columns=["cant=in"]).curves[0].cant_mm == pytest.approx(12.7)
    with pytest.raises(InputError, match="does not apply"):
        read_route(path, columns=["R=radius_m"])
