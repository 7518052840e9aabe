"""The serve command, and what `start` shares with it."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
import structlog

from gambeson.cli import options
from gambeson.cli.terminal import say, styled
from gambeson.config.editing import new_file
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.settings import Config, Settings
from gambeson.config.toml_file import candidates
from gambeson.errors import GambesonError
from gambeson.escaping import printable
from gambeson.model.terms import SystemName
from gambeson.server import event_loop
from gambeson.server.listening import address
from gambeson.server.logs import configure_logging, outlive_output
from gambeson.server.service import Service


@dataclass(frozen=True)
class Serving:
    """What the command line asks of the daemon."""

    settings: Settings
    reload: Callable[[], Settings]
    config: Path | None
    dry_run: bool
    moved: str | None
    """What was done with a config that lay in the download."""

    def service(self) -> Service:
        return Service(self.settings, self.reload, candidates(self.config), dry_run=self.dry_run)

    def with_a_log(self, advice: list[str]) -> None:
        async def welcome() -> None:
            say([*self._welcome(), "", *advice, ""])

        outlive_output()
        configure_logging(self.settings.config.log_format, sys.stderr)
        event_loop.run(self.service().run(welcome))

    def _welcome(self) -> list[str]:
        settings, config = self.settings, self.settings.config
        variants = f"{config.variant} (pf1), {config.ose_variant} (ose)"
        return [
            styled(f"Gambeson is listening on {address(config)}. Ctrl-C stops it.", bold=True),
            f"  Rules:  {settings.chosen or variants}",
            printable(f"  Config: {settings.source or 'none, so the defaults apply'}"),
            *([printable(f"  {self.moved}")] if self.moved else []),
            *["  Dry run: nothing will be written."] * self.dry_run,
        ]


def _moved_out_of_the_download(source: Path) -> str | None:
    try:
        return move_out_of_the_download(source)
    except GambesonError:  # It serves where it is, and the window of `start` asks to move it.
        return None


def serving_options(command: Callable[..., None]) -> Callable[..., None]:
    """They reach the command as `serving`."""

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
    @options.variant
    @options.scope
    @options.config
    @options.system
    @wraps(command)
    def with_serving(
        dry_run: bool,
        variant: str | None,
        scope: str | None,
        config: Path | None,
        system: SystemName | None,
        **rest: Any,
    ) -> None:
        keys = ("watch", "port", "out", "poll", "host", "log_format")
        given = {key: value for key in keys if (value := rest.pop(key))}

        def load() -> Settings:
            loaded = options.settings_from(config, variant, scope, system)
            return replace(loaded, config=replace(loaded.config, **given))

        def reload() -> Settings:
            # An edit of the download's file would otherwise hide the GM's own.
            source = (loaded := load()).source
            hides_another = source and not config and not dry_run and new_file().exists()
            if source and hides_another and (said := move_out_of_the_download(source)):
                structlog.get_logger().info(said)
                return load()
            return loaded

        settings, moved = load(), None
        if settings.source and not config and not dry_run:
            moved = _moved_out_of_the_download(settings.source)
        serving = Serving(load() if moved else settings, reload, config, dry_run, moved)
        command(serving=serving, **rest)

    return with_serving


@click.command()
@serving_options
def serve(serving: Serving) -> None:
    """Run the bridge and the folder watcher, with a log."""
    serving.with_a_log(
        how_to_connect(serving.settings.config, ["In another terminal: gambeson module install"])
    )


def how_to_connect(config: Config, first: Sequence[str], token: str | None = None) -> list[str]:
    steps = [*first, "Restart Foundry. In your world, enable Gambeson under Manage Modules."]
    if address(config) != address(Config()):
        steps.append(f"Under Configure Settings, set Daemon address to {address(config)}")
    source = "this" if token else "the one that `gambeson pair` shows"
    steps.append(f"Foundry asks for the pairing token. Paste {source}{':' if token else '.'}")
    return [
        "To connect a world, once:",
        *(printable(f"  {number}. {step}") for number, step in enumerate(steps, 1)),
        *(["", f"     {styled(token, bold=True)}"] if token else []),
    ]
