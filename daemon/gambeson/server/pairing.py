"""The pairing token. Any web page can reach a loopback port, so every connection needs it."""

import os
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gambeson.config.toml_file import user_folder
from gambeson.decoding import as_utf8
from gambeson.errors import ActorError, ConfigError

VARIABLE = "GAMBESON_TOKEN"


def token_file() -> Path:
    return user_folder() / "token"


def current_token() -> str:
    """Returns the token from the variable or from its file, and makes one if there is none."""
    if given := os.environ.get(VARIABLE, "").strip():
        return given
    try:
        saved = as_utf8(token_file().read_bytes()).decode().strip()
    except FileNotFoundError:
        saved = ""
    except (OSError, ActorError, UnicodeError):
        raise ConfigError(f"{token_file()} cannot be read; run `gambeson pair --renew`") from None
    return saved or renew_token()


def renew_token() -> str:
    # A hexadecimal token has no hyphen, so a double-click selects all of it.
    token, path = secrets.token_hex(16), token_file()
    temporary = path.with_name(f".token-{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary.touch(mode=0o600, exist_ok=False)
        temporary.write_text(token + "\n", encoding="ascii")
        temporary.replace(path)
    except OSError as error:
        raise ConfigError(f"cannot save the token in {path}: {error.strerror}") from None
    return token


def has_paired() -> bool:
    """Returns whether a browser has ever connected with the current token."""
    with suppress(OSError):
        return (user_folder() / "paired").read_bytes() == _fingerprint()
    return False


def note_paired() -> None:
    with suppress(OSError):  # The only harm is that the token is shown again.
        if not has_paired():
            user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            (user_folder() / "paired").write_bytes(_fingerprint())


def _fingerprint() -> bytes:
    return sha256(current_token().encode(errors="replace")).hexdigest().encode()
