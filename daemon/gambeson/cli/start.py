"""The start command: all that a game night needs."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from gambeson.cli import options
from gambeson.cli.serve import Serving, how_to_connect, serving_options
from gambeson.cli.terminal import tell
from gambeson.cli.window import Module, Window
from gambeson.config.toml_file import user_folder
from gambeson.errors import GambesonError
from gambeson.escaping import printable
from gambeson.installation import foundry_module
from gambeson.server import event_loop
from gambeson.server.listening import already_running, occupant, tls_context
from gambeson.server.logs import configure_logging


@click.command()
@serving_options
@options.data_path
def start(serving: Serving, data_path: Path | None) -> None:
    """Game night: install or update the module, and run beside Foundry."""
    config = serving.settings.config
    tls_context(config)
    with suppress(OSError):  # Listening will say why.
        if occupant(config) == "gambeson":
            raise already_running(config)
    module = _provide_module(data_path, dry_run=serving.dry_run)

    if not sys.stdout.isatty():
        notes = [f"Module: {module.state}", *module.concerns]
        serving.with_a_log([*map(printable, notes), *how_to_connect(config, module.steps)])
        return
    log = user_folder() / "gambeson.log"
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with log.open("w", encoding="utf-8", errors="replace") as stream:
        configure_logging(config.log_format, stream)
        service = serving.service()
        window = Window(service.status, module, log, serving.moved, dry_run=serving.dry_run)
        event_loop.run(service.run(window.run))
    tell("Gambeson has stopped.")


def _provide_module(data_path: Path | None, *, dry_run: bool) -> Module:
    try:
        modules = foundry_module.modules_folder(data_path)
    except foundry_module.NoDataFolderError:
        return _for_a_hosted_world(dry_run=dry_run)
    target = modules / foundry_module.MODULE_ID
    if foundry_module.is_current(modules):
        return Module(f"Up to date in {target}")
    if dry_run:
        return Module(f"Would be installed in {target}")
    is_update = foundry_module.installed_version(modules) is not None
    try:
        foundry_module.install(modules)
    except (GambesonError, OSError) as error:  # The one that is there may serve for tonight.
        return Module("Not installed afresh", concerns=[f"The module is not up to date: {error}"])
    if is_update:
        return Module(f"Updated in {target}. Restart Foundry if it is open.")
    return Module(f"Installed in {target}")


def _for_a_hosted_world(*, dry_run: bool) -> Module:
    absent = "Not installed: no Foundry data folder was found on this computer."
    if dry_run:
        return Module(absent, ["Pack the module for your host: gambeson module zip"])
    archive = user_folder() / foundry_module.ARCHIVE
    before = archive.read_bytes() if archive.is_file() else None
    foundry_module.write_zip(archive)
    upload = f"Upload this file to your host as a module, or unpack it into Data/modules: {archive}"
    is_update = before not in (None, archive.read_bytes())
    return Module(absent, [upload], [f"The module has changed. {upload}"] * is_update)
