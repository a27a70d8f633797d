"""The class `complex`, which some games use for the squares of a board."""

import math
import operator
from typing import Any

from turnkit_fast.compiler.library.primitives import record, stop
from turnkit_fast.compiler.library.registry import implements, methods_for

_MAX_EXACT_FACTOR = 2**26
"""Whole floats below this have products, and sums of two products, that need no rounding."""


@implements(complex)
def complex_(real: Any = 0.0, imag: Any = 0.0) -> Any:
    """Return the complex number with these real and imaginary parts."""
    if not (isinstance(real, int | float) and isinstance(imag, int | float)):
        stop("complex() of anything but real numbers can't be compiled")
    return record(complex, float(real), float(imag))


MIXES_REALS = math.copysign(1, (complex(0, -0.0) + 0).imag) < 0
"""From Python 3.14 on, a real operand has no imaginary zero, whose sign could show."""


def _sum(x: Any, y: Any, combine: Any) -> Any:
    """Return the sum or difference of two numbers, of which at least one is complex."""
    if not (isinstance(x, int | float | complex) and isinstance(y, int | float | complex)):
        return NotImplemented
    if MIXES_REALS and not isinstance(y, complex):
        return complex(combine(x.real, y), x.imag)
    if MIXES_REALS and not isinstance(x, complex):
        return complex(combine(x, y.real), combine(-0.0, y.imag))
    return complex(combine(float(x.real), float(y.real)), combine(float(x.imag), float(y.imag)))


@methods_for(complex)
class ComplexMethods:
    """The operators and methods of `complex`."""

    def __add__(self: Any, other: Any) -> Any:
        return _sum(self, other, operator.add)

    def __sub__(self: Any, other: Any) -> Any:
        return _sum(self, other, operator.sub)

    def __rsub__(self: Any, other: Any) -> Any:
        return _sum(other, self, operator.sub)

    def __mul__(self: Any, other: Any) -> Any:
        """Return a product. C may fuse its steps and round less often, so it must be exact."""
        if not isinstance(other, int | float | complex):
            return NotImplemented
        real = float(other.real)
        imag = float(other.imag)
        if MIXES_REALS and not isinstance(other, complex):
            return complex(self.real * real, self.imag * real)
        for part in (self.real, self.imag, real, imag):
            if not (part.is_integer() and abs(part) < _MAX_EXACT_FACTOR):
                stop("a product of complex numbers with fractions can't be compiled")
        return complex(self.real * real - self.imag * imag, self.real * imag + self.imag * real)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pos__(self: Any) -> Any:
        return self

    def __neg__(self: Any) -> Any:
        return complex(-self.real, -self.imag)

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, int | float | complex):
            return NotImplemented
        return self.real == other.real and self.imag == other.imag

    def __bool__(self: Any) -> bool:
        return bool(self.real or self.imag)

    def conjugate(self: Any) -> Any:
        return complex(self.real, -self.imag)
