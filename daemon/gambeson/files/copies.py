"""The copies under `--out`, and how one is told from a user's own file."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from gambeson.errors import GambesonError
from gambeson.files.formats.actor_file import ActorFile, Flag
from gambeson.files.formats.copy_checksum import is_sealed
from gambeson.files.saving import save_own
from gambeson.systems import parse_actor
from gambeson.systems.document import Document

_NAME_LENGTH = 50  # Even at four bytes a letter this fits in a file name.
_ADVICE = "so it is left alone; move it, or choose another --out"


def save_copy(path: Path, source: ActorFile, flags: dict[int, Flag]) -> bool:
    """False if the copy was current."""
    content = source.with_flags(flags, seal=True)
    return save_own(path, content, partial(_objection, source, flags, content))


def is_same_file(first: Path, second: Path) -> bool:
    """Comparing paths would miss a name in other capitals on macOS, or a second mount."""
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def over_itself(source: Path, out: Path) -> str:
    return (
        f"--out {out} would put {source} over itself; choose another folder, "
        "or write in place with no --out and no `out` in config.toml"
    )


def export_name(document: Document) -> str:
    """As Foundry names an export. The prefix also rules out names that Windows reserves."""
    name = re.sub(r"\W+", "-", document.title.lower())[:_NAME_LENGTH].strip("-")
    actor_id = re.sub(r"[^A-Za-z0-9]", "", document.id or "")[:16]
    return "-".join(filter(None, ("fvtt-Actor", name, actor_id))) + ".json"


def _objection(
    source: ActorFile, flags: dict[int, Flag], content: bytes, existing: bytes
) -> str | None:
    with suppress(GambesonError):
        earlier = type(source)(existing)
        theirs = _actors(earlier)
        if theirs and is_sealed(earlier.text):
            ours = _actors(source).values()
            if any(_is_same(old, new) for old in theirs.values() for new in ours):
                return None
            return f"is our copy of another actor, {theirs[min(theirs)].title[:80]}, {_ADVICE}"
        # With no seal it is still a copy if only our flag tells it from the source.
        has_flags = all(index in theirs and theirs[index].stored_result for index in flags)
        if has_flags and earlier.with_flags(flags, seal=True) == content:
            return None
    return f"is not a copy of ours, or has been edited since, {_ADVICE}"


def _actors(file: ActorFile) -> dict[int, Document]:
    found = {}
    for index, text in enumerate(file.documents()):
        with suppress(GambesonError):
            found[index] = parse_actor(text)
    return found


def _is_same(old: Document, new: Document) -> bool:
    """By the surest thing that both have. Exports before Foundry 13 have only a name."""
    facts = (
        (old.id, new.id),
        (old.export_source.uuid, new.export_source.uuid),
        (old.name, new.name),
    )
    return next((before == after for before, after in facts if before and after), True)
