"""The serve command."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from gambeson.bridge.listening import address
from gambeson.cli import options
from gambeson.cli.terminal import say, styled
from gambeson.config import candidates
from gambeson.logs import configure_logging, outlive_output
from gambeson.model.words import SystemName
from gambeson.service import Service
from gambeson.settings import Config, Settings
from gambeson.text import printable


@click.command()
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
@click.option("--log-format", type=click.Choice(["text", "json"]), help="text unless configured.")
@options.variant
@options.scope
@options.config
@options.system
def serve(
    dry_run: bool,
    variant: str | None,
    scope: str | None,
    config: Path | None,
    system: SystemName | None,
    **config_keys: Any,
) -> None:
    """Run beside Foundry: the bridge and the folder watcher."""
    given = {key: value for key, value in config_keys.items() if value}

    def load() -> Settings:
        loaded = options.settings_from(config, variant, scope, system)
        return replace(loaded, config=replace(loaded.config, **given))

    async def run(settings: Settings) -> None:
        service = Service(settings, load, candidates(config), dry_run=dry_run)
        await service.run(on_ready=lambda: say(_welcome(settings, dry_run=dry_run)))

    settings = load()
    outlive_output()
    configure_logging(settings.config.log_format)
    asyncio.run(run(settings))


def _welcome(settings: Settings, *, dry_run: bool) -> list[str]:
    config = settings.config
    variants = f"{config.variant} (pf1), {config.ose_variant} (ose)"
    is_usual = address(config) == address(Config())
    return [
        styled(f"Gambeson is listening on {address(config)}. Ctrl-C stops it.", bold=True),
        f"  Rules:  {settings.chosen or variants}",
        printable(f"  Config: {settings.source or 'none, so the defaults apply'}"),
        *["  Dry run: nothing will be written."] * dry_run,
        "",
        "To connect a world, once:",
        "  1. In another terminal, run: gambeson module install",
        "  2. In Foundry, enable Gambeson under Manage Modules.",
        "  3. Run: gambeson pair",
        "     Paste the token into Configure Settings > Gambeson > Pairing token.",
        *[f"  4. There, set Daemon address to {address(config)}"] * (not is_usual),
        "",
    ]
