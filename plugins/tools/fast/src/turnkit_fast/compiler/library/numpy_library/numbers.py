"""numpy's numbers, such as `int8` and `bool`. Each is a record of one Python number.

They are not Python's numbers: `True_ + True_` is `True_`, and an `int8` can't hold 200.
"""

import operator
from typing import Any

import numpy

from turnkit_fast.compiler.frontend import foreign_values
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import precomputed, stop
from turnkit_fast.compiler.library.registry import implements, uncatchable

CLASSES = [cls for cls in foreign_values.numpys_classes() if cls is not numpy.ndarray]
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)

# Python itself runs these three while compiling.


def _class_for(dtype: Any) -> type | None:
    cls: type = numpy.dtype(dtype).type
    return cls if cls in CLASSES and numpy.dtype(dtype).isnative else None


def _class_of_result(function: Any, *classes: type) -> type | None:
    examples: list[Any] = [numpy.ones(1, cls) if cls in CLASSES else cls(1) for cls in classes]
    result = function(*examples)
    return int if type(result) is int else _class_for(result.dtype)


def _bounds(cls: Any) -> tuple[int, int]:
    return int(numpy.iinfo(cls).min), int(numpy.iinfo(cls).max)


def class_for(dtype: Any) -> Any:
    """Return the class of the numbers that a `dtype=` argument asks for."""
    return _known(precomputed(_class_for, dtype))


def class_of_result(function: Any, *classes: Any) -> Any:
    """Return the class of the items that a function gives, for arrays or numbers of these."""
    return _known(precomputed(_class_of_result, function, *classes))


def _known(cls: Any) -> Any:
    if cls is None:
        primitives.refuse("a numpy array of anything but bools, ints or float64")
    return cls


def is_number(value: Any) -> bool:
    return primitives.is_numpys_number(value) or isinstance(value, int | float)


def bare(number: Any) -> Any:
    """Return the Python number in a number of either kind."""
    if primitives.is_numpys_number(number):
        return number._value
    if not isinstance(number, int | float):
        stop("one of numpy's values meets something that is no number")
    return number if isinstance(number, bool) else primitives.bare(number)


def class_of(number: Any) -> Any:
    """Return the class of a number. numpy takes a member of an IntEnum for an `int64`."""
    cls = type(number)
    if primitives.is_numpys_number(number) or cls is bool or cls is int or cls is float:
        return cls
    return numpy.int64


@uncatchable
def cast(cls: Any, value: Any) -> Any:
    """Return a Python number as an array of this class holds it."""
    if cls is numpy.bool:
        return bool(value)
    if cls is numpy.float64:
        return float(value)
    low, high = precomputed(_bounds, cls)
    whole = int(value)
    if not low <= whole <= high:
        stop("a number doesn't fit its numpy type")
    return primitives.within(whole, low, high)


def boxed(cls: Any, value: Any) -> Any:
    """Return the number of this class that holds a value, which must fit."""
    return primitives.record(cls, value)


@uncatchable
def computed(function: Any, cls: Any, x: Any, y: Any) -> Any:
    """Return `function(x, y)` for two Python numbers, as numpy computes it for this class."""
    if function in COMPARISONS:
        return function(x, y)
    x, y = cast(cls, x), cast(cls, y)
    if function is operator.pow and (cls is numpy.float64 or y < 0):
        stop("this power of numpy's numbers can't be compiled")
    return cast(cls, function(x, y))


def inverted(cls: Any, value: Any) -> Any:
    """Return `~value`, as numpy computes it for this class."""
    if cls is numpy.bool:
        return not value
    low, high = precomputed(_bounds, cls)
    return cast(cls, ~value if low < 0 else high - value)


def _constructor(cls: Any) -> Any:
    return lambda value=0, /: boxed(cls, cast(cls, primitives.for_each_class(bare, value)))


for _cls in CLASSES:
    implements(_cls)(_constructor(_cls))
