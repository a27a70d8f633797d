"""The replay buffer: the latest examples, from which the network learns in random order."""

import numpy as np

from turnkit_learning.network import Examples

MAX_EXAMPLES = 300_000
MAX_BYTES = 100_000_000


class Replay:
    """A ring of examples. When it is full, a new one takes the place of the oldest."""

    def __init__(self, width: int) -> None:
        self._rows = np.zeros((min(MAX_EXAMPLES, MAX_BYTES // width), width), np.int8)
        self.added = 0

    def add(self, numbers: tuple[int, ...]) -> int:
        """Add the rows that these numbers make up, and return how many they are."""
        capacity, width = self._rows.shape
        rows = np.frombuffer(bytes(numbers), np.int8).reshape(-1, width)
        self._rows[(self.added + np.arange(len(rows))) % capacity] = rows
        self.added += len(rows)
        return len(rows)

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """Return some examples, drawn at random."""
        return self._rows[rng.integers(min(self.added, len(self._rows)), size=count)]
