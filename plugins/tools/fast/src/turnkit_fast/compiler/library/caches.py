"""Checks on the arguments of a cached function.

Python's cache answers a call with the result of the first call that had equal arguments. Compiled
code calls the function itself. The two agree as long as equal arguments give the same result.
"""

import math
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import hash_of


def stop_unless_in_usual_form(argument: Any) -> None:
    """Stop for an argument that equals another one, though a function can tell the two apart.

    For example, -0.0 equals 0.0, and any empty range equals any other.
    """
    primitives.for_each_class(_stop_unless_in_usual_form, argument)


def _stop_unless_in_usual_form(argument: Any) -> None:
    """Check an argument of one known class, and all its parts."""
    if isinstance(argument, float):
        if argument == 0 and math.copysign(1, argument) < 0:
            primitives.stop("giving -0.0 to a cached function can't be compiled")
    elif isinstance(argument, range):
        if argument.step != 1 or not argument:
            primitives.stop("a cache takes this range for an equal one; pass its start and stop")
    elif isinstance(argument, frozenset):
        for member in primitives.members_of(argument):
            stop_unless_in_usual_form(member)
    elif argument is not None and not isinstance(argument, int | str):
        for part in primitives.compared(argument):
            stop_unless_in_usual_form(part)


def in_standard_order(argument: Any) -> Any:
    """Return an equal value, whose sets have an order that follows from their members alone.

    If every call gives the result that these values give, then all equal arguments give one result.
    """
    if not primitives.holds_ordered_sets(argument):
        return argument
    return primitives.for_each_class(_in_standard_order, argument)


def _in_standard_order(argument: Any) -> Any:
    """Return `in_standard_order` of a value of one known class."""
    if not primitives.holds_ordered_sets(argument):
        return argument
    if isinstance(argument, frozenset):
        members = [in_standard_order(member) for member in primitives.members_of(argument)]
        return frozenset(sorted(members, key=hash_of))
    if type(argument) is not tuple:
        return primitives.copied(argument, in_standard_order)
    if primitives.is_short(argument):
        return _each_in_standard_order(argument)
    return tuple([in_standard_order(item) for item in argument])


def _each_in_standard_order(items: Any) -> Any:
    """Return a short tuple's items in standard order. Unlike a loop, this keeps each one's type."""
    if not items:
        return ()
    return (in_standard_order(items[0]), *_each_in_standard_order(items[1:]))


def are_alike(result: Any, standard: Any) -> bool:
    """Return whether two results are equal, and give their members in the same order."""
    return bool(result == standard) and _have_one_order(result, standard)


def have_same_items(result: Any, standard: Any) -> bool:
    """Return whether two sequences have the same items, in any order."""
    return bool(result == standard) or sorted(result) == sorted(standard)


def _have_one_order(one: Any, other: Any) -> bool:
    """Return whether the sets and dicts in two equal values have the same order."""
    return primitives.for_each_class(_compare_orders, one, other)  # type: ignore[no-any-return]


def _compare_orders(one: Any, other: Any) -> bool:
    """Return `_have_one_order` for two values of known classes."""
    if type(one) is not type(other):
        return False
    if isinstance(one, set | frozenset) and not primitives.keeps_order(one):
        return True
    if not (primitives.is_mutable(one) or primitives.holds_sets(one)):
        return bool(one == other)
    pairs = zip(_parts(one), _parts(other), strict=True)
    return all(mine == theirs and _have_one_order(mine, theirs) for mine, theirs in pairs)


def _parts(value: Any) -> Any:
    """Return the items of a container in their order, or the compared fields of an instance."""
    if isinstance(value, dict):
        return list(value.items())
    is_container = isinstance(value, tuple | list | set | frozenset)
    return list(value) if is_container else primitives.compared(value)
