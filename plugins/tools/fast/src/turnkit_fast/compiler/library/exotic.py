"""`Fraction`, which people use for odds, and `complex`, which some use for squares."""

import math
import operator
from fractions import Fraction
from typing import Any

from turnkit_fast.compiler.library.primitives import record, stop
from turnkit_fast.compiler.library.registry import implements, methods_for


@implements(Fraction)
def fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    if not (isinstance(numerator, int | Fraction) and isinstance(denominator, int | Fraction)):
        stop("a Fraction of anything but ints can't be compiled")
    top = numerator.numerator * denominator.denominator
    bottom = numerator.denominator * denominator.numerator
    if bottom == 0:
        raise ZeroDivisionError
    common = math.gcd(top, bottom) * (1 if bottom > 0 else -1)
    return record(Fraction, top // common, bottom // common)


def _rational(exact: Any, inexact: Any) -> tuple[Any, Any]:
    """An operator and its reflection. `exact` takes both numerators and denominators."""

    def forward(x: Any, y: Any) -> Any:
        if isinstance(x, float) or isinstance(y, float):
            return inexact(float(x), float(y))
        if not (isinstance(x, int | Fraction) and isinstance(y, int | Fraction)):
            return NotImplemented
        return exact(x.numerator, x.denominator, y.numerator, y.denominator)

    return forward, lambda y, x: forward(x, y)


def _comparison(holds: Any) -> Any:
    def compare(x: Any, y: Any) -> Any:
        if isinstance(y, float):
            if float(x) == y:  # Only then can the rounding matter.
                stop("comparing a Fraction with a float this near can't be compiled")
            return holds(float(x), y)
        if not isinstance(y, int | Fraction):
            return NotImplemented
        return holds(x.numerator * y.denominator, y.numerator * x.denominator)

    return compare


@methods_for(Fraction)
class FractionMethods:
    __add__, __radd__ = _rational(lambda a, b, c, d: Fraction(a * d + c * b, b * d), operator.add)
    __sub__, __rsub__ = _rational(lambda a, b, c, d: Fraction(a * d - c * b, b * d), operator.sub)
    __mul__, __rmul__ = _rational(lambda a, b, c, d: Fraction(a * c, b * d), operator.mul)
    __truediv__, __rtruediv__ = _rational(
        lambda a, b, c, d: Fraction(a * d, b * c), operator.truediv
    )
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    def __pow__(self: Any, exponent: Any) -> Any:
        if not isinstance(exponent, int) or exponent < 0:
            stop("this power of a Fraction can't be compiled")
        return Fraction(int(self.numerator**exponent), int(self.denominator**exponent))

    def __neg__(self: Any) -> Any:
        return record(Fraction, -self.numerator, self.denominator)

    def __abs__(self: Any) -> Any:
        return record(Fraction, abs(self.numerator), self.denominator)

    def __bool__(self: Any) -> bool:
        return bool(self.numerator)

    def __float__(self: Any) -> Any:
        return self.numerator / self.denominator

    def __int__(self: Any) -> Any:
        return abs(self.numerator) // self.denominator * (1 if self.numerator > 0 else -1)


@implements(complex)
def complex_(real: Any = 0.0, imag: Any = 0.0) -> Any:
    if not (isinstance(real, int | float) and isinstance(imag, int | float)):
        stop("complex() of anything but real numbers can't be compiled")
    return record(complex, float(real), float(imag))


MIXES_REALS = math.copysign(1, (complex(0, -0.0) + 0).imag) < 0
"""From Python 3.14 on, a real operand has no imaginary zero, whose sign could show."""


def _sum(x: Any, y: Any, combine: Any) -> Any:
    if not (isinstance(x, int | float | complex) and isinstance(y, int | float | complex)):
        return NotImplemented
    if MIXES_REALS and not isinstance(y, complex):
        return complex(combine(x.real, y), x.imag)
    if MIXES_REALS and not isinstance(x, complex):
        return complex(combine(x, y.real), combine(-0.0, y.imag))
    return complex(combine(float(x.real), float(y.real)), combine(float(x.imag), float(y.imag)))


@methods_for(complex)
class ComplexMethods:
    def __add__(self: Any, other: Any) -> Any:
        return _sum(self, other, operator.add)

    def __sub__(self: Any, other: Any) -> Any:
        return _sum(self, other, operator.sub)

    def __rsub__(self: Any, other: Any) -> Any:
        return _sum(other, self, operator.sub)

    def __mul__(self: Any, other: Any) -> Any:
        if not isinstance(other, int | float | complex):
            return NotImplemented
        real, imag = float(other.real), float(other.imag)
        if MIXES_REALS and not isinstance(other, complex):
            return complex(self.real * real, self.imag * real)
        if not all(
            part.is_integer() and abs(part) < 2**26 for part in (self.real, self.imag, real, imag)
        ):
            stop("a product of complex numbers with fractions can't be compiled")  # C may fuse it.
        return complex(self.real * real - self.imag * imag, self.real * imag + self.imag * real)

    __radd__, __rmul__ = __add__, __mul__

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
