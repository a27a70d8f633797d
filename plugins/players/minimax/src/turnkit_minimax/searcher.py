"""The choice among the exact solver, compiled and plain search."""

import contextlib
import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Answer, Budget, LimitReached, Seat, Solver, Unsupported
from turnkit.toolkit import bounds, possible_moves, random_play, value_for
from turnkit_minimax.limits import COMPILED_NODES, MAX_DEPTH, PLAIN_NODES, Limits
from turnkit_minimax.scale import Scale
from turnkit_minimax.search import Payoffs, Result, deepen
from turnkit_minimax.units import divided, unit_of

SOLVER_NODES = 25_000
"""The positions that the exact solver may try, if the user sets no limit on nodes."""
MAX_SOLVER_NODES = 250_000
TRIAL_POSITIONS = 300
TRIAL_PLIES = 40
"""The length of the random game that shows how many moves a position usually has."""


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

        self.seat = seat
        floor, ceiling = bounds(self.game)
        self.known = Payoffs(Scale(float(floor), float(ceiling)))

        self.compiled: Callable[..., tuple[Result | None, Payoffs]] | None = None
        self.has_asked_to_compile = False
        self.compile_if_worth(self.expected_positions())

        self.solver: Solver | None = None
        if limits.depth is None:  # With a depth, the user has asked it to look no further.
            with contextlib.suppress(Unsupported):
                self.solver = seat.solver(search=True, compiled=self.compiled is not None)

    def compile_if_worth(self, positions: int | None) -> None:
        """Have the search compiled, if a move of so many positions repays that."""
        if not self.has_asked_to_compile and self.seat.is_worth_compiling(positions):
            self.has_asked_to_compile = True
            trial = (self.me, MAX_DEPTH, self.known, Budget(TRIAL_POSITIONS))
            self.compiled = self.seat.compile(deepen, self.game, self.game.start(), *trial)

    def best(self, state: Any, budget: Budget) -> Finding:
        """Return the best move that the budget can find.

        Deepening would take a pass for each ply of a long game. So the exact solver first gets a
        part of the budget, with which it tries to reach the end.
        """
        answer = self.try_to_solve(state, budget)
        if answer is not None:
            return Finding(answer, depth=None)
        found = self.search(state, self.limits.depth or MAX_DEPTH, budget)
        if budget.seconds is None:  # The work really done may show that the search is a large one.
            self.compile_if_worth(budget.spent)
        if found is None:
            first_move = self.game.moves(state)[0]
            return Finding(attrs.evolve(self.estimate(state), move=first_move), depth=0)
        return found

    def search(self, state: Any, max_depth: int, budget: Budget) -> Finding | None:
        """Return the result of the deepest search that the budget allows, compiled if possible."""
        arguments = (self.game, state, self.me, max_depth, self.known, budget)
        try:
            result, self.known = (self.compiled or deepen)(*arguments)
        except Unsupported:
            self.compiled = None  # Plain Python takes over for the rest of the match.
            if budget.positions is not None:
                budget.positions = min(budget.positions, self.usual_nodes())
            result, self.known = deepen(*arguments)
        if result is None:
            return None
        is_choice = self.game.turn(state) != CHANCE
        answer = Answer(
            _without_rounding_noise(result.value),
            move=self.game.moves(state)[result.move_index] if is_choice else None,
            exact=result.is_exact,
            estimate_range=(result.scale.floor, result.scale.ceiling),
        )
        return Finding(answer, result.depth)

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
        scale = self.known.scale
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
            found = self.search(child, parent_depth - 1, budget)
            if found is None or not (found.answer.exact or found.depth == parent_depth - 1):
                raise LimitReached("The budget ended before this move had its value.")
            return found.answer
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
        walk = random_play(self.game, random.Random(0), TRIAL_PLIES)
        states = [step.state for step in walk if self.game.outcome(step.state) is None]
        widths = [len(possible_moves(self.game, state)) for state in states]
        branching = max(2, sum(widths) / max(1, len(widths)))
        # Pruning saves about a quarter of the depth.
        tree_size = int(math.exp(min(math.log(branching) * depth * 3 / 4, 100)))
        return tree_size if nodes is None else min(tree_size, nodes)


def _without_rounding_noise(value: float) -> float:
    """Return a value as it should be shown: 0.3 for 0.30000000000000004, and 0.0 for -0.0."""
    if value == 0:
        return 0.0
    return float(f"{value:.15g}")
