"""Compares what a compiled entry gives at one position with what the plain rules give."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from turnkit import CHANCE, Unsupported
from turnkit_fast.rows import MAX_MOVES, OVER, PAYOFFS, PROBABILITY, TURN, Array, Layout


class Comparison:
    def __init__(
        self, game: Any, layout: Layout, row: Callable[[Any], Array], state: Callable[[Array], Any]
    ) -> None:
        self.game, self.layout, self.row, self.state = game, layout, row, state
        self.target = np.zeros((MAX_MOVES, layout.width), np.int64)

    def fault(self, name: str, entry: Callable[..., int], state: Any) -> str | None:
        """How the entry of that name differs, if it does."""
        source, floats = self.row(state), self.target.view(np.float64)
        addresses = (self.layout.options, source.ctypes.data, self.target.ctypes.data)
        if name == "estimate":
            for seat in range(self.game.seats):
                entry(*addresses, seat)
                if not math.isclose(floats[0, 0], self.game.evaluate(state, seat), abs_tol=1e-12):
                    return f"evaluate gives {floats[0, 0]}, not {self.game.evaluate(state, seat)},"
            return None
        count = entry(*addresses, MAX_MOVES)
        if count > MAX_MOVES:
            raise Unsupported(f"A position has more than {MAX_MOVES:,} moves.")
        children, odds = self.expected(name, state)
        found = [self.state(row) for row in self.target[:count]]
        if found != children:
            return f"the next positions are {found[:8]}, not {children[:8]},"
        if odds and not np.allclose(floats[:count, PROBABILITY], odds, 1e-14, 0):
            return "the probabilities differ"
        for row, child in zip(self.target, children if name != "previous" else (), strict=False):
            if not self.describes(name, row, child):
                return f"the turn, outcome or key of {child!r} differs, after a move"
        return None

    def expected(self, name: str, state: Any) -> tuple[list[Any], Sequence[float]]:
        game = self.game
        if name == "previous":
            return list(game.previous_states(state)), ()
        if game.turn(state) == CHANCE:
            moves, odds = zip(*(pair for pair in game.chances(state) if pair[1] > 0), strict=True)
        else:
            moves_of = game.promising_moves if name == "promising_children" else game.moves
            moves, odds = moves_of(state), ()
        return [game.apply(state, move) for move in moves], odds

    def describes(self, name: str, row: Array, child: Any) -> bool:
        if name == "following":
            return bool(row[TURN] == OVER) == bool(self.game.is_solved(child))
        plain, layout = self.row(child), self.layout
        if row[TURN] != plain[TURN]:
            return False
        if plain[TURN] == OVER:
            payoffs = slice(PAYOFFS, layout.state_at)
            return np.array_equal(row.view(np.float64)[payoffs], plain.view(np.float64)[payoffs])
        has_key = plain[TURN] != CHANCE and name != "children"
        return not has_key or np.array_equal(row[layout.key_at :], plain[layout.key_at :])
