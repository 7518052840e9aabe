"""Where the program starts. It imports next to nothing until Ctrl-C is taken care of."""

import os
import signal


def _stop_at_once(*_: object) -> None:
    """Exits without an exception, which an import could swallow. Nothing needs cleaning up yet."""
    try:
        os.write(2, b"Stopped.\n")
    finally:
        os._exit(130)


def main() -> None:
    signal.signal(signal.SIGINT, _stop_at_once)
    from gambeson import cli

    cli.main()


if __name__ == "__main__":
    main()
