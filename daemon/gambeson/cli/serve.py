"""The serve command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from gambeson.cli.options import ConfigFile, System, Variant
from gambeson.cli.terminal import say, styled
from gambeson.config import candidates, load_settings
from gambeson.errors import ConfigError
from gambeson.model.settings import Config, Settings
from gambeson.text import printable


def serve(
    watch: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="Keep the actor files in this folder current. Repeatable."
        ),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="30100 unless configured.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Write copies here, not in place."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Log what would be written, and write nothing.")
    ] = False,
    poll: Annotated[
        bool,
        typer.Option("--poll", help="For network drives, WSL and Docker, which send no events."),
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="127.0.0.1 unless configured. Others need TLS."),
    ] = None,
    log_format: Annotated[
        Literal["text", "json"] | None, typer.Option(help="text unless configured.")
    ] = None,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
) -> None:
    """Run beside Foundry: the bridge and the folder watcher."""
    import asyncio

    from gambeson.logs import configure_logging
    from gambeson.service import Service

    for folder in watch or ():
        if folder.exists() and not folder.is_dir():
            raise ConfigError(f"--watch {folder}: not a folder")
    options: dict[str, Any] = {
        "watch": tuple(watch or ()), "port": port, "out": out, "poll": poll, "host": host,
        "log_format": log_format,
    }  # fmt: skip
    given = {key: value for key, value in options.items() if value}

    def load() -> Settings:
        loaded = load_settings(config)
        return Settings(replace(loaded.config, **given), loaded.source, variant, system)

    async def run(settings: Settings) -> None:
        service = Service(settings, load, candidates(config), dry_run=dry_run)
        await service.run(on_ready=lambda: say(_welcome(settings, dry_run=dry_run)))

    settings = load()
    configure_logging(settings.config.log_format)
    asyncio.run(run(settings))


def _welcome(settings: Settings, *, dry_run: bool) -> list[str]:
    from gambeson.bridge.listening import address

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
