"""Can one table serve every size? Only if the size matters to `start` alone.

So the rules are run on a copy of the game in which all that differs between sizes is a tripwire.
If they touch none, their answers hold for every size.
"""

import copy
import inspect
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from turnkit import Game

Path = tuple[str, ...]


class DependsOnSize(BaseException):
    """It is no `Exception`, so that the rules don't catch it."""


def _trip(*_: object) -> NoReturn:
    raise DependsOnSize


_OPERATORS = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
_USES = "getattribute call bool hash eq ne lt le gt ge index int float neg pos abs invert round"
_USES += " len iter getitem contains repr str format"
_NAMES = [*_USES.split(), *(side + name for name in _OPERATORS.split() for side in ("", "r"))]
Tripwire = type("Tripwire", (), {f"__{name}__": _trip for name in _NAMES})


def _parts(thing: Any) -> dict[str, Any] | None:
    """The attributes of one of the author's objects; None for a value, a class or a function."""
    if type(thing).__module__ in ("builtins", "functools") or isinstance(thing, type):
        return None
    slots = (name for cls in type(thing).__mro__ for name in vars(cls).get("__slots__", ()))
    names = [name for name in slots if not name.startswith("__") and hasattr(thing, name)]
    parts = {name: getattr(thing, name) for name in names} | getattr(thing, "__dict__", {})
    return parts if parts and not isinstance(thing, Sequence | dict | set) else None


def differences(one: Any, other: Any, path: Path = ()) -> Iterator[Path]:
    """The attributes, however deep, in which two games differ."""
    if one is other:
        return
    ours, theirs = _parts(one), _parts(other)
    if type(one) is not type(other):  # `is None` would go unnoticed, so rule sharing out.
        yield ()
    elif ours and theirs and ours.keys() == theirs.keys() and len(path) < 4:
        for name in ours:
            yield from differences(ours[name], theirs[name], (*path, name))
    elif not _are_equal(one, other):
        yield path


def _are_equal(one: Any, other: Any) -> bool:
    if inspect.ismethod(one):  # Its object is compared, and copied, where it is kept.
        return one.__func__ is getattr(other, "__func__", None)
    if type(one) is dict:
        return one.keys() == other.keys() and all(_are_equal(one[k], other[k]) for k in one)
    return (one == other) is True


class Shared(Game[Any, Any]):
    """The rules of every size at once. A method raises `DependsOnSize` if there are none such."""

    def __init__(self, game: Game[Any, Any], paths: set[Path]) -> None:
        if () in paths:
            raise DependsOnSize
        try:
            rules = copy.deepcopy(game)
        except Exception:
            raise DependsOnSize from None
        for path in sorted(paths, key=len, reverse=True):
            owner = rules
            for name in path[:-1]:
                owner = getattr(owner, name)
            object.__setattr__(owner, path[-1], Tripwire())
        self._start, self._rules = game.start(), rules
        vars(self).update(payoff_range=rules.payoff_range, key=rules.key)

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
