"""Calls a function that is not a player, and makes JSON data of its result."""

import itertools
import numbers
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from turnkit._base.errors import FILE_MODULE, TurnkitError

MAX_ITEMS = 200_000


def call(
    function: Callable[..., Any], job: Callable[[], Any], forbidden: tuple[str, ...]
) -> tuple[Any, list[str]]:
    """What `job` returns, and which of the `forbidden` names the function's author called."""
    called = set()

    def is_own(frame: Any) -> bool:
        name = str(frame.f_globals.get("__name__"))
        return name.startswith(FILE_MODULE) or name == getattr(function, "__module__", None)

    def watch(frame: Any, event: str, callee: Any) -> None:
        # What a library does inside, such as while it is imported, is not the student's.
        if event == "c_call" and callee.__name__ in forbidden and is_own(frame):
            called.add(callee.__name__)
        elif event == "call" and frame.f_code.co_name in forbidden and not is_own(frame):
            called.update([frame.f_code.co_name] if is_own(frame.f_back) else [])

    sys.setprofile(watch if forbidden else None)
    try:
        result = _as_data(job(), 3)
    finally:
        sys.setprofile(None)
    return result, sorted(called)


def _as_data(value: Any, depth: int) -> Any:
    if isinstance(value, int) and value.bit_length() > 4000:
        return "a huge number"
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if depth and isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset):
        items = list(itertools.islice(value, MAX_ITEMS + 1))
        if len(items) > MAX_ITEMS:
            raise TurnkitError(f"it returned more than {MAX_ITEMS:,} items")
        return [_as_data(item, depth - 1) for item in items]
    return reprlib.repr(value)
