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
"""All that a seat has seen and done, in order. Textbooks call this its information state."""
SAW, DID = "saw", "did"


class HiddenGame(Rules[State, Move]):
    """A game with hidden cards or simultaneous moves: a `Game`'s five methods, and `observe`.

    Simultaneous moves are ordinary turns, which `observe` hides until all are made. All luck must
    come from `CHANCE`.
    """

    __slots__ = ()

    @abstractmethod
    def observe(self, state: State, seat: int) -> Hashable:
        """Return all that this seat can see now: its *view*, or observation.

        The seat is told nothing else, not even that another seat has moved.
        """

    def render_view(self, view: Any, seat: int) -> str:
        """Return a view as text, for the person in that seat."""
        return str(view)

    def render(self, state: State) -> str:
        """Return the position as text for a spectator, who sees every seat's view."""
        lines = []
        for seat in range(self.seats):
            text = self.render_view(self.observe(state, seat), seat)
            lines.append(f"p{seat + 1}: " + text.replace("\n", "\n    "))
        return "\n".join(lines)


AnyGame = Game[Any, Any] | HiddenGame[Any, Any]
"""The type of a game that may be of either kind. `isinstance(game, HiddenGame)` tells which."""


@attrs.frozen
class Seen:
    """All that a player knows when it is to move."""

    seat: int
    view: Any
    """What `observe` returns for this seat now."""
    moves: tuple[Any, ...]
    """The legal moves."""
    memory: Memory
    """The information set: `("saw", view)` whenever the view changed, and `("did", move)`."""
    names: tuple[str, ...]
    """The name of each of the `moves`."""

    @property
    def news(self) -> list[Any]:
        """The views since the seat's last move, and at least the present one."""
        return views_since_move(self.memory) or [self.view]


def views_since_move(memory: Memory) -> list[Any]:
    """Return the views since a seat's last move, or before its first move all but the first."""
    start = len(memory)
    while start > 1 and memory[start - 1][0] != DID:
        start -= 1
    return [view for _, view in memory[start:]]


def seen_after(seat: int, memory: Memory) -> Seen:
    """Return what a seat knew when this was its memory, for a picture. It lists no moves."""
    view = next(fact for kind, fact in reversed(memory) if kind == SAW)
    return Seen(seat, view, moves=(), memory=memory, names=())


class Memories:
    """Each seat's memory, as a match goes on. So recall is perfect, whatever the views forget."""

    def __init__(self, game: HiddenGame[Any, Any], start: Any) -> None:
        self._game = game
        self._views = [game.observe(start, seat) for seat in range(game.seats)]
        self._entries = [[(SAW, view)] for view in self._views]

    def add(self, mover: int, move: Any, after: Any) -> None:
        """Note a move by the seat `mover`, which led to the state `after`."""
        for seat, entries in enumerate(self._entries):
            if seat == mover:
                entries.append((DID, move))
            view = self._game.observe(after, seat)
            if view != self._views[seat]:
                self._views[seat] = view
                entries.append((SAW, view))

    def of(self, seat: int) -> Memory:
        """Return one seat's memory."""
        return tuple(self._entries[seat])

    def seen(self, state: Any) -> Seen:
        """Return what the seat to move knows. `state` must be the latest position."""
        seat, moves = self._game.turn(state), tuple(self._game.moves(state))
        names = tuple(str(self._game.format_move(state, move)) for move in moves)
        return Seen(seat, self._views[seat], moves, self.of(seat), names)


def odds_of(seen: Seen, answer: Any) -> dict[str, float]:
    """Return the probability that a player's answer gives each move, by name.

    The answer is a move, a move's name, or a mapping from those to probabilities.
    """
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
    """Return the name of the move that an answer is, or names.

    The error lists no legal moves, since they may be the seat's cards.
    """
    wanted = tuple(answer) if type(answer) is list else answer
    for move, name in zip(seen.moves, seen.names, strict=True):
        with contextlib.suppress(Exception):  # Comparing runs the answer's own code.
            if move == wanted and isinstance(move, bool) == isinstance(wanted, bool):
                return name
    if isinstance(answer, str):
        if answer in seen.names:
            return answer
        alike = [name for name in seen.names if name.casefold() == answer.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    raise IllegalMove(f"{not_legal(answer)} Return one of seen.moves.")


def drawn_move(seen: Seen, answer: Any, rng: random.Random) -> Any:
    """Return the move that a player's answer means. If it gave probabilities, one is drawn."""
    probabilities = odds_of(seen, answer)
    (name,) = rng.choices(list(probabilities), list(probabilities.values()))
    return seen.moves[seen.names.index(name)]


def vet_start(game: HiddenGame[Any, Any]) -> None:
    """Refuse a game whose `start` deals at random, as it could be neither solved nor replayed."""
    first = game.start()
    if any(game.start() != first for _ in range(12)):
        raise RuleError(
            f"{type(game).__name__}.start doesn't always return an equal state. Leave the deal to "
            "CHANCE, and make states of tuples or frozen classes."
        )


def perfect_information(game: AnyGame, purpose: str) -> Game[Any, Any]:
    """Return the game, unless it is hidden. The error then begins with `purpose`."""
    if isinstance(game, HiddenGame):
        raise hides_too_much(type(game), purpose)
    return game


def hides_too_much(cls: type, purpose: str) -> Unsupported:
    """Return the error for a hidden game's class, where perfect information is needed."""
    return Unsupported(
        f"{purpose} needs a game of perfect information, and {cls.__name__} hides some. "
        "Try it with engine play, solve or check."
    )
