"""Where the bridge may listen."""

import ipaddress
import ssl

from gambeson.errors import ConfigError
from gambeson.settings import Config


def tls_context(config: Config) -> ssl.SSLContext | None:
    """Refuses settings that would send the token across a network in the clear."""
    if config.tls_key and not config.tls_cert:
        raise ConfigError("tls_key is set, but tls_cert is not")
    if config.tls_cert:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(config.tls_cert, config.tls_key, password="")
        except OSError as error:
            raise ConfigError(f"cannot use tls_cert and tls_key: {error.strerror}") from None
        return context
    if not is_loopback(config.host) and not config.behind_tls_proxy:
        raise ConfigError(
            f'host "{config.host}" is beyond this computer, so it needs TLS: set tls_cert and '
            "tls_key, or behind_tls_proxy = true if a proxy provides it"
        )
    return None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def address(config: Config) -> str:
    host = f"[{config.host}]" if ":" in config.host else config.host
    return f"{'wss' if config.tls_cert else 'ws'}://{host}:{config.port}"
