"""What is really in the watched folders, and what has changed where no event tells."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gambeson.assessment import Provenance
from gambeson.files.discovery import DistinctNames, Source, discover, is_leveldb
from gambeson.files.manifest import MANIFESTS
from gambeson.files.reading import Version, version_of


class Signature(NamedTuple):
    """Differs once a source could give another result."""

    version: Version | tuple[int, ...] | None
    provenance: Provenance


def signature_of(path: Path, provenance: Provenance) -> Signature:
    try:
        if is_leveldb(path):
            # Each file is asked, since a listing on Windows keeps the old size of an open file.
            sizes = (each.stat().st_size for each in path.iterdir())
            return Signature(tuple(sorted(sizes)), provenance)
    except OSError:
        return Signature(None, provenance)
    return Signature(version_of(path), provenance)


class Survey:
    def __init__(self, folders: Sequence[Path], out: Path | None) -> None:
        self.folders = folders
        self._out = out
        names = DistinctNames()
        self._places = {each: names.claim(each.name) if folders[1:] else "" for each in folders}
        # By folder: what lies behind its links, and the manifests above it.
        self._unseen: dict[Path, dict[Path, Version | None]] = {}

    def sources_under(self, hints: Iterable[Path]) -> list[tuple[Source, Signature]]:
        found = []
        for hint in set(map(self.start_for, hints)):
            root = self._root_of(hint)
            if root is None or not os.path.lexists(hint):
                continue
            linked = [above / name for above in root.parents for name in MANIFESTS if hint == root]
            sources = discover([hint], self._out, named=False, linked=linked)
            if linked and hint != root:  # They may lead back up, to files that have a place.
                found += self.sources_under([root])
                continue
            if hint == root:
                self._unseen[root] = {path: version_of(path) for path in linked}
            for source in sources:
                if source.form != "other":
                    place = self._places[root] / source.path.relative_to(root)
                    signature = signature_of(source.path, source.provenance)
                    found.append((replace(source, relative=str(place)), signature))
        return found

    def start_for(self, path: Path) -> Path:
        """Where to start a walk that finds `path`. Behind a link, that is the top."""
        root = self._root_of(path)
        return root if root and path in self._unseen.get(root, ()) else path

    def changed_unseen(self) -> list[Path]:
        """The folders that need a new look."""
        return [
            root
            for root, versions in list(self._unseen.items())
            if os.path.isdir(root) and any(version_of(p) != was for p, was in versions.items())
        ]

    def _root_of(self, path: Path) -> Path | None:
        return next((each for each in self.folders if path.is_relative_to(each)), None)
