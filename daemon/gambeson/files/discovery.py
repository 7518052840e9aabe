"""Finds what may hold actors under the paths that the user named."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from gambeson.assessment import Home
from gambeson.files.manifest import MANIFESTS, Package, enclosing_package, read_package

Form = Literal["json", "yaml", "nedb", "leveldb", "other", "unreadable"]

_FORMS: dict[str, Form] = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".db": "nedb"}
_LEVELDB_PARTS = ("CURRENT", "LOCK", "LOG", "LOG.old")


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    form: Form
    home: Home
    relative: str
    """Its place under `--out`. For a database, the folder for its actors."""
    named: bool = False
    """Given on the command line, so it gets a message of its own if it is skipped."""

    @property
    def is_database(self) -> bool:
        return self.form in ("nedb", "leveldb")


def discover(paths: Sequence[Path], out: Path | None = None, *, named: bool = True) -> list[Source]:
    """In path order, each file once. The `out` folder is not searched."""
    seen: set[str] = set()
    places = DistinctNames()
    sources: list[Source] = []
    for path in paths:
        if path.is_file() and is_leveldb_part(path.name) and (path.parent / "CURRENT").exists():
            path = path.parent
        real = Path(os.path.realpath(path))
        package = enclosing_package(real.parent)
        if os.path.isdir(path):  # noqa: PTH112  # Path.is_dir raises where this says no.
            place = places.claim(real.name) if len(paths) > 1 else ""
            walk = _Walk(seen, os.path.realpath(out) if out else None)
            sources += walk.folder(path, str(real), package, place, named=named, is_top=True)
        elif str(real) not in seen:
            seen.add(str(real))
            form = form_of(path.name, "json") if os.path.exists(path) else "json"  # noqa: PTH110
            place = places.claim(path.name) if form != "nedb" or len(paths) > 1 else ""
            sources.append(Source(path, form, package.home_of(path.name), place, named))
    return sources


def form_of(name: str, default: Form = "other") -> Form:
    return _FORMS.get(os.path.splitext(name)[1].lower(), default)  # noqa: PTH122


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "node_modules"


def is_leveldb_part(name: str) -> bool:
    stem, _, suffix = name.partition(".")
    numbered = stem.isdecimal() and suffix in ("ldb", "log", "sst")
    return numbered or name in _LEVELDB_PARTS or name.startswith("MANIFEST-")


def _is_leveldb(names: set[str]) -> bool:
    """Either sign will do, so that a damaged database is reported and not passed over."""
    has_manifest = any(name.startswith("MANIFEST-0") for name in names)
    return has_manifest or ("CURRENT" in names and any(n.endswith((".ldb", ".log")) for n in names))


class DistinctNames:
    """File names that differ even where case does not count."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, wanted: str) -> str:
        stem, suffix = os.path.splitext(wanted)  # noqa: PTH122
        options = (f"{stem} ({n}){suffix}" if n > 1 else wanted for n in count(1))
        name = next(option for option in options if option.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


@dataclass(slots=True)
class _Walk:
    seen: set[str]
    out: str | None

    def folder(
        self,
        path: Path,
        real: str,
        package: Package,
        place: str,
        *,
        named: bool = False,
        is_top: bool = False,
    ) -> Iterator[Source]:
        if real in self.seen or (real == self.out and not is_top):
            return
        self.seen.add(real)
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield Source(path, "unreadable", package.home_of(path.name), place, named)
            return
        names = {entry.name for entry in entries}
        if _is_leveldb(names):
            form: Form = "leveldb" if package.may_hold_actors(Path(real)) else "other"
            yield Source(path, form, package.home_of(Path(real).name), place, named)
            return
        if not names.isdisjoint(MANIFESTS):
            package = read_package(Path(real)) or package
        package = package.within(path.name)

        for entry in entries:
            name = entry.name
            if is_hidden(name):
                continue
            inner = os.path.join(place, name)  # noqa: PTH118  # Paths are slow by the thousand.
            target = os.path.realpath(entry) if entry.is_symlink() else real + os.sep + name
            if entry.is_dir():
                yield from self.folder(path / name, target, package, inner)
            elif target not in self.seen:
                self.seen.add(target)
                form = form_of(name) if entry.is_file() else "other"
                # Foundry leaves the old database beside the one that it was migrated to.
                if form == "nedb" and (
                    name[:-3] in names or not package.may_hold_actors(Path(target))
                ):
                    form = "other"
                yield Source(path / name, form, package.home_of(name), inner)
