"""A track read from a user's file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from railwear.errors import InputError
from railwear.track.routes.cant import CantChoice, chosen_cross_level
from railwear.track.routes.curves import FAULT_TEXTS, Curve, find_curves
from railwear.track.routes.gauge import WIDENED_STANDARD_MM
from railwear.track.routes.layout import Layout
from railwear.track.routes.sectioning import cut_sections
from railwear.track.sections import LEAST_RADIUS_M, MAX_LENGTH_M, VERTICAL_RADIUS_M, Section

_STEEP_PERMILLE = 60  # [E] few adhesion railways are steeper
_SHORTEST_STRETCH_M = 0.01
_LISTED = 8


class Route:
    """One track's curves, in the user's chainage. Distances count from the start of the track."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.name = layout.name
        self.files: tuple[Path, ...] = layout.files
        self.table = layout.table
        """The curve table that it was read from, if any; see `Curve.rows`."""
        self.length_m = layout.joints[-1]
        self.curves = find_curves(layout)
        self._starts = [curve.distance_m for curve in self.curves]

    @property
    def other_gauge_mm(self) -> float | None:
        """The file's gauge, unless it is standard or not stated."""
        least, most = WIDENED_STANDARD_MM
        return min((gauge for *_, gauge in self.layout.gauge_mm.pieces if not least <= gauge <= most), default=None)

    @property
    def warnings(self) -> list[str]:
        """What was assumed, and what looks wrong."""
        found = [*self.layout.warnings, *_cant_faults(self.curves)]
        if self.curves and self.layout.cross_level_mm.largest == 0:
            found.append("the cant is 0 throughout; check that it was designed")
        if any(curve.radius_m < LEAST_RADIUS_M for curve in self.curves):
            found.append(f"it has radii under {LEAST_RADIUS_M} m; check the unit of length that the file declares")
        steepest = self.layout.gradient_permille.largest
        if steepest is None:
            found.append("there are no gradients; the track is simulated as level")
        elif unknown := [curve for curve in self.curves if curve.gradients_permille is None]:
            found.append(f"there is no gradient on {_listed(unknown)}")
        if steepest and steepest > _STEEP_PERMILLE:
            found.append(f"a gradient of {steepest:.1f} per mille is too steep for most railways; is it a road?")
        for what, field in (("speed", "speed_km_h"), ("gauge", "gauge_mm")):
            unknown = [curve for curve in self.curves if getattr(curve, field) is None]
            if 0 < len(unknown) < len(self.curves):
                found.append(f"there is no {what} on {_listed(unknown)}")
        if self.other_gauge_mm:
            found.append(f"the gauge is {self.other_gauge_mm:g} mm; the vehicle and gauge_mm must suit it")
        return found

    def summary(self) -> dict[str, Any]:
        """The headline figures; what the file lacks is None."""
        return {
            "name": self.name,
            "length_m": self.length_m,
            "curves": len(self.curves),
            "min_radius_m": min((curve.radius_m for curve in self.curves), default=None),
            "max_cant_mm": self.layout.cross_level_mm.largest,
            "max_gradient_permille": self.layout.gradient_permille.largest,
            "start_m": self.layout.chainage.at(0),
            "end_m": self.layout.chainage.at(self.length_m, arriving=True),
        }

    def with_cant(self, choice: CantChoice) -> "Route":
        """The route after the user's choice. Curves that it does not settle keep their `cant_faults`."""
        if not choice.cant_mm and not any(curve.cant_faults for curve in self.curves):
            return self
        route = Route(replace(self.layout, cross_level_mm=chosen_cross_level(self.layout, self.curves, choice)))
        for curve in route.curves:
            was_filled = self.curves[curve.number - 1].cant_mm is None and curve.cant_mm is not None
            if choice.suspect_cant or curve.number in choice.cant_mm or was_filled:
                curve.cant_faults = tuple(f for f in curve.cant_faults if f in ("missing", "excessive"))
        return route

    def run_of(self, curve: Curve) -> list[Curve]:
        """The curve and all that join it without a straight between."""
        first = last = curve.number - 1
        while self.curves[first].touches_previous:
            first -= 1
        while self.curves[last].touches_next:
            last += 1
        return self.curves[first : last + 1]

    def sections_of(self, curves: Sequence[Curve], margin_m: float = 0.0) -> list[Section]:
        """From the first of these curves to the last, with up to `margin_m` of the straights beside them."""
        first, last = curves[0], curves[-1]
        before, after = self.margins(first, margin_m)[0], self.margins(last, margin_m)[1]
        return self.sections(first.distance_m - before, last.distance_m + last.length_m + after)

    def margins(self, curve: Curve, most_m: float) -> tuple[float, float]:
        """The lengths of straight track before and after a curve, each up to `most_m`."""
        to_ends = curve.distance_m, self.length_m - curve.distance_m - curve.length_m
        straights = curve.straight_before_m, curve.straight_after_m
        before, after = (
            max(min(to_end if straight is None else straight, most_m), 0)
            for to_end, straight in zip(to_ends, straights, strict=True)
        )
        return before, after

    def sections(
        self, start_m: float = 0.0, end_m: float | None = None, vertical_radius_m: float = VERTICAL_RADIUS_M
    ) -> list[Section]:
        """Between two distances, by default all. `vertical_radius_m` rounds the steps in gradient."""
        end_m = self.length_m if end_m is None else end_m
        if not _SHORTEST_STRETCH_M <= end_m - start_m <= MAX_LENGTH_M:
            raise InputError(
                f"{self.layout.place}: the stretch is {end_m - start_m:.0f} m long; set from_m and to_m "
                f"in the track's direction and at most {MAX_LENGTH_M / 1e3:g} km apart"
            )
        first = max(bisect_right(self._starts, start_m) - 1, 0)
        met = self.curves[first : bisect_left(self._starts, end_m - _SHORTEST_STRETCH_M)]
        faults = _cant_faults([c for c in met if c.distance_m + c.length_m > start_m + _SHORTEST_STRETCH_M])
        if faults:
            raise InputError(
                f"{self.layout.place}: {'; '.join(faults)}. Correct the file, or choose: missing_cant_mm for "
                "missing cant, suspect_cant (as_read or outer_rail) for adverse or misplaced cant, or "
                "cant_mm by curve number"
            )
        return cut_sections(self.layout, start_m, end_m, vertical_radius_m)

    def distance(self, chainage_m: float) -> float:
        """The distance of the one place that bears this chainage."""
        found = self.layout.chainage.distances(chainage_m, self.length_m)
        if len(found) != 1:
            summary = self.summary()
            fault = "occurs twice, because of a station equation" if found else "is not on the track"
            raise InputError(
                f"{self.layout.place}: chainage {chainage_m:.3f} m {fault}; choose another "
                f"between {summary['start_m']:.3f} and {summary['end_m']:.3f} m"
            )
        return found[0]


def _cant_faults(curves: Sequence[Curve]) -> list[str]:
    return [
        f"{text} on {_listed(faulty)}"
        for fault, text in FAULT_TEXTS.items()
        if (faulty := [curve for curve in curves if fault in curve.cant_faults])
    ]


def _listed(curves: Sequence[Curve]) -> str:
    places = ", ".join(f"{curve.number} (at {curve.start_m:z.0f} m)" for curve in curves[:_LISTED])
    more = f" and {len(curves) - _LISTED} more" if len(curves) > _LISTED else ""
    return f"curve{'s' * (len(curves) > 1)} {places}{more}"
