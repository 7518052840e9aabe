"""Encrypts what the module stores in a chat message, because players can read all of a message."""

import base64
import hmac
import zlib

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox


def seal(text: bytes, secret: str) -> str:
    """Encrypts the text. Equal texts give equal seals, so the module can skip a needless write."""
    nonce = _digest(secret, b"nonce" + text)[: SecretBox.NONCE_SIZE]
    box = SecretBox(_digest(secret, b"key"))
    return base64.b64encode(box.encrypt(zlib.compress(text), nonce)).decode()


def unseal(sealed: str, secret: str) -> bytes | None:
    """Returns the text, or None if the seal was altered or made with another secret."""
    box = SecretBox(_digest(secret, b"key"))
    try:
        return zlib.decompress(box.decrypt(base64.b64decode(sealed)))
    except (CryptoError, ValueError):
        return None


def _digest(secret: str, text: bytes) -> bytes:
    return hmac.digest(secret.encode(), text, "sha256")
