"""Packs the Foundry module as a zip file, for a Foundry that runs on another computer."""

import io
import json
import stat
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from gambeson.decoding import as_utf8, decode
from gambeson.errors import ActorError, ConfigError
from gambeson.files.saving import require_room, save_own
from gambeson.installation.checksums import with_record
from gambeson.installation.foundry_module import MODULE_ID, module_files

ARCHIVE = "gambeson-module.zip"


def write_zip(path: Path, url: str | None = None) -> Path | None:
    """Writes the archive. Given the `url` of its web folder, writes and returns a manifest too."""
    files, manifest = module_files(), None
    if url:
        manifest = path.with_name("module.json")
        files["module.json"] = _with_addresses(files["module.json"], url, path.name)
        require_room(manifest, _manifest_objection)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in with_record(files).items():
            entry = zipfile.ZipInfo(f"{MODULE_ID}/{name}")
            entry.external_attr = (stat.S_IFREG | 0o644) << 16  # Zip keeps the Unix mode there.
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    save_own(path, content.getvalue(), _archive_objection)
    if manifest:
        save_own(manifest, files["module.json"], _manifest_objection)
    return manifest


def manifest_address(url: str) -> str:
    """Returns the address of the manifest in the web folder at `url`, which it checks."""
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


def _archive_objection(existing: bytes) -> str | None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(existing)) as archive:
        names = archive.namelist()
        top_folders = {name.partition("/")[0] for name in names}
        if top_folders == {MODULE_ID} and f"{MODULE_ID}/module.json" in names:
            return None
    return "is not an earlier archive of this module; choose another name"
