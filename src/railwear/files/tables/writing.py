"""Tables written for spreadsheets."""

import csv
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.text import printable

FORMULA_STARTS = tuple("=+-@\t\r")


def write_table(path: Path, columns: Any) -> None:
    """Write a DataFrame or a mapping of columns, as xlsx or else CSV. No text becomes a formula."""
    try:
        if path.suffix.lower() == ".xlsx":
            write_workbook(path, {"Sheet": columns})
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(map(_csv_cell, row) for row in _rows(columns))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; choose another place to write to") from None


def write_workbook(path: Path, sheets: Mapping[str, Any]) -> None:
    """Write several such tables as the sheets of one xlsx file, each under a header that stays in view."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, columns in sheets.items():
        sheet = book.create_sheet(name)
        for row in _rows(columns):
            sheet.append([printable(v) if isinstance(v, str) else _or_empty(v) for v in row])
        for cell in (cell for row in sheet for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"
        for number, heading in enumerate(columns, 1):
            sheet.column_dimensions[get_column_letter(number)].width = max(len(str(heading)) + 2, 12)
        sheet.freeze_panes = "A2"
    book.save(path)


def _rows(columns: Any) -> list[Any]:
    return [list(columns), *zip(*(columns[name] for name in columns), strict=True)]


def _or_empty(value: Any) -> Any:
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


def _csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return _or_empty(value)
    text = printable(value)
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text
