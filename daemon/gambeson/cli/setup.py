"""The `pair` command, and the commands that install, remove and pack the Foundry module."""

import os
from pathlib import Path

import click

from gambeson import __version__
from gambeson.cli import options
from gambeson.cli.terminal import print_lines, print_message
from gambeson.errors import ConfigError
from gambeson.escaping import printable
from gambeson.installation import foundry_module, module_zip
from gambeson.installation.data_folder import modules_folder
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
    print_message("Paste this where Foundry asks for the pairing token.")
    print_message("It stays in that browser. Do not share it with players.")


@module.command()
@options.data_path
def install(data_path: Path | None) -> None:
    """Copy the module into Foundry's data folder."""
    target = foundry_module.install(modules_folder(data_path))
    print_lines([printable(f"Installed the module, version {__version__}, in {target}")])
    print_lines(["Restart Foundry, then enable Gambeson under Manage Modules in your world."])


@module.command()
@options.data_path
def uninstall(data_path: Path | None) -> None:
    """Remove the module from Foundry's data folder. Worlds are not changed."""
    modules = modules_folder(data_path)
    if foundry_module.uninstall(modules):
        print_lines([printable(f"Removed the module from {modules}")])
        print_lines(["Restart Foundry if it is open."])
    else:
        print_lines([printable(f"The module is not in {modules}")])


@module.command("zip")
@click.option("--out", type=options.PATH, default=".", metavar="FILE", help="Where to write it.")
@click.option(
    "--url", metavar="BASE", help="The web folder that will hold it, for installing by address."
)
def pack(out: Path, url: str | None) -> None:
    """Pack the module, for a Foundry on another computer."""
    path = out / module_zip.ARCHIVE if out.is_dir() else out
    manifest = module_zip.write_zip(path, url)
    if url:
        print_lines([printable(f"Wrote {path} and {manifest}. Put both at that address.")])
        print_lines([f"Foundry's Install Module then takes {module_zip.manifest_address(url)}"])
    else:
        print_lines([printable(f"Wrote {path}")])
        print_lines(["Upload it to your host, or unpack it into Data/modules."])
