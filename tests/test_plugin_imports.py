"""A bundled plugin has no privilege: it uses only core's public names, and no other plugin."""

import ast

import pytest

import turnkit
from support import ROOT
from turnkit import drawing, toolkit

PUBLIC = {
    "turnkit",
    "turnkit.toolkit",
    "turnkit.drawing",
    *(f"turnkit.{name}" for name in turnkit.__all__),
    *(f"turnkit.toolkit.{name}" for name in toolkit.__all__),
    *(f"turnkit.drawing.{name}" for name in drawing.__all__),
}
CORES_OBJECTS = ("plugins", "seat", "terminal")
"""The usual names of the objects that core gives to a plugin."""


def forbidden_uses(node, package):
    """What this node of a syntax tree uses that the plugin `package` may not."""
    names = []
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        names = [f"{node.module}.{alias.name}" for alias in node.names]
    elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        name = f"{node.value.id}.{node.attr}"
        is_private = node.attr.startswith("_") and not node.attr.startswith("__")
        if node.value.id in CORES_OBJECTS and is_private:
            return [name]
        if node.value.id == "turnkit":
            names = [name]
    foreign = [name for name in names if name.partition(".")[0] != package]
    return [name for name in foreign if name.startswith("turnkit") and name not in PUBLIC]


@pytest.mark.parametrize(
    "folder", sorted(ROOT.glob("plugins/*/*/src/turnkit_*")), ids=lambda folder: folder.name
)
def test_a_plugin_uses_only_cores_public_names(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert forbidden_uses(node, folder.name) == [], path
