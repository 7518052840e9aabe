"""The manual says what the product does."""

import re
import shlex
import shutil

import pytest

from tests.support.actors import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    fenced = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in fenced.findall(page.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[2])
def test_console_examples(cli, tmp_path, block):
    """Each prints what the page shows, up to a closing `...`."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    command, _, shown = block.partition("\n")
    printed = cli(*shlex.split(command)[2:]).out.replace("\\", "/").splitlines()
    expected = shown.removesuffix("...\n").splitlines()
    assert printed[: len(expected)] == expected


def test_the_python_example(monkeypatch):
    """Its own assertions hold."""
    monkeypatch.chdir(ROOT)
    [example] = blocks("python")
    exec(example, {})


@pytest.mark.parametrize("block", blocks("toml"), ids=lambda block: block.split()[0])
def test_config_examples(cli, tmp_path, block):
    """Each is a valid config."""
    (tmp_path / "config.toml").write_text(block, encoding="utf-8")
    assert cli("show", EXAMPLES).code == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    """Every link within the project leads somewhere."""
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    """Those of its headings, as GitHub makes them. A comment in a code block is no heading."""
    prose = re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.+)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_anchors(page):
    """Every link to a section leads to a heading."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links
        if anchor not in anchors(page.parent / (target or page.name))
    ]
    assert broken == []
