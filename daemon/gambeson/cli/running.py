"""Runs over the paths that the user gave, with progress, messages, counts and the exit code."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gambeson.cli.terminal import complain, tell
from gambeson.errors import ConfigError
from gambeson.files import batch
from gambeson.files.discovery import Source, discover
from gambeson.files.processing import Instructions, Result, process
from gambeson.files.removal import remove_from

_LONG_BATCH = 100


class Run:
    """Iterate for the actors' results, then call `finish`."""

    def __init__(
        self,
        paths: Sequence[Path],
        instructions: Instructions,
        *,
        warn: bool = True,
        prints_as_it_goes: bool = False,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.missed: list[Result] = []
        self.sources = discover(paths, instructions.out)
        self._instructions = instructions
        self._warn = warn
        # Results that scroll by on the terminal are their own progress bar.
        self._has_bar = sys.stderr.isatty() and not (prints_as_it_goes and sys.stdout.isatty())

    def __iter__(self) -> Iterator[Result]:
        self._require_fit()
        with _progress(self.sources, shown=self._has_bar) as advance:
            for results in batch.run(self.sources, self._instructions):
                for result in results:
                    self.counts[result.status] += 1
                    self._mention(result)
                    if result.family:
                        advance(0)
                        yield result
                advance(1)

    def best_matches(self) -> list[Any]:
        """The rows, which have a `name`. "Wolf" means the wolf, if any, and not dire wolves."""
        rows = [result.row for result in self]
        wanted = (self._instructions.only or "").casefold()
        return [row for row in rows if row.name.casefold() == wanted] or rows

    def _require_fit(self) -> None:
        """Before anything is printed or written. Usually the first actor settles it."""
        settings = self._instructions.settings
        if not settings.chosen:
            return
        chosen = settings.variant(settings.chosen)
        found = ""
        for source in self.sources:
            for result in process(source, Instructions(settings, only=self._instructions.only)):
                if chosen.fits(result.family):
                    return
                found = result.family or found
        if found:
            raise ConfigError(f"{chosen.misfit}, but these are {found} actors")

    def _mention(self, result: Result) -> None:
        _name_problem(result)
        if result.is_missed:
            self.missed.append(result)
        for warning in result.warnings if self._warn else ():
            complain("warning", f"{result.path}: {warning}")

    def finish(self, *, quietly: bool = False) -> None:
        """Exits with 2 if an actor failed or none was found."""
        counts = self.counts
        actors = counts["read"] + counts["changed"] + counts["current"]
        done = {
            "read": f"{actors} actor{'' if actors == 1 else 's'}",
            "compare": f"{counts['changed']} would be changed, {counts['current']} current",
            "write": f"{counts['changed']} changed, {counts['current']} current",
        }[self._instructions.action]
        if not quietly or not actors:
            tell(f"{done}, {counts['skipped']} skipped, {counts['failed']} failed")
        if not actors and not counts["failed"]:
            named = f" named {self._instructions.only!r}" if self._instructions.only else ""
            complain("error", f"no pf1 or ose actor{named} was found")
        if counts["failed"] or not actors:
            sys.exit(2)


def remove_results(paths: Sequence[Path]) -> None:
    """Exits with 2 if a result may be left, or there was no file to look in."""
    sources = discover(paths)
    counts: Counter[str] = Counter()
    with _progress(sources, shown=sys.stderr.isatty()) as advance:
        for source in sources:
            for result in remove_from(source):
                counts[result.status] += 1
                _name_problem(result)
                if result.status == "changed":
                    advance(0)
            advance(1)
    tell(
        f"{counts['changed']} removed, {counts['current']} had none, "
        f"{counts['skipped']} skipped, {counts['failed']} failed"
    )
    if not (is_found := counts.total() > counts["skipped"]):
        complain("error", "no JSON or YAML file was found")
    if counts["failed"] or not is_found:
        sys.exit(2)


def _name_problem(result: Result) -> None:
    if result.status == "failed":
        complain("error", f"{result.path}: {result.message}")
    elif result.is_missed:
        complain("skipped", f"{result.path}: {result.message}")


@contextmanager
def _progress(sources: list[Source], *, shown: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with 1 after each source, and with 0 after each actor."""
    if not shown or batch.cost(sources) < _LONG_BATCH:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("files, {task.fields[actors]} actors"),
    )
    actors = 0
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        job = bar.add_task("", total=len(sources), actors=0)

        def advance(files: int) -> None:
            nonlocal actors
            actors += not files
            bar.update(job, advance=files, actors=actors)

        yield advance
