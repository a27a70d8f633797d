"""Gives each move of a game a fixed number, which is called an *action*."""

import enum
import itertools
import random
from collections.abc import Callable, Iterator
from numbers import Real
from reprlib import repr as show
from typing import Any

from turnkit import CHANCE, AnyGame, Enumerable, RuleError, Unsupported
from turnkit.toolkit import reachable
from turnkit_learning import sampling
from turnkit_learning.features.inference import attributes_of

MAX_ACTIONS = 100_000
SMALL_GAME = 20_000
"""In a game with no more positions than this, all of them are looked at."""
QUIET_POSITIONS = 10_000
MAX_POSITIONS = 60_000
"""Random games end once so many positions in a row had no new move, or after so many in all."""

_HOW_TO_STATE = (
    "inherit turnkit.Enumerable, and return every move that a seat can make from all_moves(self)"
)


class Actions:
    """A game's moves, in the order of their numbers."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.is_sure = True
        """Whether the list is known to be complete."""
        if isinstance(game, Enumerable):
            self.moves = tuple(itertools.islice(game.all_moves(), MAX_ACTIONS + 1))
            self.origin = "The game lists them in all_moves."
        elif (found := _moves_of_all_positions(game)) is not None:
            self.moves = tuple(sorted(found, key=_sort_key))
            self.origin = "They were found by looking at every position."
        else:
            found, games = _moves_of_random_games(game)
            self.moves = tuple(sorted(found, key=_sort_key))
            self.is_sure = False
            self.origin = (
                f"They were found in {games:,} random games, so a rare move may be missing. "
                f"To be sure, {_HOW_TO_STATE}."
            )
        self.numbers = {move: number for number, move in enumerate(self.moves)}

        name = type(game).__name__
        if not 0 < len(self.moves) <= MAX_ACTIONS:
            raise Unsupported(
                f"An environment needs from 1 to {MAX_ACTIONS:,} different moves, and {name} has "
                f"{'more' if self.moves else 'none'}. A long turn can be split into several moves."
            )
        if len(self.numbers) < len(self.moves):
            raise RuleError(f"{name}.all_moves lists a move twice. List each move once.")
        self.number_of = _numbering(self.numbers)
        self.move_of = _finder_of_moves(self.moves, self.number_of)

    def legal(self, moves: Any) -> dict[int, Any]:
        """Return a position's legal moves by their numbers. None of them is ever left out."""
        numbers = self.numbers
        try:
            return {numbers[move]: move for move in moves}
        except KeyError as error:
            raise self.missing(error.args[0]) from None

    def missing(self, move: Any) -> RuleError:
        """Return the error for a legal move that has no number."""
        problem = f"The move {show(move)} of {type(self.game).__name__} has no action number"
        if isinstance(self.game, Enumerable):
            return RuleError(f"{problem}. Add it to the list that all_moves returns.")
        return RuleError(f"{problem}, as no random game had it. In the game, {_HOW_TO_STATE}.")


class NoNumber(Exception):
    """A legal move, which this holds, has no action."""


# The next two return functions, since the compiler takes what those use to be constant.


def _numbering(numbers: dict[Any, int]) -> Callable[[Any], int]:
    """Return a function from a move to its action, which raises `NoNumber` if there is none."""

    def by_dict(move: Any) -> int:
        number: int = numbers.get(move, -1)
        if number < 0:
            raise NoNumber(move)
        return number

    if any(type(move) is not int for move in numbers) or max(numbers) - min(numbers) > MAX_ACTIONS:
        return by_dict
    lowest: int = min(numbers)
    table = tuple(numbers.get(move, -1) for move in range(lowest, max(numbers) + 1))

    def by_table(move: Any) -> int:
        if isinstance(move, int) and 0 <= move - lowest < len(table) and table[move - lowest] >= 0:
            return table[move - lowest]
        return by_dict(move)

    return by_table


def _finder_of_moves(
    moves: tuple[Any, ...], number_of: Callable[[Any], int]
) -> Callable[[Any, Any, int], Any]:
    """Return a function from a game, a position and a legal action to the move."""

    def from_the_list(game: Any, state: Any, action: int) -> Any:
        return moves[action]

    def from_the_position(game: Any, state: Any, action: int) -> Any:
        """A move of a class may hold more than its `==` compares, so the game's own is needed."""
        return next(move for move in game.moves(state) if number_of(move) == action)

    return from_the_list if all(map(_is_simple, moves)) else from_the_position


def _is_simple(move: Any) -> bool:
    return type(move) in (int, str) or (type(move) is tuple and all(map(_is_simple, move)))


def _moves_at(game: AnyGame, state: Any) -> Any:
    """Return the moves that a seat can make in a position."""
    if game.outcome(state) is not None or game.turn(state) == CHANCE:
        return ()
    return game.moves(state)


def _moves_of_all_positions(game: AnyGame) -> set[Any] | None:
    """Return all the moves of a small game, and None for any other."""
    steps = list(itertools.islice(reachable(game), SMALL_GAME + 1))
    if len(steps) > SMALL_GAME:
        return None
    return {move for step in steps for move in _moves_at(game, step.state)}


def _moves_of_random_games(game: AnyGame) -> tuple[set[Any], int]:
    """Return the moves of some random games, which are always the same, and how many they were."""
    found: set[Any] = set()
    games = last_news = 0
    for count, (games, state) in enumerate(_random_positions(game)):  # noqa: B007
        known = len(found)
        found.update(_moves_at(game, state))
        if len(found) > known:
            last_news = count
        if count > min(MAX_POSITIONS, last_news + QUIET_POSITIONS) or len(found) > MAX_ACTIONS:
            break
    return found, games


def _random_positions(game: AnyGame) -> Iterator[tuple[int, Any]]:
    """Yield positions without end, each with the number of its game."""
    rng = random.Random(0)
    for number in itertools.count(1):
        state = game.start()
        for _ in range(sampling.MAX_PLIES):
            yield number, state
            if game.outcome(state) is not None:
                break
            _, state, _ = sampling.random_step(game, state, rng)


def _sort_key(move: Any) -> tuple[Any, ...]:
    """Return a key by which moves of all kinds are sorted alike in every process."""
    if isinstance(move, enum.Enum):
        return ("name", move.name)
    if isinstance(move, Real):
        return ("number", move)
    if isinstance(move, tuple):
        return ("parts", [_sort_key(part) for part in move])
    if isinstance(move, frozenset):
        return ("set", sorted(map(_sort_key, move)))
    if names := attributes_of(move):
        fields = [_sort_key(getattr(move, name, None)) for name in names]
        return ("record", type(move).__name__, fields)
    return ("text", str(move))
