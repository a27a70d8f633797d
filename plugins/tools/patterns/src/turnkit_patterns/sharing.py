"""Lets one table of solved positions serve every size of a game, where that is sound.

It is sound only if the size matters to `start` alone. So the rules are run on a copy of the game in
which each attribute that differs between sizes is a tripwire, an object that raises an exception
at any use. If the rules touch no tripwire, their answers hold for every size.
"""

import copy
import inspect
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from turnkit import Game

Path = tuple[str, ...]
"""The names that lead to an attribute: `("board", "width")` stands for `game.board.width`."""

WHOLE_GAME: Path = ()
MAX_DEPTH = 4


class DependsOnSize(BaseException):
    """The rules have used the size. This is no `Exception`, so that the rules don't catch it."""


def _trip(*_: object) -> NoReturn:
    raise DependsOnSize


def _special_methods() -> list[str]:
    """Return the names of the methods through which Python code can use an object."""
    basics = ["getattribute", "call", "bool", "hash", "repr", "str", "format"]
    comparisons = ["eq", "ne", "lt", "le", "gt", "ge"]
    as_number = ["index", "int", "float", "neg", "pos", "abs", "invert", "round"]
    as_container = ["len", "iter", "getitem", "contains"]
    arithmetic = ["add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow"]
    bitwise = ["lshift", "rshift", "and", "or", "xor"]
    reflected = [f"r{name}" for name in arithmetic + bitwise]  # For `1 + tripwire`, and so on.
    names = basics + comparisons + as_number + as_container + arithmetic + bitwise + reflected
    return [f"__{name}__" for name in names]


Tripwire = type("Tripwire", (), dict.fromkeys(_special_methods(), _trip))


def differences(one: Any, other: Any, path: Path = WHOLE_GAME) -> Iterator[Path]:
    """Yield the path of each attribute in which two games differ, also inside their objects."""
    if one is other:
        return
    if type(one) is not type(other):
        # No tripwire notices a test such as `is None`, so nothing can be shared.
        yield WHOLE_GAME
        return
    ours, theirs = _attributes(one), _attributes(other)
    if ours and ours.keys() == theirs.keys() and len(path) < MAX_DEPTH:
        for name in ours:
            yield from differences(ours[name], theirs[name], (*path, name))
    elif not _are_equal(one, other):
        yield path


def _attributes(thing: Any) -> dict[str, Any]:
    """Return the attributes of one of the author's objects. Anything else is compared whole."""
    if type(thing).__module__ in ("builtins", "functools"):
        return {}
    if isinstance(thing, type | Sequence | dict | set):
        return {}
    attributes = {}
    for cls in type(thing).__mro__:
        for name in vars(cls).get("__slots__", ()):
            if not name.startswith("__") and hasattr(thing, name):
                attributes[name] = getattr(thing, name)
    attributes.update(getattr(thing, "__dict__", {}))
    return attributes


def _are_equal(one: Any, other: Any) -> bool:
    if inspect.ismethod(one):  # The method's object is compared, and copied, where it is kept.
        return one.__func__ is getattr(other, "__func__", None)
    if type(one) is dict:
        return one.keys() == other.keys() and all(_are_equal(one[key], other[key]) for key in one)
    return (one == other) is True  # Comparing two numpy arrays gives an array, and no answer.


class SharedRules(Game[Any, Any]):
    """The rules of every size at once. A method raises `DependsOnSize` if it would need a size."""

    def __init__(self, game: Game[Any, Any], differing: set[Path]) -> None:
        self._rules = _with_tripwires(game, differing)
        self._start = game.start()
        vars(self).update(payoff_range=self._rules.payoff_range, key=self._rules.key)

    def start(self) -> Any:
        return self._start

    def turn(self, state: Any) -> int:
        return self._rules.turn(state)

    def moves(self, state: Any) -> Sequence[Any]:
        return self._rules.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self._rules.apply(state, move)

    def outcome(self, state: Any) -> Sequence[float] | None:
        return self._rules.outcome(state)


def _with_tripwires(game: Game[Any, Any], paths: set[Path]) -> Game[Any, Any]:
    """Return a copy of the game that has a tripwire at each of the paths."""
    if WHOLE_GAME in paths:
        raise DependsOnSize
    try:
        rules = copy.deepcopy(game)
    except Exception:
        raise DependsOnSize from None
    for path in sorted(paths, key=len, reverse=True):  # The way to a deep path must still be free.
        owner = rules
        for name in path[:-1]:
            owner = getattr(owner, name)
        object.__setattr__(owner, path[-1], Tripwire())  # This works on a frozen object too.
    return rules
