"""Where and when a rail was measured, from its file's header or name. What neither says stays empty."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from railwear.files.text import fold

_RAIL_WORDS = {
    **dict.fromkeys(("outer", "high", "hr", "aussen", "außen", "外轨", "外股", "上股"), "outer"),
    **dict.fromkeys(("inner", "low", "innen", "内轨", "内股", "下股"), "inner"),
}
_HANDS = {"left": "left", "l": "left", "right": "right", "r": "right"}
_CURVE_FIELDS = ("curve", "curvename", "curveno", "curvenumber", "curveid", "bogen", "曲线", "曲线编号")
_NO_NAMES = {*_HANDS, "", "none", "no", "yes", "straight", "tangent"}
_RAIL = re.compile(rf"(?<![a-z])({'|'.join(_RAIL_WORDS)})(?:rail)?(?![a-z]|[ _-]*(?:speed|mileage))", re.IGNORECASE)
_CURVE_NAMES = (
    r"(?:curve|bogen|曲线)[ _-]?([a-z]{0,2}\d+[a-z]?)",  # curve 12
    r"((?:c|cv|jd)-?\d+[a-z]?)",  # C12
    rf"^(\d{{1,4}})(?=[ _-]+{_RAIL.pattern})",  # 12_outer
)
_CURVE = re.compile(rf"(?<![a-z\d])(?:{'|'.join(_CURVE_NAMES)})(?=$|[^a-z\d]|{_RAIL.pattern})", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)")


class Labels(NamedTuple):
    curve: str
    rail: str
    """outer or inner."""
    date: str
    """As YYYY-MM-DD where the year comes first; otherwise as written, since day and month may be either way."""


def find_labels(path: Path, fields: dict[str, str]) -> Labels:
    """`fields` are those of the file's header. They come before the file's name, and that before its folder's."""
    names = path.stem, path.parent.name
    curves = [fields[key] for key in _CURVE_FIELDS if fold(fields.get(key, "")) not in _NO_NAMES]
    curves += [next(filter(None, found.groups())) for name in names if (found := _CURVE.search(name))]
    rails = [_rail(fields.get("rail", "")), _rail_from_hands(fields), *map(_rail, names)]
    stated = fields.get("date", fields.get("datum", fields.get("日期", "")))
    dates = [_iso_date(stated), _iso_date(names[0]), stated if re.search(r"\d\d", stated) else "", _iso_date(names[1])]
    return Labels(*(next(filter(None, found), "") for found in (curves, rails, dates)))


def _rail(text: str) -> str:
    found = {_RAIL_WORDS.get(word.lower(), "") for word in _RAIL.findall(text)}
    return found.pop() if len(found) == 1 else ""


def _rail_from_hands(fields: dict[str, str]) -> str:
    """MiniProf may state the curve's turn and the rail's side."""
    turn, side = (_HANDS.get(fold(fields.get(key, ""))) for key in ("curve", "rail"))
    return "" if not (turn and side) else "inner" if turn == side else "outer"


def _iso_date(text: str) -> str:
    if found := _YEAR_FIRST.search(text):
        with suppress(ValueError):
            return date(*map(int, found.group(1, 3, 4))).isoformat()
    return ""
