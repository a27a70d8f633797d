"""Searches over compiled rules. None knows any game, and none recurses.

A kernel is ordinary Python over ctypes arrays, and is compiled as the rules are. It keeps all its
state in those arrays, and returns after a few milliseconds of work or when an array is full. Its
driver then reports to the budget, grows the array, and calls it again. That is how Ctrl-C, time
limits, progress and the memory limit work during compiled search.
"""

from collections.abc import Callable

BATCH = 50_000
"""The most positions between two reports to the budget."""
WIDE = 16
"""As in plain search, each this many moves in one position count as one more position."""
STEP = 20
"""The fuel that a kernel's own work on one position stands for."""

DONE, PAUSED, FULL, UNSUITED = range(4)
"""Why a kernel returned."""

Rule = Callable[..., int]
"""One of the entries in `bridge`, less its constant arguments."""
