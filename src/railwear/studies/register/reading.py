"""A register, from the columns of curve tables and from tables beside the routes."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.tables import UserTable, read_known_table
from railwear.files.tables.cells import is_blank
from railwear.files.text import fold
from railwear.profiles import load_profile, load_rails, source_file
from railwear.profiles.measured import register_rail
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.register.entries import BY_SIDE, Conditions, Entry, RailPast
from railwear.studies.register.places import RouteCurve, places_of
from railwear.studies.register.rows import MEASURED, Facts, read_facts
from railwear.track.chainage import read_chainage
from railwear.track.routes import Curve, Route
from railwear.track.routes.curve_table import read_gauges

_OF_PLACE = ("mt_per_year", "trains", "gauge_mm")
_TRUE = ("true", "yes", "1", "wahr", "vrai")
_OF_MEASURE = {"file", "cornermm", "areamm2", "flowmm", "flowmm2", "limitusedpct", "grindmm", "grindmm2"}
_OF_MEASURE |= {"uncertaintymm", "gaugeside", "warnings", "error"}
_NEAR_M = 1.0
_LISTED = 8


class _Said(NamedTuple):
    """A value, and the row that gives it."""

    value: Any
    rank: tuple[float, ...]
    """The highest holds: a curve's own row before a stretch's, a short stretch before a long one, a later table."""
    place: str


class Register:
    """What is on record of every curve and straight of some routes. Making one reads and checks the tables."""

    def __init__(
        self,
        routes: dict[str, Route],
        tables: Sequence[str | Path],
        settings: CurveSimulation,
        year: float | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        self.year = date.today().year if year is None else year
        """From which lives are counted."""
        self.notes: list[str] = []
        self.files = [Path(table) for table in tables]
        """All that was read."""
        self._settings, self.routes = settings, routes
        self._places = {label: places_of(route) for label, route in routes.items()}
        self._said: dict[tuple[str, float], dict[tuple[str, str], _Said]] = defaultdict(dict)
        self._surveys: dict[tuple[str, float, str], list[tuple[dict[str, Any], str]]] = defaultdict(list)
        self._read_curve_tables()
        for number, path in enumerate(tables, 1):
            try:
                self._read_table(read_known_table(Path(path), "register", columns), number)
            except InputError as error:  # the reader offers the option that serves the route
                text = (
                    str(error).replace("--column ", "--register-column ").replace("columns: [", "register_columns: [")
                )
                raise InputError(text) from None

    def applied_to(self, row: RouteCurve) -> RouteCurve:
        """The place with its entry, and with any gauge that is on record."""
        label, place = row.label, row.curve
        said = {key: found.value for key, found in self._said.get((label, place.distance_m), {}).items()}
        settings = self._settings

        def pair(name: str, usual: Sequence[Any]) -> tuple[Any, ...]:
            own = (said.get((rail, name)) for rail in BY_SIDE)
            return tuple(None if value == other else value for value, other in zip(own, usual, strict=True))

        conditions = Conditions(
            pair("section", [settings.rail] * 2),
            pair("grade", [settings.rail_grade.outer, settings.rail_grade.inner]),
            pair("lubrication", [settings.lubrication.outer, settings.lubrication.inner]),
            said.get(("", "mt_per_year")),
            said.get(("", "trains")),
        )
        pasts = tuple(
            self._past(said, rail, self._surveys.get((label, place.distance_m, rail), [])) for rail in BY_SIDE
        )
        gauge_mm = said.get(("", "gauge_mm"), place.gauge_mm)
        return row._replace(curve=replace(place, gauge_mm=gauge_mm), entry=Entry(conditions, pasts))

    def _read_curve_tables(self) -> None:
        facts: dict[int, list[Facts]] = {}
        for label, route in self.routes.items():
            if (table := route.table) is not None:
                if id(table) not in facts:
                    facts[id(table)] = read_facts(table, self._settings, self.year, self.notes)
                for place in self._places[label]:
                    for order, row in enumerate(place.rows):
                        self._enter(label, place, BY_SIDE, facts[id(table)][row], (0, 0, -order), table.place(row))

    def _read_table(self, table: UserTable, number: int) -> None:
        facts = read_facts(table, self._settings, self.year, self.notes)
        for row, gauge in enumerate(read_gauges(table, self.notes).tolist()):
            facts[row] |= {} if math.isnan(gauge) else {("", "gauge_mm"): gauge}
        if not any(facts) and "datum_fixed" not in table:
            raise table.missing_error("it says nothing of the rails", "present_side", "year_laid", "rail_grade")
        rails, tracks, names = table.meanings("rail").tolist(), table.text("track"), table.text("name")
        table.refuse(np.array(rails) == "?", "rail", "write outer, inner, left, right or both")
        spans, passed_over = _spans(table), defaultdict(list)
        for row, fixed in enumerate(table.text("datum_fixed")):
            where, is_survey = table.place(row), "datum_fixed" in table
            try:
                if is_survey and fold(fixed) not in _TRUE:
                    raise LookupError("the datum is not fixed")
                if not rails[row] and any(("", name) in facts[row] for name in MEASURED):
                    raise LookupError("the wear is of no rail; write outer or inner in a rail column")
                labels = self._labels(tracks[row])
                found = list(self._matches(labels, names[row], *spans[row])) if labels else []
            except LookupError as fault:
                if not is_survey:
                    raise InputError(f"{where}: {fault}") from None
                passed_over[str(fault)].append(where)
                continue
            if not labels:
                passed_over[f"the track is not {' or '.join(list(self.routes)[:_LISTED])}"].append(where)
            for label, place, reach in found:
                self._enter(label, place, _rails_meant(rails[row], place), facts[row], (-reach, number, 0), where)
        self._note_what_is_left(table, passed_over)

    def _note_what_is_left(self, table: UserTable, passed_over: dict[str, list[str]]) -> None:
        for reason, places in passed_over.items():
            lines = ", ".join(place.rpartition(" ")[2] for place in places[:_LISTED]) + ", ..." * (
                len(places) > _LISTED
            )
            self.notes.append(f"{table.path}: {len(places)} of its rows are passed over (line {lines}): {reason}.")
        unused = [heading for heading in table.unused if fold(heading) not in _OF_MEASURE or "datum_fixed" not in table]
        left = [f"columns not used: {', '.join(unused)}"] * bool(unused) + table.notes
        left += [f"only the sheet {table.sheet!r} is read"] * bool(table.sheet)
        self.notes += [f"{table.path}: {note}" for note in left]

    def _labels(self, track: str) -> list[str]:
        """Of the routes whose name is this, or ends in it; of all, if it is blank."""
        wanted = fold(track)
        names = {label: route.name for label, route in self.routes.items()}
        exact = [label for label, name in names.items() if is_blank(track) or fold(name) == wanted]
        return exact or [label for label, name in names.items() if name.casefold().endswith(f" {track.casefold()}")]

    def _matches(self, labels: list[str], name: str, start: float, end: float) -> Iterator[tuple[str, Curve, float]]:
        """The places that a row is about, each with the length that the row speaks of: 0 for one place."""
        places = [(label, place) for label in labels for place in self._places[label]]
        if fold(name) == "all" or (is_blank(name) and not math.isnan(end)):
            low, high = (-math.inf, math.inf) if math.isnan(end) else sorted((start, end))
            within = [(label, place) for label, place in places if low <= (place.start_m + place.end_m) / 2 <= high]
            if not within:
                raise LookupError(f"nothing has its middle between {low:.0f} and {high:.0f} m; check the unit")
            yield from ((label, place, high - low) for label, place in within)
            return
        if is_blank(name) and math.isnan(start):
            raise LookupError("it names no place; give a curve, or all, or start_m")
        found = _named(places, name) if not is_blank(name) else places
        if is_blank(name) or (len(found) > 1 and not math.isnan(start)):
            found = [(label, place) for label, place in found if _holds(place, start)]
        if len(found) > 1:
            raise LookupError("several curves match; add a track column, or the curve's start_m")
        if not found:
            raise LookupError("no curve has that name, number or chainage; railwear inspect lists them")
        yield (*found[0], 0.0)

    def _enter(
        self, label: str, place: Curve, rails: Sequence[str], facts: Facts, rank: tuple[float, ...], where: str
    ) -> None:
        said = self._said[label, place.distance_m]
        stated = {("", name): facts["", name] for name in _OF_PLACE if ("", name) in facts}
        for rail in BY_SIDE:
            own = {name: value for (about, name), value in facts.items() if not about and rail in rails}
            if rail == "inner" and len(rails) > 1 and "lubrication" in own:  # only the outer rail is greased
                own["lubrication"] = Lubrication(
                    kind="friction_modifier" if "modifier" in own["lubrication"].kind else "dry"
                )
            own |= {name: value for (about, name), value in facts.items() if about == rail}
            survey = {name: own.pop(name) for name in (*MEASURED, "year_measured") if name in own}
            if survey.keys() - {"year_measured"}:
                self._surveys[label, place.distance_m, rail].append((survey, where))
            stated |= {(rail, name): value for name, value in own.items() if name not in _OF_PLACE}
            self.files += filter(None, map(source_file, filter(None, (survey.get("profile"), own.get("section")))))
        for key, value in stated.items():
            if key in said and said[key].rank == rank and said[key].value != value:
                raise InputError(
                    f"{where}: the {key[1].replace('_', ' ')} of {place.name} differs from that in {said[key].place}; "
                    "keep one"
                )
            if key not in said or rank > said[key].rank:
                said[key] = _Said(value, rank, where)

    def _past(self, said: Facts, rail: str, surveys: list[tuple[dict[str, Any], str]]) -> RailPast:
        """Of several measurements, the greatest of the latest year count. Those of an earlier rail do not."""
        laid, latest = said.get((rail, "year_laid")), dict[str, tuple[float, float]]()
        for survey, where in surveys:
            year = survey.get("year_measured", self.year)
            if laid and year < math.floor(laid):
                self.notes.append(f"{where}: it was measured before the {rail} rail was laid, and is passed over.")
                continue
            if "profile" in survey:
                survey = self._wear_of(survey["profile"], said.get((rail, "section")), where) | survey
            for name in survey.keys() & set(RailPast._fields) - {"year_measured"}:
                latest[name] = max(latest.get(name, (0, 0)), (year, survey[name]))
        years = [year for name, (year, _) in latest.items() if name != "crack_mm" or len(latest) == 1]
        values = {name: value for name, (_, value) in latest.items()}
        return RailPast(laid, said.get((rail, "carried_mt")), **values, year_measured=max(years, default=None))

    def _wear_of(self, file: str, section: str | None, where: str) -> dict[str, float]:
        new = load_profile(section, "rail") if section else load_rails(self._settings.rail)[1]
        found = register_rail(load_profile(file, "rail"), new)
        if not found.datum_fixed:
            raise InputError(f"{where}, {file}: {'; '.join(found.doubts)}. Give its wear as numbers instead")
        wear = {"side_mm": 1e3 * float(found.wear.side), "vertical_mm": 1e3 * float(found.wear.vertical)}
        return {name: max(value, 0.0) for name, value in wear.items() if not math.isnan(value)}


def _spans(table: UserTable) -> list[tuple[float, float]]:
    """Each row's start and end [m], or NaN."""
    unit = table.units.get("start") or table.units.get("end") or "m"
    start, end = (read_chainage(table, name, table.units.get(name, unit), blanks=True) for name in ("start", "end"))
    table.refuse(np.isnan(start) & ~np.isnan(end), "end", "the stretch has an end but no start; give both")
    return list(zip(start.tolist(), end.tolist(), strict=True))


def _named(places: list[tuple[str, Curve]], name: str) -> list[tuple[str, Curve]]:
    """By name. Failing that, 12 or C12 is the curve that has this number in its name, or in order if it has none."""
    if found := [(label, place) for label, place in places if fold(place.name) == fold(name)]:
        return found
    number = _number(name)
    return [
        (label, place)
        for label, place in places
        if place.number and number is not None and number == (_number(place.name) or place.number)
    ]


def _number(name: str) -> int | None:
    found = re.fullmatch(r"(?:c|curve|jd)? ?(\d{1,9})(?:\.0)?", name, re.IGNORECASE)
    return int(found[1]) if found else None


def _holds(place: Curve, chainage_m: float) -> bool:
    """A curve's own start counts as within it, also when rounded."""
    direction = 1 if place.end_m >= place.start_m else -1
    return -_NEAR_M <= direction * (chainage_m - place.start_m) < abs(place.end_m - place.start_m) - _NEAR_M


def _rails_meant(word: str, place: Curve) -> Sequence[str]:
    if word in ("left", "right"):
        return ["inner" if word == place.turn else "outer"]
    return [word] if word in BY_SIDE else BY_SIDE
