"""What JSON and YAML files have in common: they hold actors, and can take our flag."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Raw

from gambeson.decoding import as_utf8, encoded_like
from gambeson.files.seal import BLANK, KEY, sealed

FLAG_PATH = ("flags", "gambeson", "derived")

Flag = dict[str, Any]


class ActorFile(ABC):
    limit: ClassVar[int]

    def __init__(self, saved: bytes) -> None:
        self.saved = saved
        self.text = as_utf8(saved)

    @abstractmethod
    def documents(self) -> Sequence[bytes | Raw]:
        """Each document in the file, as JSON."""

    @abstractmethod
    def _edited(self, flags: dict[int, Flag]) -> bytes: ...

    def with_flags(self, flags: dict[int, Flag], *, seal: bool = False) -> bytes:
        """The file with these documents' flags replaced, and every other byte as it was."""
        if seal:
            edited = sealed(self._edited({n: flag | {KEY: BLANK} for n, flag in flags.items()}))
        else:
            edited = self._edited(flags)
        return encoded_like(edited, self.saved)


def nested(path: Sequence[str], value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value
