"""The module `random`, and its class `Random`.

The bits come from `twister`. The methods here use those bits as CPython's do, so they give the same
results, and leave the generator in the same state.
"""

import bisect
import itertools
import math
import random
from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives, twister
from turnkit_fast.compiler.library.registry import implements, methods_for
from turnkit_fast.compiler.library.twister import next_word

_WORD_BITS = 32


def _below(generator: Any, count: int) -> int:
    """Return an int from 0 to `count - 1`, by drawing bits until they give one."""
    if count >= 2**_WORD_BITS:
        return _below_large(generator, count)
    shift = primitives.within(_WORD_BITS - count.bit_length(), 0, _WORD_BITS - 1)
    while True:
        drawn = next_word(generator) >> shift
        if drawn < count:
            return drawn


def _below_large(generator: Any, count: int) -> int:
    while True:
        drawn: int = generator.getrandbits(count.bit_length())
        if drawn < count:
            return primitives.within(drawn, 0, 2**63 - 1)


def _size_of_a_set(count: int) -> int:
    """Return the length of a list that CPython reckons as large as a set of so many members."""
    return 21 if count <= 5 else 21 + int(4 ** math.ceil(math.log(count * 3, 4)))


@implements(random.Random)
def new_generator(x: Any = None) -> Any:
    """Return a generator with this seed."""
    generator: Any = twister.Twister()
    generator.seed(x)
    return generator


@methods_for(random.Random)
class Random:
    """A generator of random numbers."""

    def random(self) -> float:
        """Return a float of 53 random bits: 27 from one word, and 26 from the next."""
        high = next_word(self) >> 5
        low = next_word(self) >> 6
        return (high * 2**26 + low) * 2.0**-53

    def seed(self, a: Any = None) -> None:
        if not isinstance(a, int) or abs(a) >= 2**63:
            primitives.stop("a seed that is no int of at most 63 bits can't be compiled")
        twister.seed(outside_primitives.twister_of(self), primitives.within(abs(a), 0, 2**63 - 1))

    def getrandbits(self, k: int, /) -> int:
        """Return the highest bits of a word; or a whole word, and such bits above it."""
        if k < 0:
            raise ValueError
        if k == 0:
            return 0
        if k <= _WORD_BITS:
            return next_word(self) >> primitives.within(_WORD_BITS - k, 0, _WORD_BITS - 1)
        if k > 2 * _WORD_BITS:
            primitives.stop("more than 64 random bits at once can't be compiled")
        low = next_word(self)
        high = next_word(self) >> primitives.within(2 * _WORD_BITS - k, 0, _WORD_BITS - 1)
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
        """Return a normal deviate. The method of Box and Muller gives two, so one is kept."""
        state = outside_primitives.twister_of(self)
        deviate = state.gauss_next
        state.gauss_next = None
        if deviate is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            deviate = math.cos(angle) * radius
            state.gauss_next = math.sin(angle) * radius
        return float(mu + deviate * sigma)

    def expovariate(self, lambd: float) -> float:
        return -math.log(1.0 - self.random()) / lambd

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

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> Any:
        """Return k items, each drawn by itself, and by the weights if there are any."""
        count = len(population)
        if weights is None and cum_weights is None:
            return [population[math.floor(self.random() * count)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError
        sums = cum_weights if weights is None else list(itertools.accumulate(weights))
        if len(sums) != count or not 0 < sums[-1] < math.inf:
            primitives.stop("random.choices() with these weights can't be compiled")
        total = float(sums[-1])
        places = [bisect.bisect(sums, self.random() * total, 0, count - 1) for _ in range(k)]
        return [population[place] for place in places]
