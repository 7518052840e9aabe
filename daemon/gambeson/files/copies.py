"""Saves the copies under `--out`, and tells them from the user's own files."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from gambeson.errors import ConfigError, GambesonError
from gambeson.files.discovery import Source
from gambeson.files.formats.actor_file import ActorFile, Flag
from gambeson.files.formats.copy_checksum import has_valid_checksum
from gambeson.files.reading import lies_in, real_path
from gambeson.files.saving import save_own
from gambeson.systems import parse_actor
from gambeson.systems.document import ActorDocument

_NAME_LENGTH = 50  # Even at four bytes a letter this fits in a file name.
_ADVICE = "so it is left alone; move it, or choose another --out"


def save_copy(path: Path, source: ActorFile, flags: dict[int, Flag]) -> bool:
    """Saves the source with these flags at `path`. Returns False if the copy was current."""
    content = source.with_flags(flags, checksum=True)
    return save_own(path, content, partial(_objection, source, flags, content))


def require_sources_safe(sources: list[Source], paths: Sequence[Path], out: Path) -> None:
    """Raises if a copy would land on a source. Saving would refuse too, but only halfway."""
    if any(lies_in(out, source.path) for source in sources if source.is_database):
        raise ConfigError(f"--out {out} is inside a database; choose another folder")
    for source in sources:
        if source.form in ("json", "yaml") and is_same_file(out / source.relative, source.path):
            raise ConfigError(over_itself_message(source.path, out))
    if any(lies_in(path, out) for path in paths):
        real_out = real_path(out)
        by_path = {real_path(source.path): source for source in sources if source.form != "other"}
        for source in by_path.values():
            if (other := by_path.get(real_out / source.relative, source)) is not source:
                raise ConfigError(f"--out {out} would put {source.path} over {other.path}")


def is_same_file(first: Path, second: Path) -> bool:
    """Asks the system, because two paths may differ by capitals on macOS, or by a second mount."""
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def over_itself_message(source: Path, out: Path) -> str:
    return (
        f"--out {out} would put {source} over itself; choose another folder, "
        "or write in place with no --out and no `out` in config.toml"
    )


def export_name(document: ActorDocument) -> str:
    """Names a file as Foundry names an export. The prefix rules out names that Windows reserves."""
    name = re.sub(r"\W+", "-", document.title.lower())[:_NAME_LENGTH].strip("-")
    actor_id = re.sub(r"[^A-Za-z0-9]", "", document.id or "")[:16]
    return "-".join(filter(None, ("fvtt-Actor", name, actor_id))) + ".json"


def _objection(
    source: ActorFile, flags: dict[int, Flag], content: bytes, existing: bytes
) -> str | None:
    """Returns why `existing` must not be replaced, or None if it is our copy of this source."""
    with suppress(GambesonError):
        earlier = type(source)(existing)
        actors = _actors_by_index(earlier)
        if actors and has_valid_checksum(earlier.text):
            new_actors = _actors_by_index(source).values()
            if any(_is_same_actor(old, new) for old in actors.values() for new in new_actors):
                return None
            return f"is our copy of another actor, {actors[min(actors)].title[:80]}, {_ADVICE}"
        # With no checksum it is still a copy if only our flag tells it from the source.
        has_flags = all(index in actors and actors[index].stored_result for index in flags)
        if has_flags and earlier.with_flags(flags, checksum=True) == content:
            return None
    return f"is not a copy of ours, or has been edited since, {_ADVICE}"


def _actors_by_index(file: ActorFile) -> dict[int, ActorDocument]:
    actors = {}
    for index, text in enumerate(file.documents()):
        with suppress(GambesonError):
            actors[index] = parse_actor(text)
    return actors


def _is_same_actor(old: ActorDocument, new: ActorDocument) -> bool:
    """Compares the surest identifier that both have. Exports before Foundry 13 have only a name."""
    identifiers = (
        (old.id, new.id),
        (old.export_source.uuid, new.export_source.uuid),
        (old.name, new.name),
    )
    return next((before == after for before, after in identifiers if before and after), True)
