"""The `start` command, which does all that a game night needs."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from gambeson.cli import options
from gambeson.cli.serve import Daemon, daemon_options, how_to_connect
from gambeson.cli.terminal import print_message
from gambeson.cli.window import ModuleStatus, Window
from gambeson.config.toml_file import user_folder
from gambeson.errors import GambesonError
from gambeson.escaping import printable
from gambeson.installation import foundry_module
from gambeson.installation.data_folder import NoDataFolderError, modules_folder
from gambeson.installation.module_zip import ARCHIVE, write_zip
from gambeson.server import event_loop
from gambeson.server.listening import already_running, occupant, tls_context
from gambeson.server.logs import configure_logging


@click.command()
@daemon_options
@options.data_path
def start(daemon: Daemon, data_path: Path | None) -> None:
    """Game night: install or update the module, and run beside Foundry."""
    config = daemon.settings.config
    tls_context(config)  # This raises for a bad address or certificate, before any installing.
    with suppress(OSError):  # The service will report it when it tries to listen.
        if occupant(config) == "gambeson":
            raise already_running(config)
    module = _provide_module(data_path, dry_run=daemon.dry_run)

    if not sys.stdout.isatty():
        notes = [f"Module: {module.state}", *module.concerns]
        daemon.run_with_log([*map(printable, notes), *how_to_connect(config, module.steps)])
        return
    log = user_folder() / "gambeson.log"
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with log.open("w", encoding="utf-8", errors="replace") as stream:
        configure_logging(config.log_format, stream)
        service = daemon.service()
        window = Window(service.status, daemon, module, log)
        event_loop.run(service.run(window.run))
    print_message("Gambeson has stopped.")


def _provide_module(data_path: Path | None, *, dry_run: bool) -> ModuleStatus:
    try:
        modules = modules_folder(data_path)
    except NoDataFolderError:
        return _pack_for_a_host(dry_run=dry_run)
    target = modules / foundry_module.MODULE_ID
    if foundry_module.is_current(modules):
        return ModuleStatus(f"Up to date in {target}")
    if dry_run:
        return ModuleStatus(f"Would be installed in {target}")
    is_update = foundry_module.installed_version(modules) is not None
    try:
        foundry_module.install(modules)
    except (GambesonError, OSError) as error:  # The one that is there may serve for tonight.
        return ModuleStatus("Not installed afresh", [], [f"The module is not up to date: {error}"])
    if is_update:
        return ModuleStatus(f"Updated in {target}. Restart Foundry if it is open.")
    return ModuleStatus(f"Installed in {target}")


def _pack_for_a_host(*, dry_run: bool) -> ModuleStatus:
    absent = "Not installed: no Foundry data folder was found on this computer."
    if dry_run:
        return ModuleStatus(absent, ["Pack the module for your host: gambeson module zip"])
    archive = user_folder() / ARCHIVE
    before = archive.read_bytes() if archive.is_file() else None
    write_zip(archive)
    upload = f"Upload this file to your host as a module, or unpack it into Data/modules: {archive}"
    is_update = before not in (None, archive.read_bytes())
    concerns = [f"The module has changed. {upload}"] if is_update else []
    return ModuleStatus(absent, [upload], concerns)
