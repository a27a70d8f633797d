"""A stable sort: insertion sort for short runs, and then a bottom-up merge sort.

CPython's method is another, but all stable sorts give the same result if `<` is an order.
"""

from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.registry import noinline

RUN = 16
"""So many items are sorted by insertion. Longer runs are merged."""


def sorted_copy(items: Any, reverse: bool) -> Any:
    """Return a list's items in order, in a list that is only to be read."""
    result = primitives.scratch(items)
    _sort(result, _itself, reverse)
    return result


def sorted_by_keys(pairs: Any, reverse: bool) -> Any:
    """Return a new list of the items of these `(key, item)` pairs, in the order of their keys."""
    ordered = primitives.scratch(pairs)
    _sort(ordered, _first, reverse)
    return [pair[1] for pair in ordered]


def _itself(item: Any) -> Any:
    return item


def _first(pair: Any) -> Any:
    return pair[0]


def _precedes(one: Any, other: Any, reverse: bool) -> Any:
    return other < one if reverse else one < other


@noinline
def _sort(items: Any, key: Any, reverse: bool) -> None:
    """Sort a list in place."""
    count = len(items)
    # Insertion sort, within each run.
    for end in range(1, count):
        item = items[end]
        place = end
        while place % RUN and _precedes(key(item), key(items[place - 1]), reverse):
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    # Merge each two neighbouring runs, until one run is the whole list.
    width = RUN
    while width < count:
        runs = list(items)
        for start in range(0, count, 2 * width):
            middle = min(start + width, count)
            end = min(start + 2 * width, count)
            left = start
            right = middle
            for place in range(start, end):
                if left == middle or (
                    right < end and _precedes(key(runs[right]), key(runs[left]), reverse)
                ):
                    items[place] = runs[right]
                    right += 1
                else:
                    items[place] = runs[left]
                    left += 1
        width *= 2
    if count > 1 and may_be_no_order(key(items[0])):
        _check_order(items, key, reverse)


def may_be_no_order(item: Any) -> bool:
    """Return whether `<` on such items is one that an author wrote, or one that compares sets."""
    if primitives.may_have_own(item, "__lt__", "__gt__", "__eq__"):
        return True
    return primitives.holds_sets(item)


def _check_order(items: Any, key: Any, reverse: bool) -> None:
    """Stop, unless the sorted items fall into ranks, and `<` holds just where the rank rises."""
    rank = 0
    ranks = [rank]
    for place in range(1, len(items)):
        if _precedes(key(items[place - 1]), key(items[place]), reverse):
            rank += 1
        ranks.append(rank)
    for one in range(len(items)):
        for other in range(len(items)):
            is_before = bool(_precedes(key(items[one]), key(items[other]), reverse))
            if one != other and is_before != (ranks[one] < ranks[other]):
                primitives.stop("sorting values that `<` puts in no one order can't be compiled")
