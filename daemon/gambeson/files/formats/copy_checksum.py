"""A checksum in the flag of each copy, which tells that it is ours and that nobody has edited it.

A flag alone does not: users' own files have one too.
"""

import re
from hashlib import sha256

KEY = "copy"
BLANK = "gambeson-copy-" + "0" * 16

_PREFIX = b"gambeson-copy-"
_CHECKSUM = re.compile(_PREFIX + rb"[0-9a-f]{16}")


def with_checksum(text: bytes) -> bytes:
    """Returns the text with its checksum in place of each `BLANK`."""
    return text.replace(BLANK.encode(), _checksum_of(text))


def has_valid_checksum(text: bytes) -> bool:
    return _PREFIX in text and _checksum_of(text) in text


def _checksum_of(text: bytes) -> bytes:
    # The pattern is slow, so it is tried only from the place where a plain search finds a prefix.
    before, prefix, after = text.partition(_PREFIX)
    without_checksums = before + _CHECKSUM.sub(b"", prefix + after)
    return _PREFIX + sha256(without_checksums).hexdigest()[:16].encode()
