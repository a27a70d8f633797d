"""numpy's arrays of `float64` and `int64`, of which a compiled function may read single items.

An item is no Python number. Comparing two gives numpy's own kind of bool, for which `True + True`
is `True`, and `sum` adds them in another way. So items have classes of their own here, with only
those operators that give numpy's result. Nothing here imports numpy.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

import attrs

from turnkit_fast.compiler.library import primitives


@attrs.frozen(eq=False)
class Bool:
    """A `numpy.bool`. It can only be tested."""

    value: bool

    def __bool__(self) -> bool:
        return self.value

    def __eq__(self, other: object) -> bool:
        primitives.refuse("comparing numpy's bools, and not bool() of them,")

    def __hash__(self) -> int:
        return hash(self.value)


def _bare(number: Any) -> Any:
    """Return the Python number in an operand."""
    if isinstance(number, Number):
        return number.value
    if not isinstance(number, int | float):
        primitives.stop("an item of a numpy array meets something that is no number")
    return number


def _item(value: Any) -> Any:
    """Return the item that numpy makes of a result. It would let an int wrap around."""
    if isinstance(value, float):
        return Float64(value)
    if not -(2**63) <= value < 2**63:
        primitives.stop("a numpy int overflows")
    return Int64(primitives.within(value, -(2**63), 2**63 - 1))


def _divisor(number: Any) -> Any:
    if not _bare(number):
        primitives.stop("numpy divides by zero")  # That raises nothing.
    return _bare(number)


@attrs.frozen(eq=False)
class Number:
    """What `numpy.float64` and `numpy.int64` have in common."""

    value: Any

    def __add__(self, other: Any) -> Any:
        return _item(self.value + _bare(other))

    def __radd__(self, other: Any) -> Any:
        return _item(_bare(other) + self.value)

    def __sub__(self, other: Any) -> Any:
        return _item(self.value - _bare(other))

    def __rsub__(self, other: Any) -> Any:
        return _item(_bare(other) - self.value)

    def __mul__(self, other: Any) -> Any:
        return _item(self.value * _bare(other))

    def __rmul__(self, other: Any) -> Any:
        return _item(_bare(other) * self.value)

    def __truediv__(self, other: Any) -> Any:
        return _item(self.value / _divisor(other))

    def __rtruediv__(self, other: Any) -> Any:
        return _item(_bare(other) / _divisor(self))

    def __neg__(self) -> Any:
        return _item(-self.value)

    def __abs__(self) -> Any:
        return _item(abs(self.value))

    def __lt__(self, other: Any) -> Bool:
        return Bool(self.value < _bare(other))

    def __le__(self, other: Any) -> Bool:
        return Bool(self.value <= _bare(other))

    def __gt__(self, other: Any) -> Bool:
        return Bool(self.value > _bare(other))

    def __ge__(self, other: Any) -> Bool:
        return Bool(self.value >= _bare(other))

    def __eq__(self, other: object) -> Any:
        return Bool(other is not None and self.value == _bare(other))

    def __ne__(self, other: object) -> Any:
        return Bool(other is None or self.value != _bare(other))

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __int__(self) -> int:
        return int(self.value)


@attrs.frozen(eq=False)
class Float64(Number):
    """A `numpy.float64`."""


@attrs.frozen(eq=False)
class Int64(Number):
    """A `numpy.int64`."""

    def __index__(self) -> int:
        return int(self.value)


class Part:
    """An array, or a part of one such as a row: the `shape` of items that begin at `_start`."""

    def __init__(self, items: tuple[Any, ...], start: int, shape: tuple[int, ...]) -> None:
        self._items = items
        self._start = start
        self.shape = shape

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        for index in range(len(self)):
            yield self[index]

    def __getitem__(self, index: Any) -> Any:
        indexes = index if isinstance(index, tuple) else (index,)
        if not primitives.is_short(indexes) or len(indexes) > len(self.shape):
            primitives.refuse("this index of a numpy array")
        place = 0
        for axis in range(len(self.shape)):
            along = _position(indexes[axis], self.shape[axis]) if axis < len(indexes) else 0
            place = place * self.shape[axis] + along
        if len(indexes) == len(self.shape):
            return _item(self._items[self._start + place])
        return Part(self._items, self._start + place, self.shape[len(indexes) :])

    def _refuse(self, *others: Any) -> NoReturn:
        primitives.refuse("work on a whole numpy array, and not on single items in a loop,")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _refuse
    __matmul__ = __rmatmul__ = __neg__ = __bool__ = __contains__ = __getattr__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __setitem__(self, index: Any, item: Any) -> None:
        primitives.refuse("changing a numpy array, and not a list,")


class Array(Part):
    """A whole array that Python has handed in."""


def _position(index: Any, length: int) -> int:
    """Return the position along one axis that an index means."""
    if isinstance(index, bool) or not isinstance(index, int | Int64):
        primitives.refuse("this index of a numpy array")
    position = int(index)
    if not -length <= position < length:
        raise IndexError
    return position + length if position < 0 else position


ITEMS = {"bool": Bool, "bool_": Bool, "float64": Float64, "int64": Int64}
"""The class here for each of numpy's, by its name. numpy 1 calls its bool `bool_`."""
