"""Text that the module stores where players can read it, and that only this daemon can open."""

import base64
import hmac
import zlib

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox


def seal(text: bytes, secret: str) -> str:
    """The same text gives the same seal, so the module can tell that there is nothing to store."""
    nonce = _keyed(secret, b"nonce" + text)[: SecretBox.NONCE_SIZE]
    return base64.b64encode(_box(secret).encrypt(zlib.compress(text), nonce)).decode()


def unseal(sealed: str, secret: str) -> bytes | None:
    """None if it was altered, or sealed with another secret."""
    try:
        return zlib.decompress(_box(secret).decrypt(base64.b64decode(sealed)))
    except (CryptoError, ValueError):
        return None


def _box(secret: str) -> SecretBox:
    return SecretBox(_keyed(secret, b"key"))


def _keyed(secret: str, text: bytes) -> bytes:
    return hmac.digest(secret.encode(), text, "sha256")
