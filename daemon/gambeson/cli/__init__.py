"""The command line. Each command imports what it needs when it runs, so that all start fast."""

import io
import os
import sys
from typing import Annotated

import typer

from gambeson import __version__
from gambeson.cli import actors, attack, doctor, serve, setup
from gambeson.cli.terminal import complain
from gambeson.errors import GambesonError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    actors.diff,
    actors.show,
    actors.explain,
    actors.derive,
    attack.attack,
    serve.serve,
    setup.pair,
    doctor.doctor,
):
    app.command()(_command)
app.add_typer(setup.module, name="module")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gambeson {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Variant armor rules for Foundry VTT. To start: gambeson diff FOLDER"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A legacy Windows console lacks most scripts.
    try:
        try:
            app(prog_name="gambeson")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except GambesonError as error:
        complain("error", str(error))
        sys.exit(2)
    except OSError as error:
        complain("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
