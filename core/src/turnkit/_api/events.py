"""What the controller announces as a match goes on, and the record that a match leaves."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from turnkit._api.game import seat_name
from turnkit._api.hidden import AnyGame
from turnkit._base.displayed import Displayed

FORMAT = 1
"""The number of the format in which a record is saved."""
SEALED_FORMAT = 2
"""The number of the format of a record whose seed and moves are sealed."""

Ending = Literal["finished", "forfeit", "unfinished", "limit", "interrupted"]
"""The ways in which a match can stop."""


@attrs.frozen
class Cause:
    """Why a player forfeited."""

    kind: str
    """`illegal-move`, `exception`, `time`, `memory`, `crash`, `input`, `output`, `request` (to undo
    or quit) or `not-loaded`. More may be added."""
    message: str
    traceback: str = attrs.field(default="", eq=False, repr=False)
    """The traceback, if the cause is an exception. It is not saved."""


@attrs.frozen
class Stint:
    """A stretch of a match whose moves were not made by the players that the record names."""

    until: int
    """How many moves the match had when this stint ended. It began where the one before ended."""
    players: tuple[str | None, ...]
    """Who sat in each seat. None means that the moves were given, as an opening is."""


@attrs.frozen(repr=False)
class Record(Displayed):
    """A match: enough to replay it or go on with it. Seats count from 0."""

    game: str
    options: Mapping[str, Any]
    players: tuple[str, ...]
    seed: int
    moves: tuple[str, ...] = ()
    payoffs: tuple[float, ...] | None = None
    ending: Ending = "unfinished"
    reason: str = "The match is not finished."
    forfeit: int | None = None
    """The seat that forfeited, if one did."""
    cause: Cause | None = None
    people: tuple[int, ...] = attrs.field(default=(), eq=False)
    """In a hidden game, the seats that people have played."""
    earlier: tuple[Stint, ...] = attrs.field(default=(), eq=False)
    """Who made the first moves, if that was not `players`."""

    def player_of(self, number: int, seat: int) -> str | None:
        """Return who made the move with this number, from 1, for a seat. None for a given move."""
        for stint in self.earlier:
            if number <= stint.until:
                return stint.players[seat]
        return self.players[seat]

    def cut_to(self, count: int) -> "Record":
        """Return the record with only its first `count` moves, as after an undo."""
        earlier = []
        began = 0
        for stint in self.earlier:
            if began < count:
                earlier.append(attrs.evolve(stint, until=min(stint.until, count)))
            began = stint.until
        return attrs.evolve(self, moves=self.moves[:count], earlier=tuple(earlier))

    @property
    def is_secret(self) -> bool:
        """Whether people may yet go on with this hidden match, and so must not see its moves."""
        return bool(self.people) and self.payoffs is None

    def __repr__(self) -> str:
        left_out = ["seed", "moves"] if self.is_secret else ["people"]
        if self.is_secret or not self.earlier:
            left_out.append("earlier")
        names = [field.name for field in attrs.fields(Record) if field.name not in left_out]
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"Record({fields})"

    @property
    def winner(self) -> int | None:
        """The one seat with the highest payoff. A seat that plays alone needs more than 0."""
        if self.payoffs is None:
            return None
        best = max(self.payoffs)
        if self.payoffs.count(best) > 1:
            return None
        if len(self.payoffs) == 1 and best <= 0:
            return None
        return self.payoffs.index(best)

    def to_json(self) -> dict[str, Any]:
        """Return the record as a saved file holds it, with any secret seed and moves sealed."""
        data = self._open_json()
        if not self.is_secret:
            return data
        from turnkit._base.sealing import seal  # Most runs never need it.

        people = [seat_name(seat) for seat in self.people]
        secrets = {"seed": self.seed, "moves": list(self.moves), "people": people}
        if self.earlier:  # It tells how many moves there were.
            secrets["earlier"] = data.pop("earlier")
        sealed = seal(secrets)
        return data | {"format": SEALED_FORMAT, "seed": None, "moves": None, "sealed": sealed}

    def _open_json(self) -> dict[str, Any]:
        """Return the record as JSON data, with nothing sealed."""
        winner = self.winner
        cause = None
        if self.cause:
            cause = {"kind": self.cause.kind, "message": self.cause.message}
        data = {
            "format": FORMAT,
            "game": self.game,
            "options": dict(self.options),
            "players": list(self.players),
            "seed": self.seed,
            "payoffs": None if self.payoffs is None else list(self.payoffs),
            "winner": None if winner is None else seat_name(winner),
            "reason": self.reason,
            "ending": self.ending,
            "forfeit": None if self.forfeit is None else seat_name(self.forfeit),
            "cause": cause,
        }
        if self.earlier:
            data["earlier"] = [
                {"until": stint.until, "players": list(stint.players)} for stint in self.earlier
            ]
        return data | {"moves": list(self.moves)}  # `Saver` needs the moves to come last.


@attrs.frozen
class Event:
    """Something happened, and `state` is the position now. Ignore the kinds you don't know."""

    game: AnyGame
    state: Any


@attrs.frozen
class Started(Event):
    """The players are seated. The record holds any moves that were given beforehand."""

    record: Record


@attrs.frozen
class Moved(Event):
    """A seat, or `CHANCE`, made the match's move number `number`."""

    seat: int
    name: str
    number: int
    notes: Mapping[str, Any]


@attrs.frozen
class Undone(Event):
    """A seat took back the last `count` moves: none, if it had not moved yet."""

    seat: int
    count: int


@attrs.frozen
class Ended(Event):
    """The match is over, finished or not. `players` holds each `Player`, except in a replay."""

    record: Record
    players: tuple[Any, ...] = attrs.field(default=(), eq=False, repr=False)
