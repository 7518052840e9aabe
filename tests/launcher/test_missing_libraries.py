"""A computer that cannot load a library for LevelDB packs loses nothing else."""

import os

import pytest

from tests.support.actors import CASES, EXAMPLES, ROOT

DAMAGED_PACK = CASES.parent / "faults" / "pack-damaged-log"
NO_DLL = "ImportError('DLL load failed while importing rocksdict: Modul nicht gefunden')"


@pytest.fixture
def without(cli, tmp_path_factory):
    """Runs a command while importing one library raises an error."""
    folder = tmp_path_factory.mktemp("libraries")

    def run(library, error, *arguments, has_runtime=False):
        runtime = "str" if has_runtime else "lambda name: open('no such file')"
        lines = f"import ctypes\nctypes.CDLL = {runtime}\nraise {error}"
        (folder / f"{library}.py").write_text(lines)
        path = os.pathsep.join([str(folder), str(ROOT / "daemon")])
        return cli.as_a_process(*arguments, PYTHONPATH=path)

    return run


@pytest.mark.parametrize(
    ("error", "has_runtime", "cause"),
    [
        (NO_DLL, False, "MSVCP140.dll"),
        ("ImportError('DLL load failed: blocked by a policy')", True, "blocked by a policy"),
        ("ModuleNotFoundError('rocksdict')", False, "not installed"),
    ],
    ids=["no runtime", "blocked", "no wheel"],
)
def test_without_rocksdict_only_the_pack_fails(without, error, has_runtime, cause):
    """The message names the cause, and does not call the pack damaged."""
    shown = without("rocksdict", error, "show", EXAMPLES, DAMAGED_PACK, has_runtime=has_runtime)
    said = " ".join(shown.err.split())
    assert (shown.code, "Human Knight" in shown.out, cause in said) == (2, True, True), said
    assert ("MSVCP140" in said, "is damaged" in said) == (cause == "MSVCP140.dll", False)


def test_without_google_crc32c_a_pack_is_still_checked(cli, without):
    """The same five records pass, and the damage is found at the same byte."""
    shown = without("google_crc32c", "ModuleNotFoundError", "show", DAMAGED_PACK, has_runtime=True)
    assert "is corrupt at byte" in " ".join(shown.err.split())
    assert shown.err == cli("show", DAMAGED_PACK).err
