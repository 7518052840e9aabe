import pytest

from tests.support.actors import EXAMPLES, pf1, save


def test_a_second_run(cli, tmp_path):
    """An earlier report among the actors is replaced, by the same bytes."""
    save(tmp_path / "guard.json", pf1())
    assert cli("report", ".").code == 0
    first = (tmp_path / "report.html").read_bytes()
    assert cli("report", ".").code == 0
    assert (tmp_path / "report.html").read_bytes() == first


@pytest.mark.parametrize("out", ["guard.json", "broken.json", "guard.txt", "config.toml"])
def test_inputs_are_kept(cli, tmp_path, out):
    """--out never replaces an actor, a file that failed to load, or the config."""
    save(tmp_path / "guard.json", pf1())
    save(tmp_path / "guard.txt", pf1())
    (tmp_path / "broken.json").write_text("{")
    (tmp_path / "config.toml").write_text("scope = 'all'")
    before = (tmp_path / out).read_bytes()
    done = cli("report", "guard.txt", ".", "--out", tmp_path / out)
    assert (done.code, (tmp_path / out).read_bytes()) == (2, before)
    assert "an input; choose another name" in done.err


def test_a_folder_as_out(cli):
    """The message asks for a file's name."""
    done = cli("report", EXAMPLES, "--out", ".")
    assert (done.code, "is not a file" in done.err) == (2, True)


def test_a_failed_actor(cli, tmp_path):
    """The rest are still reported, the page names the file, and the exit code is 2."""
    (tmp_path / "broken.json").write_text("{")
    assert cli("report", EXAMPLES, "broken.json", "--out", "new/page.html").code == 2
    page = (tmp_path / "new" / "page.html").read_text(encoding="utf-8")
    assert "1 actor could not be read" in page
    assert "<bdi>broken.json: " in page


@pytest.mark.parametrize("sides", [(".", EXAMPLES), (EXAMPLES, ".")])
def test_an_empty_side(cli, tmp_path, sides):
    """An encounter needs both, so no page is written."""
    done = cli("report", sides[0], "--against", sides[1])
    assert (done.code, "no pf1 or ose actor was found" in done.err) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_no_actor(cli, tmp_path):
    """No page is written."""
    assert cli("report", ".").code == 2
    assert list(tmp_path.iterdir()) == []
