"""Route files, told apart by their content."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, is_workbook
from railwear.files.text import decode, read_bytes
from railwear.track.routes.curve_table import list_curve_table
from railwear.track.routes.ifc import list_ifc
from railwear.track.routes.landxml import list_landxml
from railwear.track.routes.layout import Layout, Listing
from railwear.track.routes.route import Route
from railwear.track.routes.segments import list_segment_tables

MAX_ROUTE_BYTES = 200_000_000
_LISTED = 30


def read_routes(path: str | Path) -> list[Route]:
    """Every track of a LandXML or IFC file, or of a table. The first one's warnings name any unreadable ones."""
    routes, faults = [], []
    for read in _tracks(Path(path)).values():
        try:
            routes.append(_route(read))
        except InputError as error:
            faults.append(error)
    if not routes:
        raise faults[0]
    routes[0].layout.warnings += [f"another track was left out: {fault}" for fault in faults]
    return routes


def read_route(path: str | Path, name: str | None = None) -> Route:
    """The track with this name, in any letter case, or the file's only track."""
    tracks = _tracks(Path(path))
    matches = (
        [name]
        if name in tracks
        else [key for key in tracks if name is None or key.casefold() == name.strip().casefold()]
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


def _tracks(path: Path) -> dict[str, Callable[[], Layout]]:
    """By name; a name that comes again gets a number."""
    seen: Counter[str] = Counter()
    tracks: dict[str, Callable[[], Layout]] = {}
    for name, read in _listing(path):
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
        tracks[unique] = partial(_renamed, read, unique)
    if not tracks:
        raise InputError(f"{path}: it holds no alignment with a plan of straights and curves; export one")
    return tracks


def _renamed(read: Callable[[], Layout], name: str) -> Layout:
    return replace(read(), name=name)


def _listing(path: Path) -> Listing:
    content = read_bytes(path, MAX_ROUTE_BYTES)
    text = "" if is_workbook(content) else decode(content, path)
    opening = text[:1000].lstrip().upper()
    if opening.startswith("<"):
        return list_landxml(text, path)
    if "ISO-10303-21" in opening:
        return list_ifc(text, path)
    try:
        return list_curve_table(path)
    except NoHeaderError:
        return list_segment_tables(path)
