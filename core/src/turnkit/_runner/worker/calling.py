"""Calls a function that is not a player, and makes JSON data of its result."""

import itertools
import numbers
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import Any

from turnkit._base.errors import FILE_MODULE, TurnkitError
from turnkit._runner import replies

MAX_ITEMS = 200_000
MAX_NESTING = 3
MAX_BITS = 4_000
"""Python refuses to write very large integers as text."""


def call(
    function: Callable[..., Any], job: Callable[[], Any], forbidden: tuple[str, ...]
) -> replies.Result:
    """Run `job`. Return its result, with the `forbidden` names that the function's author called.

    What a library calls inside, such as while it is imported, doesn't count.
    """
    called = set()

    def is_authors(frame: FrameType | None) -> bool:
        if frame is None:
            return False
        module = str(frame.f_globals.get("__name__"))
        return module.startswith(FILE_MODULE) or module == getattr(function, "__module__", None)

    def watch(frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call":  # A function in C is called, and `frame` is the caller's.
            if callee.__name__ in forbidden and is_authors(frame):
                called.add(callee.__name__)
        elif event == "call":  # A function in Python is called, and `frame` is its own.
            name = frame.f_code.co_name
            if name in forbidden and not is_authors(frame) and is_authors(frame.f_back):
                called.add(name)

    sys.setprofile(watch if forbidden else None)
    try:
        value = _as_data(job(), MAX_NESTING)  # A generator does its work only in here.
    finally:
        sys.setprofile(None)
    return replies.Result(value, sorted(called))


def _as_data(value: Any, depth: int) -> Any:
    """Return the value as JSON data: sequences become lists, and unknown things become text."""
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        return "a huge number"
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    is_ordered = isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset)
    if is_ordered and depth > 0:
        items = list(itertools.islice(value, MAX_ITEMS + 1))
        if len(items) > MAX_ITEMS:
            raise TurnkitError(f"it returned more than {MAX_ITEMS:,} items")
        return [_as_data(item, depth - 1) for item in items]
    return reprlib.repr(value)
