"""Juniper Green, the game of factors and multiples."""

import math
from functools import cache

import attrs
from turnkit import Game, option


@cache
def divisors(n):
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    return frozenset(small + [n // d for d in small])


@attrs.frozen
class JuniperGreen(Game):
    n: int = option(40, min=2, help="The largest number.")

    def start(self):
        return ()  # the numbers chosen so far

    def turn(self, chain):
        return len(chain) % 2

    def moves(self, chain):
        if not chain:
            return range(2, self.n + 1, 2)  # the opening must be even
        k = chain[-1]
        related = divisors(k).union(range(2 * k, self.n + 1, k))
        return sorted(related.difference(chain))

    def apply(self, chain, k):
        return chain + (k,)

    def outcome(self, chain):
        if self.moves(chain):
            return None
        value = (-1) ** (len(chain) + 1)
        return value, -value

    def render(self, chain):
        return " -> ".join(map(str, chain)) or "(empty)"
