"""The command line. Only the command that is run is imported, so that each starts fast."""

import errno
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from gambeson import __version__
from gambeson.cli.terminal import print_message, print_problem
from gambeson.errors import GambesonError

# Each command stands beside the module that defines it, in the order of the help.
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


class _LazyGroup(click.Group):
    """Imports a command when it is asked for, and handles Ctrl-C and a closed pipe for all."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            from difflib import get_close_matches

            if close := get_close_matches(cmd_name, _COMMANDS, n=1):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {close[0]!r}?")
            return None
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
                signal.signal(signal.SIGINT, signal.SIG_IGN)  # Nothing is left to stop.
        except KeyboardInterrupt:  # Click would exit with 1, which means that diff found changes.
            print_message("Stopped.")
            sys.exit(130)
        except OSError as error:
            if not _is_closed_pipe(error):
                raise
            # Python flushes stdout as it exits, which must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)


def _is_closed_pipe(error: OSError) -> bool:
    """A reader may leave early, as `head` does. Windows calls that an invalid argument."""
    as_windows_says = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and as_windows_says)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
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
    except (GambesonError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print_problem("error", message)
        sys.exit(2)
