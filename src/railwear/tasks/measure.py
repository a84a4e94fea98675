"""The wear of measured rails, file by file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.outputs import read_ledger
from railwear.files.settings import validate
from railwear.profiles import Profile, ProfileFile, load_profile, plain_wear, rail_shape, source_file
from railwear.profiles.files import read_scan
from railwear.profiles.labels import find_labels
from railwear.profiles.measured import HeadWear, measure_head
from railwear.profiles.polyline import inclined
from railwear.simulation.grinding import GrindingZone, Template, head_top, place
from railwear.simulation.limits import WearLimits

RailSource = str | Path | ProfileFile

COLUMNS = (
    *("file", "curve", "rail", "date", "side_mm", "vertical_mm", "corner_mm", "area_mm2", "flow_mm", "flow_mm2"),
    *("limit_used_pct", "grind_mm", "grind_mm2", "datum_fixed", "uncertainty_mm", "gauge_side", "warnings", "error"),
)
_NOT_RAILS = {".png", ".jpg", ".jpeg", ".svg", ".pdf", ".md", ".docx", ".html", ".json", ".yaml", ".zip", ".db", ".ini"}
_NOT_RAILS |= {".whl", ".prw", ".whe", ".wheel"}


@dataclass(frozen=True)
class Measurement:
    """One file's row of the table, with the outlines behind it."""

    row: dict[str, Any]
    head: HeadWear | None = None
    ground: Profile | None = None
    """The rail once it is ground to the target."""


def measure(
    files: str | Path | Iterable[str | Path],
    new: RailSource,
    *,
    target: RailSource | None = None,
    limits: WearLimits | None = None,
    settings: Mapping[str, Any] | None = None,
    rail_inclination: float = 1 / 40,
) -> pd.DataFrame:
    """Wear of measured rail profiles, each laid over the new rail by its field side and undersides.

    Parameters
    ----------
    files : path, or several
        Profile files, or folders that are searched with their subfolders.
    new : str, path or ProfileFile
        The section as rolled: a catalogue name or a file.
    target : str, path or ProfileFile, optional
        A grinding template, for the metal that must be removed to reach it.
    limits : WearLimits, optional
        The wear that ends a rail's life [mm]; by default `WearLimits()`.
    settings : dict, optional
        Keys of `ProfileFile` for reading every one of `files`, such as ``{"units": "mm"}``.
    rail_inclination : float, default 1/40
        The slope that a `target` holds if it lies as in the track [-].

    Returns
    -------
    pandas.DataFrame
        A row for each file. One that could not be read comes first, with its `error` and no figures.

        * `file`; and `curve`, `rail` (outer or inner) and `date` where its header or name gives them.
        * `side_mm`: wear of the gauge face, 16 mm below the new rail's top.
        * `vertical_mm`: wear of the top, a third of the head from the gauge face.
        * `corner_mm`: wear along the normal where the new gauge corner slopes at 45 degrees.
        * `area_mm2`: metal lost. `flow_mm`, `flow_mm2`: metal that stands outside the new rail.
        * `limit_used_pct`: the share of the nearest limit.
        * `grind_mm`, `grind_mm2`: the deepest cut and the metal to remove; only with a `target`.
        * `datum_fixed`: False if the unworn parts do not fix the rail's place; `warnings` says why.
        * `uncertainty_mm`: two standard deviations of that place, from the noise alone.
        * `gauge_side`: y<0 or y>0, in the file's axes.

    Notes
    -----
    The measuring points are those of the Chinese maintenance rules, as in
    `railwear.profiles.rail_wear.measure_wear`, on the upright rail. The fit is point-to-line least squares [1]_
    with Tukey's weights.

    References
    ----------
    .. [1] Y. Chen and G. Medioni, "Object modelling by registration of multiple range images", Image and Vision
       Computing 10(3), 145-155, 1992. :doi:`10.1016/0262-8856(92)90066-C`
    """
    survey = Survey(new, target, limits, settings, rail_inclination)
    return tabulate(survey.measure_file(path) for path in survey.find(files))


