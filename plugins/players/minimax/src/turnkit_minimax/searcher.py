"""Iterative deepening, and the choice among the exact solver, compiled and plain search."""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Answer, Budget, LimitReached, Seat, Solver, Unsupported
from turnkit.toolkit import value_for
from turnkit_minimax.limits import COMPILED_NODES, MAX_DEPTH, PLAIN_NODES, Limits
from turnkit_minimax.scale import Scale
from turnkit_minimax.search import AlphaBeta
from turnkit_minimax.units import divided, unit_of

SOLVER_NODES = 25_000
"""The positions that the exact solver may try, if the user sets no limit on nodes."""
MAX_SOLVER_NODES = 250_000
USUAL_BRANCHING = 6
"""A guess at the number of moves in a position, where the start doesn't show it."""


class Finding(NamedTuple):
    """A best move with its value, and how it was found."""

    answer: Answer
    depth: int | None
    """The depth of the last complete search, or None if the exact solver answered."""


class Searcher:
    """The searches of one minimax player, with all that they remember during one match."""

    def __init__(self, seat: Seat, limits: Limits, evaluate: Any) -> None:
        """`evaluate` is a bot writer's evaluation, or None for the game's own."""
        self.limits = limits
        self.has_own_evaluation = evaluate is not None
        self.unit = 1.0
        if evaluate is not None:
            seat = seat.with_evaluation(evaluate)
            self.unit = unit_of(seat.game, seat.index)
            if self.unit != 1:
                seat = seat.with_evaluation(divided(seat.game, self.unit))
        self.game = seat.game
        self.me = seat.index

        self.plain = AlphaBeta(self.game, self.me)
        self.compiled: Callable[[Any, int, Budget], Answer] | None = None
        with contextlib.suppress(Unsupported):
            offer = seat.compiled(self.expected_positions())
            if offer is not None:
                self.compiled = offer.algorithm("minimax", seat=self.me)
        self.solver: Solver | None = None
        if limits.depth is None:  # With a depth, the user has asked it to look no further.
            with contextlib.suppress(Unsupported):
                self.solver = seat.solver(search=True, compiled=self.compiled is not None)

    def best(self, state: Any, budget: Budget) -> Finding:
        """Return the best move that the budget can find.

        Deepening would take a pass for each ply of a long game. So the exact solver first gets a
        part of the budget, with which it tries to reach the end.
        """
        answer = self.try_to_solve(state, budget)
        if answer is not None:
            return Finding(answer, depth=None)
        return self.iterative_deepening(state, budget)

    def iterative_deepening(self, state: Any, budget: Budget) -> Finding:
        """Look one ply further each time, so that there is a move whenever the budget ends."""
        first_move = self.game.moves(state)[0]
        found = Finding(attrs.evolve(self.estimate(state), move=first_move), depth=0)
        max_depth = self.limits.depth or MAX_DEPTH
        with contextlib.suppress(LimitReached):
            for depth in range(1, max_depth + 1):
                found = Finding(self.search(state, depth, budget), depth)
                if found.answer.exact:
                    break
        return found

    def search(self, state: Any, depth: int, budget: Budget) -> Answer:
        """Return the result of alpha-beta to this depth, compiled if possible."""
        if self.compiled is not None:
            try:
                return self.compiled(state, depth, budget)
            except Unsupported:
                self.compiled = None  # Plain Python takes over for the rest of the match.
        return self.plain.best(state, depth, budget)

    def try_to_solve(self, state: Any, budget: Budget) -> Answer | None:
        """Return the exact solver's answer, or None if a part of the budget isn't enough."""
        if self.solver is None:
            return None
        if self.limits.nodes is None:
            share = budget.part(SOLVER_NODES)
        else:
            share = budget.part(min(self.limits.nodes // 2, MAX_SOLVER_NODES))
        if budget.seconds is not None:
            share.seconds = budget.seconds / 3
        try:
            return self.solver.best(state, share)
        except (LimitReached, Unsupported):
            return None

    def estimate(self, state: Any) -> Answer:
        """Return the value of a position by the evaluation alone, with no search."""
        scale = self.plain.next_scale
        value = scale.fit(self.game.evaluate(state, self.me))
        value += 0.0  # This makes a float of an int, and 0.0 of -0.0.
        return Answer(value, exact=False, estimate_range=(scale.floor, scale.ceiling))

    def value_of_child(self, child: Any, parent_depth: int | None, budget: Budget) -> Answer:
        """Return this seat's value of a position, as its parent's `Finding` would have seen it."""
        payoffs = self.game.outcome(child)
        if payoffs is not None:
            return Answer(float(payoffs[self.me]))
        if parent_depth is None and self.solver is not None:
            value = self.solver.solve(child, budget, plies=False).value
            return Answer(value_for(self.me, value, self.game, child))
        if parent_depth is not None and parent_depth > 1:
            return self.search(child, parent_depth - 1, budget)
        return self.estimate(child)

    def value_to_show(self, answer: Answer) -> float:
        """Return a result as its payoff, and a bot writer's estimate in that writer's own units."""
        if not self.has_own_evaluation or answer.exact or answer.estimate_range is None:
            return answer.value
        scale = Scale(*answer.estimate_range)
        is_estimate = scale.floor < answer.value < scale.ceiling
        if not is_estimate:
            return answer.value
        return self.unit * scale.unfit(answer.value)

    def usual_nodes(self) -> int:
        """Return the user's limit on positions, or else the default for this kind of search."""
        if self.limits.nodes is not None:
            return self.limits.nodes
        return PLAIN_NODES if self.compiled is None else COMPILED_NODES

    def expected_positions(self) -> int | None:
        """Return about how many positions a move will search, or None if that is unknown.

        A small search doesn't repay the time that compiling takes.
        """
        depth, nodes, _ = self.limits
        if depth is None:
            return nodes
        start = self.game.start()
        branching = USUAL_BRANCHING
        if self.game.outcome(start) is None and self.game.turn(start) != CHANCE:
            branching = max(2, len(self.game.moves(start)))
        tree_size: int = branching**depth
        return tree_size if nodes is None else min(tree_size, nodes)
