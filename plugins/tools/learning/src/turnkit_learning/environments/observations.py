"""Turns what a seat sees into an *observation*: zeros and ones, which always have the same shape.

A game that is `Planar` gives them itself. For any other, each code of `features` has a place, and
the places at the end tell which seat is looking.
"""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnkit import AnyGame, Featured, HiddenGame, Planar, RuleError
from turnkit_learning import sampling
from turnkit_learning.features import schema
from turnkit_learning.features.readers import Reader

Observation = NDArray[np.int8]
Write = Callable[[Any, Any, int, list[int], int], None]
"""A function of the game, what a seat sees, that seat, a list of zeros, and a place in that list.

It writes the observation there.
"""


def visible(game: Any, state: Any, seat: int) -> Any:
    """Return what a seat sees. An observation is made from nothing else, so it can't leak."""
    return game.observe(state, seat) if isinstance(game, HiddenGame) else state


class Observations:
    """The observations of one game."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.left_out: dict[str, str] = {}
        """For each part of the state that observations don't show, the reason."""
        self.shape: tuple[int, ...]
        self.write: Write
        if isinstance(game, Planar):
            self.shape = np.shape(game.planes(visible(game, game.start(), 0), 0))
            self.write = _writer_of_planes(math.prod(self.shape))
            self.origin = "The game gives them in planes."
            if len(self.shape) != 3:
                raise _misshapen(game)
        else:
            self._infer()

    def _infer(self) -> None:
        game, found = self.game, sampling.sample(self.game)
        is_hidden = isinstance(game, HiddenGame)
        name = "features" if isinstance(game, Featured) else "view" if is_hidden else "state"
        seats = range(1 if name == "state" else game.seats)
        values = [
            _features(game, visible(game, state, seat), seat)
            for state in found.states + found.ends
            for seat in seats
        ]
        reader, self.left_out = schema.reader_for(values, name)
        sizes = [slot.size - 1 for slot in reader.slots()] if reader else []
        starts = tuple(itertools.accumulate(sizes, initial=0))
        self.shape = (starts[-1] + game.seats,)
        self.write = _writer_of_codes(reader, starts)
        self.origin = f"They show the {name}, by the values seen in random games, and the seat."

    def of(self, seen: Any, seat: int) -> Observation:
        """Return the observation of a seat that sees this."""
        if isinstance(self.game, Planar):  # In plain Python, this is quicker than `write`.
            cells = itertools.chain.from_iterable(self.game.planes(seen, seat))
            values = list(itertools.chain.from_iterable(cells))
            if len(values) != math.prod(self.shape) or not set(values) <= {0, 1}:
                raise _misshapen(self.game)
            numbers = bytearray(map(bool, values))
        else:
            zeros = [0] * self.shape[0]
            self.write(self.game, seen, seat, zeros, 0)
            numbers = bytearray(zeros)
        return np.ndarray(self.shape, np.int8, numbers)

    def array(self, numbers: bytearray, counts: tuple[int, ...]) -> Observation:
        """Return the observations that these numbers make up."""
        return np.frombuffer(numbers, np.int8).reshape(counts + self.shape)


def _misshapen(game: Any) -> RuleError:
    return RuleError(
        f"{type(game).__name__}.planes must return a list of rows, with a tuple of zeros and ones "
        "for each cell, as in [[(1, 0), (0, 0)]]. Its shape must be the same in every position."
    )


def _writer_of_planes(width: int) -> Write:
    def write(game: Any, seen: Any, seat: int, numbers: list[int], first: int) -> None:
        count = 0
        for row in game.planes(seen, seat):
            for cell in row:
                for value in cell:
                    if value != 0 and value != 1:
                        raise _misshapen(game)
                    if count < width:
                        numbers[first + count] = 1 if value else 0
                    count += 1
        if count != width:
            raise _misshapen(game)

    return write


def _features(game: Any, seen: Any, seat: int) -> Any:
    return game.features(seen, seat) if isinstance(game, Featured) else seen


def _writer_of_codes(reader: Reader | None, starts: tuple[int, ...]) -> Write:
    """Return a function that writes a 1 for each code but 0. `starts` has each slot's place."""

    def write(game: Any, seen: Any, seat: int, numbers: list[int], first: int) -> None:
        if reader is not None:
            codes: list[int] = []
            reader.read(_features(game, seen, seat), codes)
            for slot, code in enumerate(codes):
                if code > 0:
                    numbers[first + starts[slot] + code - 1] = 1
        numbers[first + starts[-1] + seat] = 1

    return write
