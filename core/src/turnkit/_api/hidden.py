"""Games in which a seat doesn't see everything, and what it does see."""

import contextlib
import math
import random
from abc import abstractmethod
from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import attrs

from turnkit._api.game import Game, Move, Rules, State
from turnkit._api.moves import not_legal
from turnkit._base.errors import IllegalMove, RuleError, Unsupported

Memory = tuple[tuple[str, Any], ...]
SAW, DID = "saw", "did"


class HiddenGame(Rules[State, Move]):
    """A game with hidden cards or simultaneous moves: a `Game`'s five methods, and `observe`.

    Simultaneous moves are ordinary turns, which `observe` hides until all are made. All luck must
    come from `CHANCE`.
    """

    __slots__ = ()

    @abstractmethod
    def observe(self, state: State, seat: int) -> Hashable:
        """All that this seat can see now. It is told nothing else, not even of another's move."""

    def render_view(self, view: Any, seat: int) -> str:
        """What a person in this seat sees. It has only the view, so it can give nothing away."""
        return str(view)

    def render(self, state: State) -> str:
        """What a spectator sees."""
        views = [self.render_view(self.observe(state, seat), seat) for seat in range(self.seats)]
        return "\n".join(f"p{n}: " + v.replace("\n", "\n    ") for n, v in enumerate(views, 1))


AnyGame = Game[Any, Any] | HiddenGame[Any, Any]
"""The type of a game that may be of either kind. `isinstance(game, HiddenGame)` tells which."""


@attrs.frozen
class Seen:
    """All that a player knows when it is to move."""

    seat: int
    view: Any
    moves: tuple[Any, ...]
    memory: Memory
    """The information set: `("saw", view)` whenever the view changed, and `("did", move)`."""
    names: tuple[str, ...]
    """Those of the `moves`."""

    @property
    def news(self) -> list[Any]:
        """The views since its last move, and at least the present one."""
        return views_since_move(self.memory) or [self.view]


def views_since_move(memory: Memory) -> list[Any]:
    """Before its first move, all but the view that it began with."""
    last = next((i for i in reversed(range(len(memory))) if memory[i][0] == DID), 0)
    return [view for _, view in memory[last + 1 :]]


class Memories:
    """Each seat's memory, as a match goes on. So recall is perfect, whatever the views forget."""

    def __init__(self, game: HiddenGame[Any, Any], start: Any) -> None:
        self._game = game
        self._views = [game.observe(start, seat) for seat in range(game.seats)]
        self._entries = [[(SAW, view)] for view in self._views]

    def add(self, mover: int, move: Any, after: Any) -> None:
        for seat, entries in enumerate(self._entries):
            if seat == mover:
                entries.append((DID, move))
            if (view := self._game.observe(after, seat)) != self._views[seat]:
                self._views[seat] = view
                entries.append((SAW, view))

    def of(self, seat: int) -> Memory:
        return tuple(self._entries[seat])

    def seen(self, state: Any) -> Seen:
        """By the seat to move in `state`, which must be the latest position."""
        seat, moves = self._game.turn(state), tuple(self._game.moves(state))
        names = tuple(str(self._game.format_move(state, move)) for move in moves)
        return Seen(seat, self._views[seat], moves, self.of(seat), names)


def odds_of(seen: Seen, answer: Any) -> dict[str, float]:
    """By name, for an answer that is a move, its name, or a mapping from those to probabilities."""
    if not isinstance(answer, Mapping):
        return {_name_of(seen, answer): 1.0}
    weights: list[Any] = list(answer.values())
    are_numbers = all(isinstance(weight, Real) for weight in weights)
    if not (are_numbers and 0 < sum(weights) < math.inf and min(weights) >= 0):
        raise IllegalMove("Probabilities must be numbers, none below 0 and some above.")
    odds, total = dict[str, float](), sum(weights)
    for move, weight in answer.items():
        if weight > 0:
            name = _name_of(seen, move)
            odds[name] = odds.get(name, 0.0) + float(weight / total)
    return odds


def _name_of(seen: Seen, answer: Any) -> str:
    """The message lists no legal moves, since they may be the seat's cards."""
    wanted = tuple(answer) if type(answer) is list else answer
    for move, name in zip(seen.moves, seen.names, strict=True):
        with contextlib.suppress(Exception):  # Comparing runs the answer's own code.
            if move == wanted and isinstance(move, bool) == isinstance(wanted, bool):
                return name
    if isinstance(answer, str):
        alike = [name for name in seen.names if name.casefold() == answer.strip().casefold()]
        if answer in seen.names or len(alike) == 1:
            return answer if answer in seen.names else alike[0]
    raise IllegalMove(f"{not_legal(answer)} Return one of seen.moves.")


def drawn_move(seen: Seen, answer: Any, rng: random.Random) -> Any:
    odds = odds_of(seen, answer)
    return seen.moves[seen.names.index(rng.choices(list(odds), list(odds.values()))[0])]


def vet_start(game: HiddenGame[Any, Any]) -> None:
    """A deal that `start` makes could be neither solved nor replayed."""
    first = game.start()
    if any(game.start() != first for _ in range(12)):
        raise RuleError(
            f"{type(game).__name__}.start doesn't always return an equal state. Leave the deal to "
            "CHANCE, and make states of tuples or frozen classes."
        )


def needs_everything(what: str, game: object) -> None:
    """Refuses a hidden game, or its class."""
    if issubclass(cls := game if isinstance(game, type) else type(game), HiddenGame):
        raise Unsupported(
            f"{what} needs a game of perfect information, and {cls.__name__} hides some. "
            "Try it with engine play, solve or check."
        )
