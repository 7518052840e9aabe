"""A checksum in the flag of each copy, which tells that it is ours and that nobody has edited it.

A flag alone does not: users' own files have one too.
"""

import re
from hashlib import sha256

KEY = "copy"
BLANK = "gambeson-copy-" + "0" * 16

_CHECKSUM = re.compile(rb"gambeson-copy-[0-9a-f]{16}")


def with_checksum(text: bytes) -> bytes:
    """Returns the text with its checksum in place of each `BLANK`."""
    return text.replace(BLANK.encode(), _checksum_of(text))


def has_valid_checksum(text: bytes) -> bool:
    return bool(_CHECKSUM.search(text)) and _checksum_of(text) in text


def _checksum_of(text: bytes) -> bytes:
    return b"gambeson-copy-" + sha256(_CHECKSUM.sub(b"", text)).hexdigest()[:16].encode()
