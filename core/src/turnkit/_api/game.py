"""The rules of a game: five methods that are required, and a few more that are not."""

import inspect
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, Generic, Protocol, TypeVar, runtime_checkable

import attrs

from turnkit._api.naming import LastingName, was_named, without_separators
from turnkit._base.errors import IllegalMove, RuleError, TurnkitError
from turnkit._base.text import listing, shorten

State = TypeVar("State")
Move = TypeVar("Move")
StateIn = TypeVar("StateIn", contravariant=True)
MoveOut = TypeVar("MoveOut", covariant=True)

CHANCE: Final = -1
"""What `turn` returns when a die or a deck moves next."""


class Rules(ABC, Generic[State, Move]):
    """What `Game` and `HiddenGame` have in common. Inherit one of those."""

    __slots__ = ()

    if TYPE_CHECKING:  # Read-only, so that a constant, a frozen field or a property may override.

        @property
        def seats(self) -> int:
            """The number of players."""

        @property
        def payoff_range(self) -> tuple[float, float] | None:
            """The least and the greatest payoff, if they are known. They make search quicker."""

    else:
        seats = 2
        payoff_range = None

    @abstractmethod
    def start(self) -> State:
        """Return the first position."""

    @abstractmethod
    def turn(self, state: State) -> int:
        """Return the seat to move: 0 for the first player, 1 for the second, or `CHANCE`."""

    @abstractmethod
    def moves(self, state: State) -> Sequence[Move]:
        """Return the legal moves. This is asked only while a seat is to move.

        Searches try the moves in this order, so they are quicker if good moves come first.
        """

    @abstractmethod
    def apply(self, state: State, move: Move) -> State:
        """Return the position after a legal move. `state` itself must not change."""

    @abstractmethod
    def outcome(self, state: State) -> Sequence[float] | None:
        """Return None while play goes on. At the end, return one finite payoff for each seat.

        The highest payoff wins, so `(1, -1)` is a win for seat 0 and `(0, 0)` is a draw.
        """

    def chances(self, state: State) -> Sequence[tuple[Move, float]]:
        """Return the `(move, probability)` pairs of a position where `turn` is `CHANCE`."""
        raise RuleError(
            f"{type(self).__name__}.turn returned CHANCE, but the game has no chances method. "
            "Add chances(state), which returns (move, probability) pairs."
        )

    def format_move(self, state: State, move: Move) -> str:
        """Return the name that people type for a move. It must hold no space or comma.

        Any sets in `move` arrive sorted, so that the name is the same in every process.
        """
        text = ":".join(map(str, move)) if isinstance(move, tuple) else str(move)
        return without_separators(text)

    if not TYPE_CHECKING:
        format_move = LastingName(format_move)

    def parse_move(self, state: State, text: str) -> Move:
        """Return the legal move of that name. Raise `ValueError` if there is none."""
        wanted = text.strip()
        moves = possible_moves(self, state)
        alike = []  # The moves whose names differ from the text only in case.
        for move in moves:
            name = self.format_move(state, move)
            if name == wanted:
                return move
            if name.casefold() == wanted.casefold():
                alike.append(move)
        # A stored record may name a move as Python printed it, with its sets in another order.
        as_stored = [move for move in moves if was_named(self, state, move, wanted)]
        if as_stored:
            alike = as_stored
        if len(alike) == 1:
            return alike[0]
        problem = "is ambiguous" if alike else "is not a legal move"
        raise IllegalMove(
            f"'{shorten(wanted)}' {problem} here. {offer(self, state, alike or moves)}"
        )

    def __init_subclass__(cls, **keywords: Any) -> None:
        """Wrap an author's own `format_move`, so that it too gets sets in a fixed order."""
        super().__init_subclass__(**keywords)
        own = inspect.getattr_static(cls, "format_move")
        if inspect.isfunction(own):
            cls.format_move = LastingName(own)  # type: ignore[assignment, method-assign]

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        """Refuse an option that has the name of one of the methods above."""
        interface = [base for base in cls.__mro__ if base.__module__.startswith("turnkit._api.")]
        for field in attrs.fields(cls):  # type: ignore[arg-type]
            if any(callable(vars(base).get(field.name)) for base in interface):
                raise TurnkitError(
                    f"The field '{field.name}' of {cls.__name__} hides the method {field.name}(). "
                    f"Rename the field; option(flag='{field.name}') keeps the flag --{field.name}."
                )


class Game(Rules[State, Move]):
    """The rules of a sequential game of perfect information.

    Write a frozen attrs class whose fields are the options. States and moves are immutable,
    hashable values.
    """

    __slots__ = ()

    def view(self, state: State) -> object:
        """Return what a player is given, if it is a function of one argument."""
        return state

    def render(self, state: State) -> str:
        """Return the position as text, for a person."""
        return str(self.view(state))

    def key(self, state: State) -> Hashable:
        """Return a key under which the solver remembers the position, such as its mirror image.

        Positions with equal keys must have the same value, the same length of play and the same
        estimate, for the seat to move.
        """
        return state

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate of `seat`'s payoff. A search uses it where it stops looking ahead."""
        return 0.0


@runtime_checkable
class Prunable(Protocol[StateIn, MoveOut]):
    """A game that tells the exact solver which moves are worth searching."""

    def promising_moves(self, state: StateIn) -> Sequence[MoveOut]:
        """Return some of the legal moves, with the likeliest to be best first.

        One of them must be a best move: it keeps the value, and wins as quickly or loses as
        slowly as any.
        """


@runtime_checkable
class Colored(Protocol):
    """A game whose drawing has colours."""

    def colors(self) -> Mapping[str, str]:
        """Map characters that `render` uses to red, green, yellow, blue, magenta or cyan."""


class CopiesStates:
    """A base for an adapter that hands the author's rules a copy of each state.

    The copy keeps Turnkit's searches right even if those rules change it. It also hides that
    fault from `engine check`, which therefore asks the adapter.
    """

    __slots__ = ()

    def changes_state(self, state: Any, move: Any) -> bool:
        """Return whether making this move changes the state that the author's rules are given."""
        raise NotImplementedError


def possible_moves(game: Rules[State, Move], state: State) -> Sequence[Move]:
    """Return the moves of an unfinished position, whether a seat or chance is to make them."""
    if game.turn(state) == CHANCE:
        return [move for move, probability in game.chances(state) if probability > 0]
    return game.moves(state)


def offer(game: Rules[State, Move], state: State, moves: Sequence[Move]) -> str:
    """Return the end of a message about an illegal move: some legal ones, in reading order."""
    names = [game.format_move(state, move) for move in itertools.islice(moves, 200)]
    # With zeros in front, numbers sort by their size: "a2" comes before "a10".
    names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    return f"Choose from: {listing(names)}."


def seat_name(seat: int) -> str:
    """Return what people call a seat: "p1" for seat 0, and so on."""
    return "chance" if seat == CHANCE else f"p{seat + 1}"
