"""Turnkit's states and moves are hashable values. A course's may be lists, dicts or objects."""

import collections
import copy
from collections.abc import Mapping
from typing import Any

import attrs

_ATOMS = {int, str, float, bool, type(None)}


@attrs.frozen(cache_hash=True, repr=False)
class Boxed:
    """A value that could change, made hashable by a frozen snapshot of its content."""

    value: Any = attrs.field(eq=False)
    snapshot: Any

    def __repr__(self) -> str:
        """As the author of the value knows it, since messages show it."""
        return described(self.value)

    def __str__(self) -> str:
        shows: Any = type(self.value).__str__
        return described(self.value) if shows is object.__str__ else str(self.value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Boxed, (_whole(self.value), self.snapshot)


def described(value: Any) -> str:
    """The value's `repr`; or, where that is a mere address, its class and its plain attributes."""
    if not _shows_as_address(value):
        return repr(value)
    shown = []
    for name, part in getattr(value, "__dict__", {}).items():
        items = part if isinstance(part, list | tuple) else [part]
        if not (name.startswith("_") or any(map(_shows_as_address, items))):
            shown.append(f"{name}={part!r}")
    return f"{type(value).__name__}({', '.join(shown)})"


def _shows_as_address(value: Any) -> bool:
    shows: Any = type(value).__repr__
    return shows is object.__repr__


class UncopiedBox(Boxed):
    """A box that hands out its value itself and no copy, to see whether the rules change it."""


def snapshot(value: Any, within: tuple[int, ...] = ()) -> Any:
    """`within` has the ids of the objects that hold this one, since it may point back at them."""
    if type(value) in _ATOMS:
        return value
    if isinstance(value, list | tuple | collections.deque):
        return tuple([snapshot(item, within) for item in value])
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, bytearray):
        return bytes(value)
    if hasattr(value, "tolist"):
        return snapshot(value.tolist(), within)
    if id(value) in within:
        return within.index(id(value))
    within += (id(value),)
    if isinstance(value, Mapping):
        items = frozenset([(key, snapshot(item, within)) for key, item in value.items()])
        return (items, snapshot(vars(value), within)) if getattr(value, "__dict__", None) else items
    hashing: Any = type(value).__hash__
    if hashing in (None, object.__hash__) and not callable(value):
        state = object.__getstate__(value)  # its __dict__ and its __slots__
        return value if state is None and hashing else snapshot(state, within)
    return value


def box(value: Any) -> Any:
    frozen = snapshot(value)
    try:
        hash(value)
    except TypeError:
        return Boxed(value, frozen)
    return value if frozen == value else Boxed(value, frozen)


def peek(value: Any) -> Any:
    """The original value, for code that only reads it."""
    return value.value if isinstance(value, Boxed) else value


def unbox(value: Any) -> Any:
    """The original value; a copy if it could be changed in place."""
    if isinstance(value, UncopiedBox):
        return value.value
    return copy.deepcopy(_whole(value.value)) if isinstance(value, Boxed) else value


def _whole(value: Any) -> Any:
    """Copying or pickling a `defaultdict` drops its attributes, and aima's boards have some."""
    is_fragile = isinstance(value, collections.defaultdict) and hasattr(value, "__dict__")
    return _Parts(value) if is_fragile else value


@attrs.frozen
class _Parts:
    board: Any

    def __reduce__(self) -> tuple[Any, ...]:
        board = self.board
        return _rebuilt, (type(board), board.default_factory, dict(board), vars(board))


def _rebuilt(cls: Any, factory: Any, items: dict[Any, Any], attributes: dict[str, Any]) -> Any:
    board = cls.__new__(cls)
    collections.defaultdict.__init__(board, factory, items)
    vars(board).update(attributes)
    return board
