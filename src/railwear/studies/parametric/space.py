"""The case at each point of the unit cube."""

from collections.abc import Mapping

import numpy as np

from railwear.errors import InputError
from railwear.files.paths import plain_path, value_at
from railwear.simulation.case import Case, load_case, prepare_run
from railwear.studies.parametric.settings import CaseParameter

_DIGITS = 12  # so that an exported case says 0.25, not 0.2500000000000051
_INSIDE = 1 / np.e  # a place in a range whose value is no whole number


class CaseSpace:
    """Making one checks that the paths lead to different numbers, and that both ends of the ranges can be built."""

    def __init__(self, case: Case, parameters: Mapping[str, CaseParameter]) -> None:
        self.parameters = parameters
        self.present = case.opened(*(path for parameter in parameters.values() for path in parameter.sets))
        self._logarithmic = np.array([parameter.logarithmic for parameter in parameters.values()])
        self._ends = np.transpose([parameter.range for parameter in parameters.values()])
        self._low, self._high = self._scaled(self._ends)
        inside = self.case(np.full(len(parameters), _INSIDE))
        paths = [plain_path(inside, path) for parameter in parameters.values() for path in parameter.sets]
        if twice := next((path for path in paths if paths.count(path) > 1), None):
            raise InputError(f"simulation.parameters: {twice} is set twice; remove one")
        for end in (0.0, 1.0):
            prepare_run(self.case(np.full(len(parameters), end)))

    def values(self, points: np.ndarray) -> np.ndarray:
        """The parameters of each point, in the units of their keys."""
        scaled = self._low + points * (self._high - self._low)
        return np.clip(np.exp(scaled, out=scaled, where=self._logarithmic), *self._ends)

    def case(self, point: np.ndarray) -> Case:
        rounded = (float(f"{value:.{_DIGITS}g}") for value in self.values(point))
        values = zip(self.parameters.values(), rounded, strict=True)
        try:
            return load_case(self.present, {path: value for parameter, value in values for path in parameter.sets})
        except InputError as error:
            raise InputError(
                f"simulation.parameters: {error}\nA parameter sets a number that may take any value in its range"
            ) from None

    def present_values(self) -> list[float | None]:
        """Each parameter in the case as it stands; None where that leaves it unset, or has several values for it."""
        found = [{self._present_value(path) for path in parameter.sets} for parameter in self.parameters.values()]
        return [values.pop() if len(values) == 1 else None for values in found]

    def nearest_point(self) -> np.ndarray:
        """To the case as it stands. A parameter that has no one value there is in the middle of its range."""
        present = np.clip(np.array(self.present_values(), float), *self._ends)
        return np.nan_to_num((self._scaled(present) - self._low) / (self._high - self._low), nan=0.5)

    def holds_present(self) -> bool:
        """Whether the case as it stands is a point of the cube."""
        present = np.array(self.present_values(), float)
        return bool(((self._ends[0] <= present) & (present <= self._ends[1])).all())

    def _present_value(self, path: str) -> float | None:
        try:
            return value_at(self.present, path)
        except InputError:  # it lies in a section that is unset
            return None

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.log(values, out=values.astype(float), where=self._logarithmic)
