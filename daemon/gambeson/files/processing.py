"""Does one task to every actor of one source. A failure is a result, so a batch goes on."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw

from gambeson import flag
from gambeson.assessment import Assessment, assess
from gambeson.errors import ActorError, GambesonError, UnfinishedError, UnsupportedError
from gambeson.files.actor_file import ActorFile, Flag
from gambeson.files.discovery import DistinctNames, Source, form_of
from gambeson.files.json_file import JsonFile, with_flag
from gambeson.files.manifest import MANIFESTS, read_package
from gambeson.files.reading import read_limited
from gambeson.files.writing import ChangedMeanwhileError, replace_file, write_copy
from gambeson.model.settings import Settings
from gambeson.systems import parse_actor
from gambeson.systems.decoding import as_utf8, without_half_characters
from gambeson.systems.document import Document

Status = Literal["read", "changed", "current", "skipped", "failed"]

_ATTEMPTS = 5
_NAME_LENGTH = 50  # Even at four bytes a letter this fits in a file name.
NEEDS_OUT = "a database is never changed; use --out DIR to get one importable file per actor"


@dataclass(slots=True)
class Found:
    """One actor, as a task's `present` gets it."""

    path: Path
    assessment: Assessment
    changes: list[flag.Change]


@dataclass(frozen=True, slots=True)
class Task:
    settings: Settings
    action: Literal["read", "compare", "write"] = "read"
    present: Callable[[Found], Any] | None = None
    """Makes the result's `row`. It may run in another process, so both must pickle."""
    out: Path | None = None
    only: str | None = None
    """Part of a name, or an id: other actors are passed over."""


@dataclass(slots=True)
class Result:
    status: Status
    path: str
    message: str = ""
    """Why it was skipped, or failed."""
    row: Any = None
    family: str = ""
    warnings: list[str] = field(default_factory=list)
    named: bool = False
    unfinished: bool = False


def process(source: Source, task: Task) -> Iterator[Result]:
    try:
        if source.form == "other":
            raise UnsupportedError("not an actor file")
        if source.path.name in MANIFESTS and source.named and read_package(source.path.parent):
            raise UnsupportedError("this is a manifest; name its folder instead")
        if source.form == "unreadable":
            os.scandir(source.path).close()  # For the reason.
        elif source.is_database:
            yield from _process_database(source, task)
        else:
            yield from _process_file(source, task)
    except Exception as error:  # Even a fault of ours must not end a batch, or the watcher.
        # A file of any name is tried as JSON, but only a .json file is at fault if it is not.
        if isinstance(error, UnfinishedError) and form_of(source.path.name) == "other":
            error = UnsupportedError("not an actor file")
        yield _problem(source, error, named=source.named)


def process_all(sources: list[Source], task: Task) -> list[list[Result]]:
    return [list(process(source, task)) for source in sources]


def _problem(source: Source, error: Exception, *, named: bool, where: str = "") -> Result:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = error.strerror
    elif not isinstance(error, GambesonError):
        message = f"a fault in Gambeson; please report it with this file ({error!r})"
    status: Status = "skipped" if isinstance(error, UnsupportedError) else "failed"
    unfinished = isinstance(error, UnfinishedError)
    return Result(status, str(source.path), where + message, named=named, unfinished=unfinished)


def _examine(
    text: bytes | Raw, source: Source, task: Task, position: int | None
) -> tuple[Result, Assessment | None] | None:
    """`position` counts from 1 where the source holds several. None if the actor is not wanted."""
    where = f"entry {position}: " if position else ""
    try:
        document = parse_actor(text)
        if task.only and not _matches(document, task.only):
            return None
        where = f"{document.title[:80]}: " if position else ""
        assessment = assess(document, task.settings, source.home)
        changes = flag.changes(assessment) if task.action != "read" else []
    except GambesonError as error:
        if isinstance(error, UnfinishedError) and not position:
            raise
        return _problem(source, error, named=source.named and not position, where=where), None
    status: Status = "read" if task.action == "read" else "changed" if changes else "current"
    row = task.present(Found(source.path, assessment, changes)) if task.present else None
    family = assessment.creature.family
    return Result(status, str(source.path), "", row, family, assessment.warnings), assessment


def _matches(document: Document, wanted: str) -> bool:
    return wanted == document.id or wanted.casefold() in document.title.casefold()


def _process_file(source: Source, task: Task) -> list[Result]:
    for _ in range(_ATTEMPTS):
        try:
            return _process_once(source, task)
        except ChangedMeanwhileError:
            continue
    raise ActorError("another program keeps changing it, so it is left alone")


def _process_once(source: Source, task: Task) -> list[Result]:
    kind: type[ActorFile] = JsonFile
    if source.form == "yaml":
        from gambeson.files.yaml_file import YamlFile

        kind = YamlFile
    file = kind(read_limited(source.path, kind.limit))
    documents = file.documents()
    if not documents:
        raise UnsupportedError("not an actor")

    results: list[Result] = []
    flags: dict[int, Flag] = {}
    for index, text in enumerate(documents):
        if examined := _examine(text, source, task, index + 1 if len(documents) > 1 else None):
            result, assessment = examined
            results.append(result)
            if assessment and result.status == "changed" and task.action == "write":
                flags[index] = flag.to_flag(assessment)

    actors = [result for result in results if result.family]
    if task.action == "write" and actors:
        content = file.with_flags(flags) if flags else file.saved
        copy = task.out / source.relative if task.out else None
        if copy and not (copy.exists() and copy.samefile(source.path)):
            _save_copy(copy, content, actors)
        elif flags:
            replace_file(source.path, content, as_read=file.saved)
    return results


def _process_database(source: Source, task: Task) -> Iterator[Result]:
    if source.form == "nedb":
        from gambeson.files.nedb import read_nedb as read
    else:
        from gambeson.files.leveldb import read_leveldb as read

    names = DistinctNames()
    for position, text in enumerate(read(source.path), 1):
        if isinstance(text, ActorError):
            yield _problem(source, text, named=False)
        elif examined := _examine(text, source, task, position):
            result, assessment = examined
            if assessment and task.action == "write":
                if task.out is None:
                    raise ActorError(NEEDS_OUT)
                content = msgspec.json.format(without_half_characters(bytes(text)), indent=2)
                if result.status == "changed":
                    content = with_flag(content, flag.to_flag(assessment))
                name = names.claim(_export_name(assessment.document))
                _save_copy(task.out / source.relative / name, content, [result])
            yield result


def _export_name(document: Document) -> str:
    """As Foundry names an export. The prefix also rules out names that Windows reserves."""
    name = re.sub(r"\W+", "-", document.title.lower())[:_NAME_LENGTH].strip("-")
    actor_id = re.sub(r"[^A-Za-z0-9]", "", document.id or "")[:16]
    return "-".join(filter(None, ("fvtt-Actor", name, actor_id))) + ".json"


def _save_copy(path: Path, content: bytes, actors: list[Result]) -> None:
    try:
        existing = path.read_bytes()
    except FileNotFoundError:
        existing = b""
    is_current = existing == content
    if not is_current:
        if existing and b"gambeson" not in as_utf8(existing):
            raise ActorError(f"{path} exists and is not a copy of ours, so it is left alone")
        write_copy(path, content)
    for result in actors:
        result.status = "current" if is_current else "changed"
