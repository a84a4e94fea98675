"""The course of a rail's life from new, and what is left of it to a rail that has been in service.

Arrays may have any leading axes, such as curves and options, which broadcast. The last is along the course.
Depths are in mm.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from railwear.simulation.history import History
from railwear.simulation.limits import WearLimits
from railwear.simulation.operation import Tonnage
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.register.entries import RailPast

KNOTS = np.append(np.linspace(0, 1, 41) ** 2, 30)
"""Where a course is kept: as shares of the wear limit, and of a span of tonnes for the cracks. The last is far off."""

_LAST_SHARE = 0.25  # of a history, whose rate holds beyond its end
_GAUGE_ERROR_MM = 0.3  # [E] of a measured W, with the rail's rolling tolerance
_MOST_CORRECTION = 10.0
_TELLING_SIDE_MM = 3.0  # a course with less side wear in the end cannot be dated by it


class Course(NamedTuple):
    """A new rail's wear by traffic alone against `tonnes`, and its cracks against `crack_tonnes`."""

    tonnes: np.ndarray
    side: np.ndarray
    vertical: np.ndarray
    ground: np.ndarray
    """Further vertical wear for each tonne."""
    crack_tonnes: np.ndarray
    cracks: np.ndarray

    @classmethod
    def of(cls, history: History, side: int, grinding: PreventiveGrinding | None, growth: int) -> "Course":
        """Of one rail, at its worst section. `growth` is an index into the cracks' GROWTH_FACTORS."""
        arrays, ground = history.arrays, ground_per_tonne(grinding)
        rows = rows_in_use(history, side)
        tonnes, faces, tops = (
            history.tonnes[rows],
            *(1e3 * arrays[name][rows, :, side] for name in ("side", "vertical")),
        )
        worst = np.arange(len(tonnes)), shares(faces, tops, history.limits).max(axis=0).argmax(axis=1)
        knots, side_mm, vertical_mm = on_knots(tonnes, faces[worst], tops[worst] - ground * tonnes, history.limits)
        cracks = 1e3 * arrays["cracks"][rows, growth, :, side].max(axis=1)
        crack_tonnes = KNOTS * tonnes[-1]
        return cls(knots, side_mm, vertical_mm, np.array(ground), crack_tonnes, continued(crack_tonnes, tonnes, cracks))

    @property
    def total(self) -> np.ndarray:
        return self.side / 2 + self.vertical


class RailToday(NamedTuple):
    """The state of a rail. The defaults are a new one's."""

    side: np.ndarray = np.zeros(())
    vertical: np.ndarray = np.zeros(())
    crack: np.ndarray = np.zeros(())
    carried: np.ndarray = np.zeros(())
    """Tonnes."""
    traffic_wear: np.ndarray = np.zeros(())
    """Of its W, what was not ground off. It says how far its shape has worn in."""
    correction: np.ndarray = np.ones(())
    """Its measured rate of wear over the simulated one."""
    crack_correction: np.ndarray = np.ones(())
    """The same for its cracks."""

    def renewed(self) -> "RailToday":
        """A new rail in the same place."""
        return RailToday(correction=self.correction, crack_correction=self.crack_correction)


def rows_in_use(history: History, side: int) -> slice:
    """Up to the first in which that rail is worn out."""
    return slice(int(np.searchsorted(history.tonnes, history.worn_out(side))) + 1)


def ground_per_tonne(grinding: PreventiveGrinding | None) -> float:
    return grinding.depth_mm / (1e6 * grinding.interval_mt) if grinding else 0.0


def shares(side: np.ndarray, vertical: np.ndarray, limits: WearLimits) -> np.ndarray:
    """As `WearLimits.shares`, of depths in mm."""
    return np.array([side / limits.side_mm, vertical / limits.vertical_mm, (side / 2 + vertical) / limits.total_mm])


def on_knots(tonnes: np.ndarray, side: np.ndarray, vertical: np.ndarray, limits: WearLimits) -> np.ndarray:
    """Tonnes, side wear and vertical wear at the KNOTS, from those of a history's rows."""
    far = np.append(tonnes, 1e9 * tonnes[-1])
    least = 1e-6 * far / tonnes[-1]  # so that even an untouched rail has a course
    side, vertical = (continued(far, tonnes, np.maximum.accumulate(np.maximum(d, 0))) + least for d in (side, vertical))
    used = shares(side, vertical, limits).max(axis=0)
    return np.array([np.interp(KNOTS, used, values) for values in (far, side, vertical)])


