"""Keeps a tournament's report and standings from replacing any file but their own earlier version.

Each of those files says which tournament it is of: the game, its options and the players as they
were typed. A tournament is still the same one if players have only been added, or only removed.
"""

import contextlib
import csv
import html
import json
import os
import re
from pathlib import Path
from typing import Any

import attrs

from turnkit import TurnkitError

COLUMNS = ["player", "rating", "low", "high", "wins", "draws", "losses", "forfeits", "note"]
COLUMNS += ["mean_payoff", "payoff_low", "payoff_high", "tournament"]
_META = re.compile(r'<meta name="turnkit-tournament" content="([^"]*)">')
_HEAD_CHARACTERS = 1_000_000


@attrs.frozen
class Job:
    """Which tournament a file is of."""

    game: str
    options: dict[str, Any]
    players: list[str]

    def label(self) -> str:
        return json.dumps(attrs.asdict(self))

    def continues(self, earlier: "Job") -> bool:
        ours, theirs = set(self.players), set(earlier.players)
        is_same_game = (self.game, self.options) == (earlier.game, earlier.options)
        return is_same_game and (ours <= theirs or theirs <= ours)


def check_replaceable(path: Path | None, job: Job, *, overwrite: bool) -> None:
    """Raise `TurnkitError` if writing this tournament's results there would lose something."""
    if path is None or not path.is_file() or not os.path.getsize(path):
        return
    earlier = _job_of(path)
    if earlier is None:
        raise TurnkitError(
            f"{path} exists, and doesn't say that it holds a tournament's results. "
            "Choose another name, or delete it."
        )
    if not (overwrite or job.continues(earlier)):
        raise TurnkitError(
            f"{path} holds the results of another tournament, of {earlier.game} between "
            f"{', '.join(earlier.players)[:200]}. Choose another name, or add --overwrite."
        )


def _job_of(path: Path) -> Job | None:
    """The tournament that a report or a table of standings is of. None for any other file."""
    with contextlib.suppress(OSError, ValueError, TypeError, csv.Error):
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            text = file.read(_HEAD_CHARACTERS)
        rows = csv.DictReader(text.splitlines())
        if text.startswith("player,") and rows.fieldnames == COLUMNS:
            return Job(**json.loads("".join(row["tournament"] or "" for row in rows)))
        if found := _META.search(text):
            return Job(**json.loads(html.unescape(found[1])))
    return None
