"""The command line."""

import errno
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from gambeson import __version__
from gambeson.cli.terminal import complain, tell
from gambeson.errors import GambesonError

# Each command and its module, in the order of the help.
_COMMANDS = {
    "start": "start",
    "diff": "actors",
    "show": "actors",
    "explain": "actors",
    "check": "check",
    "derive": "actors",
    "weapons": "weapons",
    "attack": "attack",
    "encounter": "encounter",
    "report": "report",
    "config": "config",
    "serve": "serve",
    "module": "setup",
    "pair": "setup",
    "doctor": "doctor",
}


class _LateImports(click.Group):
    """Imports only the command that is run, so that each starts fast."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            from difflib import get_close_matches

            for nearest in get_close_matches(cmd_name, _COMMANDS, n=1):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {nearest!r}?")
            return None
        command: click.Command = getattr(
            import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
                signal.signal(signal.SIGINT, signal.SIG_IGN)  # Nothing is left to stop.
        except KeyboardInterrupt:  # Click would exit with 1, which means that diff found changes.
            tell("Stopped.")
            sys.exit(130)
        except OSError as error:
            if not _is_closed_pipe(error):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)


def _is_closed_pipe(error: OSError) -> bool:
    """As in `gambeson show big | head`. Windows calls it an invalid argument."""
    as_windows_says = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and as_windows_says)


@click.group(cls=_LateImports, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def app() -> None:
    """Variant armor rules for Foundry VTT. To play: gambeson start"""
    # The command is imported by now, and what it does next may need cleaning up.
    signal.signal(signal.SIGINT, _interrupt_once)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C would break off the clean-up, and leave workers waiting."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A legacy Windows console lacks most scripts.
    try:
        app(prog_name="gambeson")
    except GambesonError as error:
        complain("error", str(error))
        sys.exit(2)
    except OSError as error:
        complain("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
