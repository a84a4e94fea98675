"""The track as users describe it."""

from typing import Any, Self

import numpy as np
from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from railwear.files.settings import Inclination, Settings
from railwear.track.irregularity import Irregularity
from railwear.track.measured import MeasuredIrregularity, lay_record
from railwear.track.routes import RouteChoice
from railwear.track.sections import MAX_LENGTH_M, VERTICAL_RADIUS_M, Section, slope_diagram
from railwear.track.support import SupportChoice

MAX_SECTIONS = 20_000
_STATION_ROUNDING_M = 1e-6


class Track(Settings):
    """Alignment, gauge, support and irregularity. The list of sections is run `repeat` times."""

    route: RouteChoice | None = Field(default=None, description="a stretch of a route file, in place of sections")
    sections: list[Section] = Field(default=[])
    repeat: int = Field(default=1, ge=1, le=MAX_SECTIONS)
    vertical_radius_m: float = Field(default=VERTICAL_RADIUS_M, ge=100)
    gauge_mm: float = Field(default=1435, ge=500, le=2000)
    gauge_depth_mm: float = Field(default=16, ge=5, le=25, description="below the rail top")
    rail_inclination: Inclination = Field(default=1 / 40, description='a slope: 0.025, 1/40 or "1:40"')
    support: SupportChoice = "high_speed_slab"
    irregularity: Irregularity | MeasuredIrregularity | None = None
    _notes: tuple[str, ...] = PrivateAttr(default=())

    @property
    def length_m(self) -> float:
        return self.repeat * sum(section.length_m for section in self.sections)

    def reseeded(self, number: int) -> Self:
        """The same track with the `number`th other realisation of its random irregularity; 0 keeps it."""
        if not number or not isinstance(self.irregularity, Irregularity):
            return self
        return self.model_copy(update={"irregularity": self.irregularity.reseeded(number)})

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading its route and its measured irregularity."""
        return self._notes

    def measured_errors(self) -> tuple[np.ndarray, float] | None:
        """A measured irregularity's four channels [m] from s = 0, and their step [m]."""
        if not isinstance(self.irregularity, MeasuredIrregularity):
            return None
        return lay_record(self.irregularity.read(), self.irregularity, self.length_m, self.gauge_mm / 1e3)

    @field_validator("irregularity", mode="before")
    @classmethod
    def _measured_or_random(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None or isinstance(value, MeasuredIrregularity):
            return value
        if isinstance(value, str):
            raise ValueError("write {file: NAME} for a measured record, or {spectrum: NAME} for a random one")
        model = MeasuredIrregularity if isinstance(value, dict) and "file" in value else Irregularity
        return model.model_validate(value, context=info.context)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.route:
            self._take_sections(self.route)
        if not self.sections:
            raise ValueError("give at least 1 item in sections, or a route")
        if self.length_m > MAX_LENGTH_M or len(self.sections) * self.repeat > MAX_SECTIONS:
            raise ValueError(
                f"the track is limited to {MAX_LENGTH_M / 1e3:g} km and {MAX_SECTIONS} sections, "
                "repeats included; shorten it"
            )
        self._check_cant_is_continuous()
        self._check_vertical_curves_fit()
        if isinstance(self.irregularity, MeasuredIrregularity):
            self._check_record_fits(self.irregularity)
        return self

    def _check_record_fits(self, measured: MeasuredIrregularity) -> None:
        record = measured.read()
        lay_record(record, measured, self.length_m, self.gauge_mm / 1e3)
        self._add_notes(measured.file, record.warnings)

    def _add_notes(self, file: str, warnings: list[str]) -> None:
        self._notes = tuple(dict.fromkeys([*self._notes, *(f"{file}: {warning}" for warning in warnings)]))

    def _take_sections(self, choice: RouteChoice) -> None:
        route, start, end = choice.read()
        if route.other_gauge_mm and "gauge_mm" not in self.model_fields_set:
            raise ValueError(f"{choice.file} is for a gauge of {route.other_gauge_mm:g} mm; set gauge_mm")
        sections = route.sections(start, end, self.vertical_radius_m)
        if self.sections and self.sections != sections:  # a dumped track holds both
            raise ValueError("give sections or a route, not both")
        self.sections[:] = sections
        self._add_notes(choice.file, route.warnings)

    def _check_cant_is_continuous(self) -> None:
        count = len(self.sections)
        for i in range(count if self.repeat > 1 else count - 1):
            j = (i + 1) % count
            before, after = self.sections[i], self.sections[j]
            step = abs(after.cross_level_m - before.cross_level_m)
            if step and "transition" not in (before.kind, after.kind):
                raise ValueError(
                    f"cant steps by {step * 1e3:g} mm from sections[{i}] to sections[{j}]"
                    f"{'' if j else ' of the next repeat'}; put a transition between them"
                )

    def _check_vertical_curves_fit(self) -> None:
        stations, _ = slope_diagram(self.sections * self.repeat, self.vertical_radius_m)
        overlaps = np.flatnonzero(np.diff(stations) < -_STATION_ROUNDING_M)
        if overlaps.size:
            end, start = stations[overlaps[0] : overlaps[0] + 2]
            raise ValueError(
                f"between {start:.0f} and {end:.0f} m a vertical curve runs into the next one or off the "
                f"track; lower vertical_radius_m (now {self.vertical_radius_m:g}) or lengthen the gradients"
            )
