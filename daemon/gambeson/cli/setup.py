"""pair, and the module commands."""

import os
from pathlib import Path

import click

from gambeson import __version__
from gambeson.cli import options
from gambeson.cli.terminal import say, tell
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.installation import foundry_module
from gambeson.server.pairing import VARIABLE, current_token, renew_token


@click.group()
def module() -> None:
    """Install, remove or pack the Foundry module."""


@click.command()
@click.option("--renew", is_flag=True, help="Make a new token. The old one stops working at once.")
def pair(renew: bool) -> None:
    """Show the token that lets Foundry connect."""
    if renew and os.environ.get(VARIABLE):
        raise ConfigError(
            f"the token comes from {VARIABLE}; change or remove that variable instead"
        )
    print(renew_token() if renew else current_token())
    tell("Paste this where Foundry asks for the pairing token.")
    tell("It stays in that browser. Do not share it with players.")


@module.command()
@options.data_path
def install(data_path: Path | None) -> None:
    """Copy the module into Foundry's data folder."""
    target = foundry_module.install(foundry_module.modules_folder(data_path))
    say([
        printable(f"Installed the module, version {__version__}, in {target}"),
        "Restart Foundry, then enable Gambeson under Manage Modules in your world.",
    ])  # fmt: skip


@module.command()
@options.data_path
def uninstall(data_path: Path | None) -> None:
    """Remove the module from Foundry's data folder. Worlds are not changed."""
    modules = foundry_module.modules_folder(data_path)
    if foundry_module.uninstall(modules):
        say([printable(f"Removed the module from {modules}"), "Restart Foundry if it is open."])
    else:
        say([printable(f"The module is not in {modules}")])


@module.command("zip")
@click.option("--out", type=options.PATH, default=".", metavar="FILE", help="Where to write it.")
@click.option(
    "--url", metavar="BASE", help="The web folder that will hold it, for installing by address."
)
def pack(out: Path, url: str | None) -> None:
    """Pack the module, for a Foundry on another computer."""
    path = out / foundry_module.ARCHIVE if out.is_dir() else out
    manifest = foundry_module.write_zip(path, url)
    if url:
        say([
            printable(f"Wrote {path} and {manifest}. Put both at that address."),
            f"Foundry's Install Module then takes {foundry_module.manifest_address(url)}",
        ])  # fmt: skip
    else:
        say([printable(f"Wrote {path}"), "Upload it to your host, or unpack it into Data/modules."])
