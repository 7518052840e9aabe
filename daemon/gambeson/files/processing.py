"""Follows the instructions for every actor of one source. A failure is a result, not the end."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw

from gambeson import flag
from gambeson.assessment import Assessment, assess
from gambeson.config.settings import Settings
from gambeson.decoding import without_half_characters
from gambeson.errors import (
    ActorError,
    GambesonError,
    InTheWayError,
    SkippedActorError,
    UnfinishedError,
    UnsupportedError,
)
from gambeson.files.copies import export_name, is_same_file, over_itself, save_copy
from gambeson.files.discovery import DistinctNames, Source, form_of
from gambeson.files.formats.actor_file import ActorFile, Flag, may_hold_actors
from gambeson.files.formats.copy_checksum import is_sealed
from gambeson.files.formats.json_file import JsonFile
from gambeson.files.formats.opening import Entry, open_file, read_database
from gambeson.files.manifest import MANIFESTS, read_package
from gambeson.files.saving import save_as_read
from gambeson.files.writing import ChangedMeanwhileError
from gambeson.systems import parse_among_others
from gambeson.systems.document import Document

Status = Literal["read", "changed", "current", "skipped", "failed"]
_Work = Callable[[Source], Iterable["Result"]]

_ATTEMPTS = 5
_READ_ONLY = "it is read-only, so it is left alone; --out DIR writes a copy"
_YAML_UNWATCHED = (
    "a watched YAML file is not rewritten, because half of one looks whole; "
    "run `gambeson derive` on it, or use --out DIR"
)
NEEDS_OUT = "a database is never changed; use --out DIR to get one importable file per actor"


@dataclass(slots=True)
class AssessedActor:
    """One actor, as `Instructions.present` gets it."""

    path: Path
    assessment: Assessment
    changes: list[flag.Change]


@dataclass(frozen=True, slots=True)
class Instructions:
    settings: Settings
    action: Literal["read", "compare", "write"] = "read"
    present: Callable[[AssessedActor], Any] | None = None
    """Makes the result's `row`. It may run in another process, so both must pickle."""
    out: Path | None = None
    only: str | None = None
    """Part of a name, or an id: other actors are passed over."""
    is_watching: bool = False
    """Nobody has said that the files are finished."""


@dataclass(slots=True)
class Result:
    status: Status
    path: str
    message: str = ""
    """Why it was skipped, or failed."""
    row: Any = None
    family: str = ""
    warnings: list[str] = field(default_factory=list)
    cause: type[Exception] | None = None
    is_missed: bool = False
    """It was skipped, but the user named it or it looks like an actor."""
    copy: Path | None = None
    """For an actor of a database, the place of its copy under `--out`."""


def process(
    source: Source, instructions: Instructions, part: Iterable[Entry] | None = None
) -> Iterator[Result]:
    """`part` is some of a database's entries, in place of all."""
    as_file = partial(_process_file, instructions=instructions)
    as_database = partial(_process_database, instructions=instructions, entries=part)
    return handle(source, as_file, as_database)


def handle(source: Source, as_file: _Work, as_database: _Work) -> Iterator[Result]:
    try:
        if source.form == "other":
            raise UnsupportedError("not an actor file")
        if source.path.name in MANIFESTS and source.named and read_package(source.path.parent):
            raise UnsupportedError("this is a manifest; name its folder instead")
        if source.form == "misnamed":
            raise SkippedActorError("its name does not end in .json, .yml or .yaml; rename it")
        if source.form == "unreadable":
            os.scandir(source.path).close()  # For the reason.
        elif source.is_database:
            yield from as_database(source)
        else:
            yield from _until_settled(source, as_file)
    except Exception as error:  # Even a fault of ours must not end a batch, or the watcher.
        # A file of any name is tried as JSON, but only a .json file is at fault if it is not.
        if isinstance(error, UnfinishedError) and form_of(source.path.name) == "other":
            error = UnsupportedError("not an actor file")
        yield problem(source, error, named=source.named)


def problem(source: Source, error: Exception, *, named: bool, where: str = "") -> Result:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = error.strerror
    elif isinstance(error, ChangedMeanwhileError):
        message = "another program keeps changing it, so it is left alone"
    elif not isinstance(error, GambesonError):
        message = f"a fault in Gambeson; please report it with this file ({error!r})"
    status: Status = "skipped" if isinstance(error, UnsupportedError) else "failed"
    is_missed = status == "skipped" and (named or isinstance(error, SkippedActorError))
    return Result(status, str(source.path), where + message, cause=type(error), is_missed=is_missed)


