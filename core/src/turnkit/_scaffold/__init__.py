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
_REGISTERED = ["game", "player", "puzzle"]
_TRY = {
    "game": "engine check $name\nengine play $name\nengine solve $name",
    "hidden": "engine check $name\nengine play $name\nengine solve $name",
    "player": "engine list\nengine check $name --game GAME\nengine play GAME --p1 $name",
    "puzzle": "engine check $name\nengine play $name\nengine solve $name",
}


def new_project(
    kind: str, name: str, parent: str | os.PathLike[str] = ".", *, plugins: Plugins | None = None
) -> Path:
    """Write a working project of one of the `KINDS` to `parent/turnkit-NAME`, which must be new."""
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 30:
        raise TurnkitError(
            f"'{shorten(name)}' can't be a plugin's name. Use up to 30 lower-case letters, digits "
            "and dashes, starting with a letter."
        )
    folder = Path(parent, f"turnkit-{name}")
    if os.path.lexists(folder):
        raise TurnkitError(f"{folder} already exists. Choose another name, or move it away.")
    plugins = plugins or Plugins()
    taken = {"core", *(plugin.name for plugin in plugins.loaded)}
    taken.update(
        e.name for each in _REGISTERED for e in plugins.entries(each) if not e.owner.is_bundled
    )
    if name in taken:
        raise TurnkitError(f"An installed plugin already uses '{name}'. Choose another name.")

    package = f"turnkit_{name.replace('-', '_')}"
    cls = "".join(word.capitalize() for word in re.split("[-_]", name))
    if cls in {
        "Any",
        "Chooser",
        "False",
        "Game",
        "HiddenGame",
        "None",
        "Player",
        "Puzzle",
        "Seat",
        "State",
        "True",
    }:
        cls = f"My{cls}"
    facts = {
        "name": name,
        "kind": kind.replace("hidden", "card game"),
        "package": package,
        "cls": cls,
    }
    facts["commands"] = Template(_TRY[kind]).substitute(facts)
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"src/{package}/__init__.py": f"{kind}.py",
        f"tests/test_{package.removeprefix('turnkit_')}.py": f"test_{kind}.py",
    }
    with explaining(folder), tempfile.TemporaryDirectory(prefix=".", dir=parent) as drafts:
        draft = Path(drafts, folder.name)
        for target, source in files.items():
            template = Path(__file__).with_name("templates") / f"{source}.in"
            (draft / target).parent.mkdir(parents=True, exist_ok=True)
            text = Template(template.read_text(encoding="utf-8")).substitute(facts)
            (draft / target).write_text(text, encoding="utf-8")
        (draft / "src" / package / "py.typed").touch()
        draft.rename(folder)
    return folder
