"""A fresh download of this repository, on a made-up computer that has Foundry and no Python."""

import hashlib
import os
import shutil
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support.actors import ROOT
from tests.support.daemon import environment

WINDOWS, OTHERS = "Start Gambeson.cmd", "Start Gambeson.command"
_NEEDED = (WINDOWS, OTHERS, "README.md", "config.toml", "pyproject.toml", ".gitignore")
_FOLDERS = ("daemon", "examples", "foundry-module", "launcher")


def unpack(folder):
    folder.mkdir()
    for name in _NEEDED:
        shutil.copy2(ROOT / name, folder)
    for name in _FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


class PythonServer:
    """Stands in for the site that the launchers get Python from, with a Python that is at hand."""

    def __init__(self, folder):
        folder.mkdir()
        self.archive = folder / "python.tar.gz"
        self.requests = requests = []

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, *_):
                requests.append(self.path)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def offer_windows_python(self, folder):
        def is_needed(entry):
            return None if entry.name.endswith((".pdb", "__pycache__", "Lib/test")) else entry

        with tarfile.open(self.archive, "w:gz", compresslevel=1, dereference=True) as archive:
            archive.add(folder, "python", filter=is_needed)

    def offer_link_to(self, python):
        link = tarfile.TarInfo("python/bin/python3")
        link.type, link.linkname = tarfile.SYMTYPE, os.path.realpath(python)
        with tarfile.open(self.archive, "w:gz") as archive:
            archive.addfile(link)

    def name_in(self, download, *, name="python.tar.gz", checksum=None):
        """Every row of the launchers' list then leads here."""
        checksum = checksum or hashlib.sha256(self.archive.read_bytes()).hexdigest()
        url = f"http://127.0.0.1:{self._server.server_port}/{name}"
        listed = download / "launcher" / "pythons.txt"
        comment, *rows = listed.read_text().splitlines()
        rows = [f"{row.split()[0]} {checksum} {url}" for row in rows]
        listed.write_bytes("\n".join([comment, *rows, ""]).encode())

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def without_python(home, **more):
    """The environment of a user whose only `python3` does not fit."""
    # Pip would spend half its time on compiling modules, most of which are never imported.
    env = environment(home, PIP_COMPILE="no", **more)
    env.pop("PYTHONPATH", None)
    if os.name == "nt":
        return env | {"PATH": os.path.expandvars(r"%SystemRoot%\System32")}
    unfit = home / "bin" / "python3"
    unfit.parent.mkdir(parents=True, exist_ok=True)
    unfit.write_text("#!/bin/sh\nexit 1\n")
    unfit.chmod(0o755)
    return env | {"PATH": f"{unfit.parent}{os.pathsep}{os.defpath}"}
