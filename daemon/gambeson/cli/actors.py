"""diff, show, explain and derive."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gambeson.cli import notes, options, views
from gambeson.cli.running import Run, remove_results
from gambeson.cli.terminal import say, table, tell
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.copies import is_same_file, over_itself
from gambeson.files.discovery import Source
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.files.saving import save_own

_SHOWN_AS: dict[str, Callable[[AssessedActor], Any]] = {
    "table": views.table_row,
    "line": notes.stat_line,
    "csv": notes.csv_row,
    "json": views.show_json,
}


@click.command()
@options.paths
@options.rules
@options.as_json
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything would change.")
def diff(paths: Sequence[Path], settings: Settings, as_json: bool, exit_code: bool) -> None:
    """Dry run: what would change. Writes nothing."""
    present = views.diff_json if as_json else views.diff_text
    instructions = Instructions(settings, "compare", present)
    run = Run(paths, instructions, warn=not as_json, prints_as_it_goes=True)
    for result in run:
        if as_json:
            sys.stdout.write(f"{result.row}\n")
        else:
            say(result.row)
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
    type=click.Choice(list(_SHOWN_AS), case_sensitive=False),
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
    instructions = Instructions(settings, "read", _SHOWN_AS[form], only=actor)
    run = Run(paths, instructions, warn=form != "json", prints_as_it_goes=form in ("json", "line"))
    rows = run.best_matches() if actor else (result.row for result in run)
    if form == "table":
        _print_tables(rows)
    elif form == "csv":
        _write_csv([row.content for row in rows], out)
    else:
        sys.stdout.writelines(f"{row.content}\n" for row in rows)
    run.finish()


def _print_tables(rows: Iterable[views.TableRow]) -> None:
    tables = defaultdict(list)
    for row in rows:
        tables[row.groups].append(row.cells)
    for groups, cells in tables.items():
        say([*table(groups, cells), ""])


def _write_csv(rows: list[dict[str, Any]], out: Path | None) -> None:
    if rows and out:
        save_own(out, notes.as_csv(rows), notes.objection)
        tell(f"Wrote {out}.")
    elif rows:
        sys.stdout.buffer.write(notes.as_csv(rows))


@click.command()
@click.argument("path", type=options.PATH)
@options.rules
@options.actor
@options.as_json
def explain(path: Path, settings: Settings, actor: str | None, as_json: bool) -> None:
    """Every line behind every number, and what did not count."""
    present = views.explain_json if as_json else views.explain_text
    instructions = Instructions(settings, "read", present, only=actor)
    run = Run([path], instructions, warn=False, prints_as_it_goes=True)
    for row in run.best_matches() if actor else (result.row for result in run):
        say(row.lines)
    run.finish(quietly=True)


def _or_remove(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --remove, which acts before the config is read, so that a broken one cannot stop it."""

    @click.option("--remove", is_flag=True, help="Take the results out again, in place.")
    @wraps(command)
    def either(remove: bool, **arguments: Any) -> None:
        if not remove:
            command(**arguments)
        elif arguments["out"]:
            raise click.UsageError(
                "--remove works in place and takes no --out; to clear copies, name their folder"
            )
        else:
            remove_results(arguments["paths"])

    return either


@click.command()
@options.paths
@_or_remove
@options.rules
@options.out_folder
def derive(paths: Sequence[Path], settings: Settings, out: Path | None) -> None:
    """Write each actor's result into its flags.

    Nothing but flags.gambeson.derived changes. A pack or world database is never changed: with
    --out, it gives one importable file per actor. Importing a file in Foundry replaces the whole
    actor, hit points included.
    """
    out = out or settings.config.out
    run = Run(paths, Instructions(settings, "write", out=out))
    databases = {str(source.path) for source in run.sources if source.is_database}
    if out:
        _require_inputs_safe(run.sources, paths, out)
    if {result.path for result in run} & databases:
        tell(f"The actors of each database are in {out}, one file each, for Import Data.")
        tell("Importing a file replaces the whole actor, hit points included.")
    elif out and run.counts["changed"]:
        tell(f"The copies are in {out}.")
    run.finish()


def _require_inputs_safe(sources: list[Source], paths: Sequence[Path], out: Path) -> None:
    """Saving would refuse these too, but only after other files were written."""
    real = _real(out)
    if any(real.is_relative_to(_real(each.path)) for each in sources if each.is_database):
        raise ConfigError(f"--out {out} is inside a database; choose another folder")
    for source in sources:
        if source.form in ("json", "yaml") and is_same_file(out / source.relative, source.path):
            raise ConfigError(over_itself(source.path, out))
    if any(_real(path).is_relative_to(real) for path in paths):
        inputs = {_real(each.path): each for each in sources if each.form != "other"}
        for source in inputs.values():
            if (other := inputs.get(real / source.relative, source)) is not source:
                raise ConfigError(f"--out {out} would put {source.path} over {other.path}")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises at a looping link.
