"""The watcher's work on one file. It may run in another process."""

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

ROUNDS = 3
"""How often we make one and the same change to a file, before we suspect another Gambeson."""
MEMORY = 60.0
"""Seconds after which a file that comes back as it was is taken for a person's doing."""

_RIVAL = (
    "another Gambeson, with other rules, keeps rewriting this file, so this one stops; "
    "close one of the two, or give them the same rules"
)
_ID_IN_NAME = re.compile(r"-([A-Za-z0-9]{16})(?: ?\(\d+\))?\.json$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Export:
    name: str
    changes: str
    had_flag: bool
    world: str | None
    uuid: str | None


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Our last change to a file that had a flag already."""

    found: int
    """A checksum of the file before the change."""
    inode: int
    """Of the file after it. A Gambeson puts a new file in its place; copying over it does not."""
    time: float
    rounds: int


@dataclass(frozen=True, slots=True)
class Visit:
    source: Source
    signature: Signature
    due: float
    rewrite: Rewrite | None
    waited: float = 0


@dataclass(frozen=True, slots=True)
class Visited:
    results: list[Result]
    left: Signature
    rewrite: Rewrite | None = None
    rechecks: Sequence[Recheck] = ()


def describe_export(found: AssessedActor) -> Export:
    document = found.assessment.document
    # Before Foundry 13, an export's id is only in its file name.
    in_name = _ID_IN_NAME.search(found.path.name)
    actor_id = document.id or (in_name and in_name[1])
    uuid = document.export_source.uuid or (f"Actor.{actor_id}" if actor_id else None)
    changes = describe(found.assessment, found.changes)
    return Export(document.title, changes, bool(document.stored_result), document.world, uuid)


def visit_all(visits: list[Visit], instructions: Instructions) -> list[Visited | None]:
    """None for a file that is not at rest."""
    return [_visit(each, instructions) for each in visits]


def _visit(visit: Visit, instructions: Instructions) -> Visited | None:
    source = visit.source
    if signature_of(source.path, source.provenance) != visit.signature:
        return None
    if instructions.action != "write" or source.form != "json":
        return _processed(visit, instructions)

    before, found = version_of(source.path), _checksum(source)
    last, rounds = visit.rewrite, 1
    if last and before and last.found == found and last.inode != before.inode:
        rounds += last.rounds if time.time() - last.time < MEMORY else 0
    if rounds > ROUNDS:
        return Visited([Result("failed", str(source.path), _RIVAL)], visit.signature)
    visited = _processed(visit, instructions)
    written = [each.row for each in visited.results if each.status == "changed"]
    if not written or not (after := version_of(source.path)) or after == before:
        return visited
    rewrite = Rewrite(found, after.inode, time.time(), rounds) if written[0].had_flag else None
    # With `out`, it may be someone else who has changed it.
    left = visit.signature if instructions.out else Signature(after, source.provenance)
    return replace(visited, left=left, rewrite=rewrite)


def _processed(visit: Visit, instructions: Instructions) -> Visited:
    results, rechecks = [], list[Recheck]()
    for result in process(visit.source, instructions):
        results.append(result)
        # An obstacle is noted at once, since the GM may remove it before a long pack is through.
        rechecks += rechecks_for(result, visit.source, instructions)
    return Visited(results, visit.signature, rechecks=rechecks)


def _checksum(source: Source) -> int:
    with suppress(OSError, ActorError):  # Processing it will say why.
        return zlib.crc32(read_limited(source.path))
    return 0
