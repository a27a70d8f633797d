"""One seat's information sets, and the numbers by which the walk knows them.

An *information set* is all the positions that a seat can't tell apart when it is to move. They
share one *memory*: the list of all that the seat has seen and done.

A *sequence* is an information set together with one of its moves. Sequences are numbered from 1,
and 0 stands for no move yet.

Memories are long, so each is known by a number too:

- 0 is the empty memory.
- A memory that ends in a view gets the next positive number, from the dict `memories`.
- A memory that ends in a move needs no dict, because the move's sequence already identifies it.
  Its number is minus that sequence, so that the two kinds never clash.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from turnkit import HiddenGame, Seen


class InformationSet(NamedTuple):
    """A decision of one seat."""

    memory: int
    parent: int
    """The sequence that leads here."""
    first: int
    """The sequence of its first move. Those of the other moves follow in order."""
    moves: Sequence[Any]
    state: Any
    """One of its positions."""


class Side:
    """All the memories, information sets and sequences of one seat."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.memories: dict[tuple[int, Any], int] = {}
        """From a memory and a new view, to the memory with that view added."""
        self.sets: dict[int, InformationSet] = {}
        """From a memory to its information set."""
        self.size = 1
        """How many sequences there are."""

    def find(self, seen: Seen) -> InformationSet | None:
        """Return the information set that a player is in, or None if the walk never met it."""
        memory = 0
        try:
            for kind, fact in seen.memory:
                if kind == "saw":
                    memory = self.memories[memory, fact]
                else:
                    at = self.sets[memory]
                    memory = -(at.first + at.moves.index(fact))
        except (KeyError, ValueError):
            return None
        return self.sets.get(memory)

    def seen(self, game: HiddenGame[Any, Any], at: InformationSet) -> Seen:
        """Return what a player is told in an information set. This is the inverse of `find`."""
        entries, memory = [], at.memory
        while memory != 0:
            memory, entry = self._earlier[memory]
            entries.append(entry)
        names = tuple(str(game.format_move(at.state, move)) for move in at.moves)
        view = game.observe(at.state, self.seat)
        return Seen(self.seat, view, tuple(at.moves), tuple(reversed(entries)), names)

    @functools.cached_property
    def _earlier(self) -> dict[int, tuple[int, tuple[str, Any]]]:
        """For each memory, the memory before it and the entry that was added."""
        earlier = {new: (old, ("saw", view)) for (old, view), new in self.memories.items()}
        for each in self.sets.values():
            for sequence, move in enumerate(each.moves, each.first):
                earlier[-sequence] = each.memory, ("did", move)
        return earlier
