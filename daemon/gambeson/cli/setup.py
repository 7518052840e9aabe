"""pair, module install and module zip."""

import os
from pathlib import Path
from typing import Annotated

import typer

from gambeson import __version__
from gambeson.cli.terminal import say, tell
from gambeson.errors import ConfigError
from gambeson.text import printable

DataPath = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Foundry's user data folder, if it is not in the usual place."
    ),
]

module = typer.Typer(help="Install or pack the Foundry module.", no_args_is_help=True)


def pair(
    renew: Annotated[
        bool, typer.Option("--renew", help="Make a new token. The old one stops working at once.")
    ] = False,
) -> None:
    """Show the token that lets Foundry connect."""
    from gambeson.bridge.pairing import VARIABLE, current_token, renew_token

    if renew and os.environ.get(VARIABLE):
        raise ConfigError(
            f"the token comes from {VARIABLE}; change or remove that variable instead"
        )
    print(renew_token() if renew else current_token())
    tell("Paste this in Foundry: Configure Settings > Gambeson > Pairing token.")
    tell("It stays in that browser. Do not share it with players.")


@module.command()
def install(data_path: DataPath = None) -> None:
    """Copy the module into Foundry's data folder."""
    from gambeson import installation

    target = installation.install(installation.modules_folder(data_path))
    say([
        printable(f"Installed the module, version {__version__}, in {target}"),
        "Restart Foundry, then enable Gambeson under Manage Modules in your world.",
    ])  # fmt: skip


@module.command("zip")
def pack(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")] = Path(
        "gambeson-module.zip"
    ),
) -> None:
    """Pack the module, to upload it to a hosted Foundry."""
    from gambeson import installation

    path = out / "gambeson-module.zip" if out.is_dir() else out
    installation.write_zip(path)
    say([printable(f"Wrote {path}"), "Upload it to your host, or unpack it into Data/modules."])
