import sys

import pytest

from railwear.errors import InputError
from railwear.files.tables import write_table
from railwear.track.routes import read_route

SEGMENTS = [
    "IFCALIGNMENTHORIZONTALSEGMENT($,$,$,0.,0.,500000.,50000.,$,.SINECURVE.)",
    "IFCALIGNMENTHORIZONTALSEGMENT($,$,$,0.05,500000.,500000.,100000.,$,.CIRCULARARC.)",
    "IFCALIGNMENTCANTSEGMENT($,$,0.,50000.,0.,-45.,0.,45.,.SINECURVE.)",
    "IFCALIGNMENTCANTSEGMENT($,$,50000.,100000.,-45.,$,45.,$,.CONSTANTCANT.)",
]
STATION = """#30=IFCREFERENT('r',$,$,$,$,$,$,.STATION.);#31=IFCRELNESTS('n',$,$,$,#4,(#30));
#32=IFCPROPERTYSINGLEVALUE('Station',$,IFCLENGTHMEASURE(2000000.),$);
#33=IFCPROPERTYSET('s',$,'Pset_Stationing',$,(#32));#34=IFCRELDEFINESBYPROPERTIES('d',$,$,$,(#30),#33);"""


def model(path, schema="IFC4X3_ADD2", draft_start="", more=STATION):
    segments = "\n".join(
        f"#{10 + i}={text};#{20 + i}=IFCALIGNMENTSEGMENT('s{i}',$,$,$,$,$,$,#{10 + i});"
        for i, text in enumerate(SEGMENTS)
    )
    path.write_text(f"""ISO-10303-21;
HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('{schema}'));ENDSEC;
DATA;
#1=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);#2=IFCUNITASSIGNMENT((#1));#3=IFCPROJECT('p',$,$,$,$,$,$,$,#2);
#4=IFCALIGNMENT('a',$,'Main',$,$,$,$,$);#5=IFCALIGNMENTHORIZONTAL('h',$,$,$,$,$,${draft_start});
#6=IFCALIGNMENTCANT('c',$,$,$,$,$,$,1500.);#7=IFCRELNESTS('n1',$,$,$,#4,(#5,#6));
#8=IFCRELNESTS('n2',$,$,$,#5,(#20,#21));#9=IFCRELNESTS('n3',$,$,$,#6,(#22,#23));
{segments}{more}
ENDSEC;
END-ISO-10303-21;""")
    return path


@pytest.mark.parametrize(
    "keys", [{}, {"schema": "IFC4X3"}, {"schema": "IFC4x3_RC4", "draft_start": ",2000000.", "more": ""}]
)
def test_a_curve_in_millimetres(tmp_path, keys):
    pytest.importorskip("ifcopenshell")
    (c,) = read_route(model(tmp_path / "a.ifc", **keys)).curves
    assert (c.start_m, c.radius_m, c.turn, c.entry_transition_m, c.circle_length_m) == (2000, 500, "left", 50, 100)
    assert (c.cant_mm, c.cant_faults, c.gradients_permille) == (90, (), None)


def test_bad_models_are_explained(tmp_path):
    pytest.importorskip("ifcopenshell")
    with pytest.raises(InputError, match="schema is 'IFC2X3'"):
        read_route(model(tmp_path / "a.ifc", "IFC2X3"))
    with pytest.raises(InputError, match="early draft"):
        read_route(model(tmp_path / "a.ifc", "IFC4X3_RC1", more="#40=IFCALIGNMENT2DHORIZONTAL($,());"))
    text = model(tmp_path / "a.ifc").read_text()
    for broken, message in [(text[:700], "cut short"), (text.replace("50000.,$,.SINE", "$,$,.SINE"), "breaks")]:
        (tmp_path / "a.ifc").write_text(broken)
        with pytest.raises(InputError, match=message):
            read_route(tmp_path / "a.ifc")


