"""How games and players are named: `name`, `name:a=1,b=2` or `path/file.py:name:a=1`."""

import os
import re
from pathlib import Path

import attrs

from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten

_FILE = re.compile(r"(.*?\.(?:pyw?|ipynb))(?::([^:]*)(?::(.*))?)?", re.IGNORECASE | re.DOTALL)


@attrs.frozen
class Spec:
    """The parts of a text that names a game or a player."""

    file: str | None
    name: str
    options: dict[str, str]

    @property
    def bare(self) -> str:
        """The spec without its options."""
        return ":".join(filter(None, [self.file, self.name]))


def parse_spec(text: str) -> Spec:
    """Split a text such as `minimax:depth=4` or `bots/mine.py:best:depth=4` into its parts."""
    text = text.strip()
    found = _FILE.fullmatch(text)
    # In `minimax:evaluate=mine.py:score`, the file belongs to an option.
    if found and not re.match(r"[^:/\\]+:[\w-]+=", found[1]):
        if "=" in (found[2] or ""):  # In `game.py:rows=3`, the options follow the file at once.
            return Spec(found[1], "", _parse_options(text, text[found.end(1) + 1 :]))
        return Spec(found[1], (found[2] or "").strip(), _parse_options(text, found[3] or ""))
    name, _, options = text.partition(":")
    if options and "=" not in options.partition(":")[0]:  # It is a name, and no option.
        for suffix in (".py", ".ipynb"):
            if os.path.isfile(os.path.expanduser(name + suffix)):
                raise TurnkitError(
                    f"The file's name lacks its {suffix}. "
                    f"Write {shorten(name)}{suffix}:{shorten(options)}."
                )
    return Spec(None, name.strip(), _parse_options(text, options))


def files_of(given: object) -> list[str]:
    """Return a list of the one file in `file.py:name`, or an empty list for anything else."""
    if not (isinstance(given, str) and (found := _FILE.fullmatch(given.strip()))):
        return []
    return [str(Path(found[1]).expanduser())]


def _parse_options(spec: str, text: str) -> dict[str, str]:
    """Return each option's text, by name.

    Only a comma before `name=` ends a value, so `heaps=3,4,5,misere=yes` is two options.
    """
    text = text.strip(", ")
    if not text:
        return {}
    options: dict[str, str] = {}
    for piece in re.split(r",(?=\s*[\w-]+\s*=)", text):
        name, equals, value = (part.strip() for part in piece.partition("="))
        if not (name and equals):
            raise TurnkitError(
                f"Can't read '{shorten(piece)}' in '{shorten(spec)}'. "
                "Write options as name=value with commas between them, as in "
                "minimax:depth=4,seconds=1. Write a file with its .py, as in file.py:name or "
                "file.py:name:depth=4."
            )
        if re.match(r"[\d.]+:[\w-]+=", value):
            raise TurnkitError(f"In '{shorten(spec)}', put a comma between options, and no colon.")
        if name in options:
            raise TurnkitError(f"'{shorten(spec)}' gives {name} twice. Keep one.")
        options[name] = value
    return options
