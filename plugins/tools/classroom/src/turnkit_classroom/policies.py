"""Lets a `policy(game, state)` written for the six classroom methods play any two-seat game."""

import functools
import inspect
import random
import types
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Game, Unsupported, random_move
from turnkit_classroom.games import SPELLINGS, Coursework, box, unbox

_CLASSROOM_NAMES = {way for ways in SPELLINGS.values() for way in ways}
_TURNKIT_NAMES = {"moves", "apply", "outcome", "turn"}


class SixMethods:
    """A Turnkit game in the classroom form. Anything else is looked up on the game itself."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # such as while it is being copied
            raise AttributeError(name)
        return getattr(self._game, name)

    def startState(self) -> Any:
        return self._past_chance(self._game.start())

    def actions(self, state: Any) -> list[Any]:
        return [] if self.isEnd(state) else list(self._game.moves(state))

    def succ(self, state: Any, action: Any) -> Any:
        if isinstance(action, str) and action not in self._game.moves(state):
            action = self._game.parse_move(state, action)
        return self._past_chance(self._game.apply(state, action))

    def isEnd(self, state: Any) -> bool:
        return self._game.outcome(state) is not None

    def utility(self, state: Any) -> float:
        return (self._game.outcome(state) or [0.0])[0]

    def player(self, state: Any) -> int:
        return 1 if self._game.turn(state) == 0 else -1

    start_state, is_end = startState, isEnd

    def _past_chance(self, state: Any) -> Any:
        """The six methods have no word for chance, so `succ` rolls the dice itself."""
        game = self._game
        while game.outcome(state) is None and game.turn(state) == CHANCE:
            state = game.apply(state, random_move(game, state, random.Random(random.random())))
        return state


def adapt(policy: Any) -> Callable[..., Any] | None:
    if isinstance(policy, type) or not callable(policy) or inspect.isbuiltin(policy):
        return None
    parameters = inspect.signature(policy).parameters.values()
    needed = [p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
    if len(needed) != 2:
        return None
    # Both kinds of player take (game, state), so the methods that it calls tell them apart.
    names = _names_used(policy)
    is_classroom = bool(names & _CLASSROOM_NAMES)
    is_native = bool(names & _TURNKIT_NAMES) and not is_classroom

    @functools.wraps(policy)
    def player(game: Game[Any, Any], state: Any, **options: Any) -> Any:
        if isinstance(game, Coursework) and not is_native:
            return box(policy(game.original, unbox(state), **options))
        if not is_classroom or isinstance(game, Coursework):
            return policy(game, state, **options)
        if game.seats != 2 and not names & _TURNKIT_NAMES:
            raise Unsupported("A classroom policy needs a game with two seats.")
        return policy(SixMethods(game), state, **options)

    return player


def _names_used(policy: Any) -> set[str]:
    """The attributes named by a function, and by the user's own functions and classes it uses."""
    names: set[str] = set()
    seen, todo = set(), [policy]
    while todo:
        thing = todo.pop()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        todo += [
            getattr(thing, link) for link in ("__wrapped__", "__func__") if hasattr(thing, link)
        ]
        if isinstance(thing, functools.partial):
            todo.append(thing.func)
        elif isinstance(thing, types.FunctionType) and _is_users(thing.__module__):
            codes = [thing.__code__]
            for code in codes:
                codes += [const for const in code.co_consts if isinstance(const, types.CodeType)]
                names.update(code.co_names)
                todo += [
                    thing.__globals__[name] for name in code.co_names if name in thing.__globals__
                ]
            todo += inspect.getclosurevars(thing).nonlocals.values()
        elif isinstance(thing, type | types.ModuleType):
            if _is_users(getattr(thing, "__module__", thing.__name__)):
                todo += [item for name, item in vars(thing).items() if name != "__builtins__"]
        elif _is_users(type(thing).__module__):
            todo.append(type(thing))
    return names


def _is_users(module: str | None) -> bool:
    return (module or "").startswith("turnkit_file_")
