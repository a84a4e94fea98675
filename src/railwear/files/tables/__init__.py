"""Users' tables in CSV, text or xlsx: the one reader and the one writer."""

from railwear.files.tables.reading import (
    NoHeaderError,
    read_columns,
    read_known_table,
    read_known_tables,
    read_numbers,
    read_table,
)
from railwear.files.tables.sheets import MAX_TABLE_BYTES, is_workbook
from railwear.files.tables.table import UserTable
from railwear.files.tables.vocabulary import unit_sizes
from railwear.files.tables.writing import write_table, write_workbook

__all__ = [
    "MAX_TABLE_BYTES",
    "NoHeaderError",
    "UserTable",
    "is_workbook",
    "read_columns",
    "read_known_table",
    "read_known_tables",
    "read_numbers",
    "read_table",
    "unit_sizes",
    "write_table",
    "write_workbook",
]
