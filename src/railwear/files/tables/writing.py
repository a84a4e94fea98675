"""Tables written for spreadsheets."""

import csv
import math
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.text import printable

FORMULA_STARTS = tuple("=+-@\t\r")


def write_table(path: Path, columns: Any) -> None:
    """Write a DataFrame or a mapping of columns, as xlsx or else CSV. No text becomes a formula."""
    rows = [list(columns), *zip(*(columns[name] for name in columns), strict=True)]
    try:
        if path.suffix.lower() == ".xlsx":
            import openpyxl

            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([printable(v) if isinstance(v, str) else _or_empty(v) for v in row])
            for cell in (cell for row in book.active for cell in row if isinstance(cell.value, str)):
                cell.data_type = "s"
            book.save(path)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; choose another place to write to") from None


def _or_empty(value: Any) -> Any:
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


def _csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return _or_empty(value)
    text = printable(value)
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text
