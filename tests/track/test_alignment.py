import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.track import Track, sample_alignment


def straight(length=100, **keys):
    return {"kind": "straight", "length_m": length, **keys}


def transition(length=100, **keys):
    return {"kind": "transition", "length_m": length, **keys}


def curve(length=100, radius=500, **keys):
    return {"kind": "curve", "length_m": length, "radius_m": radius, **keys}


def track(*sections, **keys):
    return validate(Track, {"sections": list(sections), **keys}, "case.yaml")


@pytest.mark.parametrize(("shape", "quarter"), [("linear", 0.25), ("cubic", 5 / 32)])
@pytest.mark.parametrize(("turn", "sign"), [("right", 1), ("left", -1)])
def test_a_transition_leads_into_a_curve_that_continues_off_the_end(shape, quarter, turn, sign):
    line = track(straight(), transition(shape=shape), curve(cant_mm=120, turn=turn))
    curvature, roll, slope = sample_alignment(line, [-50, 50, 125, 150, 250, 999])
    share = sign * np.array([0, 0, quarter, 0.5, 1, 1])
    assert curvature == pytest.approx(share / 500)
    assert roll == pytest.approx(np.arcsin(share * 120 / 1500))
    assert not slope.any()


def test_compound_and_reverse_curves():
    left = curve(turn="left")
    line = track(curve(radius=250), transition(), curve(), transition(30), transition(70), left)
    curvature, _, _ = sample_alignment(line, [-1, 150, 315, 330, 365])
    assert curvature * 500 == pytest.approx([2, 1.5, 0.5, 0, -0.5])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    lengths=st.tuples(*[st.floats(20, 200)] * 3),
    radius=st.floats(100, 8000),
    shape=st.sampled_from(["linear", "cubic"]),
    repeat=st.integers(1, 3),
)
def test_the_heading_turns_by_the_deflection_angle(lengths, radius, shape, repeat):
    a, b, c = lengths
    line = track(straight(), transition(a, shape=shape), curve(b, radius), transition(c), repeat=repeat)
    s = np.linspace(-10, line.length_m + 10, 20_000)
    heading = np.trapezoid(sample_alignment(line, s)[0], s)
    assert heading == pytest.approx(repeat * (a / 2 + b + c / 2) / radius, rel=1e-5)


def test_gradients_carry_on_and_are_rounded_about_the_joint():
    up, down = straight(gradient_permille=10), straight(gradient_permille=-10)
    line = track(up, straight(), down, straight(), vertical_radius_m=5000, repeat=2)
    slope = sample_alignment(line, [-5, 150, 175, 200, 250, 350, 400, 550, 900])[2]
    assert slope * 1e3 == pytest.approx([10, 10, 5, 0, -10, -10, 0, 10, -10])


@pytest.mark.parametrize("text", ['"1:20"', "1/20", "0.05", "5e-2", "1 / 20.0"])
def test_inclination_may_be_a_ratio(text):
    assert track(straight(), rail_inclination=yaml.safe_load(text)).rail_inclination == 0.05


@pytest.mark.parametrize(
    ("sections", "keys", "message"),
    [
        ([straight()], {"rail_inclination": 40}, "slope of at most"),
        ([straight()], {"rail_inclination": "1:0"}, "rail_inclination"),
        ([straight(), curve(cant_mm=90)], {}, r"90 mm from sections\[0\] to sections\[1\]; put a transition"),
        ([curve(cant_mm=90), curve(cant_mm=90, turn="left")], {}, "180 mm"),
        ([straight(), transition(), curve(cant_mm=90)], {"repeat": 2}, "next repeat"),
        ([curve(radius=None)], {}, "needs radius_m"),
        ([curve(radius=-300)], {}, r"sections\[0\].radius_m"),
        ([straight(cant_mm=5)], {}, "cant_mm belongs to a curve"),
        ([curve(shape="cubic")], {}, "shape belongs to a transition"),
        ([straight(), straight(gradient_permille=30)], {}, "lower vertical_radius_m"),
        ([straight(150_000)], {"repeat": 2}, "200 km"),
        ([], {}, "sections"),
    ],
)
def test_impossible_tracks_are_explained(sections, keys, message):
    with pytest.raises(InputError, match=message):
        track(*sections, **keys)


def test_a_track_survives_being_stored():
    line = track(straight(), transition(), curve(cant_mm=50), irregularity={"spectrum": "fra_5"})
    assert Track.model_validate_json(line.model_dump_json()) == line