def test_the_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ifcopenshell", None)
    with pytest.raises(InputError, match="pip install ifcopenshell"):
        read_route(model(tmp_path / "a.ifc"))


def test_segment_tables_are_read_together_and_checked_against_headings(tmp_path):
    plan, cant = tmp_path / "Yard_Horizontal.csv", tmp_path / "Yard_cant.csv"
    radii = {f"{end} Radius of Curvature": [500, 0] for end in ("Start", "End")}
    write_table(plan, {"Segment Length": [100, 20], "Start Direction": [0.3, 0.1], **radii})
    heights = {f"{end} Cant {side}": [h] for end in ("Start", "End") for side, h in (("left", 0), ("right", 0.05))}
    write_table(cant, {"Start Dist Along": [0], "Horizontal Length": [100], **heights})
    route = read_route(cant)
    assert (route.name, route.files, route.curves[0].cant_mm) == ("Yard", (plan, cant), 50)
    assert "disagrees with the change of heading at 0 m" in route.warnings[0]


def referent(number, kind, along_m, station_m, more=""):
    a, b, c, d, e, f, g, h = (f"#{100 * number + i}" for i in range(8))
    return (
        f"{a}=IFCPOINTBYDISTANCEEXPRESSION(IFCLENGTHMEASURE({1000 * along_m}.),$,$,$,$);"
        f"{b}=IFCAXIS2PLACEMENTLINEAR({a},$,$);{c}=IFCLINEARPLACEMENT($,{b},$);"
        f"{d}=IFCREFERENT('r{number}',$,$,$,$,{c},$,.{kind}.);{e}=IFCRELNESTS('m{number}',$,$,$,#4,({d}));"
        f"{f}=IFCPROPERTYSINGLEVALUE('Station',$,IFCLENGTHMEASURE({1000 * station_m}.),$);"
        f"{g}=IFCPROPERTYSET('p{number}',$,'Pset_Stationing',$,({f}{more}));"
        f"{h}=IFCRELDEFINESBYPROPERTIES('d{number}',$,$,$,({d}),{g});"
    )


FALLS = "#50=IFCPROPERTYSINGLEVALUE('HasIncreasingStation',$,IFCBOOLEAN(.F.),$);"


@pytest.mark.parametrize(
    ("referents", "end_m"),
    [
        (FALLS + referent(1, "STATION", 0, 900, ",#50") + referent(2, "STATION", 40, 860), 750),
        (referent(1, "STATION", 0, 0) + referent(2, "STATION", 40, 7000) + referent(3, "POSITION", 50, 50), 7110),
        (referent(1, "POSITION", 50, 350), 450),
    ],
    ids=["falling", "key point", "key points alone"],
)
def test_stationing(tmp_path, referents, end_m):
    pytest.importorskip("ifcopenshell")
    assert read_route(model(tmp_path / "a.ifc", more=referents)).curves[0].end_m == pytest.approx(end_m)


@pytest.mark.parametrize(
    ("distance", "gauge_mm"), [("1500.", 1435), ("1435.", 1435), ("1.5", 1435), ("1060.", 1000), ("1137.", 1067)]
)
def test_the_gauge_follows_from_the_rail_head_distance(tmp_path, distance, gauge_mm):
    pytest.importorskip("ifcopenshell")
    path = model(tmp_path / "a.ifc")
    path.write_text(path.read_text().replace("$,1500.)", f"$,{distance})"))
    assert read_route(path).curves[0].gauge_mm == gauge_mm


@pytest.mark.parametrize("right", ["45000.", "0.045"])
def test_each_rails_cant_may_have_its_own_unit(tmp_path, right):
    pytest.importorskip("ifcopenshell")
    path = model(tmp_path / "a.ifc")
    path.write_text(path.read_text().replace(",45.,", f",{right},"))
    route = read_route(path)
    assert route.curves[0].cant_mm == pytest.approx(90)
    assert "the right rail's cant" in " ".join(route.warnings)
