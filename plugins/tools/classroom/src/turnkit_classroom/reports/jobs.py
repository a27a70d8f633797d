"""A job is one function marked in one game. Each output names its job, and only it replaces it."""

import os
import re
from pathlib import Path

import attrs

from turnkit import Entrant, TurnkitError
from turnkit_classroom.results import Result

_FUNCTION = re.compile(r":(\w+)(?::|$)")


@attrs.frozen
class Job:
    game: str
    """Without its options: to mark the same work with more sticks is to mark it again."""
    functions: tuple[str, ...] = ()
    source: str = ""
    """Where the hand-ins came from."""

    @classmethod
    def of(cls, game: str, players: list[str]) -> "Job":
        functions, places = set(), []
        for player in players:
            found = _FUNCTION.search(player)
            if found:
                functions.add(found[1])
            places.append(os.path.normpath(player[: found.start()] if found else player))
        return cls(Entrant(game, game).moved("").spec, tuple(sorted(functions)), " ".join(places))

    @property
    def name(self) -> str:
        return f"{self.game} / {', '.join(self.functions)}" if self.functions else self.game

    def name_for(self, result: Result) -> str:
        """The name to store with a result.

        If nothing loaded, the function's name may have been mistyped, so it is left out.
        """
        return self.game if result.status == "not loaded" else self.name

    def continues(self, stored: str) -> bool:
        """Does this job do again all that the job with the `stored` name did?"""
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


def refusal(flag: str, path: Path, why: str) -> TurnkitError:
    return TurnkitError(f"{flag} would replace {path}, {why}. Choose another name, or remove it.")
