"""The doctor command: checks the set-up, and says how to mend each fault."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import click

from gambeson import __version__
from gambeson.cli import options
from gambeson.cli.terminal import say, styled
from gambeson.config.loading import load_settings
from gambeson.config.settings import Config
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.files.discovery import discover
from gambeson.installation import foundry_module
from gambeson.server.listening import occupant, tls_context
from gambeson.server.pairing import current_token

_COLORS = {"ok": "green", "note": "yellow", "FIX": "red"}


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FIX"]
    text: str
    advice: str = ""


@click.command()
@options.config
@options.data_path
@click.option("--port", type=options.PORT, metavar="N", help="As for serve.")
@click.option("--watch", type=options.PATH, multiple=True, metavar="DIR", help="As for serve.")
def doctor(
    config: Path | None, data_path: Path | None, port: int | None, watch: tuple[Path, ...]
) -> None:
    """Check the config, port, module and watched folders."""
    try:
        settings = load_settings(config)
        checked, first = (
            settings.config,
            Finding("ok", f"Config: {settings.source or 'none is needed'}"),
        )
    except ConfigError as error:
        checked, first = (
            Config(),
            Finding("FIX", f"Config: {error}", "Mend that, and run this again."),
        )
    checked = replace(checked, port=port or checked.port, watch=watch or checked.watch)
    findings = [first, _token(), _port(checked), _module(data_path), *_folders(checked)]
    for verdict, text, advice in findings:
        say([f"{styled(verdict.ljust(4), fg=_COLORS[verdict])}  {printable(text)}"])
        if advice:
            say([f"      {printable(advice)}"])
    if any(finding.verdict == "FIX" for finding in findings):
        sys.exit(2)


def _token() -> Finding:
    try:
        current_token()
    except ConfigError as error:
        return Finding("FIX", f"Token: {error}")
    return Finding("ok", "Token: ready; `gambeson pair` shows it")


def _port(config: Config) -> Finding:
    advice = "Set another port in config.toml, and the same in the module's Daemon address."
    try:
        tls_context(config)
        found = occupant(config)
    except ConfigError as error:
        return Finding("FIX", f"Address: {error}")
    except OSError as error:
        return Finding("FIX", f"Port {config.port}: {error.strerror}", advice)
    if found == "gambeson":
        return Finding("ok", f"Port {config.port}: Gambeson is running")
    if found:
        return Finding("FIX", f"Port {config.port}: another program uses it", advice)
    return Finding(
        "note",
        f"Port {config.port}: free, so the daemon is not running",
        "Start it: gambeson start",
    )


def _module(data_path: Path | None) -> Finding:
    try:
        modules = foundry_module.modules_folder(data_path)
    except ConfigError as error:
        return Finding("FIX" if data_path else "note", "Module: not checked", f"{error}.")
    version = foundry_module.installed_version(modules)
    if foundry_module.is_current(modules):
        return Finding("ok", f"Module: version {version} in {modules}")
    found = {None: "not installed", __version__: "not the one that came with this daemon"}.get(
        version, f"version {version}, but the daemon is {__version__}"
    )
    return Finding("FIX", f"Module: {found} ({modules})", "Run: gambeson module install")


def _folders(config: Config) -> Iterator[Finding]:
    for folder in config.watch:
        if not folder.is_dir():
            advice = "Create it, or correct `watch` in config.toml."
            yield Finding("FIX", f"Watched folder {folder}: it does not exist", advice)
        elif not os.access(folder, os.R_OK if config.out else os.R_OK | os.W_OK):
            advice = "Give your user access to it, or set `out` to a folder for copies."
            yield Finding("FIX", f"Watched folder {folder}: no permission", advice)
        else:
            files = sum(source.form != "other" for source in discover([folder], config.out))
            yield Finding("ok", f"Watched folder {folder}: {files} files that may hold actors")
