"""Lets a `policy(game, state)` written for the six classroom methods play any two-seat game.

A Turnkit bot has the same two parameters. Nothing guesses which kind a function is: it gets a game
that answers to both sets of names.
"""

import functools
import inspect
import random
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Game, Unsupported, random_move
from turnkit_classroom.games import Coursework, box, unbox


class SixMethods:
    """Mixed into a Turnkit game's class. A name that the game has itself stays the game's."""

    __slots__ = ()
    __wrapped__: Game[Any, Any]

    def startState(self) -> Any:
        return _past_chance(self.__wrapped__, self.__wrapped__.start())

    def actions(self, state: Any) -> list[Any]:
        game = self.__wrapped__
        return list(game.moves(state)) if game.outcome(state) is None else []

    def succ(self, state: Any, action: Any) -> Any:
        game = self.__wrapped__
        if isinstance(action, str) and action not in game.moves(state):
            action = game.parse_move(state, action)
        return _past_chance(game, game.apply(state, action))

    def isEnd(self, state: Any) -> bool:
        return self.__wrapped__.outcome(state) is not None

    def utility(self, state: Any) -> float:
        return (self.__wrapped__.outcome(state) or [0.0])[0]

    def player(self, state: Any) -> int:
        if self.__wrapped__.seats > 2:
            raise Unsupported("A classroom policy needs a game with two seats.")
        return 1 if self.__wrapped__.turn(state) == 0 else -1

    start_state, is_end = startState, isEnd


def _past_chance(game: Game[Any, Any], state: Any) -> Any:
    """The six methods have no word for chance, so `succ` rolls the dice itself."""
    while game.outcome(state) is None and game.turn(state) == CHANCE:
        state = game.apply(state, random_move(game, state, random.Random(random.random())))
    return state


def in_both_forms(game: Game[Any, Any]) -> Any:
    """A twin of the game, equal to it and as fast, that also has the six methods."""
    cls = type(game)
    twin: Any = object.__new__(_twin_class(cls))
    if hasattr(game, "__dict__"):
        object.__setattr__(twin, "__dict__", vars(game))
    for name, slot in inspect.getmembers(cls, inspect.ismemberdescriptor):
        if hasattr(game, name):
            slot.__set__(twin, slot.__get__(game))
    object.__setattr__(twin, "__wrapped__", game)
    return twin


@functools.lru_cache(maxsize=32)
def _twin_class(cls: Any) -> type:
    body = {
        "__slots__": ("__wrapped__",),
        "__module__": cls.__module__,
        "__class__": property(lambda self: cls),
        "__eq__": lambda self, other: self.__wrapped__ == getattr(other, "__wrapped__", other),
        "__hash__": lambda self: hash(self.__wrapped__),
        "__reduce_ex__": lambda self, protocol: (in_both_forms, (self.__wrapped__,)),
    }
    return type(cls)(cls.__name__, (cls, SixMethods), body)  # type: ignore[no-any-return]


def adapt(policy: Any) -> Callable[..., Any] | None:
    if isinstance(policy, type) or not callable(policy):
        return None
    try:
        parameters = inspect.signature(policy).parameters.values()
    except ValueError:  # a built-in
        return None
    needed = [p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
    if len(needed) != 2:
        return None
    latest: list[Any] = [None, None]  # a game, and its twin
    is_native = False

    @functools.wraps(policy)
    def player(game: Game[Any, Any], state: Any, **options: Any) -> Any:
        nonlocal is_native, latest
        if not isinstance(game, Coursework):
            pair = latest = latest if latest[0] is game else [game, in_both_forms(game)]
            return policy(pair[1], state, **options)
        if not is_native:
            # On its own class, a policy gets the author's own object. A Turnkit bot soon shows.
            generator = random.getstate()
            try:
                return box(policy(game.original, unbox(state), **options))
            except AttributeError as error:
                if error.obj is not game.original or not hasattr(Game, error.name or ""):
                    raise
            is_native = True
            random.setstate(generator)
        return policy(game, state, **options)

    return player
