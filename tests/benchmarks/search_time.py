"""Turnkit's side of a search benchmark: prints the answer and the seconds spent searching.

    python search_time.py GAME [WARM_UP_GAME]

Solving the second game first loads LLVM and the compiled searches, so that they are not timed.
"""

import sys
import time

import turnkit
from turnkit_halving import Halving


class SlowHalving(Halving):
    """Tries subtracting first, which makes the search visit every number."""

    def moves(self, state):
        return ("-", "/")


def solve(spec):
    name, _, size = spec.partition("=")
    game = SlowHalving(int(size)) if name == "slow-halving" else plugins.game(spec)
    if isinstance(game, turnkit.Puzzle):
        return turnkit.solve_puzzle(game, plugins=plugins, search=True).length
    return round(turnkit.solve(game, plugins=plugins, search=True, value_only=True).value, 6)


plugins = turnkit.Plugins()
for warm_up in sys.argv[2:]:
    solve(warm_up)
began = time.perf_counter()
print(solve(sys.argv[1]), time.perf_counter() - began)
