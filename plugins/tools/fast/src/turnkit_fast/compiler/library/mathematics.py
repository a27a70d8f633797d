"""The module `math`."""

import math
import operator
from typing import Any

from turnkit_fast.compiler.library.primitives import NOTHING, bare, c_function, stop
from turnkit_fast.compiler.library.registry import implements


def _of_one(name: str) -> Any:
    return lambda x, /: c_function(name, x)


def _of_two(name: str) -> Any:
    return lambda x, y, /: c_function(name, x, y)


for _name in ("sqrt", "exp", "log2", "log10", "log1p", "fabs", "sin", "cos", "tan", "tanh", "atan"):
    implements(getattr(math, _name))(_of_one(_name))
for _name in ("pow", "copysign", "fmod", "atan2"):
    implements(getattr(math, _name))(_of_two(_name))


def _rounding(name: str) -> Any:
    return lambda x: bare(x) if isinstance(x, int) else int(c_function(name, x))


for _name in ("floor", "ceil", "trunc"):
    implements(getattr(math, _name))(_rounding(_name))


@implements(math.log)
def log(x: float, base: float = NOTHING, /) -> float:
    return c_function("log", x) if base is NOTHING else log(x) / log(base)


@implements(math.isinf)
def isinf(x: float, /) -> bool:
    return math.fabs(x) == math.inf


@implements(math.isfinite)
def isfinite(x: float, /) -> bool:
    return math.fabs(x) < math.inf


@implements(math.isnan)
def isnan(x: float, /) -> bool:
    """Never, as compiled code stops rather than make a nan. `fabs` checks the argument."""
    return math.fabs(x) < 0


@implements(math.isclose)
def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    a, b = float(a), float(b)
    if a == b or math.isinf(a) or math.isinf(b):
        return a == b
    return abs(a - b) <= max(abs(rel_tol * a), abs(rel_tol * b), abs_tol)


@implements(math.hypot)
def hypot(*numbers: Any) -> float:
    if not all(isinstance(each, int) and abs(each) < 2**20 for each in numbers):
        stop("math.hypot() of anything but small ints can't be compiled")
    return math.sqrt(sum(each * each for each in numbers))


@implements(math.dist)
def dist(p: Any, q: Any, /) -> float:
    p, q = tuple(p), tuple(q)
    if len(p) != len(q):
        raise ValueError
    if not all(isinstance(each, int) and abs(each) < 2**20 for each in p + q):
        stop("math.dist() of anything but small ints can't be compiled")
    return math.hypot(*[x - y for x, y in zip(p, q, strict=True)])


@implements(math.prod)
def prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@implements(math.gcd)
def gcd(*numbers: int) -> int:
    result = 0
    for number in numbers:
        rest = abs(operator.index(number))
        while rest:
            result, rest = rest, result % rest
    return result


@implements(math.lcm)
def lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        common = math.gcd(result, number)
        result = abs(result // common * number) if common else 0
    return result


@implements(math.isqrt)
def isqrt(number: int, /) -> int:
    if operator.index(number) < 0:
        raise ValueError
    root = 1 << (number.bit_length() + 1) // 2
    while root and (better := (root + number // root) // 2) < root:
        root = better
    return root


@implements(math.factorial)
def factorial(number: int, /) -> int:
    return math.perm(number, number)


@implements(math.perm)
def perm(n: int, k: int | None = None, /) -> int:
    k = n if k is None else k
    if n < 0 or k < 0:
        raise ValueError
    return math.prod(range(n - k + 1, n + 1)) if k <= n else 0


@implements(math.comb)
def comb(n: int, k: int, /) -> int:
    if operator.index(n) < 0 or operator.index(k) < 0:
        raise ValueError
    result = int(k <= n)
    for step in range(min(k, n - k)):
        result = result * (n - step) // (step + 1)
    return result
