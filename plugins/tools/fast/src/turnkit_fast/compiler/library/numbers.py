"""The classes `int` and `float`, and their operators that take more than one instruction."""

import math
import operator
from typing import Any

from turnkit_fast.compiler.library import primitives, strings
from turnkit_fast.compiler.library.primitives import NOTHING, bare, c_function, stop
from turnkit_fast.compiler.library.registry import implements, methods_for, noinline

_MAX_UNROLLED_EXPONENT = 4
_DIGITS_IN_A_WORD = 18
_DIGITS_IN_A_FLOAT = 15
_MAX_SCALED = 2.0**50
"""Below this, a float still has some bits after the point, by which it can be rounded."""


@implements(int)
def int_(value: Any = 0, /, base: int = NOTHING) -> int:
    """Return a value as an int, or the int that a string spells in some base."""
    if base is not NOTHING:
        if not isinstance(value, str) or not 2 <= base <= 36:
            stop("this use of int() can't be compiled")
        return strings.to_int(value, base)
    return primitives.for_each_class(_to_int, bare(value))  # type: ignore[no-any-return]


def _to_int(value: Any) -> Any:
    """Return `int(value)` for a value of one known class."""
    if isinstance(value, float):
        return primitives.truncated(value)
    if isinstance(value, str):
        return strings.to_int(value, 10)
    return value if isinstance(value, int) else value.__int__()


@implements(operator.index)
def index(value: Any, /) -> int:
    """Return an int, a bool or a member of an IntEnum as a plain int."""
    if primitives.is_numpys_number(value):
        return value.__index__()  # type: ignore[no-any-return]
    if not isinstance(value, int):
        raise TypeError
    return bare(value)  # type: ignore[no-any-return]


@implements(float)
def float_(value: Any = 0.0, /) -> float:
    """Return a value as a float."""
    return primitives.for_each_class(_to_float, value)  # type: ignore[no-any-return]


def _to_float(value: Any) -> Any:
    """Return `float(value)` for a value of one known class. Multiplying by 1.0 converts an int."""
    if isinstance(value, str):
        stop("float() of a string that varies can't be compiled")
    return value * 1.0 if isinstance(value, int | float) else value.__float__()


@methods_for(int)
class IntMethods:
    """The properties and methods of `int`."""

    real = numerator = property(lambda self: bare(self))
    imag = property(lambda self: 0)
    denominator = property(lambda self: 1)

    def bit_count(self: Any) -> int:
        return primitives.count_bits("bit_count", self)

    def bit_length(self: Any) -> int:
        return primitives.count_bits("bit_length", self)


@methods_for(float)
class FloatMethods:
    """The properties and methods of `float`."""

    real = property(lambda self: self)
    imag = property(lambda self: 0.0)

    def is_integer(self: Any) -> bool:
        return math.isfinite(self) and c_function("floor", self) == self


def int_power(base: int, exponent: int) -> Any:
    """Return `base ** exponent` for ints, by exponentiation by squaring."""
    if exponent < 0:
        return float_power(base, exponent)
    if primitives.is_constant(base) and base == 2:
        return 1 << exponent
    if primitives.is_constant(exponent) and exponent <= _MAX_UNROLLED_EXPONENT:
        return math.prod((base,) * exponent)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:  # A square that isn't needed could overflow.
            base *= base
    return result


def float_power(base: float, exponent: float) -> float:
    """Return `base ** exponent` as a float."""
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return c_function("pow", base, exponent)


def _float_divmod(x: float, y: float) -> tuple[float, float]:
    """Return `divmod(x, y)`. The check is made here, inlined, so that an `except` can see it."""
    if y == 0:
        raise ZeroDivisionError
    return _divide_floats(x, y)


@noinline
def _divide_floats(x: float, y: float) -> tuple[float, float]:
    """Return the floored quotient and the remainder, with CPython's rounding and signs of zero."""
    remainder = c_function("fmod", x, y)
    quotient = (x - remainder) / y
    if remainder == 0:
        remainder = math.copysign(0.0, y)
    elif (y < 0) != (remainder < 0):  # C's remainder has the sign of x, and Python's that of y.
        remainder += y
        quotient -= 1.0
    if quotient == 0:
        return math.copysign(0.0, x / y), remainder
    whole = c_function("floor", quotient)
    if quotient - whole > 0.5:  # The division fell just short of a whole number.
        whole += 1.0
    return whole, remainder


FLOAT_OPERATORS: dict[str, Any] = {
    "floordiv": lambda x, y: _float_divmod(float(x), float(y))[0],
    "mod": lambda x, y: _float_divmod(float(x), float(y))[1],
    "pow": float_power,
}


@implements(divmod)
def divmod_(x: Any, y: Any, /) -> Any:
    """Return the quotient and the remainder."""
    if not all(
        isinstance(each, int | float) or primitives.is_numpys_number(each) for each in (x, y)
    ):
        stop("divmod() of anything but numbers can't be compiled")
    return x // y, x % y


@implements(pow)
def pow_(base: Any, exp: Any, mod: int | None = None) -> Any:
    """Return a power. With a modulus, it is found by exponentiation by squaring."""
    if mod is None:
        return base**exp
    if not (isinstance(base, int) and isinstance(exp, int)) or exp < 0:
        stop("this use of pow() can't be compiled")
    if mod == 0:
        raise ValueError
    result = 1 % mod
    while exp:
        if exp & 1:
            result = (result * base) % mod
        base = (base * base) % mod
        exp = exp >> 1
    return result


@implements(round)
def round_(number: Any, ndigits: int | None = None) -> Any:
    """Return a number rounded to so many digits. A tie goes to the even neighbour."""
    if isinstance(number, int) and (ndigits is None or ndigits >= 0):
        return bare(number)
    if isinstance(number, int) and ndigits is not None and ndigits > -_DIGITS_IN_A_WORD:
        return _round_int(number, 10**-ndigits)
    if not isinstance(number, float):
        stop("this use of round() can't be compiled")
    if ndigits is None:
        return int(c_function("rint", number))
    return _round_float(number, ndigits)


def _round_int(number: int, unit: int) -> int:
    """Return the multiple of `unit` that is nearest to an int."""
    whole, rest = divmod(number, unit)
    if 2 * rest > unit or (2 * rest == unit and whole % 2 == 1):
        whole += 1
    return whole * unit


def _round_float(number: float, ndigits: int) -> float:
    """Return a float rounded to so many digits after the point."""
    if not 0 <= ndigits <= _DIGITS_IN_A_FLOAT or not abs(number) * 10.0**ndigits < _MAX_SCALED:
        stop("rounding to so many digits can't be compiled")
    scale = 10.0**ndigits
    scaled = number * scale
    nearest = c_function("rint", scaled)
    if abs(nearest - scaled) == 0.5:  # It may be a tie only because the product was rounded.
        error = c_function("fma", number, scale, -scaled)
        if error != 0:
            nearest = scaled + math.copysign(0.5, error)
    return math.copysign(nearest / scale, number)
