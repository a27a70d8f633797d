"""Writes a new plugin project from the templates beside this file."""

import os
import re
import tempfile
from pathlib import Path
from string import Template

from turnkit._base.errors import TurnkitError, unknown
from turnkit._base.text import shorten
from turnkit._base.writing import explaining
from turnkit._loading.plugins import Plugins

KINDS = ["game", "hidden", "player", "puzzle"]
"""The kinds of project. Each has the templates `KIND.py.in` and `test_KIND.py.in`."""
_LONGEST_NAME = 30
_RESERVED_CLASS_NAMES = {
    *("False", "None", "True"),
    *("Any", "Chooser", "Game", "HiddenGame", "InformedPuzzle", "Player", "Seat", "State"),
    *("Bar", "Cards", "Column", "Drawable", "Heaps", "Narrated", "NarratedViews", "Part"),
    *("Artist", "Engine", "Install", "Plugins", "RaceToTen"),
}
"""Python's keywords, and the names that the templates import or define."""
_COMMANDS_TO_TRY = {
    "game": "engine check $name\nengine play $name\nengine solve $name\nengine serve $name",
    "hidden": "engine check $name\nengine play $name\nengine solve $name",
    "player": "engine check $name --game connect4\nengine play connect4 --p1 human --p2 $name",
    "puzzle": "engine check $name\nengine play $name\nengine solve $name",
}


def new_project(
    kind: str, name: str, parent: str | os.PathLike[str] = ".", *, plugins: Plugins | None = None
) -> Path:
    """Write a working project of one of the `KINDS` to `parent/turnkit-NAME`, which must be new."""
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    _check_spelling(name)
    folder = Path(parent, f"turnkit-{name}")
    if os.path.lexists(folder):
        raise TurnkitError(f"{folder} already exists. Choose another name, or move it away.")
    if name in _taken_names(plugins or Plugins()):
        raise TurnkitError(f"An installed plugin already uses '{name}'. Choose another name.")

    # The project is written under another name first, so that no half-written one is ever left.
    with explaining(folder), tempfile.TemporaryDirectory(prefix=".", dir=parent) as drafts:
        draft = Path(drafts, folder.name)
        _write_files(draft, kind, name)
        draft.rename(folder)
    return folder


def _check_spelling(name: str) -> None:
    """Refuse a name that would not do for a distribution, a package and a class alike."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > _LONGEST_NAME:
        raise TurnkitError(
            f"'{shorten(name)}' can't be a plugin's name. Use up to {_LONGEST_NAME} lower-case "
            "letters, digits and dashes, starting with a letter."
        )


def _taken_names(plugins: Plugins) -> set[str]:
    """Return the names of installed plugins, and of third parties' games, players and puzzles."""
    taken = {"core", *(plugin.name for plugin in plugins.loaded)}
    for kind in ("game", "player", "puzzle"):
        for entry in plugins.entries(kind):
            if not entry.owner.is_bundled:  # A bundled name would give way to the new one.
                taken.add(entry.name)
    return taken


def _class_name(name: str) -> str:
    """Return `RockPaper` for `rock-paper`."""
    class_name = "".join(word.capitalize() for word in re.split("[-_]", name))
    return f"My{class_name}" if class_name in _RESERVED_CLASS_NAMES else class_name


def _write_files(folder: Path, kind: str, name: str) -> None:
    """Fill in the templates for one project, and write the results into `folder`."""
    identifier = name.replace("-", "_")
    package = f"turnkit_{identifier}"
    substitutions = {
        "name": name,
        "kind": "card game" if kind == "hidden" else kind,
        "package": package,
        "cls": _class_name(name),
        "commands": Template(_COMMANDS_TO_TRY[kind]).substitute(name=name),
    }
    template_names = {
        "pyproject.toml": "pyproject.toml.in",
        "README.md": "README.md.in",
        "tox.ini": "tox.ini.in",
        f"src/{package}/__init__.py": f"{kind}.py.in",
        f"tests/test_{identifier}.py": f"test_{kind}.py.in",
    }
    templates = Path(__file__).with_name("templates")
    for target, template_name in template_names.items():
        template = Template((templates / template_name).read_text(encoding="utf-8"))
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        (folder / target).write_text(template.substitute(substitutions), encoding="utf-8")
    (folder / "src" / package / "py.typed").touch()
