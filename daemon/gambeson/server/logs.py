"""The daemon's log: readable on a terminal, or one JSON object per line."""

import io
import logging
import sys
from contextlib import suppress
from typing import Any, BinaryIO, Literal, TextIO

import structlog
from structlog.typing import EventDict, Processor

from gambeson.escaping import printable


class _ErrorIgnoringStream(io.RawIOBase):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: Any) -> int:
        with suppress(OSError):
            self._stream.write(data)
            self._stream.flush()
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


def outlive_output() -> None:
    """Keeps the daemon running when its output fails, as with a closed pipe or a full disk.

    The streams themselves are replaced, because starting a worker and exiting flush them too.
    """
    for name in ("stdout", "stderr"):
        if stream := getattr(sys, name):
            raw: Any = _ErrorIgnoringStream(stream.buffer)
            text = io.TextIOWrapper(raw, stream.encoding, "replace", line_buffering=True)
            setattr(sys, name, text)


def configure_logging(style: Literal["text", "json"], stream: TextIO) -> None:
    processors: list[Processor] = [structlog.processors.add_log_level]
    if style == "json":
        processors += [
            structlog.processors.TimeStamper("iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ]
    else:
        # A traceback with local variables could show the token.
        renderer = structlog.dev.ConsoleRenderer(
            colors=stream.isatty() and sys.platform != "win32",
            pad_event_to=0,
            sort_keys=False,
            exception_formatter=structlog.dev.plain_traceback,
        )
        clock = structlog.processors.TimeStamper("%H:%M:%S", utc=False)
        processors += [_escape_control_characters, clock, renderer]
    structlog.configure(
        processors,
        logger_factory=structlog.WriteLoggerFactory(stream),
        cache_logger_on_first_use=True,
    )
    # These libraries would print whatever an unpaired client sends.
    for library in ("aiohttp", "engineio.server", "socketio.server"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


def _escape_control_characters(_logger: object, _method: str, event: EventDict) -> EventDict:
    return {key: printable(item) if isinstance(item, str) else item for key, item in event.items()}
