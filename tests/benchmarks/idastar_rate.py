"""Searches a fifteen puzzle for a while. Prints the positions and the seconds."""

import contextlib
import sys
import time

import turnkit

plugins = turnkit.Plugins()
puzzle = plugins.game("sliding", tiles=sys.argv[1], goal=tuple(range(16)))
budget, began = turnkit.Budget(500_000), time.perf_counter()
with contextlib.suppress(turnkit.LimitReached):
    turnkit.solve_puzzle(puzzle, plugins=plugins, budget=budget)
print(budget.spent, time.perf_counter() - began)
