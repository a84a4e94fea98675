"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADING=NAME",
        help='What a column holds, and in which unit, such as "Curve R=radius_ft" or "Notes=ignore". May be repeated.',
    ),
]

CaseArgument = Annotated[Path, typer.Argument(help="The case file.")]
OutOption = Annotated[Path, typer.Option(help="The folder for the results.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="A new value in the case or its vehicle, such as contact.friction=0.2. May be repeated.",
    ),
]
