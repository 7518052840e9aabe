"""The commands `diff`, `show`, `explain` and `derive`, which go through actors."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from gambeson.cli import actor_output, csv_table, options
from gambeson.cli.batch_run import Run, remove_results
from gambeson.cli.terminal import print_lines, print_message, print_rows, table
from gambeson.config.settings import Settings
from gambeson.files.copies import require_sources_safe
from gambeson.files.processing import AssessedActor, Instructions

_FORMATS: dict[str, Callable[[AssessedActor], Any]] = {
    "table": actor_output.table_row,
    "line": actor_output.stat_line,
    "csv": csv_table.csv_row,
    "json": actor_output.show_json,
}


@click.command()
@options.paths
@options.rules
@options.as_json
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything would change.")
def diff(paths: Sequence[Path], settings: Settings, as_json: bool, exit_code: bool) -> None:
    """Dry run: what would change. Writes nothing."""
    present = actor_output.diff_json if as_json else actor_output.diff_text
    instructions = Instructions(settings, "compare", present)
    run = Run(paths, instructions, warn=not as_json, prints_as_it_goes=True)
    print_rows(run.rows())
    run.finish()
    if exit_code and run.counts["changed"]:
        sys.exit(1)


@click.command()
@options.paths
@options.rules
@options.actor
@options.as_json
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    default="table",
    help="A line is a stat line for your notes. csv is for Excel.",
)
@click.option("--out", type=options.PATH, metavar="FILE", help="A new file for --format csv.")
def show(
    paths: Sequence[Path],
    settings: Settings,
    actor: str | None,
    as_json: bool,
    form: str,
    out: Path | None,
) -> None:
    """One row per actor: standard beside variant."""
    form = "json" if as_json else form
    if out and form != "csv":
        raise click.UsageError("--out goes with --format csv")
    instructions = Instructions(settings, "read", _FORMATS[form], only=actor)
    run = Run(paths, instructions, warn=form != "json", prints_as_it_goes=form in ("json", "line"))
    if form == "table":
        _print_tables(run.rows())
    elif form != "csv":
        print_rows(run.rows())
    elif rows := list(run.rows()):
        csv_table.write_csv(rows, out)
    run.finish()


def _print_tables(rows: Iterable[Any]) -> None:
    """Actors that have the same columns share a table."""
    tables = defaultdict(list)
    for groups, cells in rows:
        tables[groups].append(cells)
    for groups, table_rows in tables.items():
        print_lines([*table(groups, table_rows), ""])


@click.command()
@click.argument("path", type=options.PATH)
@options.rules
@options.actor
@options.as_json
def explain(path: Path, settings: Settings, actor: str | None, as_json: bool) -> None:
    """Every line behind every number, and what did not count."""
    present = actor_output.explain_json if as_json else actor_output.explain_text
    instructions = Instructions(settings, "read", present, only=actor)
    run = Run([path], instructions, warn=False, prints_as_it_goes=True)
    print_rows(run.rows())
    run.finish(quietly=True)


@click.command()
@options.paths
@click.option("--remove", is_flag=True, help="Take the results out again, in place.")
@options.rules_loader
@options.out_folder
def derive(paths: Sequence[Path], remove: bool, load: options.Loader, out: Path | None) -> None:
    """Write each actor's result into its flags.

    Nothing but flags.gambeson.derived changes. A pack or world database is never changed: with
    --out, it gives one importable file per actor. Importing a file in Foundry replaces the whole
    actor, hit points included.
    """
    if remove and out:
        raise click.UsageError(
            "--remove works in place and takes no --out; to clear copies, name their folder"
        )
    if remove:  # The config is not read for this, so a broken one cannot stop it.
        remove_results(paths)
        return
    settings = options.load_and_announce(load)
    out = out or settings.config.out
    run = Run(paths, Instructions(settings, "write", out=out))
    databases = {str(source.path) for source in run.sources if source.is_database}
    if out:
        require_sources_safe(run.sources, paths, out)
    if {result.path for result in run} & databases:
        print_message(f"The actors of each database are in {out}, one file each, for Import Data.")
        print_message("Importing a file replaces the whole actor, hit points included.")
    elif out and run.counts["changed"]:
        print_message(f"The copies are in {out}.")
    run.finish()
