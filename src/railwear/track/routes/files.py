"""Route files, told apart by their content."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, is_workbook, read_known_tables
from railwear.files.tables.mapping import ColumnChoice
from railwear.files.tables.vocabulary import table_kind
from railwear.files.text import decode, read_bytes
from railwear.files.unread_formats import refuse_unread_format, unread_xml_error
from railwear.track.routes.curve_table import list_curve_tables
from railwear.track.routes.ifc import list_ifc
from railwear.track.routes.landxml import list_landxml
from railwear.track.routes.layout import Layout, Listing
from railwear.track.routes.railml import list_railml
from railwear.track.routes.route import Route
from railwear.track.routes.segments import SEGMENT_KINDS, list_segment_tables, segment_files
from railwear.track.routes.xml_tree import declared_encoding, read_branches

MAX_ROUTE_BYTES = 200_000_000
MAX_ROUTE_TABLE_BYTES = 50_000_000
_VERTICAL_SHEET = re.compile("vertical|gradient|neigung|竖曲线|坡", re.IGNORECASE)
_LISTED = 30


def read_routes(path: str | Path, columns: Sequence[str] = ()) -> list[Route]:
    """Every track of a LandXML, railML or IFC file, or of a table. The first one's warnings name any unreadable ones.

    `columns` says what headings hold and in which unit, as entries such as "Curve R=radius_ft".
    """
    routes, faults = [], []
    for read in _tracks(Path(path), columns).values():
        try:
            routes.append(_route(read))
        except InputError as error:
            faults.append(error)
    if not routes:
        raise faults[0]
    routes[0].layout.warnings += [f"another track was left out: {fault}" for fault in faults]
    return routes


def read_route(path: str | Path, name: str | None = None, columns: Sequence[str] = ()) -> Route:
    """Read one track of a real line.

    Parameters
    ----------
    path : str or Path
        A LandXML, railML or IFC file, or a table of curves or segments.
    name : str, optional
        The track's name or its last words, in any letter case. Needed only where the file holds several.
    columns : sequence of str
        What headings hold and in which unit, as entries such as "Curve R=radius_ft".

    Returns
    -------
    Route
        With its `curves`, its `length_m` [m] and the `warnings` of reading it.
    """
    tracks = _tracks(Path(path), columns)
    wanted = "" if name is None else name.strip().casefold()
    matches = (
        [key for key in tracks if key == name]
        or [key for key in tracks if name is None or key.casefold() == wanted]
        or [key for key in tracks if key.casefold().endswith(f" {wanted}")]
    )
    if len(matches) != 1:
        fault = f"it holds {len(tracks)} tracks" if name is None else f"no one track is named {name!r}"
        names = ", ".join(map(repr, list(tracks)[:_LISTED])) + ", ..." * (len(tracks) > _LISTED)
        raise InputError(f"{path}: {fault}; choose by name from {names}")
    return _route(tracks[matches[0]])


def _route(read: Callable[[], Layout]) -> Route:
    layout = read()
    if not layout.elements:
        raise InputError(f"{layout.place}: its plan has no length; export it again")
    return Route(layout)


def _tracks(path: Path, columns: Sequence[str]) -> dict[str, Callable[[], Layout]]:
    """By name; a name that comes again gets a number."""
    seen: Counter[str] = Counter()
    tracks: dict[str, Callable[[], Layout]] = {}
    for name, read in _listing(path, columns):
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
        tracks[unique] = partial(_renamed, read, unique)
    if not tracks:
        raise InputError(f"{path}: it holds no alignment with a plan of straights and curves; export one")
    return tracks


def _renamed(read: Callable[[], Layout], name: str) -> Layout:
    return replace(read(), name=name)


def _listing(path: Path, columns: Sequence[str]) -> Listing:
    content = read_bytes(path, MAX_ROUTE_BYTES)
    refuse_unread_format(content, path)
    text = "" if is_workbook(content) else decode(content, path, declared_encoding(content, path))
    opening = text[:1000].lstrip().upper()
    if opening.startswith("<"):
        return _list_xml(text, path, columns)
    if "ISO-10303-21" in opening:
        return list_ifc(text, path, _stated_cant_unit(columns, path))
    if opening.split()[:2] == ["0", "SECTION"] or path.suffix.lower() == ".dxf":
        raise NoHeaderError(f"{path}: it is a DXF drawing, from which no route is read; export LandXML or IFC 4.3")
    return _list_tables(path, columns)


def _list_xml(text: str, path: Path, columns: Sequence[str]) -> Listing:
    root = read_branches(text, ("units", "alignment", "cgpoint", "track"), path)
    if error := unread_xml_error(root.tag, path):
        raise error
    if root.tag not in ("railml", "infrastructure"):
        return list_landxml(root, path, _stated_cant_unit(columns, path))
    if columns:
        raise InputError(f"{path}: railML has no columns to name, and fixes its own units; leave out {columns[0]!r}")
    return list_railml(root, path)


def _stated_cant_unit(columns: Sequence[str], path: Path) -> str | None:
    """All that can be said about LandXML and IFC is the unit of their cant, as in "cant=in"."""
    unit = None
    for choice in map(ColumnChoice.parse, columns):
        name, unit = choice.reading(table_kind("curves"), 0, "cant") or ("", "")
        if name != "cant" or not unit:
            raise InputError(f'{path}: it is no table, so {choice.text!r} does not apply; only "cant=UNIT" does')
    return unit


def _list_tables(path: Path, columns: Sequence[str]) -> Listing:
    tables, others = read_known_tables(path, [*SEGMENT_KINDS, "curves"], columns, MAX_ROUTE_TABLE_BYTES)
    segments = [table for table in tables if table.kind.name in SEGMENT_KINDS]
    if len(segments) == len(tables) == 1:
        for beside in segment_files(path):
            if beside != path:
                segments += read_known_tables(beside, SEGMENT_KINDS, (), MAX_ROUTE_TABLE_BYTES)[0]
        segments.sort(key=lambda table: SEGMENT_KINDS.index(table.kind.name))
    has_plan = any(table.kind.name == SEGMENT_KINDS[0] for table in segments)
    # Vertical curves have radii too.
    curves = [table for table in tables if table.kind.name == "curves" and not _VERTICAL_SHEET.search(table.sheet)]
    used = segments if has_plan else curves
    if not used:
        raise InputError(f"{path}: it holds cant or vertical geometry, but no plan; add the horizontal table")
    others += [table.sheet for table in tables if not any(table is other for other in used)]
    warnings = [f"sheets not read: {', '.join(others)}"] if others else []
    return (list_segment_tables if has_plan else list_curve_tables)(used, warnings)
