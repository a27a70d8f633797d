"""The everyday parts of `operator`, `functools`, `heapq`, `bisect` and `copy`."""

import bisect
import collections
import copy
import enum
import functools
import heapq
import numbers
import operator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import General, implements, noinline, uncatchable
from turnkit_fast.compiler.library.sorting import may_be_no_order, sorted_by_keys

ATOMS = (numbers.Number, str, frozenset, range, enum.Enum, type(None))
"""What a copy may share with its original."""

implements(operator.add)(lambda x, y: x + y)
implements(operator.sub)(lambda x, y: x - y)
implements(operator.mul)(lambda x, y: x * y)
implements(operator.truediv)(lambda x, y: x / y)
implements(operator.floordiv)(lambda x, y: x // y)
implements(operator.mod)(lambda x, y: x % y)
implements(operator.pow)(lambda x, y: x**y)
implements(operator.and_)(lambda x, y: x & y)
implements(operator.or_)(lambda x, y: x | y)
implements(operator.xor)(lambda x, y: x ^ y)
implements(operator.lshift)(lambda x, y: x << y)
implements(operator.rshift)(lambda x, y: x >> y)
implements(operator.eq)(lambda x, y: x == y)
implements(operator.ne)(lambda x, y: x != y)
implements(operator.lt)(lambda x, y: x < y)
implements(operator.le)(lambda x, y: x <= y)
implements(operator.gt)(lambda x, y: x > y)
implements(operator.ge)(lambda x, y: x >= y)
implements(operator.is_)(lambda x, y: x is y)
implements(operator.is_not)(lambda x, y: x is not y)
implements(operator.pos)(lambda x: +x)
implements(operator.neg)(lambda x: -x)
implements(operator.invert)(lambda x: ~x)
implements(operator.not_)(lambda x: not x)
implements(operator.truth)(lambda x: bool(x))
implements(operator.contains)(lambda items, item: item in items)


@implements(operator.itemgetter)
def itemgetter(*keys: Any) -> Any:
    if not keys:
        raise TypeError
    if len(keys) == 1:
        return lambda items: items[keys[0]]
    return lambda items: tuple([items[key] for key in keys])


@implements(operator.attrgetter)
def attrgetter(name: str, /) -> Any:
    return lambda owner: getattr(owner, name)


@implements(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = NOTHING, /) -> Any:
    total = initial
    for item in items:
        total = item if total is NOTHING else function(total, item)
    if total is NOTHING:
        raise TypeError
    return total


@implements(functools.partial)
def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *rest, **more: function(*first, *rest, **named, **more)


@implements(copy.copy)
def copy_(value: Any) -> Any:
    return primitives.for_each_class(_shallow, value)


def _shallow(value: Any) -> Any:
    if isinstance(value, list | dict | set | collections.deque):
        return value.copy()
    is_kept = isinstance(value, (tuple, *ATOMS))
    return value if is_kept else primitives.copied(value, lambda field: field)


@implements(copy.deepcopy)
def deepcopy(value: Any) -> Any:
    return primitives.for_each_class(_deep, value, {})


def _deep(value: Any, seen: dict[int, None]) -> Any:
    def inner(part: Any) -> Any:
        return primitives.for_each_class(_deep, part, seen)

    if type(value) is frozenset:  # A new one, which may have another order.
        return frozenset([inner(member) for member in value])
    has_parts = primitives.is_mutable(value) or primitives.holds_sets(value)
    if isinstance(value, ATOMS) or (isinstance(value, tuple) and not has_parts):
        return value
    if (address := primitives.address(value)) is not None:
        if address in seen:
            primitives.stop(
                "a deep copy of something that holds one object twice can't be compiled"
            )
        seen[address] = None
    if type(value) is set:
        return {inner(member) for member in value}
    if type(value) is dict:
        return {inner(key): inner(item) for key, item in value.items()}
    if type(value) is not list and type(value) is not tuple:
        return primitives.copied(value, inner)
    return type(value)([inner(item) for item in value])


@uncatchable
def _rise(heap: Any, place: int, item: Any, top: int) -> None:
    while place > top and item < heap[(place - 1) >> 1]:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = item


@noinline
def _sink(heap: Any, top: General, item: Any) -> None:
    """As in CPython, so that the list is the same: the gap goes to a leaf, and the item rises."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], place = heap[child], child
    _rise(heap, place, item, top)


@implements(heapq.heappush)
def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, item, 0)


@implements(heapq.heappop)
def heappop(heap: list[Any], /) -> Any:
    last = heap.pop()
    if not heap:
        return last
    least = heap[0]
    _sink(heap, 0, last)
    return least


@implements(heapq.heapify)
def heapify(heap: list[Any], /) -> None:
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top, heap[top])


@implements(heapq.nsmallest)
def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, False)


@implements(heapq.nlargest)
def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, True)


@uncatchable
def _first_few(count: int, iterable: Any, key: Any, reverse: bool) -> Any:
    items = primitives.started(iterable)
    if count <= 0:
        return []
    pairs = [(item if key is None else key(item), item) for item in items]
    if pairs and may_be_no_order(pairs[0][0]):  # CPython's heap also asks `==`.
        primitives.stop("nsmallest() and nlargest() by such keys can't be compiled; use sorted()")
    return sorted_by_keys(pairs, reverse)[:count]


def _halve(items: Any, goes_left: Any) -> int:
    if isinstance(items, dict | set | frozenset):
        raise TypeError
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if goes_left(items[middle]) else (middle + 1, high)
    return low


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any) -> int:
    return _halve(a, lambda item: not item < x)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any) -> int:
    return _halve(a, lambda item: x < item)


@implements(bisect.insort)
def insort(a: Any, x: Any) -> None:
    a.insert(bisect.bisect_right(a, x), x)
