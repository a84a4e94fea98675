import numpy as np
import pytest

from railwear.dynamics.route import APPROACH, Path
from railwear.dynamics.track_errors import rail_errors, track_errors
from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.files.tables import write_table
from railwear.track import Track

S = np.arange(0, 100, 0.25)
A, B = np.sin(S * np.pi / 5), 2 * np.sin(S * np.pi / 10)
CENTRE = {"chainage_m": S, "alignment_mm": A, "vertical_mm": B, "cross_level_mm": A, "gauge_mm": B}


@pytest.fixture
def track(tmp_path):
    def lay(columns, /, length_m=80, **keys):
        write_table(tmp_path / "car.csv", columns)
        data = {"sections": [{"kind": "straight", "length_m": length_m}], "irregularity": {"file": "car.csv", **keys}}
        return validate(Track, data, "case.yaml", tmp_path)

    return lay


def millimetres(track):
    return 1e3 * track.measured_errors()[0]


@pytest.mark.parametrize(
    "columns",
    [
        CENTRE,
        CENTRE | {"chainage_m": 5000 - S, "gauge_mm": 1435 + B},
        CENTRE | {"chainage_m": S + 700 * (S > 50)},
        {name: np.repeat(values, 2) for name, values in CENTRE.items()},
        {"Mileage": 12 + S / 1e3, "Lateral (m)": A / 1e3, "Top [mm]": B, "X-level mm": A, "Gage mm": B},
        {
            "里程": (7050 - S) // 1000,
            "Meters": (7050 - S) % 1000,
            "左轨向(mm)": A - B / 2,
            "右轨向(mm)": A + B / 2,
            "左高低(mm)": B + A / 2,
            "右高低(mm)": B - A / 2,
        },
    ],
    ids=["centre line", "falling", "jump", "repeats", "kilometres", "both rails"],
)
def test_layouts_give_the_same_errors(track, columns):
    assert millimetres(track(columns)) == pytest.approx(np.column_stack([A, -B, A, B])[:321], abs=1e-6)


def test_the_simulators_rails_are_the_measured_rails(track, tmp_path):
    laid = track({"s": S, "left_alignment": A, "right_alignment": B, "left_top": B, "right_top": A}, unit="mm")
    forwards, ends = track_errors(laid), np.array([0, 80.0])
    on_track = slice(round(APPROACH / forwards.step), round(APPROACH / forwards.step) + 321)
    rails = np.column_stack([A, -B, B, -A])[:321]
    assert 1e3 * rail_errors(forwards, (-100, -50))[on_track] == pytest.approx(rails, abs=1e-9)
    backwards = track_errors(laid, Path(ends, ends).reversed())
    seen = rails[::-1][:, [2, 3, 0, 1]] * [-1, 1, -1, 1]
    assert 1e3 * rail_errors(backwards, (-100, -50))[on_track] == pytest.approx(seen, abs=1e-9)


def test_the_rails_have_no_kink_where_a_record_starts_or_ends(track):
    bends = np.abs(np.diff(track_errors(track(CENTRE)).channels, 2, axis=0))
    assert bends.max() < 1.5 * np.abs(np.diff(1e-3 * A, 2)).max()


def test_running_backwards_swaps_left_and_right(track):
    back = millimetres(track(CENTRE, reverse=True, from_m=80))
    assert back == pytest.approx(millimetres(track(CENTRE))[::-1] * [-1, 1, -1, 1])


def test_choices_fill_what_the_record_lacks(track):
    columns = {"chainage_m": S, "vertical_mm": B}
    mirrored = millimetres(track(columns, 300, missing_channels="zero", short_record="mirror"))
    assert mirrored[399:799, 1] == pytest.approx(-B[::-1])
    assert not mirrored[:, [0, 2, 3]].any()
    drawn = millimetres(track(columns, 300, missing_channels="fra_5", short_record="smooth"))
    assert np.ptp(drawn[400:, 1]) == 0
    assert drawn[:, [0, 2, 3]].std(axis=0).min() > 0.3


