"""A checksum in the flag of each copy, which tells that it is ours and that nobody has edited it.

A flag alone does not: users' own files have one too.
"""

import re
from hashlib import sha256

KEY = "copy"
BLANK = "gambeson-copy-" + "0" * 16

_SEAL = re.compile(rb"gambeson-copy-[0-9a-f]{16}")


def sealed(text: bytes) -> bytes:
    """Fills in each `BLANK`."""
    return text.replace(BLANK.encode(), _seal_of(text))


def is_sealed(text: bytes) -> bool:
    return bool(_SEAL.search(text)) and _seal_of(text) in text


def _seal_of(text: bytes) -> bytes:
    return b"gambeson-copy-" + sha256(_SEAL.sub(b"", text)).hexdigest()[:16].encode()
