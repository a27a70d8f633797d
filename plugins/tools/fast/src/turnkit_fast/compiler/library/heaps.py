"""The module `heapq`: a binary heap in a list, with the least item first."""

import heapq
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.registry import General, implements, noinline, uncatchable
from turnkit_fast.compiler.library.sorting import may_be_no_order, sorted_by_keys


@uncatchable
def _sift_up(heap: Any, place: int, item: Any, top: int) -> None:
    """Put an item into the gap at `place`, or as far above it as it belongs, up to `top`."""
    while place > top and item < heap[(place - 1) >> 1]:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = item


@noinline
def _sift_down(heap: Any, top: General, item: Any) -> None:
    """Put an item into the gap at `top`, or as far below it as it belongs.

    The gap first goes all the way down, and then the item rises. CPython does the same, so the list
    ends up the same.
    """
    place = top
    while True:
        child = 2 * place + 1
        if child >= len(heap):
            break
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    _sift_up(heap, place, item, top)


@implements(heapq.heappush)
def heappush(heap: list[Any], item: Any, /) -> None:
    """Add an item to a heap."""
    heap.append(item)
    _sift_up(heap, len(heap) - 1, item, 0)


@implements(heapq.heappop)
def heappop(heap: list[Any], /) -> Any:
    """Remove and return a heap's least item."""
    last = heap.pop()
    if not heap:
        return last
    least = heap[0]
    _sift_down(heap, 0, last)
    return least


@implements(heapq.heapify)
def heapify(heap: list[Any], /) -> None:
    """Turn a list into a heap, from the bottom up."""
    for top in reversed(range(len(heap) // 2)):
        _sift_down(heap, top, heap[top])


@implements(heapq.nsmallest)
def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, reverse=False)


@implements(heapq.nlargest)
def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, reverse=True)


@uncatchable
def _first_few(count: int, iterable: Any, key: Any, reverse: bool) -> Any:
    """Return the first `count` items of the sorted iterable."""
    items = primitives.started(iterable)
    if count <= 0:
        return []
    pairs = [(item if key is None else key(item), item) for item in items]
    if pairs and may_be_no_order(pairs[0][0]):  # CPython's heap also asks `==`.
        primitives.stop("nsmallest() and nlargest() by such keys can't be compiled; use sorted()")
    return sorted_by_keys(pairs, reverse)[:count]
