"""Boxes, which make a course's states and moves hashable.

Turnkit's states and moves are hashable values, while a course's may be lists, dicts or objects.
A box holds such a value together with a *snapshot*: an immutable copy of its content, by which
boxes are compared and hashed.
"""

import collections
import copy
from collections.abc import Mapping
from typing import Any

import attrs

from turnkit_classroom.wording import is_opaque

_ATOMS = {int, str, float, bool, type(None)}
"""The types whose values are their own snapshots."""


@attrs.frozen(cache_hash=True, repr=False)
class Boxed:
    """A value that could change, made hashable by a frozen snapshot of its content."""

    value: Any = attrs.field(eq=False)
    snapshot: Any

    def __repr__(self) -> str:
        """Return the value as its author knows it, since messages show it."""
        return described(self.value)

    def __str__(self) -> str:
        str_method: Any = type(self.value).__str__
        return described(self.value) if str_method is object.__str__ else str(self.value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Boxed, (_copyable(self.value), self.snapshot)


def described(value: Any) -> str:
    """Return the value's `repr`; or, if that is a mere address, its class and plain attributes."""
    if not is_opaque(value):
        return repr(value)
    shown = []
    for name, part in getattr(value, "__dict__", {}).items():
        items = part if isinstance(part, list | tuple) else [part]
        if not (name.startswith("_") or any(map(is_opaque, items))):
            shown.append(f"{name}={part!r}")
    return f"{type(value).__name__}({', '.join(shown)})"


class UncopiedBox(Boxed):
    """A box that hands out its value itself and no copy, to see whether the rules change it."""


def snapshot(value: Any, within: tuple[int, ...] = ()) -> Any:
    """Return a hashable copy of a value's content, made of tuples and frozen sets.

    `within` has the ids of the objects that hold this one, since it may point back at them.
    """
    if type(value) in _ATOMS:
        return value
    if isinstance(value, list | tuple | collections.deque):
        return tuple([snapshot(item, within) for item in value])
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, bytearray):
        return bytes(value)
    if hasattr(value, "tolist"):  # a numpy array
        return snapshot(value.tolist(), within)
    if id(value) in within:
        return within.index(id(value))
    within += (id(value),)
    if isinstance(value, Mapping):
        items = frozenset([(key, snapshot(item, within)) for key, item in value.items()])
        if getattr(value, "__dict__", None):  # aima's boards are dicts with attributes.
            return items, snapshot(vars(value), within)
        return items
    hash_method: Any = type(value).__hash__
    is_hashed_by_content = hash_method not in (None, object.__hash__)
    if is_hashed_by_content or callable(value):
        return value
    attributes = object.__getstate__(value)  # its __dict__ and its __slots__
    if attributes is None and hash_method is not None:
        return value  # A bare marker, such as `EMPTY = object()`, has only its identity.
    return snapshot(attributes, within)


def box(value: Any) -> Any:
    """Return a value as it is if it is hashed by its content, and else in a box."""
    frozen = snapshot(value)
    try:
        hash(value)
    except TypeError:
        return Boxed(value, frozen)
    return value if frozen == value else Boxed(value, frozen)


def peek(value: Any) -> Any:
    """Return a box's own value, for code that only reads it. Anything else stays as it is."""
    return value.value if isinstance(value, Boxed) else value


def unbox(value: Any) -> Any:
    """Return a copy of a box's value, for code that may change it. Anything else stays as it is."""
    if isinstance(value, UncopiedBox):
        return value.value
    return copy.deepcopy(_copyable(value.value)) if isinstance(value, Boxed) else value


def _copyable(value: Any) -> Any:
    """Return the value, or a stand-in whose copy is a whole copy of the value.

    Copying or pickling a `defaultdict` drops its attributes, and aima's boards have some.
    """
    is_fragile = isinstance(value, collections.defaultdict) and hasattr(value, "__dict__")
    return _DefaultDictCopier(value) if is_fragile else value


@attrs.frozen
class _DefaultDictCopier:
    """Turns into a `defaultdict` with its attributes when it is copied or pickled."""

    board: Any

    def __reduce__(self) -> tuple[Any, ...]:
        board = self.board
        return _rebuilt, (type(board), board.default_factory, dict(board), vars(board))


def _rebuilt(cls: Any, factory: Any, items: dict[Any, Any], attributes: dict[str, Any]) -> Any:
    """Return a `defaultdict` of a subclass, without calling that subclass's constructor."""
    board = cls.__new__(cls)
    collections.defaultdict.__init__(board, factory, items)
    vars(board).update(attributes)
    return board
