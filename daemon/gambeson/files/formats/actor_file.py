"""What JSON and YAML files have in common: they hold actors, and can take our flag."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from msgspec import Raw

from gambeson.decoding import as_utf8, encoded_like
from gambeson.errors import ActorError
from gambeson.files.formats.copy_checksum import BLANK, KEY, sealed
from gambeson.files.formats.flag_place import Cuts, StoredResult, cuts_for, noting_what_was

Flag = dict[str, Any]

# Every actor has one of these keys. Zeros are what a crash leaves of one, and must be reported.
_SIGNS = re.compile(rb"system|data|items|_stats|gambeson|\0")


def may_hold_actors(text: bytes | Raw) -> bool:
    """A quick look, which spares us going through a million numbers one by one."""
    return bool(_SIGNS.search(text))


class ActorFile(ABC):
    limit: ClassVar[int]
    usual: ClassVar[str]
    """The spelling of an empty `flags` that Foundry's tools write."""

    def __init__(self, saved: bytes) -> None:
        self.saved = saved
        self.text = as_utf8(saved)

    @abstractmethod
    def documents(self) -> Sequence[bytes | Raw]:
        """Each document in the file, as JSON."""

    @abstractmethod
    def _edited(self, flags: dict[int, Flag]) -> bytes: ...

    @abstractmethod
    def _spelling(self, depth: int, value: Raw) -> str | None:
        """The text of an empty value on the way to our flag, as `_cut` would put it back."""

    @abstractmethod
    def _cut(self, cuts: Cuts) -> bytes:
        """Raises `ActorError` if that would change any other data."""

    def with_flags(self, flags: dict[int, Flag], *, seal: bool = False) -> bytes:
        """The file with these documents' flags replaced, and every other byte as it was."""
        if seal:
            edited = sealed(self._edited({n: flag | {KEY: BLANK} for n, flag in flags.items()}))
        else:  # Unlike a copy, this file has earlier bytes to go back to.
            documents = self.documents()
            was = {n: noting_what_was(documents[n], self._spelling, self.usual) for n in flags}
            edited = self._edited({n: flag | was[n] for n, flag in flags.items()})
        return encoded_like(edited, self.saved)

    def without(self, results: list[StoredResult]) -> bytes:
        """The file as it was before these were written."""
        with suppress(ActorError):  # `was` may be from before the file was converted or edited.
            cuts = cuts_for(results, self.usual, as_it_was=True)
            return encoded_like(self._cut(cuts), self.saved)
        return encoded_like(self._cut(cuts_for(results, self.usual, as_it_was=False)), self.saved)


def nested(path: Sequence[str], value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value
