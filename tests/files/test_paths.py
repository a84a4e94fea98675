import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.paths import plain_path, value_at, with_values
from railwear.files.settings import validate
from railwear.simulation.limits import WearLimits
from railwear.vehicles import Vehicle, load_vehicle

METRO = load_vehicle("metro_a")
STIFFNESS = "elements.primary_spring.stiffness_n_m"


def changed(model, values):
    return validate(type(model), with_values(model, values), "test")


@pytest.mark.parametrize("last", [".1", ".y", ".Y", "[1]"])
def test_an_axis_is_a_number_or_a_letter(last):
    assert value_at(METRO, STIFFNESS + last) == METRO.elements["primary_spring"].stiffness_n_m[1]
    assert plain_path(METRO, STIFFNESS + last) == STIFFNESS + ".1"


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.dictionaries(st.integers(0, 2), st.floats(1e5, 1e8)))
def test_only_the_named_values_change_and_the_original_stays(values):
    before = METRO.model_dump()
    after = changed(METRO, {f"{STIFFNESS}.{axis}": value for axis, value in values.items()}).model_dump()
    assert METRO.model_dump() == before
    spring = before["elements"]["primary_spring"]
    spring["stiffness_n_m"] = tuple(values.get(axis, old) for axis, old in enumerate(spring["stiffness_n_m"]))
    assert after == before


def test_a_default_can_be_entered_and_other_defaults_stay_unwritten():
    spring = changed(METRO, {"elements.air_spring.stiffness_nm_rad.yaw": 5}).elements["air_spring"]
    assert spring.stiffness_nm_rad == (0, 0, 5)
    assert "lifts_off" not in spring.model_fields_set


def test_another_preset_brings_its_values():
    assert changed(WearLimits(preset="main_line"), {"preset": "high_speed"}) == WearLimits(preset="high_speed")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("elements.primary_sprng.at_m", "did you mean 'primary_spring'"),
        ("drive.resistance", "did you mean 'resistance_n'"),
        (STIFFNESS + ".3", "has 3 entries; number them from 0, or name x, y or z"),
        ("name.first", "name is one value"),
        ("drive..powered", "is no path"),
    ],
)
def test_a_wrong_path_says_what_is_there(path, message):
    for use in (lambda: value_at(METRO, path), lambda: with_values(METRO, {path: 1})):
        with pytest.raises(InputError, match=message):
            use()


def test_a_new_value_is_checked():
    with pytest.raises(InputError, match="greater than or equal to 0"):
        validate(Vehicle, with_values(METRO, {STIFFNESS + ".x": -1}), "test")
