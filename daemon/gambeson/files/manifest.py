"""What the manifest of a world, module or system says of the actors inside it."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from gambeson.assessment import NO_PROVENANCE, Provenance
from gambeson.decoding import as_utf8, decode, value_at
from gambeson.errors import ActorError
from gambeson.files.reading import read_limited

MANIFESTS = ("world.json", "module.json", "system.json")


@dataclass(frozen=True, slots=True)
class Package:
    provenance: Provenance = NO_PROVENANCE
    folder: Path | None = None
    pack_systems: dict[str, str] = field(default_factory=dict)
    """By the pack's file or folder name. One module may hold packs for several systems."""

    def provenance_of(self, name: str) -> Provenance:
        system = self.pack_systems.get(name.removesuffix(".db"))
        return replace(self.provenance, system=system) if system else self.provenance

    def within(self, folder_name: str) -> "Package":
        """Pack sources sit in a folder that is named after their pack."""
        return replace(self, provenance=self.provenance_of(folder_name))

    def may_hold_actors(self, database: Path) -> bool:
        """A world's scenes and chat log can be large, and are not worth opening."""
        is_collection = (
            self.folder and self.provenance.world and database.parent == self.folder / "data"
        )
        return not is_collection or database.name.removesuffix(".db") == "actors"


def enclosing_package(folder: Path) -> Package:
    packages = map(read_package, (folder, *folder.parents))
    return next(filter(None, packages), Package()).within(folder.name)


def read_package(folder: Path) -> Package | None:
    for name in MANIFESTS:
        try:
            manifest = decode(as_utf8(read_limited(folder / name)), dict[str, Any])
        except (OSError, ActorError):
            continue
        package_id = _text(manifest.get("id")) or _text(manifest.get("name"))
        if not package_id or not {"title", "packs", "compatibility", "system"} & set(manifest):
            continue
        listed = value_at(manifest, "relationships.systems") or manifest.get("systems")
        systems = [_text(value_at(each, "id")) or _text(each) for each in _list(listed)]
        system = package_id if name == "system.json" else _text(manifest.get("system"))
        system = system or (systems[0] if len(systems) == 1 else None)
        packs = {
            PurePosixPath(where).name.removesuffix(".db"): pack_system
            for pack in _list(manifest.get("packs"))
            if (pack_system := _text(value_at(pack, "system")))
            for where in (_text(value_at(pack, "path")), _text(value_at(pack, "name")))
            if where
        }
        return Package(
            Provenance(system, package_id if name == "world.json" else None), folder, packs
        )
    return None


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
