"""Puts the Foundry module where Foundry finds it."""

import io
import json
import os
import stat
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from gambeson.decoding import as_utf8, decode
from gambeson.errors import ActorError, ConfigError
from gambeson.files.saving import require_room, save_own
from gambeson.installation.checksums import RECORD, first_foreign, record_of

MODULE_ID = "gambeson"
ARCHIVE = "gambeson-module.zip"
DATA_VARIABLE = "FOUNDRY_VTT_DATA_PATH"

_MANIFEST = f"{MODULE_ID}/module.json"


class NoDataFolderError(ConfigError):
    """Foundry seems to run on another computer."""


def bundled(name: str) -> Path:
    """Inside the wheel, or else beside the package in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).exists() else package.parents[1] / name


def module_source() -> Path:
    return bundled("foundry-module")


def usual_data_folders(platform: str = sys.platform) -> list[Path]:
    home = Path.home()
    if platform == "win32":
        return [Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "FoundryVTT"]
    if platform == "darwin":
        return [home / "Library/Application Support/FoundryVTT"]
    shared = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return [shared / "FoundryVTT", home / "FoundryVTT", Path("/local/FoundryVTT")]


def modules_folder(data_path: Path | None) -> Path:
    """`data_path` may be Foundry's user data folder, its `Data`, or that one's `modules`."""
    if variable := os.environ.get(DATA_VARIABLE, "").strip().strip('"'):  # cmd keeps quotes.
        data_path = data_path or Path(variable)
    if data_path:
        data_path = data_path.expanduser().absolute()
        named = data_path.parent if data_path.name.lower() == "modules" else data_path
        for folder in (data_path / "Data", named):
            if _is_foundrys_data(folder):
                return folder / "modules"
        raise ConfigError(
            f"{data_path} has no Data folder of Foundry's. Foundry shows the right path as "
            "User Data Path, under Application Configuration"
        )
    for usual in usual_data_folders():
        # A user who moved the data has a pointer to it in the usual place.
        moved = _read_json(usual / "Config" / "options.json").get("dataPath")
        for folder in ([Path(moved)] if moved and isinstance(moved, str) else []) + [usual]:
            if (folder / "Data").is_dir():
                return folder / "Data" / "modules"
    raise NoDataFolderError(
        "Foundry's data folder was not found. Give it with --data-path, "
        "or use `gambeson module zip` if Foundry runs on another computer"
    )


def _is_foundrys_data(folder: Path) -> bool:
    """Many folders have that name. Foundry's holds its worlds and systems, or is still new."""
    if folder.name.lower() != "data" or not folder.is_dir():
        return False
    names = {each.name for each in folder.iterdir()}
    if names & {"worlds", "systems"}:
        return True
    # Only a listing tells Data from data on Windows.
    return names <= {"modules"} and any(each.name == "Data" for each in folder.parent.iterdir())


def installed_version(modules: Path) -> str | None:
    manifest = _read_json(modules / MODULE_ID / "module.json")
    return str(manifest.get("version")) if manifest.get("id") == MODULE_ID else None


def is_current(modules: Path) -> bool:
    """By its files, because two downloads of one version may differ."""
    target = modules / MODULE_ID
    with suppress(OSError):
        return all((target / name).read_bytes() == data for name, data in _files().items())
    return False


def install(modules: Path) -> Path:
    """Replaces an earlier copy whole, so that no file of an old version stays."""
    target = modules / MODULE_ID
    _require_ours(target)
    modules.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".gambeson-", dir=modules) as name:
        new = Path(name) / "new"
        for relative, data in _with_record(_files()).items():
            (new / relative).parent.mkdir(parents=True, exist_ok=True)
            (new / relative).write_bytes(data)
        if target.exists():
            target.rename(Path(name) / "old")
        new.rename(target)
    return target


def uninstall(modules: Path) -> bool:
    """False if it was not there."""
    target = modules / MODULE_ID
    _require_ours(target)
    if not target.exists():
        return False
    # The move fails whole if a file is in use, where deleting would leave half a module.
    with tempfile.TemporaryDirectory(prefix=".gambeson-", dir=modules) as name:
        target.rename(Path(name) / "old")
    return True


def _require_ours(target: Path) -> None:
    if _is_link(target):
        raise ConfigError(f"{target} is a link to another place; move it away first")
    if not target.exists():
        return
    if target.is_file() or (installed_version(target.parent) is None and any(target.iterdir())):
        raise ConfigError(f"{target} exists and is not this module; move it away first")
    if path := first_foreign(target, _files()):
        raise ConfigError(
            f"{path} is not part of this module, or has been edited; move it away first"
        )


def _is_link(path: Path) -> bool:
    """`is_symlink` does not know the junctions of Windows."""
    return path.is_symlink() or path.resolve().parent != path.parent.resolve()


def _files() -> dict[str, bytes]:
    source = module_source()
    files = sorted(filter(Path.is_file, source.rglob("*")))
    return {file.relative_to(source).as_posix(): file.read_bytes() for file in files}


def _with_record(files: dict[str, bytes]) -> dict[str, bytes]:
    return files | {RECORD: record_of(files)}


def write_zip(path: Path, url: str | None = None) -> Path | None:
    """With the address of the folder that will serve it, a manifest is written beside it."""
    files, manifest = _files(), path.with_name("module.json") if url else None
    if url and manifest:
        files["module.json"] = _with_addresses(files["module.json"], url, path.name)
        require_room(manifest, _manifest_objection)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in _with_record(files).items():
            entry = zipfile.ZipInfo(f"{MODULE_ID}/{name}")
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    save_own(path, content.getvalue(), _objection)
    if manifest:
        save_own(manifest, files["module.json"], _manifest_objection)
    return manifest


def manifest_address(url: str) -> str:
    try:
        parts = urlsplit(url := url.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or {"?", "#"} & set(url):
        raise ConfigError("--url takes a folder's address, such as https://example.com/gambeson")
    if "@" in parts.netloc:
        raise ConfigError("--url must hold no password, because players can read the manifest")
    return quote(url.removesuffix("/module.json").rstrip("/"), safe="%/:[]+@") + "/module.json"


def _with_addresses(manifest: bytes, url: str, archive: str) -> bytes:
    address = manifest_address(url)
    added = {"manifest": address, "download": urljoin(address, quote(archive))}
    return json.dumps(json.loads(manifest) | added, indent=2).encode() + b"\n"


def _manifest_objection(existing: bytes) -> str | None:
    with suppress(ActorError):
        earlier = decode(as_utf8(existing), dict[str, Any])
        if earlier.get("id") == MODULE_ID and "download" in earlier:
            return None
    return "is not an earlier manifest of this module; choose another folder"


def _objection(existing: bytes) -> str | None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(existing)) as archive:
        names = archive.namelist()
        if {name.partition("/")[0] for name in names} == {MODULE_ID} and _MANIFEST in names:
            return None
    return "is not an earlier archive of this module; choose another name"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return decode(as_utf8(path.read_bytes()), dict[str, Any])
    except (OSError, ActorError):
        return {}
