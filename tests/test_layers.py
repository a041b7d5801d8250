"""Imports point down the package's layers, also inside functions and type-checking blocks."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import assoc_magic

LAYERS = [
    "__init__",
    "notebook",
    "result",
    "views",
    "models",
    "analysis",
    "rules",
    "sources",
    "spark",
    "mining",
    "reading",
    "data",
    "markup",
    "options",
    "runtime",
    "errors",
]
PACKAGE = Path(assoc_magic.__file__).parent


def imported_layers(path):
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            top, *rest = f"{module}.{node.names[0].name}".split(".")
            if top == PACKAGE.name:
                yield rest[0]


def test_no_import_points_up():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {layer}"
        for path in PACKAGE.rglob("*.py")
        for layer in imported_layers(path)
        if LAYERS.index(layer) < LAYERS.index(Path(path.relative_to(PACKAGE).parts[0]).stem)
    ]
    assert upward == []
