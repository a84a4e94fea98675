"""A track laid out from a list of its curves."""

import math
from itertools import pairwise
from typing import NamedTuple

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.track.chainage import Chainage, Equation
from railwear.track.routes.curves import TOUCHING_M
from railwear.track.routes.layout import Diagram, Layout, Piece, PlanElement

_ASSUMED_STRAIGHT_M = 200.0


class CurveRow(NamedTuple):
    """In metres, 1/m, millimetres, per mille and km/h, signed as in a `Layout`; NaN where unknown.

    A straight, or a transition with a row of its own, has no curvature and its length as its `circle`.
    """

    row: int
    name: str
    start: float
    direction: float
    """-1 where the chainage falls from the row's start to its end, and 0 where that is unknown."""
    curvature: float
    is_transition: bool
    entry: float
    circle: float
    leaving: float
    cross_level: float
    entry_gradient: float
    exit_gradient: float
    speed: float
    gauge: float

    @property
    def length(self) -> float:
        return self.entry + self.circle + self.leaving


def lay_out(table: UserTable, rows: list[CurveRow], rounding_m: float, warnings: list[str], name: str) -> Layout:
    """The rows in order of chainage, with straights in the gaps. Chainage may be off by `rounding_m`."""
    warnings, direction = list(warnings), next((int(row.direction) for row in rows if row.direction), 1)
    if other := next((row for row in rows if row.direction == -direction), None):
        raise table.missing_error(
            f"on track {name!r}, the chainage runs the other way in the curve at {other.start:.0f} m; "
            "give every curve's start and end in one direction, or add a track column",
            "track",
        )
    if not math.isnan(rows[0].start):
        rows = sorted(rows, key=lambda row: (direction * row.start, row.length))
    elif any(not row.curvature for row in rows):
        warnings.append("there is no start_m column; the rows are laid end to end from 0")
        reached = 0.0
        rows = [row._replace(start=(reached := reached + row.length) - row.length) for row in rows]
    else:
        warnings.append(f"there is no start_m column; the curves are laid {_ASSUMED_STRAIGHT_M:g} m apart from 0")
    rows = _with_transitions(table, rows, rounding_m)
    straights, chainage = _straights(table, rows, direction, rounding_m, warnings)

    layout = Layout(name, (table.path,), [], chainage, table=table, warnings=warnings)
    cant: list[Piece] = []
    gradient: list[Piece] = []
    speed: list[Piece] = []
    gauge: list[Piece] = []
    end = 0.0
    for index, row in enumerate(rows):
        if straights[index]:
            layout.elements.append(PlanElement(straights[index]))
            end += straights[index]
        # In a compound curve, one transition between two radii is given in either row, with 0 in the other.
        before, after = rows[max(index - 1, 0)], rows[min(index + 1, len(rows) - 1)]
        joined = before is not row and not (straights[index] or before.leaving) and before.curvature * row.curvature > 0
        joins = after is not row and not (straights[index + 1] or after.entry) and after.curvature * row.curvature > 0
        steady = (row.curvature, row.cross_level)
        layout.labels[len(layout.elements)], start = row.name, end
        for length, first, last in (
            (row.entry, (before.curvature, before.cross_level) if joined else (0.0, 0.0), steady),
            (row.circle, steady, steady),
            (row.leaving, steady, (after.curvature, after.cross_level) if joins else (0.0, 0.0)),
        ):
            if length:
                layout.rows[len(layout.elements)] = row.row
                layout.elements.append(PlanElement(length, first[0], last[0]))
                if not math.isnan(first[1] + last[1]):
                    cant.append((end, end + length, first[1], last[1]))
                end += length
        if not math.isnan(row.entry_gradient):
            middle = start + row.entry + row.circle / 2
            gradient.append((start, middle, row.entry_gradient, row.entry_gradient))
            gradient.append((middle, end, row.exit_gradient, row.exit_gradient))
        for pieces, value in ((speed, row.speed), (gauge, row.gauge)):
            if value > 0:
                pieces.append((start, end, value, value))
    layout.cross_level_mm, layout.gradient_permille = Diagram(cant), Diagram(gradient)
    layout.speed_km_h, layout.gauge_mm = Diagram(speed), Diagram(gauge)
    return layout


def _with_transitions(table: UserTable, rows: list[CurveRow], rounding_m: float) -> list[CurveRow]:
    """A transition's row becomes the exit of the curve before it, or else the entry of the curve after it."""

    def meet(first: CurveRow, second: CurveRow) -> bool:
        return abs(abs(second.start - first.start) - first.length) <= rounding_m

    merged: list[CurveRow] = []
    for previous, row, following in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        if not row.is_transition:
            if merged and merged[-1].is_transition:
                entry = merged.pop()
                row = row._replace(start=entry.start, entry=entry.circle)
            merged.append(row)
            continue
        leaves = previous.curvature if previous and not previous.leaving and meet(previous, row) else 0.0
        enters = following.curvature if following and not following.entry and meet(row, following) else 0.0
        if leaves * enters < 0:  # the curvature passes through 0 on the way
            share = row.circle * leaves / (leaves - enters)
            merged[-1] = merged[-1]._replace(leaving=share)
            merged.append(row._replace(start=row.start + (row.direction or 1) * share, circle=row.circle - share))
        elif leaves:
            merged[-1] = merged[-1]._replace(leaving=row.circle)
        elif enters:
            merged.append(row)
        else:
            raise InputError(
                f"{table.place(row.row)}: the transition joins no curve; add the curve, of length 0 if need be"
            )
    return merged


def _straights(
    table: UserTable, rows: list[CurveRow], direction: int, rounding_m: float, warnings: list[str]
) -> tuple[list[float], Chainage]:
    """The length of straight before each row, and the chainage that gives each row its own start."""
    equations = [Equation(0.0, 0.0 if math.isnan(rows[0].start) else rows[0].start, direction)]
    straights, overlaps = [0.0], []
    distance, reached = 0.0, equations[0].chainage_m
    for before, row in pairwise(rows):
        gap = direction * (row.start - reached) - before.length
        if gap < -max(rounding_m, min(before.length, row.length) / 2):
            raise table.missing_error(
                f"the rows at {before.start:.0f} and {row.start:.0f} m lie on top of each other; correct them, "
                "or add a track column if they are on different tracks or the chainage starts again",
                "track",
            )
        straights.append(gap if gap >= TOUCHING_M else 0.0 if gap >= -rounding_m else _ASSUMED_STRAIGHT_M)
        distance, reached = distance + before.length + straights[-1], row.start
        if abs(gap - straights[-1]) > 1e-6:
            equations.append(Equation(distance, row.start, direction))
        if gap < -rounding_m:
            overlaps.append(row.start)
    if overlaps:
        warnings.append(
            f"{len(overlaps)} curves start before the last one ends, the first at {overlaps[0]:.0f} m; "
            "they are taken as separate curves, so check start_m and the lengths"
        )
    return straights, Chainage(equations)
