"""The rules of a game: five methods that are required, and a few more that are not."""

import inspect
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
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
        def seats(self) -> int: ...
        @property
        def payoff_range(self) -> tuple[float, float] | None: ...

    else:
        seats = 2
        payoff_range = None

    @abstractmethod
    def start(self) -> State:
        """The first position."""

    @abstractmethod
    def turn(self, state: State) -> int:
        """The seat to move: 0, 1, ... or `CHANCE`."""

    @abstractmethod
    def moves(self, state: State) -> Sequence[Move]:
        """The legal moves, likeliest best first. Asked only while a seat is to move."""

    @abstractmethod
    def apply(self, state: State, move: Move) -> State:
        """The position after a legal move. `state` itself must not change."""

    @abstractmethod
    def outcome(self, state: State) -> Sequence[float] | None:
        """None while play goes on, else one finite payoff per seat. The highest wins."""

    def chances(self, state: State) -> Sequence[tuple[Move, float]]:
        """The `(move, probability)` pairs of a position where `turn` is `CHANCE`."""
        raise RuleError(
            f"{type(self).__name__}.turn returned CHANCE, but the game has no chances method. "
            "Add chances(state), which returns (move, probability) pairs."
        )

    def format_move(self, state: State, move: Move) -> str:
        """The move's name, which holds no space or comma. Any sets in `move` arrive sorted."""
        text = ":".join(map(str, move)) if isinstance(move, tuple) else str(move)
        return without_separators(text)

    if not TYPE_CHECKING:
        format_move = LastingName(format_move)

    def parse_move(self, state: State, text: str) -> Move:
        """The legal move of that name. Raises `ValueError` if there is none."""
        wanted = text.strip()
        moves = possible_moves(self, state)
        alike = []
        for move in moves:
            name = self.format_move(state, move)
            if name == wanted:
                return move
            if name.casefold() == wanted.casefold():
                alike.append(move)
        alike = [move for move in moves if was_named(self, state, move, wanted)] or alike
        if len(alike) == 1:
            return alike[0]
        problem = "is ambiguous" if alike else "is not a legal move"
        raise IllegalMove(
            f"'{shorten(wanted)}' {problem} here. {offer(self, state, alike or moves)}"
        )

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        own = inspect.getattr_static(cls, "format_move")
        if inspect.isfunction(own):
            cls.format_move = LastingName(own)  # type: ignore[assignment, method-assign]

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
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
        """What a player function of one argument is given."""
        return state

    def render(self, state: State) -> str:
        """What a person sees."""
        return str(self.view(state))

    def key(self, state: State) -> Hashable:
        """Equal keys promise the same value, length of play and estimate for the seat to move."""
        return state

    def evaluate(self, state: State, seat: int) -> float:
        """An estimate of `seat`'s payoff, for search that is cut short."""
        return 0.0


@runtime_checkable
class Prunable(Protocol[StateIn, MoveOut]):
    """A game that tells the exact solver which moves are worth searching."""

    def promising_moves(self, state: StateIn) -> Sequence[MoveOut]:
        """Some legal moves, likeliest best first. One of them must be a best move: it keeps the
        value, and wins as quickly or loses as slowly as any."""


@runtime_checkable
class Colored(Protocol):
    """A game whose drawing has colours."""

    def colors(self) -> Mapping[str, str]:
        """Characters that `render` uses, each with red, green, yellow, blue, magenta or cyan."""


class CopiesStates:
    """A base for an adapter that hands the author's rules a copy of each state.

    The copy keeps Turnkit's searches right even if those rules change it. It also hides that
    fault from `engine check`, which therefore asks the adapter.
    """

    __slots__ = ()

    def changes_state(self, state: Any, move: Any) -> bool:
        """Whether making this move changes the state that the author's rules are given."""
        raise NotImplementedError


def has_own(game: Rules[Any, Any], method: str) -> bool:
    """Does the game replace this optional method of `Game`?"""
    return getattr(getattr(game, method), "__func__", None) is not getattr(Game, method)


def implements(game: Rules[Any, Any], protocol: type) -> bool:
    """Like `isinstance`, but not fooled by an option or a helper that only shares a name."""
    for name, declared in vars(protocol).items():
        if inspect.isfunction(declared) and not name.startswith("_"):
            try:
                arguments = range(declared.__code__.co_argcount - 1)
                inspect.signature(getattr(game, name)).bind(*arguments)
            except (AttributeError, TypeError):
                return False
            except ValueError:  # A built-in function may not tell its parameters.
                continue
    return True


def moves_to_search(game: Any) -> Callable[[Any], Sequence[Any]]:
    """`promising_moves` if the game has it, else `moves`."""
    name = "promising_moves" if implements(game, Prunable) else "moves"
    chosen: Callable[[Any], Sequence[Any]] = getattr(game, name)
    return chosen


def possible_moves(game: Rules[State, Move], state: State) -> Sequence[Move]:
    """What can happen next in an unfinished position, whether a seat or chance is to move."""
    if game.turn(state) == CHANCE:
        return [move for move, probability in game.chances(state) if probability > 0]
    return game.moves(state)


def offer(game: Rules[State, Move], state: State, moves: Sequence[Move]) -> str:
    """The end of a message about an illegal move: some legal ones, in reading order."""
    names = [game.format_move(state, move) for move in itertools.islice(moves, 200)]
    names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    return f"Choose from: {listing(names)}."


def seat_name(seat: int) -> str:
    return "chance" if seat == CHANCE else f"p{seat + 1}"
