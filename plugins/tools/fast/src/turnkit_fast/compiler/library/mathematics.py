"""The module `math`."""

import math
import operator
from typing import Any

from turnkit_fast.compiler.library.primitives import NOTHING, bare, c_function, stop
from turnkit_fast.compiler.library.registry import implements

_MAX_COORDINATE = 2**20
"""Sums of squares of such ints are exact, so CPython's careful method gives just their root."""


def _of_one(name: str) -> Any:
    """Return a function of one float that calls C's function of that name."""
    return lambda x, /: c_function(name, x)


def _of_two(name: str) -> Any:
    """Return a function of two floats that calls C's function of that name."""
    return lambda x, y, /: c_function(name, x, y)


for _name in ("sqrt", "exp", "log2", "log10", "log1p", "fabs", "sin", "cos", "tan", "tanh", "atan"):
    implements(getattr(math, _name))(_of_one(_name))
for _name in ("pow", "copysign", "fmod", "atan2"):
    implements(getattr(math, _name))(_of_two(_name))


def _rounding(name: str) -> Any:
    """Return a function that rounds to an int by C's function of that name."""
    return lambda x: bare(x) if isinstance(x, int) else int(c_function(name, x))


for _name in ("floor", "ceil", "trunc"):
    implements(getattr(math, _name))(_rounding(_name))


@implements(math.log)
def log(x: float, base: float = NOTHING, /) -> float:
    """Return the logarithm of x, which is the natural one unless a base is given."""
    return c_function("log", x) if base is NOTHING else log(x) / log(base)


@implements(math.isinf)
def isinf(x: float, /) -> bool:
    return math.fabs(x) == math.inf


@implements(math.isfinite)
def isfinite(x: float, /) -> bool:
    return math.fabs(x) < math.inf


@implements(math.isnan)
def isnan(x: float, /) -> bool:
    """Return False, as compiled code stops rather than make a nan. `fabs` checks the argument."""
    return math.fabs(x) < 0


@implements(math.isclose)
def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    """Return whether two numbers are equal within a relative or an absolute tolerance."""
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    a, b = float(a), float(b)
    if a == b or math.isinf(a) or math.isinf(b):
        return a == b
    return abs(a - b) <= max(abs(rel_tol * a), abs(rel_tol * b), abs_tol)


@implements(math.hypot)
def hypot(*numbers: Any) -> float:
    """Return the Euclidean length of a vector of small ints."""
    if not all(isinstance(each, int) and abs(each) < _MAX_COORDINATE for each in numbers):
        stop("math.hypot() of anything but small ints can't be compiled")
    return math.sqrt(sum(each * each for each in numbers))


@implements(math.dist)
def dist(p: Any, q: Any, /) -> float:
    """Return the Euclidean distance between two points of small ints."""
    p, q = tuple(p), tuple(q)
    if len(p) != len(q):
        raise ValueError
    if not all(isinstance(each, int) and abs(each) < _MAX_COORDINATE for each in p + q):
        stop("math.dist() of anything but small ints can't be compiled")
    return math.hypot(*[x - y for x, y in zip(p, q, strict=True)])


@implements(math.prod)
def prod(items: Any, /, *, start: Any = 1) -> Any:
    """Return the product of `start` and the items."""
    for item in items:
        start = start * item
    return start


@implements(math.gcd)
def gcd(*numbers: int) -> int:
    """Return the greatest common divisor, by Euclid's algorithm."""
    result = 0
    for number in numbers:
        rest = abs(operator.index(number))
        while rest:
            result, rest = rest, result % rest
    return result


@implements(math.lcm)
def lcm(*numbers: int) -> int:
    """Return the least common multiple."""
    result = 1
    for number in numbers:
        common = math.gcd(result, number)
        result = abs(result // common * number) if common else 0
    return result


@implements(math.isqrt)
def isqrt(number: int, /) -> int:
    """Return the whole part of a square root, by Newton's method from a guess that is too high."""
    if operator.index(number) < 0:
        raise ValueError
    root = 1 << ((number.bit_length() + 1) // 2)
    while root:
        better = (root + number // root) // 2
        if better >= root:
            break
        root = better
    return root


@implements(math.factorial)
def factorial(number: int, /) -> int:
    return math.perm(number, number)


@implements(math.perm)
def perm(n: int, k: int | None = None, /) -> int:
    """Return the number of ways to put k of n things in an order."""
    k = n if k is None else k
    if n < 0 or k < 0:
        raise ValueError
    return math.prod(range(n - k + 1, n + 1)) if k <= n else 0


@implements(math.comb)
def comb(n: int, k: int, /) -> int:
    """Return the number of ways to choose k of n things. Each division on the way is exact."""
    if operator.index(n) < 0 or operator.index(k) < 0:
        raise ValueError
    result = 1 if k <= n else 0
    for step in range(min(k, n - k)):
        result = result * (n - step) // (step + 1)
    return result
