"""The everyday parts of the modules `operator` and `functools`."""

import functools
import operator
from typing import Any

from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import implements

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
    """Return a function that fetches the items with these keys."""
    if not keys:
        raise TypeError
    if len(keys) == 1:
        return lambda items: items[keys[0]]
    return lambda items: tuple([items[key] for key in keys])


@implements(operator.attrgetter)
def attrgetter(name: str, /) -> Any:
    """Return a function that fetches the attribute of that name."""
    return lambda owner: getattr(owner, name)


@implements(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = NOTHING, /) -> Any:
    """Return the items combined from left to right by a function of two arguments."""
    total = initial
    for item in items:
        total = item if total is NOTHING else function(total, item)
    if total is NOTHING:
        raise TypeError
    return total


@implements(functools.partial)
def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    """Return the function with some of its arguments given."""
    return lambda *rest, **more: function(*first, *rest, **named, **more)
