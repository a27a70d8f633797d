"""A match's sheet: all that is kept of it besides its moves.

A browser proves who it is with a token, which is a random text. The browser that opens a table
gets the host's token. A guest exchanges an invitation for a token of its own.
"""

import secrets
from typing import Any

import attrs

PERSON = "human"
"""The name under which a record knows a person."""
SOLVER = "solver"
"""The name for the moves that the button Solve has made."""
DEFAULT_PACE = 0.8


def new_token() -> str:
    return secrets.token_urlsafe(16)


@attrs.define
class Occupant:
    """Whoever sits in one seat: a bot, a person at a browser, or just a name from a record."""

    name: str
    bot: dict[str, Any] | None = None
    """For a bot, its `name` in the catalogue and the `options` that were chosen."""
    token: str = ""
    """The token of the browser that moves for this seat."""
    invitation: str = ""
    """A secret that can be exchanged, once, for the seat."""
    has_left: bool = False

    @property
    def is_bot(self) -> bool:
        return self.bot is not None


@attrs.define
class Sheet:
    """The store keeps these fields as JSON. To change them is to change the store's format."""

    game: str
    """The game's name in the catalogue."""
    options: dict[str, Any]
    seed: int
    host: str
    """The token of the browser that opened the table, unless that browser has deleted the match."""
    occupants: list[Occupant]
    held_moves: dict[str, str] = attrs.Factory(dict)
    """In a simultaneous move, the choices that wait for an earlier seat's, by the seat's number."""
    pace: float = DEFAULT_PACE
    """The least number of seconds that an automatic move takes."""
    is_paused: bool = False
    forfeit: dict[str, Any] | None = None
    """The match's record, if it has ended by a forfeit. Any other ending follows from the moves."""
    rematch: str = ""
    """The id of the match that "Play again" has opened."""

    # The home page lists matches by these, without loading their games.
    waits_for: list[int] = attrs.Factory(list)
    """The seats that may choose now."""
    is_over: bool = False
    payoffs: list[float] | None = None

    def seats_of(self, token: str) -> list[int]:
        """Return the seats that a browser moves for."""
        return [seat for seat, each in enumerate(self.occupants) if token and each.token == token]

    def admits(self, token: str) -> bool:
        """Return whether a browser hosts this match or plays in it."""
        return bool(token) and (token == self.host or bool(self.seats_of(token)))

    def remove(self, token: str) -> None:
        """Take a browser out of the match. If it is the host, its unused links stop working."""
        for occupant in self.occupants:
            if occupant.token == token or (token == self.host and occupant.invitation):
                occupant.token = occupant.invitation = ""
                occupant.has_left = True
        if token == self.host:
            self.host = ""

    @property
    def is_abandoned(self) -> bool:
        """Whether no browser can reach the match any more."""
        return not self.host and not any(occupant.token for occupant in self.occupants)