def _examine(
    text: bytes | Raw, source: Source, instructions: Instructions, position: int | None
) -> tuple[Result, Assessment | None] | None:
    """`position` counts from 1 where the source holds several. None if the actor is not wanted."""
    where = f"entry {position}: " if position else ""
    try:
        provenance = source.provenance
        presumed = provenance.system or instructions.settings.system
        document = parse_among_others(text, presumed, is_final=provenance.is_worlds_own)
        if instructions.only and not _matches(document, instructions.only):
            return None
        where = f"{document.title[:80]}: " if position else ""
        assessment = assess(document, instructions.settings, provenance)
        changes = flag.changes(assessment) if instructions.action != "read" else []
    except GambesonError as error:
        if isinstance(error, UnfinishedError) and not position:
            raise
        return problem(source, error, named=source.named and not position, where=where), None
    status: Status = (
        "read" if instructions.action == "read" else "changed" if changes else "current"
    )
    row = (
        instructions.present(AssessedActor(source.path, assessment, changes))
        if instructions.present
        else None
    )
    family = assessment.creature.family
    return Result(status, str(source.path), "", row, family, assessment.warnings), assessment


def _matches(document: Document, wanted: str) -> bool:
    return wanted == document.id or wanted.casefold() in document.title.casefold()


def _until_settled(source: Source, work: _Work) -> Iterable[Result]:
    for _ in range(_ATTEMPTS - 1):
        with suppress(ChangedMeanwhileError):
            return list(work(source))
    return work(source)


def _process_file(source: Source, instructions: Instructions) -> list[Result]:
    file = open_file(source)
    documents = file.documents()
    if not documents:
        raise UnsupportedError("not an actor")
    copy = _place_of_copy(source, file, instructions.out) if instructions.out else None

    may_be_half = instructions.is_watching and source.form == "yaml" and not copy
    results: list[Result] = []
    flags: dict[int, Flag] = {}
    is_list = len(documents) > 1
    no_actor = Result("skipped", str(source.path), "not an actor")
    for index, text in enumerate(documents):
        if is_list and not may_hold_actors(text):
            results.append(no_actor)
        elif examined := _examine(text, source, instructions, index + 1 if is_list else None):
            result, assessment = examined
            results.append(result)
            if result.status == "changed" and may_be_half:
                raise SkippedActorError(_YAML_UNWATCHED)
            if (
                assessment
                and instructions.action == "write"
                and (copy or result.status == "changed")
            ):
                flags[index] = flag.to_flag(assessment)

    has_actors = any(result.family for result in results)
    if has_actors and instructions.out and copy and is_same_file(copy, source.path):
        raise InTheWayError(over_itself(source.path, instructions.out))
    if flags and copy:
        _mark(results, changed=save_copy(copy, file, flags))
    elif flags:
        content = file.with_flags(flags, seal=is_sealed(file.text))
        save_as_read(source.path, content, file.saved, _READ_ONLY)
    return results


def _place_of_copy(source: Source, file: ActorFile, out: Path) -> Path:
    # A copy of a copy would be copied again, without end.
    if is_sealed(file.text) and _lies_in(source.path, out):
        raise SkippedActorError("it is one of our copies under --out, so it is not copied again")
    return out / source.relative


def _process_database(
    source: Source, instructions: Instructions, entries: Iterable[Entry] | None
) -> Iterator[Result]:
    # A world's own actors are of its system, whatever an old export has stamped on them.
    source = replace(
        source, provenance=replace(source.provenance, is_worlds_own=bool(source.provenance.world))
    )
    names = DistinctNames()
    for position, text in entries or read_database(source):
        if isinstance(text, Exception):
            yield problem(source, text, named=source.named)
        elif examined := _examine(text, source, instructions, position):
            result, assessment = examined
            if assessment and instructions.action == "write":
                copy = _folder_of_copies(source, instructions) / names.claim(
                    export_name(assessment.document)
                )
                file = JsonFile(msgspec.json.format(without_half_characters(bytes(text)), indent=2))
                try:
                    _mark([result], changed=save_copy(copy, file, {0: flag.to_flag(assessment)}))
                except ActorError as error:
                    result = problem(source, error, named=False)
                result.copy = copy
            yield result


def _folder_of_copies(database: Source, instructions: Instructions) -> Path:
    if instructions.out is None:
        raise ActorError(NEEDS_OUT)
    folder = instructions.out / database.relative
    if _lies_in(folder, database.path):
        raise ActorError("its copies would land inside the database; choose another --out")
    return folder


def _lies_in(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _mark(results: list[Result], *, changed: bool) -> None:
    for result in results:
        if result.family:
            result.status = "changed" if changed else "current"
