"""Short runs on catalogue parts, for the checks that need no reference files."""

from typing import Any

from railwear.dynamics.setup import Run
from railwear.simulation.case import Case, prepare_run

Keys = dict[str, Any]


def straight(length_m: float, **keys: Any) -> list[Keys]:
    """The sections of a straight."""
    return [{"kind": "straight", "length_m": length_m, **keys}]


def curve(radius_m: float, cant_mm: float, transition_m: float, circle_m: float, turn: str = "right") -> list[Keys]:
    """The sections of a transition and the circle that it leads into."""
    circle = {"kind": "curve", "length_m": circle_m, "radius_m": radius_m, "cant_mm": cant_mm, "turn": turn}
    return [{"kind": "transition", "length_m": transition_m}, circle]


def catalogue_run(
    vehicle: str, rail: str, speed_km_h: float, sections: list[Keys], track: Keys | None = None, **keys: Any
) -> Run:
    """The run of a case file with these keys."""
    keys |= {"vehicle": vehicle, "rail": rail, "speed_km_h": speed_km_h}
    return prepare_run(Case.model_validate(keys | {"track": {"sections": sections, **(track or {})}}))
