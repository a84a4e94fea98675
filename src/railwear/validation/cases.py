"""Solves a table of cases laid out like the reference tables, reading its input columns only."""

import argparse
import math
from pathlib import Path

import pandas as pd

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.files.tables import read_table, write_table
from railwear.validation.contact import HertzCase, TableCase, WheelRailCase
from railwear.validation.vehicle import CurvingCase
from railwear.wear.passage import RunFailed

EXTRACTS = Path(__file__).with_name("extracts")
"""Results of other codes, for cases that need only catalogue profiles."""
KINDS: dict[str, type[TableCase]] = {"hertz": HertzCase, "wheel-rail": WheelRailCase, "curving": CurvingCase}


def read_cases(kind: str, path: Path) -> dict[str, TableCase]:
    """Each distinct case, by the place where it first stands. A blank optional cell takes its default."""
    model = KINDS[kind]
    fields = model.model_fields
    required = [name for name, field in fields.items() if field.is_required()]
    table = read_table(path, required, [name for name in fields if name not in required])
    columns = {
        name: [text or None for text in table.text(name)]
        if field.annotation is str
        else [None if math.isnan(value) else value for value in table.numbers(name, name not in required).tolist()]
        for name, field in fields.items()
    }
    first: dict[str, tuple[str, TableCase]] = {}
    for row in range(len(table)):
        given = {name: values[row] for name, values in columns.items() if values[row] is not None}
        case = validate(model, given, table.place(row))
        place, earlier = first.setdefault(case.key, (table.place(row), case))
        if case != earlier:
            raise InputError(f"{table.place(row)}: case {case.key} has other inputs at {place}; rename one of them")
    return dict(first.values())


def solve_cases(kind: str, path: Path) -> tuple[pd.DataFrame, list[str]]:
    """One row per solved case, or per wheel of each, and a message for each case that failed."""
    rows, failures = [], []
    for place, case in read_cases(kind, path).items():
        try:
            rows += case.solve(path.parent)
        except (InputError, RunFailed) as error:
            failures.append(f"{place}: case {case.key}: {error}")
    return pd.DataFrame(rows), failures


def solve_table(kind: str, path: Path) -> pd.DataFrame:
    """The rows of a table of which every case must be solved."""
    results, failures = solve_cases(kind, path)
    if failures:
        raise InputError(failures[0])
    return results


def main(arguments: list[str] | None = None) -> None:
    """The command line of scripts/validate.py. It exits with 1 if some cases failed, and 2 if nothing is written."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS, type=str.lower)
    parser.add_argument("cases", type=Path, help="the table; profile files lie beside it")
    parser.add_argument("out", type=Path, help="the table of results")
    options = parser.parse_args(arguments)
    try:
        if options.out.resolve() == options.cases.resolve():
            raise InputError(f"{options.out}: the results would overwrite the cases; name another file")
        results, failures = solve_cases(options.kind, options.cases)
        if results.empty:
            raise InputError(failures[0])
        options.out.parent.mkdir(parents=True, exist_ok=True)
        write_table(options.out, results)
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    if failures:
        parser.exit(1, "".join(f"error: {failure}\n" for failure in failures) + f"{options.out} holds the others\n")
