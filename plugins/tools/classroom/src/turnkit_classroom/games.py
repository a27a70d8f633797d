"""Makes a Turnkit game of a class with `startState`, `actions`, `succ`, `isEnd`, `utility` and
`player`. Its players are +1 and -1, and its utility is from +1's side."""

import copy
import inspect
import math
import random
from collections.abc import Sequence
from typing import Any

import attrs

from turnkit import Game, TurnkitError, Unsupported
from turnkit.toolkit import options_class, random_play

SPELLINGS = {
    "startState": ("startState", "start_state"),
    "actions": ("actions",),
    "succ": ("succ",),
    "isEnd": ("isEnd", "is_end"),
    "utility": ("utility",),
    "player": ("player",),
}
HUGE = 1e9
"""Stands for an infinite utility in a game whose usual utilities are finite."""


@attrs.frozen
class Boxed:
    """A list, dict or plain object, made hashable by a frozen picture of its content."""

    value: Any = attrs.field(eq=False)
    picture: Any = attrs.field(repr=False)

    def __str__(self) -> str:
        return str(self.value)


def _picture(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_picture, value))
    if isinstance(value, dict):
        return frozenset((key, _picture(item)) for key, item in value.items())
    if isinstance(value, set):
        return frozenset(value)
    if hasattr(value, "tolist"):
        return _picture(value.tolist())
    hashing: Any = type(value).__hash__
    by_identity = hashing in (None, object.__hash__)
    return _picture(vars(value)) if by_identity and hasattr(value, "__dict__") else value


def box(value: Any) -> Any:
    try:
        picture = _picture(value)
        hash(value)
        return value if picture == value else Boxed(value, picture)
    except TypeError:
        return Boxed(value, _picture(value))


def unbox(value: Any) -> Any:
    """The original value; a copy if it could be changed in place."""
    return copy.deepcopy(value.value) if isinstance(value, Boxed) else value


@attrs.frozen(slots=False)
class Coursework(Game[Any, Any]):
    """The base of every adapted class. A subclass's fields are the constructor's arguments."""

    _source: Any = attrs.field(init=False, default=None, repr=False, eq=False)
    _methods: dict[str, Any] = attrs.field(init=False, factory=dict, repr=False, eq=False)

    def build(self) -> Any:
        raise NotImplementedError

    @property
    def original(self) -> Any:
        return self._source

    def __attrs_post_init__(self) -> None:
        source = self.build()
        object.__setattr__(self, "_source", source)
        for method, spellings in SPELLINGS.items():
            self._methods[method] = next(
                getattr(source, s) for s in spellings if hasattr(source, s)
            )
        # Payoffs must be finite. Where wins are infinite they become 1, and all else is rescaled to
        # lie between, in the same order. A few random games tell which kind of game this is.
        vars(self)["_is_rescaled"] = False
        utilities = self._sample_utilities()
        is_rescaled = any(map(math.isinf, utilities))
        vars(self).update(
            _is_rescaled=is_rescaled, payoff_range=(-1.0, 1.0) if is_rescaled else None
        )

    def _sample_utilities(self) -> list[float]:
        rng, utilities = random.Random(0), []
        for _ in range(10):
            *_, last = random_play(self, rng, 1999)
            if self._call("isEnd", last.state):
                utilities.append(self._call("utility", last.state))
        return utilities

    def _call(self, method: str, state: Any) -> Any:
        return self._methods[method](state.value if isinstance(state, Boxed) else state)

    def start(self) -> Any:
        return box(self._methods["startState"]())

    def turn(self, state: Any) -> int:
        player = self._call("player", state)
        if player not in (1, -1) and not self._call("isEnd", state):
            raise TurnkitError(f"player() returned {player!r}. The players must be +1 and -1.")
        return 0 if player == 1 else 1

    def moves(self, state: Any) -> Sequence[Any]:
        actions = self._call("actions", state)
        return [
            box(a) for a in (sorted(actions, key=repr) if isinstance(actions, set) else actions)
        ]

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._methods["succ"](unbox(state), unbox(move)))

    def outcome(self, state: Any) -> tuple[float, float] | None:
        if not self._call("isEnd", state):
            return None
        utility = float(self._call("utility", state))
        if math.isinf(utility):
            utility = math.copysign(1.0 if vars(self)["_is_rescaled"] else HUGE, utility)
        elif vars(self)["_is_rescaled"]:
            utility /= 1 + abs(utility)
        return (utility, -utility)

    def view(self, state: Any) -> Any:
        return unbox(state)

    def format_move(self, state: Any, move: Any) -> str:
        return super().format_move(state, move.picture if isinstance(move, Boxed) else move)


def adapt(thing: Any) -> type | None:
    cls = thing if isinstance(thing, type) else type(thing)
    if issubclass(cls, Game):
        return None
    absent = [
        name for name, ways in SPELLINGS.items() if not any(hasattr(cls, way) for way in ways)
    ]
    if len(absent) > 3:
        return None
    if absent:
        raise Unsupported(f"{cls.__name__} is nearly a classroom game. Add {', '.join(absent)}.")
    details: Any = {"doc": cls.__doc__ or "A classroom game.", "module": cls.__module__}
    if thing is not cls:
        return options_class(cls.__name__, Coursework, [], build=lambda self: thing, **details)
    parameters = [
        p.replace(annotation=_kind_of(p.default)) if p.annotation is p.empty else p
        for p in inspect.signature(cls).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    return options_class(
        cls.__name__, Coursework, parameters, build=lambda self: cls(**self.arguments()), **details
    )


def _kind_of(default: Any) -> Any:
    if isinstance(default, list | tuple):
        return tuple
    return type(default) if isinstance(default, bool | float | str) else Any
