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
from gambeson.files.copies import export_name, is_same_file, over_itself_message, save_copy
from gambeson.files.discovery import DistinctNames, Source, form_of
from gambeson.files.formats.actor_file import ActorFile, Flag, may_hold_actors
from gambeson.files.formats.copy_checksum import has_valid_checksum
from gambeson.files.formats.json_file import JsonFile
from gambeson.files.formats.opening import Entry, open_file, read_database
from gambeson.files.manifest import MANIFESTS, read_package
from gambeson.files.reading import lies_in
from gambeson.files.saving import ChangedMeanwhileError, save_as_read
from gambeson.systems import parse_any_actor
from gambeson.systems.document import ActorDocument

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
    changes: list[flag.Difference]


@dataclass(frozen=True, slots=True)
class Instructions:
    """A command's instructions, which apply to each actor."""

    settings: Settings
    action: Literal["read", "compare", "write"] = "read"
    present: Callable[[AssessedActor], Any] | None = None
    """Makes a result's `row`. It may run in another process, so it and the row must pickle."""
    out: Path | None = None
    only: str | None = None
    """Part of a name, or an id. Actors that do not match it are passed over."""
    is_watching: bool = False
    """Whether the watcher is at work, so that a file may still be half written."""


@dataclass(slots=True)
class Result:
    """The result for one actor, or for a source or an entry that gave no actor."""

    status: Status
    path: str
    message: str = ""
    """The reason why it was skipped or failed."""
    row: Any = None
    name: str = ""
    family: str = ""
    """The actor's family of game systems. It is empty unless an actor was assessed."""
    warnings: list[str] = field(default_factory=list)
    cause: type[Exception] | None = None
    is_missed: bool = False
    """Whether it was skipped although the user named it or it looks like an actor."""
    copy: Path | None = None
    """The path of the copy under `--out`, if the actor is from a database."""


def process(
    source: Source, instructions: Instructions, part: Iterable[Entry] | None = None
) -> Iterator[Result]:
    """Yields a result for each actor of the source, or only for those in `part` of a database."""
    as_file = partial(_process_file, instructions=instructions)
    as_database = partial(_process_database, instructions=instructions, entries=part)
    return results_of(source, as_file, as_database)


def results_of(source: Source, as_file: _Work, as_database: _Work) -> Iterator[Result]:
    """Runs the function that fits the source, and turns any error into a result."""
    try:
        if source.form == "other":
            raise UnsupportedError("not an actor file")
        if source.path.name in MANIFESTS and source.named and read_package(source.path.parent):
            raise UnsupportedError("this is a manifest; name its folder instead")
        if source.form == "misnamed":
            raise SkippedActorError("its name does not end in .json, .yml or .yaml; rename it")
        if source.form == "unreadable":
            os.scandir(source.path).close()  # This raises, and so gives the reason.
        elif source.is_database:
            yield from as_database(source)
        else:
            yield from _retry_if_changed(source, as_file)
    except Exception as error:  # Even a fault of ours must not end a batch, or the watcher.
        # A file of any name is tried as JSON, but only a .json file is at fault if it is not.
        if isinstance(error, UnfinishedError) and form_of(source.path.name) == "other":
            error = UnsupportedError("not an actor file")
        yield problem_result(source, error, named=source.named)


def problem_result(source: Source, error: Exception, *, named: bool, where: str = "") -> Result:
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


def _assess_entry(
    text: bytes | Raw, source: Source, instructions: Instructions, position: int | None
) -> tuple[Result, Assessment | None] | None:
    """Returns None for an actor that is not wanted. `position` counts from 1, if among several."""
    where = f"entry {position}: " if position else ""
    try:
        provenance = source.provenance
        presumed = provenance.system or instructions.settings.system
        document = parse_any_actor(text, presumed, is_final=provenance.is_worlds_own)
        if instructions.only and not _matches(document, instructions.only):
            return None
        where = f"{document.title[:80]}: " if position else ""
        assessment = assess(document, instructions.settings, provenance)
        changes = flag.changes(assessment) if instructions.action != "read" else []
    except GambesonError as error:
        if isinstance(error, UnfinishedError) and not position:
            raise
        return problem_result(source, error, named=source.named and not position, where=where), None
    result = Result("read", str(source.path), name=document.title, warnings=assessment.warnings)
    result.family = assessment.creature.family
    if instructions.action != "read":
        result.status = "changed" if changes else "current"
    if instructions.present:
        result.row = instructions.present(AssessedActor(source.path, assessment, changes))
    return result, assessment


def _matches(document: ActorDocument, wanted: str) -> bool:
    return wanted == document.id or wanted.casefold() in document.title.casefold()


def _retry_if_changed(source: Source, work: _Work) -> Iterable[Result]:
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
        elif assessed := _assess_entry(text, source, instructions, index + 1 if is_list else None):
            result, assessment = assessed
            results.append(result)
            if result.status == "changed" and may_be_half:
                raise SkippedActorError(_YAML_UNWATCHED)
            needs_flag = copy or result.status == "changed"
            if assessment and needs_flag and instructions.action == "write":
                flags[index] = flag.to_flag(assessment)

    actors = [result for result in results if result.family]
    if actors and instructions.out and copy and is_same_file(copy, source.path):
        raise InTheWayError(over_itself_message(source.path, instructions.out))
    if flags and copy:
        is_changed = save_copy(copy, file, flags)
        for result in actors:
            result.status = "changed" if is_changed else "current"
    elif flags:
        content = file.with_flags(flags, checksum=has_valid_checksum(file.text))
        save_as_read(source.path, content, file.saved, _READ_ONLY)
    return results


def _place_of_copy(source: Source, file: ActorFile, out: Path) -> Path:
    # A copy of a copy would be copied again, without end.
    if has_valid_checksum(file.text) and lies_in(source.path, out):
        raise SkippedActorError("it is one of our copies under --out, so it is not copied again")
    return out / source.relative


def _process_database(
    source: Source, instructions: Instructions, entries: Iterable[Entry] | None
) -> Iterator[Result]:
    # A world's own actors are of its system, whatever an old export has stamped on them.
    provenance = replace(source.provenance, is_worlds_own=bool(source.provenance.world))
    source = replace(source, provenance=provenance)
    names = DistinctNames()
    for position, text in entries or read_database(source):
        if isinstance(text, Exception):
            yield problem_result(source, text, named=source.named)
        elif assessed := _assess_entry(text, source, instructions, position):
            result, assessment = assessed
            if assessment and instructions.action == "write":
                name = names.claim(export_name(assessment.document))
                copy = _folder_of_copies(source, instructions) / name
                file = JsonFile(msgspec.json.format(without_half_characters(bytes(text)), indent=2))
                try:
                    is_changed = save_copy(copy, file, {0: flag.to_flag(assessment)})
                    result.status = "changed" if is_changed else "current"
                except ActorError as error:
                    result = problem_result(source, error, named=False)
                result.copy = copy
            yield result


def _folder_of_copies(database: Source, instructions: Instructions) -> Path:
    if instructions.out is None:
        raise ActorError(NEEDS_OUT)
    folder = instructions.out / database.relative
    if lies_in(folder, database.path):
        raise ActorError("its copies would land inside the database; choose another --out")
    return folder
