"""The class `Fraction`, which some games use for probabilities."""

import math
import operator
from fractions import Fraction
from typing import Any

from turnkit_fast.compiler.library.primitives import record, stop
from turnkit_fast.compiler.library.registry import implements, methods_for


@implements(Fraction)
def fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    """Return the quotient of two rational numbers, in lowest terms with the sign on top."""
    if not (isinstance(numerator, int | Fraction) and isinstance(denominator, int | Fraction)):
        stop("a Fraction of anything but ints can't be compiled")
    top = numerator.numerator * denominator.denominator
    bottom = numerator.denominator * denominator.numerator
    if bottom == 0:
        raise ZeroDivisionError
    common = math.gcd(top, bottom) * (1 if bottom > 0 else -1)
    return record(Fraction, top // common, bottom // common)


def _rational(exact: Any, inexact: Any) -> tuple[Any, Any]:
    """Return the two methods for an operator: one for `fraction + other` and its reflection.

    `exact(a, b, c, d)` combines a/b with c/d. `inexact` is the operator for floats.
    """

    def forward(x: Any, y: Any) -> Any:
        if isinstance(x, float) or isinstance(y, float):
            return inexact(float(x), float(y))
        if not (isinstance(x, int | Fraction) and isinstance(y, int | Fraction)):
            return NotImplemented
        return exact(x.numerator, x.denominator, y.numerator, y.denominator)

    return forward, lambda y, x: forward(x, y)


def _comparison(holds: Any) -> Any:
    """Return the method for a comparison, given the operator for ints and floats."""

    def compare(x: Any, y: Any) -> Any:
        if isinstance(y, float):
            if float(x) == y:  # Only then can the rounding matter.
                stop("comparing a Fraction with a float this near can't be compiled")
            return holds(float(x), y)
        if isinstance(y, complex):
            stop("comparing a Fraction with a complex number can't be compiled")
        if not isinstance(y, int | Fraction):
            return NotImplemented
        return holds(x.numerator * y.denominator, y.numerator * x.denominator)

    return compare


@methods_for(Fraction)
class FractionMethods:
    """The operators of `Fraction`."""

    __add__, __radd__ = _rational(lambda a, b, c, d: Fraction(a * d + c * b, b * d), operator.add)
    __sub__, __rsub__ = _rational(lambda a, b, c, d: Fraction(a * d - c * b, b * d), operator.sub)
    __mul__, __rmul__ = _rational(lambda a, b, c, d: Fraction(a * c, b * d), operator.mul)
    __truediv__, __rtruediv__ = _rational(
        lambda a, b, c, d: Fraction(a * d, b * c), operator.truediv
    )
    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __pow__(self: Any, exponent: Any) -> Any:
        if not isinstance(exponent, int) or exponent < 0:
            stop("this power of a Fraction can't be compiled")
        return Fraction(int(self.numerator**exponent), int(self.denominator**exponent))

    def __pos__(self: Any) -> Any:
        return self

    def __neg__(self: Any) -> Any:
        return record(Fraction, -self.numerator, self.denominator)

    def __abs__(self: Any) -> Any:
        return record(Fraction, abs(self.numerator), self.denominator)

    def __bool__(self: Any) -> bool:
        return bool(self.numerator)

    def __float__(self: Any) -> Any:
        return self.numerator / self.denominator

    def __int__(self: Any) -> Any:
        """Return the whole part, rounded toward zero."""
        return abs(self.numerator) // self.denominator * (1 if self.numerator > 0 else -1)