@pytest.mark.parametrize(
    ("columns", "keys", "message"),
    [
        ({"s": S, "vertical_mm": B}, {}, "no alignment or cross_level or gauge; set missing_channels"),
        ({"s": S, "vertical": B}, {}, "no unit for vertical"),
        (CENTRE, {"length_m": 300}, "covers 100 m of the track's 300 m"),
        (CENTRE, {"from_m": 500}, "set from_m within"),
        (CENTRE, {"missing_channels": "none"}, "irregularity.missing_channels: choose from zero"),
        (CENTRE | {"cross_level_mm": S}, {}, "without cant"),
        (CENTRE | {"chainage_m": np.random.default_rng(0).permutation(S)}, {}, "even steps"),
        ({"distance": 4 * S, "vertical_in": B / 25.4}, {}, "distance=chainage_ft"),
        ({"time": S, "vertical_mm": B}, {}, "no header with the columns chainage_m"),
    ],
)
def test_what_is_ambiguous_is_refused(track, columns, keys, message):
    with pytest.raises(InputError, match=message):
        track(columns, **keys)


@pytest.mark.parametrize(
    ("heading", "cells", "step_m"),
    [
        ("chainage_km", (12 + S / 50).round(3), 5),
        ("chainage_km", [f"K12+{100 + s}" for s in S], 0.25),
        ("station_ft", [f"{i // 100}+{i % 100:02}" for i in range(len(S))], 0.3048),
    ],
)
def test_a_stated_unit_of_chainage_holds(track, heading, cells, step_m):
    laid = track({heading: cells, "line": ["Up"] * len(S), "vertical_mm": A}, missing_channels="zero")
    assert laid.measured_errors()[1] == pytest.approx(step_m)


def test_repairs_to_a_record_reach_the_results(track):
    (note,) = track(CENTRE | {"vertical_mm": np.where((S > 10) & (S < 30), np.nan, B)}).notes
    assert note.endswith("car.csv: vertical has 79 empty cells, which are interpolated over up to 20 m")


def test_chainage_that_may_be_in_miles_is_called_out(track):
    (note,) = track({"Mileage": 12 + S / 1e3, "vertical_mm": A}, missing_channels="zero").notes[:1]
    assert "'Mileage' has no unit and is read as km" in note


@pytest.mark.parametrize(
    ("columns", "keys"),
    [
        ({"Position [m]": S, "Longitudinal level D1 left [mm]": B, "Longitudinal level right D1 [mm]": B}, {}),
        ({"distance (m)": S, "level (mm)": B, "cross level (mm)": A}, {}),
        ({"km": (990 + S) // 1000, "distance": (990 + S) % 1000, "高低(mm)": B}, {}),
        ({"MP": (5200 + S / 0.3048) // 5280, "Feet": (5200 + S / 0.3048) % 5280, "Profile (in)": B / 25.4}, {}),
        ({"odo": 100 * S, "ch 7": B / 10}, {"columns": ["odo=chainage_cm", "ch 7=vertical_cm"]}),
    ],
    ids=["D1", "level", "km and distance", "mileposts", "mapped"],
)
def test_recording_cars_headings(track, columns, keys):
    laid = track(columns, missing_channels="zero", **keys)
    assert millimetres(laid)[:, 1] == pytest.approx(-B[:321], abs=1e-4)


@pytest.mark.parametrize("heading", ["level (mm)", "Profile 62 ft (mm)"])
def test_a_channel_in_doubt_is_asked_about(track, heading):
    with pytest.raises(InputError, match=r"\(mm\)=vertical"):
        track({"chainage_m": S, "gauge_mm": A, heading: B}, missing_channels="zero")


def test_missing_rows_are_bridged_and_told(track):
    laid = track({name: np.delete(values, [50, 51]) for name, values in CENTRE.items()})
    assert millimetres(laid)[:, 0] == pytest.approx(A[:321], abs=0.03)
    assert "rows are missing in 1 places" in laid.notes[0]