def continued(at: np.ndarray, tonnes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A history's values, which go on beyond its end at the rate of its last quarter."""
    end = tonnes[-1]
    rate = (values[..., -1:] - along((1 - _LAST_SHARE) * end, tonnes, values)[..., None]) / (_LAST_SHARE * end)
    within = along(np.minimum(at, end), tonnes, values[..., None, :])
    return within + rate * np.maximum(at - end, 0)


def along(x: np.ndarray | float, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """`ys` where `xs`, which never falls along the last axis, first reaches `x`; its last value if it never does."""
    x = np.asarray(x)[..., None]
    shape = np.broadcast_shapes(x.shape, xs.shape, ys.shape)
    xs, ys = np.broadcast_to(xs, shape), np.broadcast_to(ys, shape)
    after = np.clip((xs < x).sum(axis=-1, keepdims=True), 1, shape[-1] - 1)
    (x0, x1), (y0, y1) = ([np.take_along_axis(values, after - k, -1) for k in (1, 0)] for values in (xs, ys))
    return (y0 + np.clip((x - x0) / np.maximum(x1 - x0, 1e-300), 0, 1) * (y1 - y0))[..., 0]


def rails_today(course: Course, pasts: Sequence[RailPast], tonnages: Sequence[Tonnage], year: float) -> RailToday:
    """The state in `year` of rails that have followed `course` so far. The first axis is that of the rails.

    Measured wear holds as it is. Where the tonnage behind it is known too, the rate of wear is corrected by the
    tonnes that the course needs for that wear over those carried; less so for wear near the gauge's error, and at most
    tenfold. A measured crack corrects the rate of cracking likewise.
    What was not measured is as in the course after the same tonnage.
    """
    laid, carried_mt, side, vertical, crack, measured = np.array(pasts, float).T
    since, by_age = (
        np.array([-tonnage.after(min(then - year, 0)) for tonnage, then in zip(tonnages, years, strict=True)])
        for years in (np.nan_to_num(measured, nan=year), laid)
    )
    carried = np.maximum(np.where(np.isnan(carried_mt), by_age, 1e6 * carried_mt) - since, 0)  # when it was measured
    by_top = ~np.isnan(vertical)
    by_side = ~np.isnan(side) & (by_top | (course.side[..., -2] > _TELLING_SIDE_MM))
    seen = by_side * np.nan_to_num(side) / 2 + np.nan_to_num(vertical)
    simulated, ground = by_side[:, None] * course.side / 2 + by_top[:, None] * course.vertical, by_top * course.ground

    is_dated = carried > 0
    carried = np.where(is_dated, carried, along(seen, simulated + ground[:, None] * course.tonnes, course.tonnes))
    by_traffic, expected = np.maximum(seen - ground * carried, 0), along(carried, course.tonnes, simulated)
    ratio = along(by_traffic, simulated, course.tonnes) / np.maximum(carried, 1)
    trust = is_dated * (1 - 1 / (1 + (np.maximum(by_traffic, expected) / _GAUGE_ERROR_MM) ** 2))
    correction = np.clip(ratio, 1 / _MOST_CORRECTION, _MOST_CORRECTION) ** trust

    worn_by = correction * carried
    side = np.where(np.isnan(side), along(worn_by, course.tonnes, course.side), side)
    vertical = np.where(by_top, vertical, along(worn_by, course.tonnes, course.vertical) + course.ground * carried)
    crack = np.where(np.isnan(crack), along(carried, course.crack_tonnes, course.cracks), crack)
    crack_ratio = np.where(is_dated, _crack_age(course, crack, carried) / np.maximum(carried, 1), 1)
    crack_correction = np.clip(crack_ratio, 1 / _MOST_CORRECTION, _MOST_CORRECTION)
    traffic_wear = along(worn_by, course.tonnes, course.total)
    then = RailToday(side, vertical, crack, carried, traffic_wear, correction, crack_correction)
    return after(course, then, since)


def after(course: Course, today: RailToday, tonnes: np.ndarray) -> RailToday:
    """Its state once further tonnes have passed."""
    start, crack_start = _starts(course, today)

    def gain(values: np.ndarray) -> np.ndarray:
        return along(start + today.correction * tonnes, course.tonnes, values) - along(start, course.tonnes, values)

    side, vertical = gain(course.side), gain(course.vertical)
    return RailToday(
        today.side + side,
        today.vertical + vertical + course.ground * tonnes,
        np.maximum(
            today.crack, along(crack_start + today.crack_correction * tonnes, course.crack_tonnes, course.cracks)
        ),
        today.carried + tonnes,
        today.traffic_wear + side / 2 + vertical,
        today.correction,
        today.crack_correction,
    )


def tonnes_left(course: Course, today: RailToday, limits: WearLimits, crack_limit_mm: float) -> np.ndarray:
    """For each of the history's ENDS, along a new first axis: the tonnes until it is reached, or infinity."""
    start, crack_start = _starts(course, today)
    ahead = (course.tonnes - start[..., None]) / today.correction[..., None]
    side, vertical = (
        values + (now - along(start, course.tonnes, values))[..., None]
        for values, now in ((course.side, today.side), (course.vertical, today.vertical))
    )
    side, vertical = np.broadcast_arrays(side, vertical + course.ground[..., None] * ahead)
    used = shares(side, vertical, limits)
    by_wear = np.where(used[..., -1] < 1, np.inf, along(1.0, used, ahead))
    by_cracks = (along(crack_limit_mm, course.cracks, course.crack_tonnes) - crack_start) / today.crack_correction
    by_cracks = np.where(course.cracks[..., -1] < crack_limit_mm, np.inf, by_cracks)
    return np.maximum(np.broadcast_arrays(*by_wear, np.where(today.crack >= crack_limit_mm, 0, by_cracks)), 0)


def _starts(course: Course, today: RailToday) -> tuple[np.ndarray, np.ndarray]:
    """The tonnes at which the rail joins the course, for wear and for cracks."""
    by_cracks = _crack_age(course, today.crack, today.crack_correction * today.carried)
    return along(today.traffic_wear, course.total, course.tonnes), by_cracks


def _crack_age(course: Course, crack: np.ndarray, carried: np.ndarray) -> np.ndarray:
    """Of all the tonnes at which the course has such a crack, those nearest to `carried`.

    A crack that is deeper than any of the course joins it where it stops growing.
    """
    crack = np.minimum(crack, course.cracks[..., -1])
    first, last = (along(crack + margin, course.cracks, course.crack_tonnes) for margin in (-1e-6, 1e-6))
    return np.clip(carried, first, last)
