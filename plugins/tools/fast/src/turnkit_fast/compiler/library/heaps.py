"""The module `heapq`: a binary heap in a list, with the least item first."""

import heapq
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.registry import General, implements, noinline, uncatchable
from turnkit_fast.compiler.library.sorting import may_be_no_order, sorted_by_keys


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
