"""diff, show, explain and derive."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from gambeson.cli import views
from gambeson.cli.options import ActorName, ConfigFile, Json, Paths, System, Variant, settings_for
from gambeson.cli.running import Run
from gambeson.cli.terminal import say, table, tell
from gambeson.errors import ConfigError
from gambeson.files.processing import Task


def diff(
    paths: Paths,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
    as_json: Json = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit with 1 if anything would change.")
    ] = False,
) -> None:
    """Dry run: what would change. Writes nothing."""
    present = views.diff_json if as_json else views.diff_text
    task = Task(settings_for(config, variant, system), "compare", present)
    run = Run(paths, task, warn=not as_json, prints_as_it_goes=True)
    for result in run:
        if as_json:
            print(result.row)
        else:
            say(result.row)
    run.finish()
    if exit_code and run.counts["changed"]:
        raise typer.Exit(1)


def show(
    paths: Paths,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
    as_json: Json = False,
) -> None:
    """One row per actor: standard beside variant."""
    present = views.show_json if as_json else views.table_row
    task = Task(settings_for(config, variant, system), "read", present)
    run = Run(paths, task, warn=not as_json, prints_as_it_goes=as_json)
    tables = defaultdict(list)
    for result in run:
        if as_json:
            print(result.row)
        else:
            tables[result.row.groups].append(result.row.cells)
    for groups, rows in tables.items():
        say([*table(groups, rows), ""])
    run.finish()


def explain(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A file, folder or pack.", readable=False)
    ],
    actor: ActorName = None,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
    as_json: Json = False,
) -> None:
    """Every line behind every number, and what did not count."""
    present = views.explain_json if as_json else views.explain_text
    task = Task(settings_for(config, variant, system), "read", present, only=actor)
    run = Run([path], task, warn=False, prints_as_it_goes=True)
    for row in run.best_matches() if actor else (result.row for result in run):
        say(row.lines)
    run.finish(quietly=True)


def derive(
    paths: Paths,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Write copies here, not in place."),
    ] = None,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
) -> None:
    """Write each actor's result into its flags.

    Nothing but flags.gambeson.derived changes. A pack or world database is never changed: with
    --out, it gives one importable file per actor. Importing a file in Foundry replaces the whole
    actor, hit points included.
    """
    run = Run(paths, Task(settings_for(config, variant, system), "write", out=out))
    databases = {str(source.path) for source in run.sources if source.is_database}
    if out and any(out.resolve().is_relative_to(Path(each).resolve()) for each in databases):
        raise ConfigError(f"--out {out} is inside a database; choose another folder")
    if {result.path for result in run} & databases:
        tell(f"The actors of each database are in {out}, one file each, for Import Data.")
        tell("Importing a file replaces the whole actor, hit points included.")
    run.finish()
