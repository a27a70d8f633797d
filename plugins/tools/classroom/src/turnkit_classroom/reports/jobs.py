"""A job is one function marked in one game. Each output names its job, and only it replaces it."""

import hashlib
import os
import re
from pathlib import Path

import attrs

from turnkit import Entrant, TurnkitError
from turnkit_classroom.results import Result

_COLUMN = " in column "
_FUNCTION = re.compile(r":(\w+)(?::|$)")


@attrs.frozen
class Job:
    game: str
    """Without its options: to mark the same work with more sticks is to mark it again."""
    functions: tuple[str, ...] = ()
    source: str = ""
    """Where the hand-ins came from."""
    column: str = ""
    """The gradebook's. Another column is another assignment, even with the same function."""

    @classmethod
    def of(cls, game: str, players: list[str], column: str = "") -> "Job":
        functions, places = set(), []
        for player in players:
            found = _FUNCTION.search(player)
            if found:
                functions.add(found[1])
            places.append(os.path.normpath(player[: found.start()] if found else player))
        game = Entrant(game, game).moved("").spec
        return cls(game, tuple(sorted(functions)), " ".join(places), " ".join(column.split()))

    @property
    def name(self) -> str:
        return f"{self.game} / {', '.join(self.functions)}" if self.functions else self.game

    def name_for(self, result: Result) -> str:
        """The name to store with a result.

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


def beginning(path: Path, most: int) -> str:
    """The first bytes of a file, as text. Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(most).decode(errors="replace")
    except OSError as error:
        raise TurnkitError(f"Can't read {path}: {error.strerror}. Choose another name.") from error


def checksum(text: str) -> str:
    """What an output stores to show that it is unedited. No spreadsheet takes it for a number."""
    return "c" + hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def refusal(flag: str, path: Path, why: str) -> TurnkitError:
    return TurnkitError(f"{flag} would replace {path}, {why}. Choose another name, or remove it.")
