"""The names under which a published tournament shows its players, and the file that keeps them."""

import csv
import io
import itertools
import random
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from turnkit import TurnkitError
from turnkit.toolkit import read_text

MAX_MEGABYTES = 10
HEADER = ["player", "alias"]
_COLOURS = "Amber Azure Coral Crimson Golden Indigo Ivory Jade Olive Ruby Silver Teal Violet"
_ANIMALS = "Badger Crane Falcon Fox Gecko Heron Ibex Koala Lynx Marten Newt Otter Panda Raven Seal"
_INSTALLED = re.compile(r"(?P<name>[\w.@-]+)(:\w+=[\d.]+(,\w+=[\d.]+)*)?")
"""A player whose options are numbers. Any other option may name a student's file."""


def read(path: Path | None) -> dict[str, str]:
    """Return the aliases that a file gives. A player whose cell is empty has none yet."""
    if path is None or not path.exists():
        return {}
    text = read_text(path, MAX_MEGABYTES).strip()
    header = re.match(r'(?i)(sep=.\n)?"?player"? *([,;\t]) *"?alias"?[ ,;\t]*(\n|$)', text)
    if text and not header:
        raise TurnkitError(
            f"{path} must begin with the line player,alias. Add it, or name a new file."
        )
    lines = io.StringIO(text[header.end() :] if header else "")
    aliases: dict[str, str] = {}
    for row in csv.reader(lines, delimiter=header[2] if header else ",", skipinitialspace=True):
        # A spreadsheet's apostrophe keeps a name from being taken for a formula.
        player, alias, *rest = [cell.strip().removeprefix("'") for cell in [*row, "", ""]]
        if any(rest):
            raise TurnkitError(f"In {path}, put the name or alias of {player} in quotation marks.")
        if alias and (player in aliases or alias in aliases.values()):
            raise TurnkitError(f"In {path}, {player} or the alias {alias} stands twice. Keep one.")
        if alias:
            aliases[player] = alias
    return aliases


def for_all(
    players: Sequence[str], given: dict[str, str], installed: Collection[str]
) -> dict[str, str]:
    """Return the `given` aliases, and a new one for each other player.

    An installed player, such as `mcts`, keeps its name. The others' aliases are drawn from no seed,
    so that nobody can work out whose each is.
    """
    taken = set(given.values())
    pairs = [" ".join(pair) for pair in itertools.product(_COLOURS.split(), _ANIMALS.split())]
    rounds = (len(players) + len(taken)) // len(pairs) + 1
    free = (
        [f"{pair} {number}" for pair in pairs for number in range(1, rounds + 1)]
        if rounds > 1
        else pairs
    )
    free = [alias for alias in free if alias not in taken]
    random.SystemRandom().shuffle(free)

    aliases = dict(given)
    for player in players:
        found = _INSTALLED.fullmatch(player)
        is_installed = found is not None and found["name"] in installed and player not in taken
        if player not in aliases:
            aliases[player] = player if is_installed else free.pop()
    return aliases


def rows(aliases: dict[str, str]) -> list[Sequence[object]]:
    """Return the rows of the file."""
    return [HEADER, *aliases.items()]
