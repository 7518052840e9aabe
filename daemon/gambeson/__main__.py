"""Where the program starts. It imports next to nothing until Ctrl-C is taken care of."""

import os
import signal


def _stop_at_once(*_: object) -> None:
    """There is nothing to clean up yet, and an import may swallow or rename an exception."""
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
