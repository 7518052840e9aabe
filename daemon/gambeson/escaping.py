"""Keeps users' text from acting on a terminal or a log."""

import re

# Control characters, line separators, and the marks that reorder what follows them.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)
