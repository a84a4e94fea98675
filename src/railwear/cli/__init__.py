"""The railwear command. Each command imports what it needs when it runs, so that help is instant."""

import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from railwear.cli.calibrate import calibrate
from railwear.cli.contact import contact
from railwear.cli.evolve import evolve
from railwear.cli.init import init
from railwear.cli.inspect import inspect
from railwear.cli.measure import measure
from railwear.cli.predict import predict
from railwear.cli.run import run
from railwear.cli.simulate import simulate
from railwear.cli.vehicle import vehicle
from railwear.cli.wheels import wheels
from railwear.collector import collect_less
from railwear.errors import InputError
from railwear.files.text import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(init)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run)
app.command()(simulate)
app.command()(evolve)
app.command()(contact)
app.command()(inspect)
app.command()(measure)
app.command()(vehicle)
app.command()(wheels)
app.command()(predict)
app.command()(calibrate)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"railwear {version('railwear')}")
        raise typer.Exit


@app.callback()
def _options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """How fast rails will wear, and what to change so that they last."""


def main() -> None:
    """Run the command, turning bad input into a message."""
    # The matrices are small, so further BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_less()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal's encoding may lack the letters of a name
    try:
        app()
    except InputError as error:
        typer.echo("\n".join(map(printable, f"error: {error}".split("\n"))), err=True)
        sys.exit(2)
    except OSError as error:
        typer.echo(
            f"error: {error.filename or 'disk'}: {error.strerror}; check the path and the free space",
            err=True,
        )
        sys.exit(2)
