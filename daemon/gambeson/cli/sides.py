"""Reads the two sides of an encounter from the paths, the names and the numbers that were typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gambeson.cli.batch_run import Run
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.files.reading import lies_in, real_path

MOST_OF_ONE_KIND = 100
_TIMES = re.compile(r"(?i)(?:(.*\S) +)?[x\u00d7](\d{1,9})")


class Wanted(NamedTuple):
    """One side as it was typed. A path may be followed by `x4`, and a name may end in it."""

    paths: Sequence[Path]
    names: Sequence[str]


class _Read(NamedTuple):
    """An actor's row, with what tells that actor from the others."""

    path: str
    id: str | None
    name: str
    is_pc: bool
    row: Any

    def is_the_same_as(self, other: "_Read") -> bool:
        """A character's copy is the same character, but two monsters may share a name."""
        if self.name != other.name or self.is_pc != other.is_pc:
            return False
        path, other_path = real_path(Path(self.path)), real_path(Path(other.path))
        return self.is_pc or (path, self.id) == (other_path, other.id)


@dataclass
class SidesInFiles:
    """Reads both sides. Call `read_party` first, since its members are kept out of the other."""

    party: Wanted
    against: Wanted
    settings: Settings
    warn: bool = True
    is_for_pairs: bool = False
    """Each pair is printed as it is read, and an actor that is on both sides stays on both."""
    _runs: list[Run] = field(default_factory=list)
    _members: list[_Read] = field(default_factory=list)

    def read_party(self, present: Callable[[AssessedActor], Any]) -> list[tuple[Any, int]]:
        """Returns each actor's row, and how many of it there are."""
        found = list(self._read(self.party, present))
        if self.against.paths and not self.is_for_pairs and not self.party.names:
            ours, theirs = (list(_numbered(side.paths)) for side in (self.party, self.against))
            found = [x for x in found if not _is_opponent(x[0], ours, theirs)] or found
        self._members = [each for each, _ in found]
        return [(each.row, number) for each, number in found]

    def read_opponents(self, present: Callable[[AssessedActor], Any]) -> Iterator[tuple[Any, int]]:
        """Leaves out the party's members, unless nobody else is there to fight."""
        members = [] if self.is_for_pairs else self._members
        left_out, has_others = [], False
        for each, number in self._read(self.against, present):
            if any(map(each.is_the_same_as, members)):
                left_out.append((each.row, number))
            else:
                has_others = True
                yield each.row, number
        if not has_others:
            yield from left_out

    def _read(
        self, side: Wanted, present: Callable[[AssessedActor], Any]
    ) -> Iterator[tuple[_Read, int]]:
        paths = _numbered(side.paths)
        several = {path: number for path, number in paths.items() if number > 1}
        for name, times in _numbered_names(side.names).items():
            instructions = Instructions(self.settings, "read", partial(_read, present), only=name)
            after = self._runs[-1] if self._runs else None
            run = Run(
                list(paths),
                instructions,
                warn=self.warn,
                prints_as_it_goes=self.is_for_pairs,
                after=after,
            )
            self._runs.append(run)
            for each in run.rows():
                numbers = (n for path, n in several.items() if lies_in(Path(each.path), path))
                yield each, _at_most(times * max(numbers, default=1))
            if not run.counts["read"]:
                self.finish()

    @property
    def failed(self) -> list[str]:
        """A sentence for each file or actor that could not be read."""
        return list(dict.fromkeys(_reason(x.path, x.message) for r in self._runs for x in r.failed))

    @property
    def skipped(self) -> list[str]:
        return list(dict.fromkeys(_reason(x.path, x.message) for r in self._runs for x in r.missed))

    def warn_of(self, text: str) -> None:
        self._runs[-1].warn(text)

    def finish(self) -> None:
        """Finishing a run that has failed ends the command, so such a run goes last."""
        for run in sorted(self._runs, key=lambda run: bool(run.failed) or not run.counts["read"]):
            run.finish()


def _read(present: Callable[[AssessedActor], Any], assessed: AssessedActor) -> _Read:
    document, is_pc = assessed.assessment.document, assessed.assessment.creature.is_pc
    return _Read(str(assessed.path), document.id, document.title, is_pc, present(assessed))


def _reason(path: str, message: str) -> str:
    return f"{Path(path).name}: {message}"


def _is_opponent(actor: _Read, party: list[Path], against: list[Path]) -> bool:
    """An NPC that both sides hold is an opponent, unless the party's path is the nearer to it."""
    return not actor.is_pc and 0 < _depth(actor, against) >= _depth(actor, party)


def _depth(actor: _Read, paths: list[Path]) -> int:
    """Returns the length of the longest of these paths that holds the actor, or 0 if none does."""
    holding = (path for path in paths if lies_in(Path(actor.path), path))
    return max((len(real_path(path).parts) for path in holding), default=0)


def _numbered(paths: Sequence[Path]) -> Counter[Path]:
    """A path counts as often as it is given, or as the `x4` after it says."""
    numbers, last = Counter[Path](), None
    for path in paths:
        times = _TIMES.fullmatch(f"x{path}" if str(path).isdigit() else str(path))
        if times and not path.exists() and (meant := Path(times[1]) if times[1] else last):
            numbers[meant] += _at_most(int(times[2])) - (0 if times[1] else 1)
        else:
            numbers[last := path] += 1
    return numbers


def _numbered_names(names: Sequence[str]) -> Counter[str | None]:
    """None stands for every actor, if no name was given."""
    numbers = Counter[str | None]()
    for name in names:
        times = _TIMES.fullmatch(name.strip())
        if times and times[1]:
            numbers[times[1]] += _at_most(int(times[2]))
        else:
            numbers[name.strip()] += 1
    return numbers or Counter([None])


def _at_most(number: int) -> int:
    if not 1 <= number <= MOST_OF_ONE_KIND:
        raise ConfigError(f"a side can hold 1 to {MOST_OF_ONE_KIND} of one actor, and not {number}")
    return number
