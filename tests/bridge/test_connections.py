"""Clients that never say a word."""

import socket
import struct
import urllib.request
from contextlib import ExitStack

from tests.support.processes import WINDOWS


def answers(daemon):
    with urllib.request.urlopen(f"{daemon.url}/healthz", timeout=30) as reply:
        return reply.status == 200


def test_clients_that_hang_up_at_once(start_daemon):
    """Even before they are accepted: the daemon goes on listening."""
    daemon = start_daemon()
    reset_on_close = struct.pack("HH" if WINDOWS else "ii", 1, 0)
    for _ in range(100):
        with socket.create_connection(("127.0.0.1", daemon.port)) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
    assert answers(daemon)


def test_more_clients_than_windows_can_wait_for_at_once(start_daemon):
    """That is 512, and the next is still served."""
    daemon = start_daemon()
    with ExitStack() as crowd:
        for _ in range(12):
            for _ in range(50):
                crowd.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
            assert answers(daemon)
