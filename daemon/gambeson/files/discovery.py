"""Finds what may hold actors under the paths that the user named."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from gambeson.assessment import Provenance
from gambeson.files.manifest import MANIFESTS, Package, enclosing_package, read_package
from gambeson.files.reading import real_path

Form = Literal["json", "yaml", "nedb", "leveldb", "misnamed", "other", "unreadable"]

_FORMS: dict[str, Form] = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".db": "nedb"}
_LEVELDB_PART = re.compile(r"CURRENT|LOCK|LOG|LOG\.old|MANIFEST-\d{6,}|\d{6,}\.(ldb|log|sst)")
_MISNAMED = re.compile(r".*\.(json|ya?ml)\.txt|fvtt-Actor-[^.]*(\.txt)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    """A file or a database that may hold actors."""

    path: Path
    form: Form
    provenance: Provenance
    relative: str
    """The place of its copy under `--out`. For a database, this is the folder for its actors."""
    named: bool = False
    """Whether the user named it, in which case it gets a message of its own if it is skipped."""

    @property
    def is_database(self) -> bool:
        return self.form in ("nedb", "leveldb")


def discover(
    paths: Sequence[Path],
    out: Path | None = None,
    *,
    named: bool = True,
    linked: list[Path] | None = None,
) -> list[Source]:
    """Returns the sources in path order, each once. The `out` folder is not searched.

    `linked` collects the symbolic links on the way, and what lies behind them.
    """
    walk = _Walk(set(), os.path.realpath(out) if out else None, [] if linked is None else linked)
    places = DistinctNames()
    sources: list[Source] = []
    # The functions of os.path return False where Path's raise, as in a folder that we may not read.
    for path in paths:
        if is_leveldb_part(path.name) and os.path.isfile(path) and is_leveldb(path.parent):
            path = path.parent
        real = real_path(path)
        package = enclosing_package(real.parent)
        if os.path.isdir(path):
            place = places.claim(real.name) if len(paths) > 1 else ""
            sources += walk.folder(path, str(real), package, place, named=named, is_top=True)
        elif str(real) not in walk.seen:
            walk.seen.add(str(real))
            form = form_of(path.name) if os.path.exists(path) else "other"
            if form == "other" or (form == "misnamed" and named):
                form = "json"  # A file that the user names is tried, whatever it is called.
            place = places.claim(path.name) if form != "nedb" or len(paths) > 1 else ""
            sources.append(Source(path, form, package.provenance_of(path.name), place, named))
    return sources


def form_of(name: str) -> Form:
    form = _FORMS.get(os.path.splitext(name)[1].lower())
    return form or ("misnamed" if _MISNAMED.fullmatch(name) else "other")


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "node_modules"


def is_link(path: str | Path | os.DirEntry[str]) -> bool:
    """Windows' junctions count too. They link to a folder, but Python does not call them links."""
    # An entry of a listing has the answers already, and asking the system again would be slow.
    entry = path if isinstance(path, os.DirEntry) else None
    if entry.is_symlink() if entry else os.path.islink(path):
        return True
    if sys.platform == "win32":
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False) if entry else os.lstat(path)
            return status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def is_leveldb_part(name: str) -> bool:
    return bool(_LEVELDB_PART.fullmatch(name))


def is_leveldb(folder: Path | str) -> bool:
    # Listing a large folder is slow, and even a damaged database has one of these.
    signs = (f"{folder}{os.sep}{name}" for name in ("CURRENT", "LOCK"))
    try:
        has_sign = any(os.access(sign, os.F_OK) for sign in signs)  # `isfile` is much slower.
        return has_sign and _are_leveldb_files(os.listdir(folder))
    except OSError:
        return False


def enclosing_database(path: Path) -> str | None:
    """Returns the LevelDB that `path` lies in. Path objects would be too slow for every copy."""
    place = os.path.realpath(path)
    while (parent := os.path.dirname(place)) != place:
        if is_leveldb(parent):
            return parent
        place = parent
    return None


def _are_leveldb_files(names: Iterable[str]) -> bool:
    """Either of two signs will do, so that a damaged database is reported and not passed over."""
    parts = set(filter(_LEVELDB_PART.fullmatch, names))
    has_manifest = any(name.startswith("MANIFEST") for name in parts)
    return has_manifest or ("CURRENT" in parts and any(name[0].isdigit() for name in parts))


class DistinctNames:
    """Hands out file names that differ, even where case does not count."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, wanted: str) -> str:
        stem, suffix = os.path.splitext(wanted)
        candidates = (f"{stem} ({n}){suffix}" if n > 1 else wanted for n in count(1))
        name = next(each for each in candidates if each.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


@dataclass(slots=True)
class _Walk:
    """One walk through folders. `seen` holds real paths, so that no link leads to a file twice."""

    seen: set[str]
    out: str | None
    linked: list[Path]

    def folder(
        self,
        path: Path,
        real: str,
        package: Package,
        place: str,
        *,
        named: bool = False,
        is_top: bool = False,
        is_linked: bool = False,
    ) -> Iterator[Source]:
        """Yields the sources under `path`, whose real path is `real`. Copies go to `place`."""
        if real in self.seen or (real == self.out and not is_top):
            return
        self.seen.add(real)
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield Source(path, "unreadable", package.provenance_of(path.name), place, named)
            return
        names = {entry.name for entry in entries}
        if _are_leveldb_files(names):
            form: Form = "leveldb" if package.may_hold_actors(Path(real)) else "other"
            yield Source(path, form, package.provenance_of(Path(real).name), place, named)
            if is_linked:
                self.linked += [path / name for name in names]
            entries = [entry for entry in entries if form_of(entry.name) != "other"]
        if not names.isdisjoint(MANIFESTS):
            package = read_package(Path(real)) or package
        package = package.within(path.name)

        for entry in entries:
            name, is_a_link = entry.name, is_link(entry)
            if is_hidden(name):
                continue
            subplace = os.path.join(place, name)  # Path objects would be too slow.
            target = os.path.realpath(entry) if is_a_link else real + os.sep + name
            via_link = is_a_link or is_linked
            if via_link:
                self.linked.append(path / name)
            kind = _form_of_entry(entry)
            if kind is None:
                yield from self.folder(path / name, target, package, subplace, is_linked=via_link)
            elif target not in self.seen:
                self.seen.add(target)
                # Foundry leaves the old database beside the one that it was migrated to.
                is_leftover = kind == "nedb" and name[:-3] in names
                if is_leftover or (kind == "nedb" and not package.may_hold_actors(Path(target))):
                    kind = "other"
                yield Source(path / name, kind, package.provenance_of(name), subplace)


def _form_of_entry(entry: os.DirEntry[str]) -> Form | None:
    """Returns the form of a file in a listing, or None if the entry is a folder."""
    try:
        if entry.is_dir():
            return None
        return form_of(entry.name) if entry.is_file() or entry.is_symlink() else "other"
    except OSError:  # A link that loops, or that leads into a closed folder.
        return "unreadable"
