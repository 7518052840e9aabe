"""Runs a command over the user's paths, with progress, warnings, counts and the exit code."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from gambeson.cli.terminal import print_message, print_problem
from gambeson.config.settings import Settings
from gambeson.errors import ActorError, ConfigError
from gambeson.files import batch
from gambeson.files.discovery import Source, discover
from gambeson.files.processing import Instructions, Result, process
from gambeson.files.removal import remove_from

_COST_WORTH_A_BAR = 100
_SCREENFUL_OF_WARNINGS = 20
_MOST_PATHS_IN_ADVICE = 5


@dataclass
class _Warnings:
    """The count of a command's warnings so far, and the paths that it has gone through."""

    paths: list[Path]
    count: int = 0


class Run:
    """One pass over the actors under some paths. Iterate for their results, then call `finish`.

    With `warn` it prints the actors' own warnings. A command that has a second run names the
    first as `after`, so that the two share one screenful of warnings.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        instructions: Instructions,
        *,
        warn: bool = True,
        prints_as_it_goes: bool = False,
        after: "Run | None" = None,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.missed: list[Result] = []
        self.failed: list[Result] = []
        self.sources = discover(paths, instructions.out)
        self._instructions = instructions
        self._prints_warnings = warn
        self._warnings: _Warnings = after._warnings if after else _Warnings([])
        self._warnings.paths += paths
        # Results that scroll by on the terminal are their own progress bar.
        self._has_bar = not (prints_as_it_goes and sys.stdout.isatty())

    def __iter__(self) -> Iterator[Result]:
        self._require_variant_fits()
        with closing(batch.run(self.sources, self._instructions)) as by_source:
            for result in _track(self.sources, by_source, self.counts, has_bar=self._has_bar):
                if result.is_missed:
                    self.missed.append(result)
                elif result.status == "failed":
                    self.failed.append(result)
                if self._prints_warnings:
                    for warning in result.warnings:
                        self.warn(f"{result.path}: {warning}")
                if result.family:
                    yield result

    def rows(self) -> Iterable[Any]:
        """Returns the rows as they come, or the best matches if one actor was asked for."""
        return (result.row for result in (self.best_matches() if self._instructions.only else self))

    def best_matches(self) -> list[Result]:
        """Returns the actors with the very name asked for, or else all: "Wolf" is no dire wolf."""
        results, wanted = list(self), (self._instructions.only or "").casefold()
        return [result for result in results if result.name.casefold() == wanted] or results

    def warn(self, text: str) -> None:
        """Prints a warning, or only counts it once a screenful has been printed."""
        self._warnings.count += 1
        if self._warnings.count <= _SCREENFUL_OF_WARNINGS:
            print_problem("warning", text)

    def finish(self, *, quietly: bool = False) -> None:
        """Prints the counts, and ends the command if an actor failed or none was found."""
        if (more := self._warnings.count - _SCREENFUL_OF_WARNINGS) > 0:
            self._warnings.count -= more  # A run that shares them must not report them again.
            noun = "warning" if more == 1 else "warnings"
            command = _check_command(self._warnings.paths, self._instructions.settings)
            print_message(f"{more} more {noun}. To list each actor's warnings, run: {command}")
        counts = self.counts
        actors = counts["read"] + counts["changed"] + counts["current"]
        done = {
            "read": f"{actors} actor{'' if actors == 1 else 's'}",
            "compare": f"{counts['changed']} would be changed, {counts['current']} current",
            "write": f"{counts['changed']} changed, {counts['current']} current",
        }[self._instructions.action]
        if not quietly or not actors:
            print_counts(done, counts)
        if counts["failed"]:
            sys.exit(2)
        if not actors:
            named = f" named {self._instructions.only!r}" if self._instructions.only else ""
            raise ActorError(f"no pf1 or ose actor{named} was found")

    def _require_variant_fits(self) -> None:
        """Raises before any output if `--variant` fits no actor. Usually the first settles it."""
        settings = self._instructions.settings
        if not settings.chosen:
            return
        chosen, other_family = settings.variant(settings.chosen), ""
        for source in self.sources:
            for result in process(source, Instructions(settings, only=self._instructions.only)):
                if chosen.fits(result.family):
                    return
                other_family = result.family or other_family
        if other_family:
            raise ConfigError(f"{chosen.misfit}, but these are {other_family} actors")


def remove_results(paths: Sequence[Path]) -> None:
    """Runs `derive --remove`. It fails if a result may be left, or no file was found."""
    sources, counts = discover(paths), Counter[str]()
    list(_track(sources, map(remove_from, sources), counts, has_bar=True))
    print_counts(f"{counts['changed']} removed, {counts['current']} had none", counts)
    if counts["failed"]:
        sys.exit(2)
    if counts.total() == counts["skipped"]:
        raise ActorError("no JSON or YAML file was found")


def print_counts(done: str, counts: Counter[str]) -> None:
    print_message(f"{done}, {counts['skipped']} skipped, {counts['failed']} failed")


def _check_command(paths: Sequence[Path], settings: Settings) -> str:
    """Returns the `check` for the same actors and rules, since warnings depend on the rules."""
    words = list(map(str, paths)) if len(paths) <= _MOST_PATHS_IN_ADVICE else ["THE-SAME-FILES"]
    options = {
        "--variant": settings.chosen,
        "--scope": settings.layers.command_line.get("scope"),
        "--config": settings.source if settings.is_source_named else None,
        "--system": settings.system,
    }
    for option, value in options.items():
        if value:
            words += [option, str(value)]
    # Double quotes are the ones that every shell knows.
    quoted = (word if re.fullmatch(r"[\w./:-]+", word) else f'"{word}"' for word in words)
    return f"gambeson check {' '.join(quoted)}"


def _track(
    sources: list[Source],
    by_source: Iterable[Iterable[Result]],
    counts: Counter[str],
    *,
    has_bar: bool,
) -> Iterator[Result]:
    """Yields each result, after counting it, and naming it if it failed or would be missed."""
    has_bar = has_bar and sys.stderr.isatty() and batch.cost(sources) >= _COST_WORTH_A_BAR
    for result in _with_bar(by_source, len(sources)) if has_bar else chain.from_iterable(by_source):
        counts[result.status] += 1
        if result.status == "failed":
            print_problem("error", f"{result.path}: {result.message}")
        elif result.is_missed:
            print_problem("skipped", f"{result.path}: {result.message}")
        yield result


def _with_bar(by_source: Iterable[Iterable[Result]], total: int) -> Iterator[Result]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("files, {task.fields[actors]} actors")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, actors = bar.add_task("", total=total, actors=0), 0
    with bar:
        for results in by_source:
            for result in results:
                if result.family or result.status == "changed":  # A removal knows no family.
                    actors += 1
                    bar.update(task, actors=actors)
                yield result
            bar.advance(task)
