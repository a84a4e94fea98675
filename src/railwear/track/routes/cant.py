"""The user's choice for curves whose cant is missing or suspect."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.track.routes.curves import MOST_CANT_MM, Curve
from railwear.track.routes.layout import Diagram, Layout, Piece

Cant = Annotated[float, Field(ge=-MOST_CANT_MM, le=MOST_CANT_MM)]


class CantChoice(Settings):
    """A chosen cant applies at a curve's smallest radius, and elsewhere in proportion to curvature."""

    missing_cant_mm: Cant | None = Field(default=None, description="For every curve that has none.")
    suspect_cant: Literal["as_read", "outer_rail"] | None = Field(
        default=None,
        description="Keep adverse or misplaced cant, or move it onto the curve and its outer rail.",
    )
    cant_mm: dict[int, Cant] = Field(default={}, description="By curve number, in place of the file's.")


def chosen_cross_level(layout: Layout, curves: list[Curve], choice: CantChoice) -> Diagram:
    """The cross-level after the choice. Straights beside a changed curve become level."""
    for number in choice.cant_mm:
        if not 1 <= number <= len(curves):
            raise InputError(f"{layout.place}: cant_mm names curve {number}; there are {len(curves)} curves")
    pieces: list[Piece] = []
    reached, after_change = 0.0, False
    for curve in curves:
        start, end = curve.distance_m, curve.distance_m + curve.length_m
        as_read = layout.cross_level_mm.between(start, end)
        changed = _changed(layout, curve, as_read, choice)
        if changed is None and not after_change:
            pieces += layout.cross_level_mm.between(reached, start)
        pieces += as_read if changed is None else changed
        reached, after_change = end, changed is not None
    if not after_change:
        pieces += layout.cross_level_mm.between(reached, layout.joints[-1])
    return Diagram(pieces)


def _changed(layout: Layout, curve: Curve, as_read: list[Piece], choice: CantChoice) -> list[Piece] | None:
    cant = choice.cant_mm.get(curve.number)
    if cant is None and "missing" in curve.cant_faults:
        cant = choice.missing_cant_mm
    elif cant is None and choice.suspect_cant == "outer_rail":
        if "misplaced" in curve.cant_faults:
            cant = max(abs(value) for piece in as_read for value in piece[2:])
        elif "adverse" in curve.cant_faults:
            return [(a, b, curve.side * abs(first), curve.side * abs(last)) for a, b, first, last in as_read]
    return None if cant is None else list(_following_curvature(layout, curve, cant * curve.radius_m))


def _following_curvature(layout: Layout, curve: Curve, cant_times_radius: float) -> Iterator[Piece]:
    joints = layout.joints
    index = bisect_left(joints, curve.distance_m)
    while index < len(layout.elements) and joints[index] < curve.distance_m + curve.length_m - 1e-6:
        _, first, last, _ = layout.elements[index]
        yield joints[index], joints[index + 1], round(first * cant_times_radius, 3), round(last * cant_times_radius, 3)
        index += 1
