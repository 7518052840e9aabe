import json
import os
import shutil
import socket
import zipfile

import pytest

from gambeson import __version__
from gambeson.installation.data_folder import usual_data_folders
from tests.support.actors import ROOT, save
from tests.support.daemon import free_port
from tests.support.packs import snapshot

MODULE_FILES = {
    p.relative_to(ROOT / "foundry-module").as_posix()
    for p in (ROOT / "foundry-module").rglob("*")
    if p.is_file()
} | {"gambeson-files.json"}


def test_pair(cli):
    """The token is made once, kept private, renewed on request, and overridden by its variable."""
    first = cli("pair").out.strip()
    assert len(first) >= 32
    assert cli("pair").out.strip() == first
    if os.name == "posix":
        assert next(cli.home.rglob("token")).stat().st_mode & 0o777 == 0o600
    assert cli("pair", "--renew").out.strip() == cli("pair").out.strip() != first
    assert cli("pair", GAMBESON_TOKEN="given").out.strip() == "given"
    assert cli("pair", "--renew", GAMBESON_TOKEN="given").code == 2


@pytest.mark.parametrize(
    ("platform", "ending"),
    [
        ("win32", "Local/FoundryVTT"),
        ("darwin", "Library/Application Support/FoundryVTT"),
        ("linux", ".local/share/FoundryVTT"),
    ],
)
def test_usual_data_folders(monkeypatch, platform, ending):
    """Each system has its own."""
    for name in ("LOCALAPPDATA", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert usual_data_folders(platform)[0].as_posix().endswith(ending)


def test_install_follows_a_moved_data_folder(cli, tmp_path, monkeypatch):
    """It replaces an older copy whole, and the doctor then agrees."""
    assert "--data-path" in cli("module", "install").err
    for name in ("HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(cli.home))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    save(usual_data_folders()[0] / "Config" / "options.json", {"dataPath": str(tmp_path / "moved")})
    target = tmp_path / "moved" / "Data" / "modules" / "gambeson"
    shutil.unpack_archive(ROOT / "tests/cases/modules/0231006.zip", target)
    save(target / "module.json", {"id": "gambeson", "version": "0.0.1"})
    doctor = ("doctor", "--port", free_port())
    assert "version 0.0.1, but the daemon is" in cli(*doctor).out
    assert cli("module", "install").code == 0
    assert {
        p.relative_to(target).as_posix() for p in target.rglob("*") if p.is_file()
    } == MODULE_FILES
    assert list(target.parent.iterdir()) == [target]
    assert f"ok    Module: version {__version__}" in cli(*doctor).out


def test_install_with_a_data_path(cli, tmp_path):
    """Any of the three folders will do, and someone else's files are never replaced."""
    theirs = save(tmp_path / "Data" / "modules" / "gambeson" / "notes.json", {})
    assert cli("module", "install", "--data-path", ".").code == 2
    theirs.unlink()
    assert [
        cli("module", "install", "--data-path", p).code
        for p in (".", "Data", "Data/modules", "nowhere")
    ] == [0, 0, 0, 2]


@pytest.mark.parametrize(
    ("given", "present"),
    [
        ("srv/data/foundry", "srv/data/foundry"),
        ("srv/Data/foundry", "srv/Data/foundry"),
        ("srv/data", "srv/data"),
        ("srv/data/modules", "srv/data/modules"),
        ("Data", "Data/photos"),
        (".", "Data/photos"),
        ("Data/mistyped", "Data/worlds"),
    ],
)
def test_a_folder_merely_named_data_is_refused(cli, tmp_path, given, present):
    """Foundry would never find the module there."""
    (tmp_path / present).mkdir(parents=True)
    before = set(tmp_path.rglob("*"))
    refused = cli("module", "install", "--data-path", given)
    assert (refused.code, "User Data Path" in refused.err) == (2, True)
    assert set(tmp_path.rglob("*")) == before


def test_install_below_a_folder_named_data(cli, tmp_path):
    """Foundry's own Data is found there, whatever else the user keeps in it."""
    data = tmp_path / "srv" / "data" / "foundry" / "Data"
    for name in ("worlds", "systems", "maps"):
        (data / name).mkdir(parents=True)
    assert cli("module", "install", "--data-path", "srv/data/foundry").code == 0
    assert (data / "modules" / "gambeson" / "module.json").is_file()


@pytest.mark.parametrize("name", ["notes.txt", "lang/de.json", ".git/HEAD"])
def test_install_keeps_what_the_user_added(cli, tmp_path, name):
    """It names the file, and changes nothing."""
    target = tmp_path / "Data" / "modules" / "gambeson"
    save(target / "module.json", {"id": "gambeson", "version": "0.0.1"})
    added = save(target / name, {})
    before = snapshot(tmp_path)
    refused = cli("module", "install", "--data-path", ".")
    assert (refused.code, added.name in refused.err, snapshot(tmp_path)) == (2, True, before)


@pytest.mark.skipif(os.name != "posix", reason="Windows needs a privilege to make links")
@pytest.mark.parametrize("name", ["gambeson", "gambeson/scripts"])
def test_install_keeps_a_link(cli, tmp_path, name):
    """The link stays, and so does what it leads to."""
    link = tmp_path / "Data" / "modules" / name
    link.parent.mkdir(parents=True)
    (tmp_path / "mine").mkdir()
    link.symlink_to(tmp_path / "mine")
    save(tmp_path / "Data/modules/gambeson/module.json", {"id": "gambeson", "version": "0.0.1"})
    before = snapshot(tmp_path)
    assert cli("module", "install", "--data-path", ".").code == 2
    assert (link.is_symlink(), snapshot(tmp_path)) == (True, before)


def test_zip(cli, tmp_path):
    """It holds the whole module, whose version is the daemon's."""
    assert cli("module", "zip", "--out", save(tmp_path / "actor.json", {})).code == 2
    cli("module", "zip")
    with zipfile.ZipFile(tmp_path / "gambeson-module.zip") as archive:
        assert set(archive.namelist()) == {f"gambeson/{name}" for name in MODULE_FILES}
        assert json.loads(archive.read("gambeson/module.json"))["version"] == __version__


@pytest.mark.parametrize("ending", ["", "/", "/module.json"])
def test_zip_for_installing_by_address(cli, tmp_path, ending):
    """The manifest beside the archive and the one in it name where both will be."""
    for _ in range(2):
        done = cli("module", "zip", "--out", "a b.zip", "--url", f"https://example.com/m{ending}")
        assert "takes https://example.com/m/module.json" in done.out
    manifest = json.loads((tmp_path / "module.json").read_bytes())
    with zipfile.ZipFile(tmp_path / "a b.zip") as archive:
        assert json.loads(archive.read("gambeson/module.json")) == manifest
    assert manifest == json.loads((ROOT / "foundry-module/module.json").read_bytes()) | {
        "manifest": "https://example.com/m/module.json",
        "download": "https://example.com/m/a%20b.zip",
    }


@pytest.mark.parametrize(
    "url",
    ["example.com", "C:\\site", "https://[", "https://example.com/?a", "https://a:b@example.com"],
)
def test_zip_refuses_what_is_no_folders_address(cli, tmp_path, url):
    """It writes nothing."""
    refused = cli("module", "zip", "--url", url)
    assert (refused.code, "--url" in refused.err, list(tmp_path.iterdir())) == (2, True, [])


def test_zip_keeps_another_manifest(cli, tmp_path):
    """It writes neither file."""
    save(tmp_path / "module.json", {"id": "theirs", "download": "x"})
    before = snapshot(tmp_path)
    assert cli("module", "zip", "--url", "https://example.com").code == 2
    assert snapshot(tmp_path) == before


def test_uninstall(cli, tmp_path):
    """It removes our folder alone, and not while that holds a file of the user's."""
    save(tmp_path / "Data" / "modules" / "theirs" / "module.json", {"id": "theirs"})
    before, found = set(tmp_path.rglob("*")), {"FOUNDRY_VTT_DATA_PATH": f'"{tmp_path}"'}
    assert cli("module", "install", **found).code == 0
    added = save(tmp_path / "Data" / "modules" / "gambeson" / "notes.json", {})
    refused = cli("module", "uninstall", **found)
    assert (refused.code, "notes.json" in refused.err, added.exists()) == (2, True, True)
    added.unlink()
    assert "Removed the module" in cli("module", "uninstall", **found).out
    assert set(tmp_path.rglob("*")) == before
    again = cli("module", "uninstall", "--data-path", ".", FOUNDRY_VTT_DATA_PATH="overruled")
    assert (again.code, "is not in" in again.out) == (0, True)


def test_doctor_says_how_to_mend_each_fault(cli, tmp_path):
    """A port that another program holds, a missing folder, a missing module, a bad config."""
    (tmp_path / "Data").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as other:
        (tmp_path / "config.toml").write_text(
            f"port = {other.getsockname()[1]}\nwatch = ['gone', 'Data']"
        )
        checked = cli("doctor", "--data-path", ".")
    assert (checked.code, checked.out.count("FIX")) == (2, 3)
    assert all(
        advice in checked.out
        for advice in ("Set another port", "Create it", "gambeson module install")
    )
    (tmp_path / "config.toml").write_text("prot = 1")
    assert "did you mean port?" in cli("doctor", "--port", free_port()).out
