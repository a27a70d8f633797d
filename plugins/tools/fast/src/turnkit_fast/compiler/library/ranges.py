"""The class `range`, and the places that a slice picks from a sequence."""

import numbers
from typing import Any

from turnkit_fast.compiler.library.primitives import bare, has_own, is_numpys_number, within
from turnkit_fast.compiler.library.registry import methods_for


def _count(start: int, stop: int, step: int) -> int:
    """Return `len(range(start, stop, step))`."""
    if step > 0:
        return max(0, (stop - start + (step - 1)) // step)
    return max(0, (start - stop - (step + 1)) // -step)


def length(self: Any) -> int:
    """Return the length of a range."""
    return _count(self.start, self.stop, self.step)


def span(count: int, start: Any, stop: Any, step: Any) -> tuple[int, int, int]:
    """Return a slice's first place, number of places and step, in a sequence of `count` items."""
    first, last, step = _bounds(count, start, stop, step)
    return first, _count(first, last, step), step


def _bounds(count: int, start: Any, stop: Any, step: Any) -> tuple[int, int, int]:
    """Return what `slice(start, stop, step).indices(count)` returns."""
    step = 1 if step is None else bare(step)
    if step == 0:
        raise ValueError
    if step > 0:
        first = 0 if start is None else _clipped(start, count, 0, count)
        last = count if stop is None else _clipped(stop, count, 0, count)
    else:
        first = count - 1 if start is None else _clipped(start, count, -1, count - 1)
        last = -1 if stop is None else _clipped(stop, count, -1, count - 1)
    return first, last, step


def _clipped(index: int, count: int, low: int, high: int) -> int:
    """Return a slice's bound as a place from `low` to `high`. A negative one counts backward."""
    return within(max(index + count, low) if index < 0 else min(bare(index), high), low, high)


def sliced(self: Any, start: Any, stop: Any, step: Any) -> range:
    """Return `self[start:stop:step]` for a range."""
    first, last, stride = _bounds(len(self), start, stop, step)
    return range(self.start + first * self.step, self.start + last * self.step, stride * self.step)


@methods_for(range)
class RangeMethods:
    """The operators and methods of `range`."""

    __len__ = length

    def __getitem__(self: Any, index: int) -> int:
        """Return the item at an index, and tell the compiler that it lies within the range."""
        count = len(self)
        if not -count <= index < count:
            raise IndexError
        item = self.start + self.step * (index + count if index < 0 else index)
        return within(item, min(self.start, self.stop), max(self.start, self.stop))

    def __contains__(self: Any, item: Any) -> bool:
        """Return whether the range has an item. For a number, arithmetic tells without a loop."""
        if is_numpys_number(item):
            return item.item() in self
        if not isinstance(item, int | float):
            may_equal = isinstance(item, numbers.Number) or has_own(item, "__eq__")
            return may_equal and any(each == item for each in self)
        is_between = (
            self.start <= item < self.stop if self.step > 0 else self.stop < item <= self.start
        )
        return is_between and (item - self.start) % self.step == 0  # type: ignore[no-any-return]

    def __eq__(self: Any, other: Any) -> Any:
        return tuple(self) == tuple(other) if isinstance(other, range) else NotImplemented

    def index(self: Any, item: float, /) -> int:
        if item not in self:
            raise ValueError
        return int((item - self.start) // self.step)

    def count(self: Any, item: Any) -> int:
        return int(item in self)
