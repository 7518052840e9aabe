import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "daemon" / "gambeson"


def imports_of(path, package, modules):
    """`from a import b` imports `a.b` if that is a module, and otherwise `a` itself."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield inner if (inner := f"{origin}.{alias.name}") in modules else origin


def circle_in(folder):
    """The modules of one circle, each of which imports the next. Empty if there is none."""
    graph = {}
    places = {path: path.relative_to(folder.parent) for path in folder.rglob("*.py")}
    modules = {
        ".".join(place.with_suffix("").parts).removesuffix(".__init__"): path
        for path, place in places.items()
    }
    assert modules
    for module, path in modules.items():
        graph[module] = set(imports_of(path, ".".join(places[path].parent.parts), modules))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_no_import_circle():
    """No module imports itself by way of others, even late or for types alone."""
    circle = circle_in(PACKAGE)
    assert not circle, " imports ".join(circle)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import pack.first", {"pack.first", "pack.second"}),
        ("from . import first", {"pack.first", "pack.second"}),
        ("def late():\n    from pack.first import x", {"pack.first", "pack.second"}),
        ("if TYPE_CHECKING:\n    from .first import X", {"pack.first", "pack.second"}),
        ("from pack import LIMIT", {"pack", "pack.first", "pack.second"}),
        ("import json", set()),
    ],
)
def test_circles_are_found(tmp_path, source, expected):
    """The check sees a circle however its last import is written."""
    folder = tmp_path / "pack"
    folder.mkdir()
    (folder / "__init__.py").write_text("from pack.first import x")
    (folder / "first.py").write_text("from pack import second")
    (folder / "second.py").write_text(source)
    assert set(circle_in(folder)) == expected
