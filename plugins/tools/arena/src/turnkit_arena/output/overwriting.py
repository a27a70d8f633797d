"""Keeps a tournament's report and standings from replacing any file but their own earlier version.

Each of those files has a label that says which tournament it is of: the game, its options, and the
players as they were typed. A tournament is still the same one if players have only been added, or
only removed.
"""

import csv
import html
import json
import re
from pathlib import Path
from typing import Any

import attrs

from turnkit import TurnkitError
from turnkit_arena.output.publishing import game_without_folder
from turnkit_arena.output.sheet import COLUMNS, LABEL_COLUMN

_LABEL_IN_REPORT = re.compile(r'<meta name="turnkit-tournament" content="([^"]*)">')
_CHARACTERS_TO_READ = 1_000_000
_MAX_PLAYERS_LENGTH = 200


@attrs.frozen
class Label:
    """Says which tournament a file is of."""

    game: str
    options: dict[str, Any]
    players: list[str]

    def text(self) -> str:
        """Return the label as it is written into a file."""
        return json.dumps(attrs.asdict(self))

    def without_names(self, title: str) -> "Label":
        """Return the label for a published page, which has its title in place of the players."""
        return Label(game_without_folder(self.game), self.options, [f"aliases ({title})"])

    def is_same_tournament(self, earlier: "Label") -> bool:
        if self.game != earlier.game or self.options != earlier.options:
            return False
        players, earlier_players = set(self.players), set(earlier.players)
        return players.issubset(earlier_players) or players.issuperset(earlier_players)


def check_replaceable(path: Path, label: Label, *, overwrite: bool) -> None:
    """Raise `TurnkitError` if writing this tournament's results to `path` would lose something."""
    if not path.is_file() or path.stat().st_size == 0:
        return
    earlier = _label_of(path)
    if earlier is None:
        raise TurnkitError(
            f"{path} exists, and doesn't say that it holds a tournament's results. "
            "Choose another name, or delete it."
        )
    if not (overwrite or label.is_same_tournament(earlier)):
        players = ", ".join(earlier.players)[:_MAX_PLAYERS_LENGTH]
        raise TurnkitError(
            f"{path} holds the results of another tournament, of {earlier.game} between "
            f"{players}. Choose another name, or add --overwrite."
        )


def _label_of(path: Path) -> Label | None:
    """Return the label of a report or of a sheet of standings, and None for any other file."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            content = file.read(_CHARACTERS_TO_READ)
        text = _label_in_sheet(content) or _label_in_report(content)
        return Label(**json.loads(text)) if text else None
    except (OSError, ValueError, TypeError, csv.Error):
        return None


def _label_in_sheet(content: str) -> str:
    """Return the label's text, or "". It may be in any row, since the sheet may be sorted."""
    if not content.startswith("player,"):
        return ""
    rows = csv.DictReader(content.splitlines())
    if rows.fieldnames != COLUMNS:
        return ""
    return "".join(row[LABEL_COLUMN] or "" for row in rows)


def _label_in_report(content: str) -> str:
    found = _LABEL_IN_REPORT.search(content)
    return html.unescape(found[1]) if found else ""
