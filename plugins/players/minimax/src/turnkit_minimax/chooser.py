"""One minimax player in one match: it budgets each move, and reports what the search found."""

import contextlib
import functools
import math
from typing import Any

from turnkit import LimitReached, Seat
from turnkit.toolkit import legal_play
from turnkit_minimax.limits import Limits
from turnkit_minimax.searcher import Finding, Searcher

EXPLAINING_FACTOR = 10
"""Valuing every move may take this many times the positions of choosing one."""


class MinimaxChooser:
    """The chooser of one seat's moves."""

    def __init__(self, seat: Seat, limits: Limits, evaluate: Any) -> None:
        self.seat = seat
        self.limits = limits
        self.evaluate = evaluate
        self.searcher = Searcher(seat, limits, evaluate)

    def choose(self, state: Any) -> Any:
        """Return the best move found, and note its value."""
        depth, nodes, seconds = self.limits
        if depth is None and seconds is None:
            nodes = self.searcher.usual_nodes()
        budget = self.seat.budget(nodes, seconds)
        with legal_play(self.seat.game, state):
            found = self.searcher.best(state, budget)
        self.seat.note(
            value=self.searcher.value_to_show(found.answer),
            exact=found.answer.exact,
            depth=found.depth,
            positions=budget.spent,
        )
        if self.seat.verbose:
            with legal_play(self.seat.game, state):
                self.seat.note(candidates=self.candidates(state, found))
        return found.answer.move

    def candidates(self, state: Any, found: Finding) -> list[dict[str, Any]]:
        """Return a row for each legal move, with its value, the best first.

        Alpha-beta proves only that the other moves are no better, so each is searched again.
        A move that the budget doesn't reach has no value, and comes last.
        """
        game = self.searcher.game
        self.explainer.known = self.searcher.known
        chosen = found.answer.move
        moves = [chosen] + [move for move in game.moves(state) if move != chosen]
        positions = EXPLAINING_FACTOR * self.searcher.usual_nodes()
        budget = self.seat.budget(positions, self.limits.seconds)

        valued_rows = []
        for move in moves:
            row: dict[str, Any] = {"move": game.format_move(state, move)}
            value = -math.inf
            with contextlib.suppress(LimitReached):
                answer = self.explainer.value_of_child(game.apply(state, move), found.depth, budget)
                value = answer.value
                row["value"] = self.searcher.value_to_show(answer)
                row["exact"] = answer.exact
            valued_rows.append((value, row))
        valued_rows.sort(key=lambda pair: pair[0], reverse=True)
        return [row for _, row in valued_rows]

    @functools.cached_property
    def explainer(self) -> Searcher:
        """A second searcher for `candidates`, so that explaining a move changes no later move."""
        return Searcher(self.seat, self.limits, self.evaluate)
