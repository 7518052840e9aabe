"""Finds what is really in the watched folders, and the changes that raise no event."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gambeson.assessment import Provenance
from gambeson.files.discovery import DistinctNames, Source, discover, is_leveldb
from gambeson.files.manifest import MANIFESTS
from gambeson.files.reading import FileVersion, version_of


class Signature(NamedTuple):
    """A value that changes whenever a source could give another result."""

    version: FileVersion | tuple[int, ...] | None
    provenance: Provenance


def signature_of(path: Path, provenance: Provenance) -> Signature:
    try:
        if is_leveldb(path):
            # Each file is asked, since a listing on Windows keeps the old size of an open file.
            sizes = (file.stat().st_size for file in path.iterdir())
            return Signature(tuple(sorted(sizes)), provenance)
    except OSError:
        return Signature(None, provenance)
    return Signature(version_of(path), provenance)


class Survey:
    """Walks the watched folders, and remembers the paths in them from which no event comes."""

    def __init__(self, folders: Sequence[Path], out: Path | None) -> None:
        self.folders = folders
        self._out = out
        names = DistinctNames()
        # With several folders, the copies from each go into a folder of their own.
        self._places = {root: names.claim(root.name) if folders[1:] else "" for root in folders}
        # For each folder, these are the paths behind its links and the manifests above it.
        self._eventless: dict[Path, dict[Path, FileVersion | None]] = {}

    def sources_under(self, hints: Iterable[Path]) -> list[tuple[Source, Signature]]:
        surveyed = []
        for hint in set(map(self.start_for, hints)):
            root = self._root_of(hint)
            if root is None or not os.path.lexists(hint):
                continue
            linked: list[Path] = []
            sources = discover([hint], self._out, named=False, linked=linked)
            if hint == root:
                manifests = [parent / name for parent in root.parents for name in MANIFESTS]
                self._eventless[root] = {path: version_of(path) for path in manifests + linked}
            elif linked:  # Links may lead back up, to files whose copies have a place already.
                surveyed += self.sources_under([root])
                continue
            for source in sources:
                if source.form != "other":
                    place = self._places[root] / source.path.relative_to(root)
                    signature = signature_of(source.path, source.provenance)
                    surveyed.append((replace(source, relative=str(place)), signature))
        return surveyed

    def start_for(self, path: Path) -> Path:
        """Returns where to start a walk that finds `path`. Behind a link, that is the top."""
        root = self._root_of(path)
        return root if root and path in self._eventless.get(root, ()) else path

    def changed_without_event(self) -> list[Path]:
        """Returns the watched folders that need a new walk."""
        return [
            root
            for root, versions in list(self._eventless.items())
            if os.path.isdir(root) and versions != {path: version_of(path) for path in versions}
        ]

    def _root_of(self, path: Path) -> Path | None:
        return next((root for root in self.folders if path.is_relative_to(root)), None)
