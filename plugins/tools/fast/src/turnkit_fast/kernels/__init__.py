"""Searches over compiled rules. None knows any game, and none recurses.

A *kernel* is ordinary Python over ctypes arrays, and is compiled as the rules are. It keeps all its
state in those arrays and in a `Cursor`, and returns after a few milliseconds of work or when an
array is full. Its *driver*, a class that runs in plain Python, then reports to the budget, grows
the array, and calls the kernel again. That is how Ctrl-C, time limits, progress and the memory
limit work during compiled search.

| Name in `search` | Driver's module | Algorithm |
|---|---|---|
| perft | `perft` | depth-first counting |
| bound | `mtd` | the null-window search of MTD |
| tabulate | `graph` | `tarjan`, then `retrograde` or `value_iteration`, led by `components` |
| shortest | `breadth_first` | breadth-first search, from both ends if possible |
| astar, uniform_cost | `astar` | A* |
| idastar | `idastar` | IDA* |

A kernel's helpers are inlined, so a small function costs no time.
"""

from collections.abc import Callable

BATCH = 50_000
"""The most positions between two reports to the budget."""
WIDE = 16
"""As in plain search, each this many moves in one position count as one more position."""
STEP = 20
"""The fuel that a kernel's own work on one position stands for."""
ZERO_SUM_TOLERANCE = 1e-9
"""How far the payoffs of two seats may be from summing to 0."""

# The status that a kernel returns.
DONE = 0
"""The job is finished."""
PAUSED = 1
"""The kernel has done a batch of work, and should be called again."""
FULL = 2
"""An array needs more room before the kernel can go on."""
UNSUITED = 3
"""This algorithm can't do the job."""
EXHAUSTED = 4
"""Everything within reach was searched, and no solution was found."""

Rule = Callable[..., int]
"""The machine code of one of the `entries`."""