class Survey:
    """What all the files of one job are compared with. The arguments are those of `measure`."""

    def __init__(
        self,
        new: RailSource,
        target: RailSource | None,
        limits: WearLimits | None,
        settings: Mapping[str, Any] | None,
        rail_inclination: float,
    ) -> None:
        self.new = load_profile(new, "rail")
        if sign := plain_wear(self.new):
            raise InputError(f"{source_file(new)}: this is no new rail, since {sign}; give the section as rolled")
        self.references = [path for source in (new, target) if source and (path := source_file(source))]
        self._limits = limits or WearLimits()
        self._settings = validate(ProfileFile, {"file": "each file", **(settings or {})}, "settings")
        self._template = _template(load_profile(target, "rail"), self.new, rail_inclination) if target else None

    def find(self, files: str | Path | Iterable[str | Path]) -> list[Path]:
        """Each file once. A folder gives all but its pictures, documents, wheels, and railwear's own results."""
        given = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
        references = set(map(os.path.realpath, self.references))
        found: dict[str, Path] = {}
        for path in given:
            inside = [file for file in _folder(path) if os.path.realpath(file) not in references]
            if os.path.isdir(path) and not inside:  # noqa: PTH112 (Path.is_dir raises on an unreachable path)
                raise InputError(f"{path}: no rail profiles are in this folder; check the path")
            for file in inside or [path]:
                found.setdefault(os.path.realpath(file), file)
        return list(found.values())

    def measure_file(self, path: Path) -> Measurement:
        """A file that cannot be measured gives a row with its `error`, so that the other files are not lost."""
        try:
            return self._measured(path)
        except InputError as error:
            message = str(error)
        except (ValueError, IndexError):
            message = f"{path}: its outline cannot be laid over a {self.new.name}; look at it with railwear inspect"
        return Measurement({"file": str(path), "datum_fixed": False, "error": message})

    def _measured(self, path: Path) -> Measurement:
        scan = read_scan(self._settings.model_copy(update={"file": str(path)}))
        head = measure_head(scan.head, self.new)
        wear, trace = head.wear, head.overlay.trace
        row = {
            "file": str(path),
            **find_labels(path, scan.fields)._asdict(),
            "side_mm": 1e3 * float(wear.side),
            "vertical_mm": 1e3 * float(wear.vertical),
            "corner_mm": head.corner_mm,
            "area_mm2": 1e6 * float(wear.area),
            "flow_mm": head.flow_mm,
            "flow_mm2": head.flow_mm2,
            "limit_used_pct": 100 * float(self._limits.used(wear)),
            "datum_fixed": head.datum_fixed,
            "uncertainty_mm": head.overlay.uncertainty_mm if head.datum_fixed else np.nan,
            "gauge_side": "y>0" if (scan.gauge_sign > 0) != head.overlay.mirrored else "y<0",
            "warnings": "; ".join([*head.doubts, *head.notes, *scan.notes]),
        }
        if self._template is None or head.overlay.datum == "none":
            return Measurement(row, head)
        rail = Profile("", "rail", *(trace.rows.T / 1e3))
        placed, top = self._template.moved(*place(self._template, rail, np.zeros(rail.y.size))), head_top(rail)
        y, z = rail.y[top], rail.z[top]
        heights, cosines = placed.surface(y)
        above = np.maximum(heights - z, 0)
        row |= {"grind_mm": 1e3 * (above * cosines).max(), "grind_mm2": 1e6 * np.trapezoid(above, y)}
        return Measurement(row, head, Profile("", "rail", y, z + above))


def tabulate(measurements: Iterable[Measurement]) -> pd.DataFrame:
    """The table that `measure` returns, to a micrometre."""
    rows = sorted((measurement.row for measurement in measurements), key=lambda row: "error" not in row)
    ground = any("grind_mm" in row for row in rows)
    table = pd.DataFrame(rows, columns=[name for name in COLUMNS if ground or not name.startswith("grind")])
    for name in table.columns.drop("datum_fixed"):
        is_figure = name.endswith(("_mm", "_mm2", "_pct"))
        table[name] = table[name].astype(float).round(3) + 0.0 if is_figure else table[name].astype("str").fillna("")
    return table


def most_worn(measurements: Sequence[Measurement], count: int) -> list[Measurement]:
    """Those that have used most of their limit, and then those whose wear is unknown."""
    read = [measurement for measurement in measurements if measurement.head]
    return sorted(read, key=lambda measurement: -np.nan_to_num(measurement.row["limit_used_pct"], nan=-1e9))[:count]


def _folder(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        results = {name for name, entry in read_ledger(Path(root)).items() if entry[:1] == ["measure"]}
        for name in sorted(set(names) - results):
            if not name.startswith((".", "~$")) and Path(name).suffix.lower() not in _NOT_RAILS:
                yield Path(root, name)


def _template(target: Profile, new: Profile, rail_inclination: float) -> Template:
    """The target at the new rail's angle, over the middle of its head."""
    held = np.arctan(rail_inclination) if target.inclination is None else target.inclination
    points, middle = inclined(target.points_mm, (new.inclination or 0) - held), rail_shape.crown(new.points_mm, True)
    y, z = (points - rail_shape.crown(points, True) + middle).T / 1e3
    return Template.of(replace(target, y=y, z=z), GrindingZone(), middle[0] / 1e3)
