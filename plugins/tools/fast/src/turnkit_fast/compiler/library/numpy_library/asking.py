"""Has numpy itself compute what depends on its own order of adding, or on its own `tanh`.

The last digit of such a result differs between processors and versions, so no copy of numpy's
algorithm could be right. Only a compiled search can call back into Python, and only it gets this.

A question is a list of floats: a header of `HEADER` numbers, the items of each operand, and room
for the answer. `functions/numpy_service.py` answers it.
"""

from typing import Any

import numpy

from turnkit_fast.compiler.library import outside_primitives, primitives, questions
from turnkit_fast.compiler.library.numpy_library import layout, numbers
from turnkit_fast.compiler.library.numpy_library.layout import Shape
from turnkit_fast.compiler.library.registry import implements

OF_EACH_ITEM = (numpy.tanh, numpy.exp, numpy.log, numpy.sqrt)
FUNCTIONS: tuple[Any, ...] = (numpy.sum, numpy.mean, numpy.dot, numpy.matmul, *OF_EACH_ITEM)

MAX_AXES = 3
ABSENT = -1
"""Stands in the header for an axis that isn't given, or that an operand doesn't have."""
HEADER = 3 + 2 * MAX_AXES
"""The function's index, the count of operands, the argument `axis`, and two shapes."""


def is_needed_for(cls: Any) -> bool:
    """Return whether numpy can and must be asked, for a result of this class."""
    return cls is numpy.float64 and outside_primitives.can_ask()


def is_as_in_numpy(array: Any) -> bool:
    """Return whether numpy would treat a copy of the array just as it treats the array."""
    return len(array.shape) <= MAX_AXES and (not array.shape or layout.is_row_by_row(array))


def answer(function: Any, operands: Any, shape: Shape, axis: int = ABSENT) -> Any:
    """Return numpy's result, which has this shape, for one or two arrays."""
    first, last = operands[0], operands[-1]
    question = questions.begun_with(float(primitives.precomputed(_index_of, function)))
    question += [float(n) for n in (len(operands), axis, *_padded(first), *_padded(last))]
    question += [float(item) for item in layout.values(first)]
    if len(operands) == 2:
        question += [float(item) for item in layout.values(last)]
    start = len(question)
    question += [0.0] * layout.size(shape)
    if not outside_primitives.ask_about(questions.NUMPY, question):
        primitives.stop("one of numpy's results is infinite, or no number")
    return layout.new(question[start:], shape, numpy.float64)


def _index_of(function: Any) -> int:
    """Python itself runs this while compiling."""
    return FUNCTIONS.index(function)


def _padded(array: Any) -> Any:
    return (array.shape + (ABSENT,) * MAX_AXES)[:MAX_AXES]


def checked(function: Any, value: Any) -> Any:
    """Return a value as the array to ask numpy about; or refuse, or stop."""
    array = layout.as_array(value)
    if not is_needed_for(numbers.class_of_result(function, array._item_class)):
        primitives.refuse("this function of numpy's, anywhere but in a compiled search,")
    if not is_as_in_numpy(array):
        primitives.stop("numpy's result depends on how this array lies in memory; use its copy()")
    return array


def _implement(function: Any) -> None:
    @implements(function)
    def of_each_item(x: Any, /) -> Any:
        array = checked(function, x)
        return answer(function, (array,), array.shape)


for _function in OF_EACH_ITEM:
    _implement(_function)
