"""The points in a profile file, and what its format says about them. docs/profile-files.md describes the formats."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, is_workbook, read_numbers, read_table
from railwear.files.text import decode, fold, parse_number, read_bytes
from railwear.profiles.drawings import read_drawing
from railwear.profiles.polyline import inclined
from railwear.profiles.profile import Kind, Side
from railwear.profiles.source import MM_PER_UNIT

MAX_PROFILE_BYTES = 10_000_000
MAX_PROFILE_LINES = 200_000
STAMP = "railwear axes, inclination_rad"
"""Followed by a number or as_laid, it marks a file that railwear wrote."""

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((".prr", ".ban", ".rai", ".rail"), "rail"),
    **dict.fromkeys((".prw", ".whl", ".whe", ".wheel"), "wheel"),
}
_NOT_READ = {
    suffix: name
    for name, suffixes in {
        "Universal Mechanism": ".rpf .wpf",
        "AutoCAD DWG": ".dwg",
        "MicroStation": ".dgn",
        "IGES": ".igs .iges",
        "STEP": ".stp .step",
        "Mesh and point-cloud": ".stl .obj .ply .pcd .las .laz .e57",
        "MATLAB": ".mat",
        "MiniProf session": ".mpt",
        "Switch and crossing slice": ".slcs .slcw",
        "Excel 97-2003": ".xls",
        "OpenDocument": ".ods",
        "PDF and picture": ".pdf .png .jpg .jpeg .svg",
    }.items()
    for suffix in suffixes.split()
}
_DRAWN_SIZE_MM = 20, 250
_HEAD_CHARACTERS = 50_000
_FIELD_CHARACTERS = 5000
_FIELD = re.compile(r'^[ \t"#!%]*([^\W\d][\w .]{0,30})[=:\uff1a,;\t]([^\n,;\t]{1,80})[,;\t "]*$', re.MULTILINE)
_STAMP = re.compile(STAMP + r" (as_laid|-?0\.\d+)", re.IGNORECASE)
_SIMPACK = re.compile(r'^[ \t"]*(spline|point)\.begin', re.IGNORECASE | re.MULTILINE)
_SIMPACK_KEYS = ("kind", "shift", "rotate", "bound", "mirror", "units")
_VAMPIRE = re.compile(r'^[ \t"]*(RAIL|WHEEL)PROFILE\b', re.IGNORECASE | re.MULTILINE)
_MINIPROF = re.compile(r"^(#MINI\w*PROF|MINIPROF \d|(MPTypeNo|XYPoints|ColumnDef) *=)", re.IGNORECASE | re.MULTILINE)
_OFFSET = re.compile(r"\s*([xy])offset\s*=(.*)", re.IGNORECASE)
_END_OF_ROW = re.compile(r'["!%#\x1a]')  # a comment, or the end mark of a gauge's DOS software
_HEADINGS = {"y": ["lateral", "横坐标", "横向"], "z": ["vertical", "height", "纵坐标", "垂向", "竖向"]}


@dataclass
class Outline:
    """Rows of lateral and vertical coordinates, as the file has them once its own keys are applied."""

    format: str
    points: np.ndarray
    kind: Kind | None = None
    mm_per_unit: float | None = None
    gauge_sign: int | None = None
    """The side of y on which the format puts the gauge face."""
    flange_back_mm: float | None = None
    """In the axes that the format prescribes."""
    own_axes: bool = False
    stamp: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """What the lines above the points give as `name = value` or `name: value`, by folded name."""
    notes: list[str] = field(default_factory=list)


def is_profile_file(path: Path) -> bool:
    """Whether the name ends as only profile files do. A plain table may be a profile too."""
    return path.suffix.lower() in (*_KINDS, ".dxf", ".rpf", ".wpf", ".slcs", ".slcw", ".mpt")


def read_outline(path: Path, side: Side) -> Outline:
    """Read a file in any of the formats; `side` chooses from one that holds two profiles."""
    suffix = path.suffix.lower()
    if suffix in _NOT_READ:
        raise InputError(f"{path}: {_NOT_READ[suffix]} files are not read; export an x-y table in CSV or xlsx, or DXF")
    content = read_bytes(path, MAX_PROFILE_BYTES)
    if suffix == ".dxf":
        return _drawing(content, path)
    text = "" if is_workbook(content) else decode(content, path)
    if text.count("\n") > MAX_PROFILE_LINES:
        raise InputError(f"{path}: over the limit of {MAX_PROFILE_LINES} lines; is it one profile?")
    head, lines = text[:_HEAD_CHARACTERS], text.split("\n")
    if _SIMPACK.search(head):
        outline = _simpack(lines, path)
    elif vampire := _VAMPIRE.search(head):
        outline = _vampire(lines, path, "rail" if vampire[1].lower() == "rail" else "wheel", side)
    elif suffix in (".ban", ".whl") or _MINIPROF.search(head):
        outline = _miniprof(lines, path)
    elif suffix in (".rail", ".wheel"):
        outline = _gensys(lines, path)
    else:
        outline = _table(path)
    outline.kind = outline.kind or _KINDS.get(suffix)
    outline.fields = _fields(head)
    if stamp := _STAMP.search(head):
        outline.stamp = stamp[1].lower()
    return outline


def _fields(text: str) -> dict[str, str]:
    return {fold(name): value.strip(' "') for name, value in _FIELD.findall(text[:_FIELD_CHARACTERS])}


def _drawing(content: bytes, path: Path) -> Outline:
    points, mm_per_unit = read_drawing(content, path)
    outline = Outline("DXF", points, mm_per_unit=mm_per_unit)
    if mm_per_unit and not _DRAWN_SIZE_MM[0] < np.ptp(points, axis=0).max() * mm_per_unit < _DRAWN_SIZE_MM[1]:
        outline.mm_per_unit = None  # drawings often keep the unit of the template that they began from
        outline.notes.append("the unit that the drawing states is wrong for a profile, and was taken from its size")
    if stamp := _STAMP.search(content[:_HEAD_CHARACTERS].decode("latin-1")):
        outline.stamp = stamp[1].lower()
    return outline


def _numbers(line: str) -> list[float]:
    """The cells of a row, NaN where they are not numbers. Without a decimal point, commas may be decimal."""
    cells = re.split(r"[\s;]+", line.strip(" \t;,"))
    if "." in line or len(cells) == 1:
        cells = re.split(r"[\s;,]+", line.strip(" \t;,"))
    return [parse_number(cell.rstrip(",")) for cell in cells if cell]


def _rows(lines: list[str], start: int, stop: int, columns: int, path: Path) -> np.ndarray:
    rows = []
    for number, line in enumerate(lines[start:stop], start + 1):
        row = _numbers(_END_OF_ROW.split(line, maxsplit=1)[0])[:columns]
        if row and (len(row) < columns or not all(map(math.isfinite, row))):
            raise InputError(
                f"{path}, line {number}: {line.strip()[:40]!r} is not {columns} numbers; correct or remove the row"
            )
        rows += row
    return np.reshape(rows, (-1, columns))


def _first_row(lines: list[str], columns: int) -> int:
    """Where the points start. An old MiniProf header holds a lone line of three dimensions, which is passed over."""
    start, width, gap = len(lines), 0, False
    for i, line in enumerate(lines):
        row = _numbers(line)
        if len(row) >= columns and all(map(math.isfinite, row[:columns])):
            row = list(filter(math.isfinite, row))
            dimensions = width == 3 and (len(row) != 3 or (gap and "".join(lines[i + 1 : i + 2]).strip()))
            if width and not dimensions:
                break
            start, width, gap = i, len(row), False
        elif not row:
            gap = True
        elif not math.isfinite(row[0]) and not line.lstrip().startswith('"'):
            start, width = len(lines), 0
    return start


def _simpack(lines: list[str], path: Path) -> Outline:
    keys: dict[str, tuple[int, str]] = {}
    marks: dict[str, int] = {}
    for i, line in enumerate(lines):
        name, _, value = (part.strip().lower() for part in line.partition("!")[0].partition("="))
        if name.endswith((".begin", ".end")):
            if name in marks:
                raise InputError(f"{path}, line {i + 1}: a second {name}; keep one profile in a file")
            marks[name] = i
        elif value:
            name = "kind" if name == "type" and "spline.begin" not in marks else name
            if keys.setdefault(name, (i + 1, value))[1] != value and name.startswith(_SIMPACK_KEYS):
                raise InputError(f"{path}, line {i + 1}: {name} is given twice; keep one")
    if not {"point.begin", "point.end"} <= marks.keys():
        raise InputError(f"{path}: no points between point.begin and point.end; is the file cut short?")

    def key(name: str, default: float = 0.0) -> float:
        line, text = keys.get(name, (0, repr(default)))
        value = parse_number(text)
        if not math.isfinite(value) or (name.startswith("units") and value <= 0):
            raise InputError(f"{path}, line {line}: {name} cannot be {text[:40]!r}; correct it")
        return value

    def unit(name: str) -> str:
        return keys.get(name, (0, ""))[1].strip("'\"")

    points = _rows(lines, marks["point.begin"] + 1, marks["point.end"], 2, path)
    angle = key("rotate") / key("units.ang.f", math.degrees(1) if unit("units.ang") == "deg" else 1.0)
    points = inclined(points + np.array([key("shift.y"), key("shift.z")]), -angle)
    for column, axis in enumerate("yz"):
        least, most = key(f"bound.{axis}.min"), key(f"bound.{axis}.max")
        if least < most:
            points = points[(least <= points[:, column]) & (points[:, column] <= most)]
        if key(f"mirror.{axis}"):
            points[:, column] *= -1
    kinds: dict[float, Kind] = {0: "rail", 1: "wheel"}
    scale = 1e3 / key("units.len.f") if "units.len.f" in keys else MM_PER_UNIT.get(unit("units.len"))
    return Outline("SIMPACK", points, kinds.get(key("kind", -1)), scale, gauge_sign=-1)


def _miniprof(lines: list[str], path: Path) -> Outline:
    start = _first_row(lines, 2)
    offsets = np.zeros(2)
    for number, line in enumerate(lines[:start], 1):
        if offset := _OFFSET.match(line):
            offsets["xy".index(offset[1].lower())] = value = parse_number(offset[2].strip(' \t",;') or "0")
            if not math.isfinite(value):
                raise InputError(f"{path}, line {number}: {line.strip()[:40]!r} is not a number; correct it")
    return Outline("MiniProf", _rows(lines, start, len(lines), 2, path) + offsets, flange_back_mm=0.0)


def _gensys(lines: list[str], path: Path) -> Outline:
    bare = [line.partition("#")[0] for line in lines]
    return Outline("GENSYS", _rows(bare, _first_row(bare, 2), len(bare), 2, path), gauge_sign=1)


def _vampire(lines: list[str], path: Path, kind: Kind, side: Side) -> Outline:
    start = _first_row(lines, 4)
    rows = _rows(lines, start, len(lines), 4, path)
    if not len(rows):
        raise InputError(f"{path}: no rows of four numbers; give y and z of the left side, then of the right")
    left, right = (np.column_stack([np.abs(rows[:, i]), rows[:, i + 1]]) for i in (0, 2))
    outline = Outline("Vampire", left if side == "left" else right, kind, gauge_sign=-1)
    for line in lines[:start]:
        if back_to_back := re.match(r"\s*FLANGEBACK[\s,]+([\d.,]+)", line, re.IGNORECASE):
            outline.flange_back_mm = parse_number(back_to_back[1].rstrip(",")) / 2
    if not np.allclose(left, right, rtol=0, atol=1e-3):
        outline.notes.append(f"the file's two sides differ, and this is the {side} one (setting: side)")
    return outline


def _table(path: Path) -> Outline:
    try:
        table = read_table(path, [], ["x", "y", "z"], _HEADINGS, MM_PER_UNIT, MAX_PROFILE_BYTES)
        columns = {name: table.numbers(name, blanks=True) for name in "xyz" if name in table}
    except NoHeaderError:
        columns = {}
    if len(columns) == 3:  # a section out of a three-dimensional model
        del columns[min(columns, key=lambda name: np.ptp(np.nan_to_num(columns[name], nan=np.nanmean(columns[name]))))]
    if len(columns) == 2:
        scales = [MM_PER_UNIT.get(table.units.get(name, "")) for name in columns]
        points = np.column_stack(list(columns.values()))
        if scales[0] and scales[1]:
            points[:, 1] *= scales[1] / scales[0]
        own = [table.headings[table.columns[name]].lower() for name in columns] == ["y_mm", "z_mm"]
        scale, gauge_sign = scales[0] or scales[1], -1 if own else None
        return Outline("table", points, None, scale, gauge_sign, own_axes=own, notes=table.warnings)

    titles, values = read_numbers(path, MAX_PROFILE_BYTES)
    used = list(range(values.shape[1]))
    for step in (0, 1):  # a constant, then a count of the points
        for i in [i for i in used if (np.diff(values[:, i]) == step).all()][: len(used) - 2]:
            used.remove(i)
    outline = Outline("table", values[:, used[:2]])
    if len(used) > 2:
        outline.notes.append(f"number columns {used[0] + 1} and {used[1] + 1} were taken; head two y and z to choose")
    if titles and re.search(r"\d[.,]\d", titles[-1]) and not titles[-1].startswith("#"):
        outline.notes.append(f"line {len(titles)} was taken for a title, not a point")
    return outline
