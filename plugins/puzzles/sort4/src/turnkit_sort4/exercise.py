"""The exercise: `f(x, y, z, u)` returns its four numbers in ascending order, without `sort`.

The exercise and its verdicts are dicts, as the hook `turnkit_exercise` allows, so that this plugin
needs nothing from the classroom plugin.
"""

import itertools
from collections.abc import Callable
from typing import Any

from turnkit_sort4.rules import Number, Sort4, sort4

TASK = "Return the four numbers in ascending order, as a tuple."
VALUE_SETS = [(1, 2, 3, 4), (-1, 0, 2, 10), (-30, -7, -2, 0), (0.5, 1, 1.5, 1000)]
"""The cases use these in turn, so that no answer can rely on small, positive or whole numbers."""
MAX_SHOWN = 80
"""How many characters of a result that is no tuple are shown."""


def exercise() -> dict[str, Any]:
    """Return the exercise, whose cases are every order of four numbers, with and without ties."""
    return {
        "cases": _cases(),
        "judge": _judge,
        "forbidden": ("sort", "sorted"),
        "call": _call,
        "task": TASK,
    }


def _cases() -> list[tuple[Number, ...]]:
    """Return the 24 orders of four different numbers, and then the 51 patterns of ties."""
    cases = []
    value_sets = itertools.cycle(VALUE_SETS)
    for distinct_count in (4, 3, 2, 1):
        for ranks in itertools.product(range(distinct_count), repeat=4):
            if len(set(ranks)) == distinct_count:
                values = next(value_sets)
                cases.append(tuple(values[rank] for rank in ranks))
    return cases


def _call(function: Callable[..., Any], game: Sort4, *numbers: Number) -> Any:
    """Return the function's result if it is a tuple or None, and else the result as text.

    This runs in the student's process. Every sequence reaches the judge as a list, so the judge
    could not tell a tuple from a list by itself.
    """
    result = function(*numbers)
    if result is None or isinstance(result, tuple):
        return result
    return repr(result)[:MAX_SHOWN]


def _judge(numbers: tuple[Number, ...], result: Any) -> dict[str, Any]:
    """Return the verdict on one result: is it the same four numbers, and are they in order?"""
    expected = list(sort4(*numbers))
    is_legal = False
    if result is None:
        remark = "it returned nothing"
    elif not isinstance(result, list):
        remark = "what it returned is not a tuple"
    elif len(result) != 4 or any(result.count(each) != numbers.count(each) for each in numbers):
        remark = "not the same four numbers"
    else:
        is_legal = True
        remark = "" if result == expected else "not in order"
    return {
        "legal": is_legal,
        "correct": result == expected,
        "expected": expected,
        "remark": remark,
    }
