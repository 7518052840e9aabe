"""Installs the Foundry module into Foundry's `modules` folder, and removes it again."""

import tempfile
from contextlib import suppress
from pathlib import Path

from gambeson.errors import ConfigError
from gambeson.files.reading import read_json_object
from gambeson.installation.checksums import first_foreign_file, with_record

MODULE_ID = "gambeson"


def bundled(name: str) -> Path:
    """Returns a file that ships with Gambeson: inside the wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).exists() else package.parents[1] / name


def module_source() -> Path:
    return bundled("foundry-module")


def installed_version(modules: Path) -> str | None:
    manifest = read_json_object(modules / MODULE_ID / "module.json")
    return str(manifest.get("version")) if manifest.get("id") == MODULE_ID else None


def is_current(modules: Path) -> bool:
    """Compares the installed files with ours, because two downloads of one version may differ."""
    target = modules / MODULE_ID
    with suppress(OSError):
        return all((target / name).read_bytes() == data for name, data in module_files().items())
    return False


def install(modules: Path) -> Path:
    """Replaces an earlier copy whole, so that no file of an old version stays."""
    target = modules / MODULE_ID
    _require_ours(target)
    modules.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".gambeson-", dir=modules) as name:
        new = Path(name) / "new"
        for relative, data in with_record(module_files()).items():
            (new / relative).parent.mkdir(parents=True, exist_ok=True)
            (new / relative).write_bytes(data)
        if target.exists():
            target.rename(Path(name) / "old")
        new.rename(target)
    return target


def uninstall(modules: Path) -> bool:
    """Removes the module, and returns False if it was not there."""
    target = modules / MODULE_ID
    _require_ours(target)
    if not target.exists():
        return False
    # The move fails whole if a file is in use, where deleting would leave half a module.
    with tempfile.TemporaryDirectory(prefix=".gambeson-", dir=modules) as name:
        target.rename(Path(name) / "old")
    return True


def _require_ours(target: Path) -> None:
    # `is_symlink` alone does not know the junctions of Windows.
    if target.is_symlink() or target.resolve().parent != target.parent.resolve():
        raise ConfigError(f"{target} is a link to another place; move it away first")
    if not target.exists():
        return
    if target.is_file() or (installed_version(target.parent) is None and any(target.iterdir())):
        raise ConfigError(f"{target} exists and is not this module; move it away first")
    if path := first_foreign_file(target, module_files()):
        raise ConfigError(
            f"{path} is not part of this module, or has been edited; move it away first"
        )


def module_files() -> dict[str, bytes]:
    source = module_source()
    files = sorted(filter(Path.is_file, source.rglob("*")))
    return {file.relative_to(source).as_posix(): file.read_bytes() for file in files}
