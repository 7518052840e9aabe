"""Text that the module stores where players can read it, and that only this daemon can open."""

import base64
import hashlib
import hmac
import zlib

_TAG_BYTES = 16


def seal(text: bytes, secret: str) -> str:
    """The same text gives the same seal, so the module can tell that there is nothing to store."""
    packed = zlib.compress(text)
    tag = _tag(packed, secret)
    return base64.b64encode(tag + _masked(packed, tag, secret)).decode()


def unseal(sealed: str, secret: str) -> bytes | None:
    """None if it was altered, or sealed with another secret."""
    try:
        whole = base64.b64decode(sealed)
    except ValueError:
        return None
    tag = whole[:_TAG_BYTES]
    packed = _masked(whole[_TAG_BYTES:], tag, secret)
    return zlib.decompress(packed) if hmac.compare_digest(tag, _tag(packed, secret)) else None


def _tag(packed: bytes, secret: str) -> bytes:
    return hmac.digest(secret.encode(), b"tag" + packed, "sha256")[:_TAG_BYTES]


def _masked(data: bytes, tag: bytes, secret: str) -> bytes:
    """The standard library has no cipher. This is the SIV construction, on SHAKE as the stream."""
    key = hmac.digest(secret.encode(), b"mask" + tag, "sha256")
    return bytes(a ^ b for a, b in zip(data, hashlib.shake_256(key).digest(len(data)), strict=True))
