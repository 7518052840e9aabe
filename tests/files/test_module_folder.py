"""Updating or removing the module deletes only files that a release put there, unchanged."""

import shutil
import zipfile

import pytest

from gambeson import ConfigError
from gambeson.installation import foundry_module
from tests.support.actors import CASES, ROOT
from tests.support.packs import snapshot

ARCHIVES = CASES.parent / "modules"
SOURCE = ROOT / "foundry-module"

each_release = pytest.mark.parametrize("release", ["0231006", "1ed0955"])


def unpacked(archive, folder):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def assert_refused(modules, name):
    before = snapshot(modules)
    for action in (foundry_module.install, foundry_module.uninstall):
        with pytest.raises(ConfigError, match=name):
            action(modules)
    assert snapshot(modules) == before


@each_release
@pytest.mark.parametrize(
    "name",
    [
        "scripts/my-macro.js",
        "styles/my-table.css",
        "scripts/cards/log.js",  # Only a later release has a file of this name.
        "styles/gambeson.css",
        "lang/en.json",
        "gambeson-files.json",
    ],
)
def test_a_gms_file_stays(tmp_path, release, name):
    """A file that the GM added or edited is named, and nothing is changed."""
    theirs = unpacked(ARCHIVES / f"{release}.zip", tmp_path / "gambeson") / name
    theirs.parent.mkdir(exist_ok=True)
    theirs.write_text('{"mine": "yes"}')
    assert_refused(tmp_path, theirs.name)


@each_release
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_released_folder_is_updated_and_removed(tmp_path, release, line_end):
    """No file of the release is left, even where Git for Windows changed its line ends."""
    for action in (foundry_module.uninstall, foundry_module.install):
        assert list(tmp_path.iterdir()) == []
        folder = unpacked(ARCHIVES / f"{release}.zip", tmp_path / "gambeson")
        for name, data in contents(folder).items():
            (folder / name).write_bytes(data.replace(b"\n", line_end))
        (folder / "scripts" / ".DS_Store").write_text("view")
        (folder / "._module.json").write_text("fork")
        action(tmp_path)
    (folder / "gambeson-files.json").unlink()
    assert contents(folder) == contents(SOURCE)


@pytest.mark.parametrize("how", ["installed", "unpacked"])
def test_a_later_release_may_rename_any_file(tmp_path, monkeypatch, how):
    """The folder itself says which files are ours, so no release needs a list of the others."""
    (modules := tmp_path / "modules").mkdir()
    if how == "installed":
        foundry_module.install(modules)
    else:
        foundry_module.write_zip(tmp_path / "module.zip", "https://example.com")
        unpacked(tmp_path / "module.zip", modules)
    later = shutil.copytree(SOURCE, tmp_path / "later")
    (later / "scripts").rename(later / "code")
    (later / "lang" / "en.json").write_text("{}")
    monkeypatch.setattr(foundry_module, "module_source", lambda: later)

    (theirs := modules / "gambeson" / "scripts" / "mine.js").write_text("// mine")
    assert_refused(modules, "mine.js")
    theirs.unlink()
    foundry_module.install(modules)
    (modules / "gambeson" / "gambeson-files.json").unlink()
    assert contents(modules / "gambeson") == contents(later)
