"""Exits with 0 on a Python that can run Gambeson without compiling anything."""

import sys
import sysconfig
from importlib import import_module
from importlib.util import find_spec

# A damaged or home-built Python may lack these. The launcher needs them, so let the import fail.
for part in ("sqlite3", "ssl", "venv"):
    import_module(part)

fits = (
    (3, 11) <= sys.version_info[:2] <= (3, 14)
    and sys.implementation.name == "cpython"
    and sys.maxsize > 2**32
    and sysconfig.get_platform() != "win-arm64"
    and "free-threading" not in sys.version
    # Debian packs this apart.
    and find_spec("ensurepip")
    # The Microsoft Store's Python hides what it saves from other programs.
    and "WindowsApps" not in sys.base_prefix
)
sys.exit(not fits)
