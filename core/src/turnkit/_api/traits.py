"""One record of what kind of game a game is, and which optional methods it has.

An author gives a game an ability by writing a method, or by choosing a base class. This module is
the only place that looks for those. Every algorithm asks `traits(game)` instead.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit._api.game import Colored, Game, Prunable
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.puzzle import InformedPuzzle, Puzzle, Reversible

TOLERANCE = 1e-9
"""Expected values and costs are sums of rounded numbers, so those this close count as equal."""


@attrs.frozen(kw_only=True)
class Traits:
    """What an algorithm needs to know about a game before it starts."""

    is_hidden: bool
    """The game is a `HiddenGame`, so a seat doesn't see the whole state."""
    is_puzzle: bool
    """The game is a `Puzzle`."""
    is_informed: bool
    """The game is an `InformedPuzzle`, so its best solution is the cheapest."""
    has_chance: bool
    """The game has a `chances` method, so `turn` may return `CHANCE`."""
    has_key: bool
    """The game has its own `key`, which says which positions are equivalent."""
    has_evaluation: bool
    """The game has its own `evaluate`."""
    has_promising_moves: bool
    """The game has `promising_moves`, so the exact solver may skip the other moves."""
    has_colors: bool
    """The game has `colors`, for its text in a terminal."""
    has_costs: bool
    """The game is an `InformedPuzzle` with its own `cost`."""
    has_heuristic: bool
    """The game is an `InformedPuzzle` with its own `heuristic`."""
    has_solution: bool
    """The game is a `Puzzle` with its own `solution`."""
    is_reversible: bool
    """The game has `solved_states` and `previous_states`, for a search from both ends."""

    @property
    def tolerance(self) -> float:
        """How close two values must be to count as equal. It is 0 without chance or costs."""
        return TOLERANCE if self.has_chance or self.is_informed else 0.0


def traits(game: AnyGame) -> Traits:
    """Return the traits of a game. This takes some microseconds, so ask before a search."""
    return Traits(
        is_hidden=isinstance(game, HiddenGame),
        is_puzzle=isinstance(game, Puzzle),
        is_informed=isinstance(game, InformedPuzzle),
        has_chance=_overrides(game, Game, "chances") or _overrides(game, HiddenGame, "chances"),
        has_key=_overrides(game, Game, "key"),
        has_evaluation=_overrides(game, Game, "evaluate"),
        has_promising_moves=_follows(game, Prunable),
        has_colors=_follows(game, Colored),
        has_costs=_overrides(game, InformedPuzzle, "cost"),
        has_heuristic=_overrides(game, InformedPuzzle, "heuristic"),
        has_solution=_overrides(game, Puzzle, "solution"),
        is_reversible=_follows(game, Reversible),
    )


def _overrides(game: AnyGame, base: type, method: str) -> bool:
    """Return whether the game inherits `base`, and replaces that class's version of a method."""
    if not isinstance(game, base):
        return False
    function = getattr(getattr(game, method), "__func__", None)
    return function is not getattr(base, method)


def _follows(game: AnyGame, protocol: type) -> bool:
    """Return whether the game has each method of a protocol, with the protocol's parameters.

    `isinstance` compares only the names, so an option called `colors` would fool it.
    """
    for name, declared in vars(protocol).items():
        if name.startswith("_") or not inspect.isfunction(declared):
            continue
        parameters_after_self = declared.__code__.co_argcount - 1
        if not _accepts(getattr(game, name, None), parameters_after_self):
            return False
    return True


def _accepts(method: object, count: int) -> bool:
    """Return whether `method` can be called with that many arguments."""
    if not callable(method):
        return False
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # A built-in function may not tell its parameters.
        return True
    return True


def moves_to_search(game: Game[Any, Any]) -> Callable[[Any], Sequence[Any]]:
    """Return the game's method `promising_moves` if it has that, and else its method `moves`."""
    if isinstance(game, Prunable) and _follows(game, Prunable):
        return game.promising_moves
    return game.moves
