"""Checks where the bridge may listen, and finds out what is using its port."""

import errno
import ipaddress
import socket
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Literal

from gambeson.config.settings import Config
from gambeson.errors import ConfigError


def tls_context(config: Config) -> ssl.SSLContext | None:
    """Returns the TLS context, if any. Refuses to send the token over a network in the clear."""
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


def occupant(config: Config) -> Literal["gambeson", "another program"] | None:
    """Returns what is using the port, if anything. Raises OSError if a free port cannot be used."""
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        socket.create_server((config.host, config.port), family=family).close()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return "gambeson" if _is_gambeson(config) else "another program"
    return None


def already_running(config: Config) -> ConfigError:
    """Returns the error for a port that another Gambeson is using."""
    return ConfigError(
        f"Gambeson is already running, so port {config.port} is in use. Look for its other window"
    )


def _is_gambeson(config: Config) -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    connection = HTTPConnection(host, config.port, timeout=2)
    if config.tls_cert:
        # The check would fail, as the certificate names the public host. Nothing secret is sent.
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection(host, config.port, timeout=2, context=context)
    try:
        with closing(connection):
            connection.request("GET", "/healthz")
            return b'"gambeson"' in connection.getresponse().read(200)
    except (OSError, HTTPException):
        return False
