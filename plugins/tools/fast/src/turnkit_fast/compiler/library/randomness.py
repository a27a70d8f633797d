"""The module `random`, and its class `Random`.

Python's own generator is asked for each random number. The methods here use those numbers as
CPython's do, so they give the same results, and leave the generator in the same state.
"""

import bisect
import itertools
import math
import random
from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives
from turnkit_fast.compiler.library.outside_primitives import ask_float, ask_int
from turnkit_fast.compiler.library.registry import methods_for

_WORD_BITS = 32
_MOST_BITS_AT_ONCE = 63


def _below(generator: Any, count: int) -> int:
    """Return an int from 0 to `count - 1`, by drawing bits until they give one."""
    bits = count.bit_length()
    while True:
        drawn: int = generator.getrandbits(bits)
        if drawn < count:
            return drawn


def _size_of_a_set(count: int) -> int:
    """Return the length of a list that CPython reckons as large as a set of so many members."""
    return 21 if count <= 5 else 21 + int(4 ** math.ceil(math.log(count * 3, 4)))


@methods_for(random.Random)
class Random:
    """A generator of random numbers."""

    def random(self) -> float:
        return ask_float(self, "random")

    def seed(self, a: int) -> None:
        if not -(2**63) <= a < 2**63:
            primitives.stop("a seed of more than 63 bits can't be compiled")
        outside_primitives.tell(self, "seed", primitives.within(a, -(2**63), 2**63 - 1))

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError
        if k <= _MOST_BITS_AT_ONCE:
            return primitives.within(ask_int(self, "getrandbits", k), 0, 2**63 - 1)
        if k != 2 * _WORD_BITS:
            primitives.stop("more than 64 random bits at once can't be compiled")
        low = ask_int(self, "getrandbits", _WORD_BITS) & 0xFFFFFFFF
        high = ask_int(self, "getrandbits", _WORD_BITS) & 0xFFFFFFFF
        return high << _WORD_BITS | low

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and step != 1:
            raise TypeError
        choices = range(start) if stop is None else range(start, stop, step)
        if not choices:
            raise ValueError
        return choices[_below(self, len(choices))]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return mu + ask_float(self, "gauss") * sigma

    def choice(self, seq: Any) -> Any:
        if not len(seq):
            raise IndexError
        return seq[_below(self, len(seq))]

    def shuffle(self, x: list[Any]) -> None:
        """Shuffle a list by the method of Fisher and Yates, from its end."""
        for last in range(len(x) - 1, 0, -1):
            other = _below(self, last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int) -> Any:
        """Return k different items. A few are drawn until they differ; many come from a pool."""
        if not isinstance(population, list | tuple | str | range):
            raise TypeError
        count = len(population)
        if not 0 <= k <= count:
            raise ValueError
        if count > _size_of_a_set(k):
            places: dict[int, None] = {}
            while len(places) < k:
                places[_below(self, count)] = None
            return [population[place] for place in places]
        pool = list(population)
        chosen = []
        for left in range(count, count - k, -1):
            place = _below(self, left)
            chosen.append(pool[place])
            pool[place] = pool[left - 1]
        return chosen

    def choices(self, population: Any, weights: Any = None, *, k: int = 1) -> Any:
        """Return k items, each drawn by itself, and by the weights if there are any."""
        count = len(population)
        if weights is None:
            return [population[math.floor(self.random() * count)] for _ in range(k)]
        sums = list(itertools.accumulate(weights))
        if len(sums) != count or not 0 < sums[-1] < math.inf:
            primitives.stop("random.choices() with these weights can't be compiled")
        total = float(sums[-1])
        places = [bisect.bisect(sums, self.random() * total, 0, count - 1) for _ in range(k)]
        return [population[place] for place in places]
