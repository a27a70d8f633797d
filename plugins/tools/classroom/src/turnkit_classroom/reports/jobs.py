"""A job is one function marked in one game, or else one assignment.

Each output file names its job, and only a run of the same job may replace the file.
"""

import os
import re
from pathlib import Path

import attrs

from turnkit import Entrant, TurnkitError
from turnkit_classroom.results import Result

_COLUMN = " in column "
"""Stands between a job's name and its column, where an output stores both."""
_FUNCTION = re.compile(r":(?P<name>\w+)(?::|$)")
"""The function in a player such as `class.zip:best` or `bot.py:best:depth=3`."""
_MAX_OUTPUT_BYTES = 10_000_000


@attrs.frozen
class Job:
    """The assignment that one run of `engine grade` marks."""

    game: str
    """The game without its options, since the same work with more sticks is the same job."""
    functions: tuple[str, ...] = ()
    source: str = ""
    """Where the hand-ins came from."""
    column: str = ""
    """The gradebook's column. Another column is another assignment, even for the same function."""

    @classmethod
    def of(cls, game: str, players: list[str], column: str = "") -> "Job":
        """Return the job that a command line asks for."""
        functions = set()
        paths = []
        for player in players:
            path = player
            if function := _FUNCTION.search(player):
                functions.add(function["name"])
                path = player[: function.start()]
            paths.append(os.path.normpath(path))
        return cls(
            game=without_folder(game),
            functions=tuple(sorted(functions)),
            source=" ".join(paths),
            column=" ".join(column.split()),
        )

    @classmethod
    def of_assignment(cls, title: str, hand_ins: list[str], column: str = "") -> "Job":
        """Return the job of marking a whole assignment, which is known by its title."""
        name = " ".join(title.replace("/", " ").split()).replace(_COLUMN, " ")
        source = " ".join(os.path.normpath(path) for path in hand_ins or [os.curdir])
        return cls(f"assignment {name}", source=source, column=" ".join(column.split()))

    @property
    def name(self) -> str:
        """The job's name, such as `nim / best`."""
        return f"{self.game} / {', '.join(self.functions)}" if self.functions else self.game

    def name_for(self, result: Result) -> str:
        """Return the job's name as it is stored with a result.

        If nothing loaded, the function's name may have been mistyped, so it is left out.
        """
        name = self.game if result.status == "not loaded" else self.name
        return f"{name}{_COLUMN}{self.column}" if self.column else name

    def continues(self, stored: str) -> bool:
        """Does this job do again all that the job with the `stored` name did?"""
        stored, _, column = stored.partition(_COLUMN)
        if column and self.column and column.casefold() != self.column.casefold():
            return False
        game, _, functions = stored.partition(" / ")
        earlier = set(functions.split(", ")) if functions else set()
        return game == self.game and earlier <= set(self.functions)


def without_folder(game: str) -> str:
    """Return a game's name; or, for a game in a file, its spec without the file's folder."""
    return Entrant(game, game).moved("").spec


def existing_text(path: Path) -> str:
    """Return the text of a file that an output would replace. Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(_MAX_OUTPUT_BYTES).decode(errors="replace")
    except OSError as error:
        raise TurnkitError(f"Can't read {path}: {error.strerror}. Choose another name.") from error


def refusal(flag: str, path: Path, why: str) -> TurnkitError:
    """Return the error for an output that would replace a file which must be kept."""
    return TurnkitError(f"{flag} would replace {path}, {why}. Choose another name, or remove it.")
