"""Writes a bot in one file, for a student to change."""

import os
import re
import sys
from pathlib import Path
from string import Template

from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten
from turnkit._base.writing import write_whole

_LONGEST_NAME = 60
_TEMPLATE = Path(__file__).with_name("templates") / "bot.py.in"


def new_bot(name: str, parent: str | os.PathLike[str] = ".") -> Path:
    """Write a bot that plays any game to `parent/NAME.py`, which must be new. Return that path."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"\w[\w-]*", name) or len(name) > _LONGEST_NAME:
        raise TurnkitError(
            f"'{shorten(name)}' can't be a bot's name. Use up to {_LONGEST_NAME} letters, digits "
            "and underscores, such as mybot. The file is written into the current folder."
        )
    if name in sys.stdlib_module_names or name == "turnkit":
        raise TurnkitError(
            f"A file {name}.py would hide the module {name}, which bots may need to import. "
            f"Choose another name, such as my_{name}."
        )
    path = Path(parent, f"{name}.py")
    if os.path.lexists(path):
        raise TurnkitError(f"{path} already exists. Choose another name, or move it away.")
    template = Template(_TEMPLATE.read_text(encoding="utf-8"))
    write_whole(path, template.substitute(name=name))
    return path
