"""The daemon's log: readable on a terminal, or one JSON object per line."""

import logging
import sys
from typing import Literal

import structlog
from structlog.typing import EventDict, Processor

from gambeson.text import printable


def configure_logging(style: Literal["text", "json"]) -> None:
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
            colors=sys.stderr.isatty() and sys.platform != "win32",
            pad_event_to=0,
            sort_keys=False,
            exception_formatter=structlog.dev.plain_traceback,
        )
        processors += [_as_text, structlog.processors.TimeStamper("%H:%M:%S", utc=False), renderer]
    structlog.configure(
        processors,
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    # These would print whatever a stranger sends. Our own lines say what matters.
    for library in ("aiohttp", "engineio.server", "socketio.server"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


def _as_text(_logger: object, _method: str, event: EventDict) -> EventDict:
    return {key: printable(v) if isinstance(v, str) else v for key, v in event.items()}
