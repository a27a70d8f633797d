"""Runs the examples in the docs, and holds the docs to the code."""

import ast
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

import turnkit
from support import ROOT, mostly_slow, write
from turnkit import drawing, toolkit
from turnkit._plugins.hooks import HOOKS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


WITH_EXAMPLES = [page.name for page in PAGES[1:] if blocks(page, "(?:console|python)")]


@pytest.mark.parametrize(
    "name", mostly_slow(["../README.md", *WITH_EXAMPLES], ["../README.md", "solving.md"])
)
def test_the_examples(engine, name):
    page = ROOT / "docs" / name
    files = [write(re.match(r"# (\w+\.py)\n", code)[1], code) for code in blocks(page, "python")]
    for transcript in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ engine (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M):
            typed = "".join(re.findall(r"^p\d> (.*\n)", shown, re.M))
            run = engine("", *shlex.split(command), typed=typed)
            pattern = re.escape(shown).replace(re.escape("...\n"), ".*")
            assert re.fullmatch(pattern, run.out, re.S), command
            has_failed = command.startswith("grade") and " mistakes " in run.out
            assert run.status == (3 if "--max-moves" in command else has_failed), command
    if tests := [str(file) for file in files if file.name.startswith("test_")]:
        assert subprocess.run([sys.executable, "-m", "pytest", "-q", *tests]).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links(page):
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8")
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def sources(pattern):
    return "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob(pattern))


@pytest.mark.parametrize("hook", HOOKS)
def test_each_hook_has_docs_a_user_and_a_third_party_test(hook):
    assert getattr(turnkit._api.hookspecs, hook).__doc__
    assert f"`{hook}(" in sources("docs/reference.md")
    assert f"def {hook}(" in sources("plugins/*/*/src/*/__init__.py")
    assert f"def {hook}(" in sources("tests/third_party/*.py")


def test_each_public_name_is_in_the_reference():
    code = " ".join(re.findall(r"`[^`]+`", sources("docs/reference.md").replace("```", "")))
    names = [*turnkit.__all__, *toolkit.__all__]
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []


def test_the_picture_of_the_layers_is_the_import_contract():
    (contract,) = tomllib.loads(sources("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    picture = blocks(ROOT / "docs/architecture.md", "text")[1]
    assert [line.split("  ")[0] for line in picture.splitlines()] == contract["layers"]


def test_plugins_use_only_cores_public_names():
    public = ["", "toolkit", *turnkit.__all__, *(f"toolkit.{name}" for name in toolkit.__all__)]
    public += [f"drawing.{name}" for name in drawing.__all__]
    for path in ROOT.glob("plugins/*/*/src/**/*.py"):
        own = path.relative_to(ROOT).parts[4]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                names = [f"turnkit.{node.attr}"] * (node.value.id == "turnkit")
                private = node.attr.startswith("_") and not node.attr.startswith("__")
                assert not (private and node.value.id in ("plugins", "seat", "terminal")), path
            for package, _, rest in (name.partition(".") for name in names):
                if package.startswith("turnkit") and package != own:
                    assert package == "turnkit" and rest in public, path


@pytest.mark.slow
def test_the_worked_example():
    import os

    project = ROOT / "docs/examples/turnkit-dots"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = os.environ | {"PYTHONPATH": str(project / "src")}
    assert subprocess.run(command, cwd=project, env=environment).returncode == 0
