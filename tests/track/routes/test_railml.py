import pytest

from railwear.errors import InputError
from railwear.track import Track
from railwear.track.routes import read_route


@pytest.fixture
def railml(tmp_path):
    def read(points, more="", ends=("", ""), version="2.4"):
        radii = "".join(
            f'<radiusChange pos="{pos}" radius="{radius}" superelevation="{cant}" geometryElementDescription="{kind}"/>'
            for pos, radius, cant, kind in points
        )
        (tmp_path / "line.railml").write_text(
            f'<railml version="{version}" xmlns="urn:railml"><infrastructure><tracks><track id="t" name="Up">'
            f'<trackTopology><trackBegin pos="0" {ends[0]}/><trackEnd pos="600" {ends[1]}/></trackTopology>'
            f"<trackElements><radiusChanges>{radii}</radiusChanges>{more}</trackElements></track>"
            '<track id="siding"/></tracks></infrastructure></railml>'
        )
        return read_route(tmp_path / "line.railml")

    return read


BARE = [(0, 0, "", ""), (100, 400, 90, ""), (400, 0, "", "")]


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0, 0, ""), (100, 0, 0, "TS_clothoide"), (150, -400, 90, "SC"), (340, -400, 90, "CS"), (400, 0, 0, "ST")],
        [(0, 0, "", ""), (100, -400, 90, "clothoide"), (150, -400, 90, ""), (340, 0, 0, "clothoide"), (400, 0, 0, "")],
    ],
    ids=["radius at the point", "radius led to"],
)
def test_a_curve_with_transitions(railml, points):
    route = railml(
        points,
        '<gradientChange pos="0" slope="-12"/><gaugeChange pos="0" value="1435"/><speedChange pos="0" dir="up" '
        'vMax="100"/><speedChange pos="90" dir="up" vMax="70"/><speedChange pos="120" dir="down" vMax="40"/>',
    )
    (c,) = route.curves
    assert (c.turn, c.radius_m, c.entry_transition_m, c.circle_length_m, c.exit_transition_m) == (
        "left",
        400,
        50,
        190,
        60,
    )
    assert (c.cant_mm, c.mean_gradient_permille, c.speed_km_h, c.gauge_mm) == pytest.approx((90, -12, 70, 1435))
    assert (route.warnings, Track(sections=route.sections()).length_m) == ([], 600)


def test_what_is_absent_is_told(railml):
    route = railml([(100, 400, "", ""), (400, 0, "", "")])
    assert (route.length_m, route.curves[0].turn, route.curves[0].cant_faults) == (600, "right", ("missing",))
    assert all(text in " ".join(route.warnings) for text in ("no transitions", "first 100 m"))


def test_chainage_falls_and_jumps(railml):
    jump = '<mileageChange pos="200" absPosIn="4800" absPos="9000"/>'
    (curve,) = railml(BARE, jump, ('absPos="5000"', 'absPos="9400"')).curves
    assert (curve.start_m, curve.end_m) == (4900, 9200)


@pytest.mark.parametrize(
    ("points", "version", "message"),
    [
        (BARE, "3.1", "railML 3"),
        ([], "2.2", "no track of this railML file has a radiusChange"),
        ([(900, 400, 90, "")], "2.2", "between its begin and its end"),
        ([(0, 400, 0.09, "")], "2.2", "gives it in mm"),
        ([(0, "big", 0, "")], "2.2", "radius='big'"),
    ],
)
def test_bad_files_are_explained(railml, points, version, message):
    with pytest.raises(InputError, match=message):
        railml(points, version=version)
