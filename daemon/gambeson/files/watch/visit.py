"""Derives one watched file, unless another Gambeson keeps undoing that. It may run in a worker."""

import re
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gambeson.errors import ActorError
from gambeson.files.discovery import Source
from gambeson.files.processing import AssessedActor, Instructions, Result, process
from gambeson.files.reading import read_limited, version_of
from gambeson.files.watch.rechecks import Recheck, rechecks_for
from gambeson.files.watch.survey import Signature, signature_of
from gambeson.flag import describe

MOST_REPEATS = 3
"""We make the same change to a file this often, and then suspect another Gambeson."""
REPEAT_WINDOW = 60.0
"""Seconds after which a file that comes back as it was is taken for a person's doing."""

_ANOTHER_GAMBESON = (
    "another Gambeson, with other rules, keeps rewriting this file, so this one stops; "
    "close one of the two, or give them the same rules"
)
_ID_IN_NAME = re.compile(r"-([A-Za-z0-9]{16})(?: ?\(\d+\))?\.json$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Summary:
    """The facts about an actor that the watcher logs, and uses to refresh the live actor."""

    changes: str
    had_flag: bool
    world: str | None
    uuid: str | None


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Our last change to a file that had a flag already."""

    checksum: int
    """The checksum of the file before the change."""
    inode: int
    """The inode after the change. Another Gambeson's save changes it; copying a file does not."""
    time: float
    repeats: int


@dataclass(frozen=True, slots=True)
class Visit:
    """A source that waits for its turn, which comes at the monotonic time `due`."""

    source: Source
    signature: Signature
    due: float
    rewrite: Rewrite | None
    waited: float = 0


@dataclass(frozen=True, slots=True)
class VisitResult:
    """The results of a visit, with the `signature` of the source as we left it."""

    results: list[Result]
    signature: Signature
    rewrite: Rewrite | None = None
    rechecks: Sequence[Recheck] = ()


def summarise(assessed: AssessedActor) -> Summary:
    document = assessed.assessment.document
    # Before Foundry 13, an export's id is only in its file name.
    in_name = _ID_IN_NAME.search(assessed.path.name)
    actor_id = document.id or (in_name and in_name[1])
    uuid = document.export_source.uuid or (f"Actor.{actor_id}" if actor_id else None)
    changes = describe(assessed.assessment, assessed.changes)
    return Summary(changes, bool(document.stored_result), document.world, uuid)


def visit_all(visits: list[Visit], instructions: Instructions) -> list[VisitResult | None]:
    """Returns each visit's outcome, or None where the file has changed again meanwhile."""
    return [_visit(visit, instructions) for visit in visits]


def _visit(visit: Visit, instructions: Instructions) -> VisitResult | None:
    source = visit.source
    if signature_of(source.path, source.provenance) != visit.signature:
        return None
    if instructions.action != "write" or source.form != "json":
        return _process(visit, instructions)

    before, checksum = version_of(source.path), _checksum(source)
    last, repeats = visit.rewrite, 1
    if last and before and last.checksum == checksum and last.inode != before.inode:
        repeats = last.repeats + 1 if time.time() - last.time < REPEAT_WINDOW else 1
    if repeats > MOST_REPEATS:
        return VisitResult([Result("failed", str(source.path), _ANOTHER_GAMBESON)], visit.signature)
    outcome = _process(visit, instructions)
    written = [result.row for result in outcome.results if result.status == "changed"]
    after = version_of(source.path)
    if not written or not after or after == before:
        return outcome
    rewrite = Rewrite(checksum, after.inode, time.time(), repeats) if written[0].had_flag else None
    # With `out`, it may be someone else who has changed it.
    signature = visit.signature if instructions.out else Signature(after, source.provenance)
    return replace(outcome, signature=signature, rewrite=rewrite)


def _process(visit: Visit, instructions: Instructions) -> VisitResult:
    results, rechecks = [], list[Recheck]()
    for result in process(visit.source, instructions):
        results.append(result)
        # An obstacle is noted at once, since the GM may remove it before a long pack is through.
        rechecks += rechecks_for(result, visit.source, instructions)
    return VisitResult(results, visit.signature, rechecks=rechecks)


def _checksum(source: Source) -> int:
    with suppress(OSError, ActorError):  # Processing it will say why.
        return zlib.crc32(read_limited(source.path))
    return 0
