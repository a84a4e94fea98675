"""A vehicle's nonlinear elements, as the records and rows that the kernels in `elements` work on. SI units."""

from collections.abc import Iterator

import numpy as np

from railwear.dynamics.multibody import MOTIONS, ROLL, Link, Multibody, Y, Z
from railwear.dynamics.records import BDF2, ELEMENT, SLIDER
from railwear.vehicles.schema import BumpStop, Damper, Friction, Spring, Wedge


class NonlinearElements:
    """For one time step [s]. Rows are over the freedoms: one for each table, then two for each slider."""

    def __init__(self, multibody: Multibody, step: float) -> None:
        tables, sliders = list(_tables(multibody, step)), list(_sliders(multibody))
        self.tables = np.array([table for table, _ in tables], ELEMENT)
        self.sliders = np.array([slider for slider, _, _ in sliders], SLIDER)
        rows = [row for _, row in tables] + [row for _, pair, _ in sliders for row in pair]
        self.deflection = np.reshape(rows, (-1, multibody.size))
        self.readings = np.vstack([self.deflection, *(load for _, _, load in sliders)])
        """The deflections, then the load that each slider gains."""
        sticking = np.repeat(self.sliders["stiffness"], 2)
        slope = self.tables["slope"]
        self.slopes = np.append(np.where(self.tables["flows"], slope.max(axis=1), slope[:, 0]), sticking)
        """What the step's constant matrix allows for. A stop counts as open: too steep a slope feeds vibration."""
        spans = [np.ptp(np.append(t["slope"][: t["segments"]], [0] * int(t["one_sided"]))) for t in self.tables]
        self.slope_spans = np.append(spans, sticking)
        """How far the true slope can differ from that."""


def _table(travel: np.ndarray, force: np.ndarray, **fields: float) -> np.ndarray:
    if travel[0] > 0:
        travel, force = np.append(0, travel), np.append(0, force)
    table = np.zeros((), ELEMENT)
    table["segments"] = segments = travel.size - 1
    table["travel"][: segments + 1], table["force"][: segments + 1] = travel, force
    table["slope"][:segments] = np.diff(force) / np.diff(travel)
    for name, value in fields.items():
        table[name] = value
    return table


def tabulate(element: Damper | BumpStop, step: float) -> np.ndarray:
    """The ELEMENT record for a time step [s]."""
    force = 1e3 * np.array(element.force_kn)
    if isinstance(element, BumpStop):
        return _table(1e-3 * np.array(element.travel_mm), force, one_sided=element.along[0] in "+-")
    compliance = 1 / (element.series_stiffness_n_m or np.inf)
    travel = BDF2 * step * np.array(element.speed_m_s) + force * compliance
    return _table(travel, force, flows=True, series_compliance=compliance)


def _tables(multibody: Multibody, step: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each ELEMENT record with its deflection."""
    for link in multibody.links:
        element = link.element
        if isinstance(element, Damper | BumpStop):
            sign, axis = int(f"{element.along[:-1]}1"), MOTIONS.index(element.along[-1])
            yield tabulate(element, step), sign * link.corner.axes[axis] * link.deflection[axis]
        elif isinstance(element, Spring) and element.lifts_off and (rate := element.stiffness_n_m[Z]):
            # Once the preload is spent, this cancels the linear spring.
            travel = abs(link.preload) / rate + np.array([0, 1.0])
            yield _table(travel, np.array([0, -rate]), one_sided=True), -_closing(link)


def _closing(spring: Link) -> np.ndarray:
    """The deflection that adds to a spring's vertical preload."""
    return (-1 if spring.preload < -1e-6 else 1) * spring.deflection[Z]


def _sliders(multibody: Multibody) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each SLIDER record with its two deflections and the load that it gains."""
    for link in multibody.links:
        element = link.element
        if not isinstance(element, Friction | Wedge):
            continue
        # A slider feels every copy of the spring at its corner, and shares them with its own copies there.
        springs = _copies(multibody, element.pressed_by, link)
        share = 1 / len(_copies(multibody, link.name, springs[0]))
        pressing = springs[0].element
        assert isinstance(pressing, Spring)
        slider, rows = np.zeros((), SLIDER), np.zeros((2, multibody.size))
        slider["stiffness"] = element.stick_stiffness_n_m
        slider["static_load"] = share * sum(abs(spring.preload) for spring in springs)
        if isinstance(element, Wedge):
            slider["coefficient"] = element.relative_friction
            slider["bias"] = (1 - element.rebound_ratio) / (1 + element.rebound_ratio)
            rows[:] = link.deflection[[Z, Y]]
            rows[0] *= np.copysign(1, rows[0] @ _closing(springs[0]))
        else:
            slider["coefficient"] = element.coefficient
            for row, axis in zip(rows, map(MOTIONS.index, element.along), strict=False):
                row[:] = link.deflection[axis] * (element.radius_m if axis >= ROLL else 1)
        yield slider, rows, share * pressing.stiffness_n_m[Z] * np.sum([_closing(s) for s in springs], axis=0)


def _copies(multibody: Multibody, name: str, near: Link) -> list[Link]:
    return [link for link in multibody.links if link.name == name and link.corner.meets(near.corner)]
