"""Tracks what the watcher must look at again unasked: our copies, and obstacles to writing.

No event comes from under `--out`, and polling does not see a change of permissions.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gambeson.errors import InTheWayError
from gambeson.files.discovery import Source
from gambeson.files.processing import Instructions, Result
from gambeson.files.reading import real_path, version_of

PER_ROUND = 250
"""A round looks at no more paths than this, so that an idle watcher stays nearly idle."""


class Recheck(NamedTuple):
    """A path to keep an eye on for `source`: its copy, or something that kept us from writing."""

    source: Path
    path: Path
    is_our_copy: bool
    state: object = None

    def is_due(self) -> bool:
        if self.is_our_copy:
            return not os.path.lexists(self.path)
        return _state_of(self.path) != self.state


def rechecks_for(result: Result, source: Source, instructions: Instructions) -> Iterator[Recheck]:
    """Yields the paths at which a change would give the source another result."""
    out = instructions.out if instructions.action == "write" else None
    copy = result.copy or (out / source.relative if out else None)
    if result.cause and issubclass(result.cause, InTheWayError | OSError):
        real = real_path(source.path)
        for path in (real, real.parent, *(_copy_and_parents(copy) if copy else ())):
            yield Recheck(source.path, path, is_our_copy=False, state=_state_of(path))
    elif copy and result.family:
        yield Recheck(source.path, copy, is_our_copy=True)


def _copy_and_parents(copy: Path) -> Iterator[Path]:
    """Yields the copy and its parents, as far as the first folder that exists."""
    yield copy
    for parent in copy.parents:
        yield parent
        if os.path.isdir(parent):
            return


def _state_of(path: Path) -> object:
    """Returns the facts about a path that was in the way. Another try is due once they change."""
    try:
        mode = (os.stat if os.path.exists(path) else os.lstat)(path).st_mode
    except OSError:
        return None
    # A folder gets no version, since every file that we write into it would change it.
    version = None if stat.S_ISDIR(mode) else version_of(path)
    return mode, os.access(path, os.R_OK), os.access(path, os.W_OK), version


class Rechecks:
    """Keeps each source's rechecks, and hands them out in turn."""

    def __init__(self) -> None:
        self._by_source: dict[Path, frozenset[Recheck]] = {}
        self._queue: list[Recheck] = []

    def note(self, source: Path, rechecks: Iterable[Recheck]) -> None:
        """Replaces the rechecks that were noted at the source's last visit."""
        self._by_source[source] = frozenset(rechecks)

    def next_round(self) -> list[Recheck]:
        if not self._queue:
            self._queue = [each for noted in self._by_source.values() for each in noted]
        taken = self._queue[-PER_ROUND:]
        del self._queue[-PER_ROUND:]
        return taken

    def take_sources(self, due: Iterable[Recheck]) -> set[Path]:
        """Returns and forgets the sources of `due`, but for those that were visited meanwhile."""
        sources = {each.source for each in due if each in self._by_source.get(each.source, ())}
        for source in sources:
            del self._by_source[source]
        return sources
