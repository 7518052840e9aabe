"""The `serve` command, and the options and set-up that `start` shares with it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any

import click
import structlog

from gambeson.cli import options
from gambeson.cli.terminal import print_lines, styled
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.settings import Config, Settings
from gambeson.config.toml_file import possible_config_files, user_config_file
from gambeson.errors import GambesonError
from gambeson.escaping import printable
from gambeson.server import event_loop
from gambeson.server.listening import address
from gambeson.server.logs import configure_logging, outlive_output
from gambeson.server.service import Service
from gambeson.systems import SYSTEMS


class Daemon:
    """The daemon as the command line asks for it, with its settings loaded but not yet running."""

    def __init__(self, load: options.Loader, *, dry_run: bool) -> None:
        self._load = load
        self.dry_run = dry_run
        try:
            self.settings, self.move_message = self._load_and_move(is_starting=True)
        except GambesonError:  # The config serves where it is, and `start` asks the GM to move it.
            self.settings, self.move_message = load(), None

    def service(self) -> Service:
        named_file = self.settings.source if self.settings.is_source_named else None
        files = possible_config_files(named_file)
        return Service(self.settings, self._reload, files, dry_run=self.dry_run)

    def run_with_log(self, advice: list[str]) -> None:
        async def welcome() -> None:
            print_lines([*self._welcome_lines(), "", *advice, ""])

        outlive_output()
        configure_logging(self.settings.config.log_format, sys.stderr)
        event_loop.run(self.service().run(welcome))

    def _reload(self) -> Settings:
        settings, move_message = self._load_and_move(is_starting=False)
        if move_message:
            structlog.get_logger().info(move_message)
        return settings

    def _load_and_move(self, *, is_starting: bool) -> tuple[Settings, str | None]:
        """Returns the settings, and a message if their file was moved out of the download.

        After the start it is moved only if it would hide a config in the GM's own folder.
        """
        settings, message = self._load(), None
        may_move = not settings.is_source_named and not self.dry_run
        if settings.source and may_move and (is_starting or user_config_file().exists()):
            message = move_out_of_the_download(settings.source)
        return self._load() if message else settings, message

    def _welcome_lines(self) -> Iterator[str]:
        settings, config = self.settings, self.settings.config
        variants = (f"{config.variant_for(each.family)} ({name})" for name, each in SYSTEMS.items())
        yield styled(f"Gambeson is listening on {address(config)}. Ctrl-C stops it.", bold=True)
        yield f"  Rules:  {settings.chosen or ', '.join(variants)}"
        yield printable(f"  Config: {settings.source or 'none, so the defaults apply'}")
        if self.move_message:
            yield printable(f"  {self.move_message}")
        if self.dry_run:
            yield "  Dry run: nothing will be written."


def daemon_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `serve` and `start`, which reach the command as `daemon`."""

    @click.option(
        "--watch",
        type=options.FOLDER,
        multiple=True,
        metavar="DIR",
        help="Keep the actors in this folder current. Repeatable.",
    )
    @click.option("--port", type=options.PORT, metavar="N", help="30100 unless configured.")
    @options.out_folder
    @click.option("--dry-run", is_flag=True, help="Log what would be written, and write nothing.")
    @click.option(
        "--poll", is_flag=True, help="For network drives, WSL and Docker: they send no events."
    )
    @click.option("--host", metavar="ADDRESS", help="127.0.0.1 unless configured. Others need TLS.")
    @click.option(
        "--log-format", type=click.Choice(["text", "json"]), help="text unless configured."
    )
    @options.rules_loader
    @wraps(command)
    def with_daemon(load: options.Loader, dry_run: bool, **rest: Any) -> None:
        keys = ("watch", "port", "out", "poll", "host", "log_format")
        given = {key: value for key in keys if (value := rest.pop(key))}

        def load_with_options() -> Settings:
            settings = load()
            return replace(settings, config=replace(settings.config, **given))

        command(daemon=Daemon(load_with_options, dry_run=dry_run), **rest)

    return with_daemon


@click.command()
@daemon_options
def serve(daemon: Daemon) -> None:
    """Run the bridge and the folder watcher, with a log."""
    first_step = "In another terminal: gambeson module install"
    daemon.run_with_log(how_to_connect(daemon.settings.config, [first_step]))


def how_to_connect(config: Config, first_steps: Sequence[str], token: str = "") -> list[str]:
    steps = [*first_steps, "Restart Foundry. In your world, enable Gambeson under Manage Modules."]
    if address(config) != address(Config()):
        steps.append(f"Under Configure Settings, set Daemon address to {address(config)}")
    what = "this:" if token else "the one that `gambeson pair` shows."
    steps.append(f"Foundry asks for the pairing token. Paste {what}")
    lines = [printable(f"  {number}. {step}") for number, step in enumerate(steps, 1)]
    if token:
        lines += ["", f"     {styled(token, bold=True)}"]
    return ["To connect a world, once:", *lines]
