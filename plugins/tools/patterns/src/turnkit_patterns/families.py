"""A family of games: one game at each of many sizes, made by varying one of its options."""

import functools
import itertools
import random
from collections.abc import Callable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, AnyGame, Game, LimitReached, Plugins, TurnkitError, Unsupported
from turnkit.toolkit import random_play
from turnkit_patterns.results import Size

MAX_SIZE_COUNT = 1_000_001
"""This allows the sizes from 0 to a million."""
LARGEST_FIRST_SIZE = 100
"""The search for the least size that a game accepts goes no further."""
TRIAL_PLIES = 200

Maker = Callable[..., Any]
"""A function that takes options as keywords, and returns the game."""


@attrs.frozen
class Family:
    """The games that result when one option takes each of the `sizes`."""

    make: Maker
    option: str
    sizes: Sequence[Size]
    """In rising order. Tuples of heaps are in the order of their largest heap."""

    def game(self, size: Size) -> Game[Any, Any]:
        game: Game[Any, Any] = self.make(**{self.option: size})
        return game


def family_of(game: Any, option: str, first: int | None, last: int, plugins: Plugins) -> Family:
    """Return the family whose sizes go from `first`, or the least that works, up to `last`."""
    make = _maker(game, plugins)
    heaps = _number_of_heaps(make, option)

    def check_size(number: int) -> None:
        size = (number,) * heaps if heaps else number
        _check_kind_of_game(make(**{option: size}))

    candidates = range(min(last, LARGEST_FIRST_SIZE) + 1) if first is None else [first]
    reason = ""
    for least in candidates:
        try:
            check_size(least)
        except Unsupported:
            raise
        except TurnkitError as error:
            reason = str(error)
        else:
            break
    else:
        raise TurnkitError(f"{option} can't be varied up to {last:,}. {reason}")

    _check_count(last + 1 - least, heaps)
    check_size(last)
    numbers = range(least, last + 1)
    if not heaps:
        return Family(make, option, numbers)
    return Family(make, option, sorted(itertools.product(numbers, repeat=heaps), key=max))


def _maker(game: Any, plugins: Plugins) -> Maker:
    if isinstance(game, functools.partial):
        return game
    if isinstance(game, Game):
        return functools.partial(plugins.game, type(game), **plugins.options_of(game))
    return functools.partial(plugins.game, game)


def _number_of_heaps(make: Maker, option: str) -> int:
    """Return the length of the option's tuple, or 0 if the option is one number."""
    try:
        value = getattr(make(), option.replace("-", "_"), None)
    except TurnkitError:  # The option that varies may have no default.
        return 0
    return len(value) if isinstance(value, tuple) else 0


def _check_count(numbers: int, heaps: int) -> None:
    """Raise an error if this many numbers, for each of the heaps, make no sizes or too many."""
    message = f"There may be 1 to {MAX_SIZE_COUNT - 1:,} sizes. Choose another --up-to."
    if numbers < 1:
        raise TurnkitError(message)
    if numbers ** max(1, heaps) > MAX_SIZE_COUNT:
        raise LimitReached(message)


def _check_kind_of_game(game: AnyGame) -> None:
    """Raise `Unsupported` for a game in which no seat wins by force."""
    traits = turnkit.traits(game)
    if game.seats != 2 or traits.is_hidden:
        raise Unsupported(
            "A pattern of wins and losses needs two seats, and nothing hidden. Use engine solve "
            "for this game."
        )
    if not traits.has_chance:
        return
    # A game can have the method `chances` and never use it, so see whether chance ever moves.
    for step in random_play(game, random.Random(0), TRIAL_PLIES):
        if game.outcome(step.state) is None and game.turn(step.state) == CHANCE:
            raise Unsupported(
                "This game has chance, so no size is a sure win or a sure loss. Use engine solve "
                "to get the expected payoff."
            )
