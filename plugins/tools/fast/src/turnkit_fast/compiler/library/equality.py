"""How a container compares its items."""

from typing import Any

from turnkit_fast.compiler.library import primitives


def same_item(one: Any, other: Any) -> bool:
    """Return `one is other or one == other`, which is what lists, tuples, sets and dicts ask.

    Compiled code doesn't know whether two values are one object. That matters only for a value that
    doesn't equal itself, so it stops there.
    """
    if one == other:
        return True
    if primitives.may_have_own(one, "__eq__") and not one == one:  # noqa: SIM201
        primitives.stop("a container that holds a value unequal to itself can't be compiled")
    return False
