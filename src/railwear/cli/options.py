"""Options that several commands share."""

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
