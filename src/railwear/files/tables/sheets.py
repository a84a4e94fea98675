"""A text file, or each sheet of a workbook, as lines."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from railwear.errors import InputError
from railwear.files.text import decode, printable, read_bytes
from railwear.files.unread_formats import refuse_unread_format

MAX_TABLE_BYTES = 200_000_000
MAX_TABLE_LINES = 5_000_000
MAX_WORKBOOK_ROWS = 1_048_576  # a full sheet of Excel's
MAX_WORKBOOK_CELLS = 20_000_000
_PER_CENT_FORMAT = re.compile(r"[0#?] ?%")


class Sheet(NamedTuple):
    """A workbook's cells are separated by tabs."""

    lines: list[str]
    name: str = ""
    """Empty unless the workbook has other sheets."""


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_sheets(path: Path, max_bytes: int) -> Iterator[Sheet]:
    """The one sheet of a text file, or the visible sheets of a workbook."""
    content = read_bytes(path, max_bytes)
    refuse_unread_format(content, path)
    if is_workbook(content):
        yield from _workbook_sheets(content, path, max_bytes)
        return
    text = decode(content, path)
    if text.count("\n") > MAX_TABLE_LINES:
        raise InputError(f"{path}: over the limit of {MAX_TABLE_LINES} lines; split it")
    yield Sheet(text.split("\n"))


def _workbook_sheets(content: bytes, path: Path, max_bytes: int) -> Iterator[Sheet]:
    import openpyxl

    too_large = InputError(
        f"{path}: unpacks to over the limit of {max_bytes / 1e6:g} MB, {MAX_WORKBOOK_ROWS} rows or "
        f"{MAX_WORKBOOK_CELLS} cells, empty ones included; copy the table to a new workbook, or save it as CSV"
    )
    rows = cells = characters = 0
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > max_bytes:
            raise too_large
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            sheet.reset_dimensions()
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for row in sheet.iter_rows():
                characters += writer.writerow([None if cell.value is None else _as_shown(cell) for cell in row])
                rows, cells = rows + 1, cells + len(row)
                if rows > MAX_WORKBOOK_ROWS or cells > MAX_WORKBOOK_CELLS or characters > max_bytes:
                    raise too_large
            yield Sheet(text.getvalue().split("\n"), sheet.title if len(visible) > 1 else "")
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{path}: not readable as xlsx ({error}); save it again as xlsx or CSV") from None


def _as_shown(cell: Any) -> Any:
    """A cell that shows 1.5% holds 0.015."""
    if isinstance(cell.value, str):
        return printable(cell.value)
    if cell.data_type == "n" and _PER_CENT_FORMAT.search(cell.number_format):
        return f"{100 * cell.value:.14g}%"
    return cell.value
