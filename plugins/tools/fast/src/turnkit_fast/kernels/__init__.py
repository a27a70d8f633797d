"""Searches over rows. None knows any game, and none recurses.

A kernel keeps all its state in arrays, and returns after a batch of work or when an array is
full. Its Python driver then reports to the budget, grows the array, and calls it again. That is
how Ctrl-C, time limits, progress and the memory limit work during compiled search.
"""

BATCH = 50_000

DONE, PAUSED, FULL, UNSUITED = range(4)
"""Why a kernel returned."""
