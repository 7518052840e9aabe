import subprocess
import sys
import zipfile

from tests.support.actors import EXAMPLES, ROOT
from tests.support.daemon import environment


def test_the_wheel_works_outside_the_checkout(tmp_path):
    """It holds the module, the grammar, the report's files and the marker for type checkers."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "gambeson/py.typed" in wheel.namelist()
        wheel.extractall(tmp_path / "site")

    def run(*args):
        env = environment(tmp_path, PYTHONPATH=tmp_path / "site")
        return subprocess.check_output([sys.executable, *args], cwd=tmp_path, env=env, text=True)

    assert str(tmp_path) in run("-c", "import gambeson; print(gambeson.__file__)")
    assert "Human Knight" in run("-m", "gambeson", "diff", EXAMPLES)
    run("-m", "gambeson", "report", EXAMPLES)
    run("-m", "gambeson", "module", "zip")
    with zipfile.ZipFile(tmp_path / "gambeson-module.zip") as module:
        assert "gambeson/module.json" in module.namelist()
