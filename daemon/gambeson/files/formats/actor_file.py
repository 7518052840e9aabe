"""Defines what JSON and YAML files have in common: they hold actors, and can take our flag."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Raw

from gambeson.decoding import as_utf8, encoded_like
from gambeson.errors import ActorError
from gambeson.files.formats.copy_checksum import BLANK, KEY, with_checksum
from gambeson.files.formats.flag_place import Cuts, StoredResult, cuts_for, note_of_what_was

Flag = dict[str, Any]

# Every actor has one of these keys. Zeros are what a crash leaves of one, and must be reported.
_SIGNS = re.compile(rb"system|data|items|_stats|gambeson|\0")


def may_hold_actors(text: bytes | Raw) -> bool:
    """Looks quickly for a sign of an actor, which spares us parsing a large file of other data."""
    return bool(_SIGNS.search(text))


class ActorFile(ABC):
    """The content of one file: `saved` as it is on disk, and `text` as UTF-8."""

    limit: ClassVar[int]
    empty_flags: ClassVar[str]
    """The spelling of an empty `flags` that Foundry's tools write."""

    def __init__(self, saved: bytes) -> None:
        self.saved = saved
        self.text = as_utf8(saved)

    @abstractmethod
    def documents(self) -> Sequence[bytes | Raw]:
        """Returns each document in the file, as JSON."""

    @abstractmethod
    def _edited(self, flags: dict[int, Flag]) -> bytes: ...

    @abstractmethod
    def _spelling(self, depth: int, value: Raw) -> str | None:
        """Returns how an empty `value` is spelt, at this depth of the path to our flag."""

    @abstractmethod
    def _cut(self, cuts: Cuts) -> bytes:
        """Returns the text after the cuts. Raises `ActorError` if they would change other data."""

    def with_flags(self, flags: dict[int, Flag], *, checksum: bool = False) -> bytes:
        """Returns the file with these documents' flags replaced, and every other byte as it was."""
        if checksum:
            notes: dict[int, Flag] = {index: {KEY: BLANK} for index in flags}
        else:  # Unlike a copy, this file has earlier bytes to go back to.
            documents, usual = self.documents(), self.empty_flags
            notes = {n: note_of_what_was(documents[n], self._spelling, usual) for n in flags}
        edited = self._edited({index: flag | notes[index] for index, flag in flags.items()})
        return encoded_like(with_checksum(edited) if checksum else edited, self.saved)

    def without(self, results: list[StoredResult]) -> bytes:
        """Returns the file as it was before these results were written."""
        try:
            text = self._cut(cuts_for(results, self.empty_flags, as_it_was=True))
        except ActorError:  # The flag's `was` may be from before the file was converted or edited.
            text = self._cut(cuts_for(results, self.empty_flags, as_it_was=False))
        return encoded_like(text, self.saved)


def nested(path: Sequence[str], value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value
