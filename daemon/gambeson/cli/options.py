"""The arguments that several commands share."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gambeson.cli.terminal import tell
from gambeson.config import load_settings
from gambeson.model.settings import Settings
from gambeson.model.words import SystemName, VariantName

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Actor files, folders, packs or worlds.", readable=False
    ),
]
Variant = Annotated[
    VariantName | None,
    typer.Option(envvar="GAMBESON_VARIANT", help="The rules, for every actor that they fit."),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", envvar="GAMBESON_CONFIG", metavar="FILE", help="A config.toml to use."
    ),
]
System = Annotated[
    SystemName | None, typer.Option(help="The game system of actors that do not say.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object per line.")]
ActorName = Annotated[
    str | None, typer.Option("--actor", metavar="NAME", help="Which actor: a name, or an id.")
]


def settings_for(
    config: Path | None, variant: VariantName | None, system: SystemName | None
) -> Settings:
    settings = load_settings(config)
    if settings.source:
        tell(f"Using {settings.source}")
    return replace(settings, chosen=variant, system=system)
