"""The exact solver for puzzles: a plugin's answer, the puzzle's own solution, or a search."""

import contextlib
import itertools
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from turnkit._api.budget import Budget, OutOfMemory
from turnkit._api.puzzle import Plan, Puzzle
from turnkit._api.search import Answer
from turnkit._api.solvers import PositionSolver
from turnkit._api.traits import traits
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._loading.heuristics import Guided
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._rules.viewpoints import same_value
from turnkit._solve.methods import METHODS, Method, methods_for
from turnkit._solve.puzzle_plugins import PluginSolvers
from turnkit._solve.searches import ExactSearch, Searches

SECOND_OPINION = 200_000
"""Positions spent on looking for a better solution than one that is not proven best."""
UNGUIDED_POSITIONS = 5_000
"""Positions that one solver spends in all on searching again without the heuristic."""
_SOLVABLE = 1.0
_UNSOLVABLE = -1.0
"""A puzzle's two values. Endless play would be a draw, but a puzzle without a solution is lost."""


class PuzzleSolver:
    """Shortest or cheapest solutions for the positions of one puzzle."""

    def __init__(
        self,
        puzzle: Puzzle[Any, Any],
        searches: Searches,
        plugin_solvers: Sequence[PositionSolver] = (),
        *,
        search: bool,
        method: str | None = None,
    ) -> None:
        """With `search`, the puzzle's own solution is ignored. `method` names the search to use."""
        self.puzzle = puzzle
        self.searches = searches
        self._plugins = PluginSolvers(puzzle, plugin_solvers)
        self.method = ""
        """How the last answer was found."""
        self.positions = 0
        """The positions that the last search took. If it began in plain Python and was repeated
        compiled, only the compiled search counts."""
        puzzle_traits = traits(puzzle)
        self.has_costs = puzzle_traits.has_costs
        self._has_heuristic = puzzle_traits.has_heuristic
        self._methods = methods_for(puzzle, method)
        if self._methods[0].is_hasty:
            searches.prepare(None)
        self._is_method_chosen = bool(method)
        self._uses_own_solution = not (search or method)
        self._unguided_budget = Budget(UNGUIDED_POSITIONS)
        # `best` gives out a plan one move at a time. These are the rest, and where the rest begins.
        self._rest_of_plan: Plan[Any] | None = None
        self._expected_state: Any = None

    def plan(self, state: Any, budget: Budget) -> Plan[Any] | None:
        """Return a solution from `state`, or None if there is none."""
        self.positions = 0
        if self.puzzle.is_solved(state):
            self.method = "rules"
            return Plan((), 0, optimal=True)

        answer = self._plugins.ask(state, budget)
        if answer is not None and answer.value == _UNSOLVABLE:
            self.method = self._plugins.method
            return None
        # A plugin's answer counts moves, so it can't tell the cheapest solution.
        if answer is not None and answer.plies and not (self.has_costs or self._is_method_chosen):
            self.method = self._plugins.method
            moves = self._plugins.follow(state, answer.plies, budget, self._search)
            return Plan(moves, answer.plies, optimal=True)

        if self._uses_own_solution and state == self.puzzle.start():
            own_plan = self.puzzle.solution()
            if own_plan is not None:
                self.method = "own solution"
                if self.has_costs:  # The moves may be lazy, and adding up their costs reads them.
                    return attrs.evolve(own_plan, moves=list(own_plan.moves))
                return own_plan

        return self._search(state, budget)

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        """Return the value of `state`, with the length and cost of its best solution if known."""
        budget = budget or Budget()
        if plies:
            return self._answer_for(state, self._best_known_plan(state, budget))
        if not self.puzzle.is_solved(state):
            answer = self._plugins.ask(state, budget)
            if answer is not None:
                self.method = self._plugins.method
                length = answer.plies if answer.value == _SOLVABLE and not self.has_costs else None
                return Answer(float(answer.value), length, cost=length)
        return self._answer_for(state, self.plan(state, budget))

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        """Return what `solve` does, with the first move of the solution."""
        plan: Plan[Any] | None
        if self._rest_of_plan is not None and state == self._expected_state:
            plan = self._rest_of_plan
        else:
            plan = self._best_known_plan(state, budget or Budget())
        if plan is None:
            return Answer(_UNSOLVABLE, move=self.puzzle.moves(state)[0])

        answer = self._answer_for(state, plan)
        moves = iter(plan.moves)
        first_move = next(moves)
        other_moves = list(moves) if self.has_costs else moves
        self._rest_of_plan = attrs.evolve(plan, moves=other_moves, length=plan.length - 1)
        self._expected_state = self.puzzle.apply(state, first_move)
        return attrs.evolve(answer, move=first_move)

    def cost(self, state: Any, plan: Plan[Any]) -> float:
        """Return the sum of the costs of the moves in `plan`, which begins at `state`."""
        if not self.has_costs:
            return plan.length
        total: float = 0
        for move in plan.moves:
            total += cost_of(self.puzzle, state, move)
            state = self.puzzle.apply(state, move)
        return total if isinstance(total, int) else float(total)

    def _answer_for(self, state: Any, plan: Plan[Any] | None) -> Answer:
        """Return the answer that `plan` proves. Only an optimal plan tells a length and a cost."""
        if plan is None:
            return Answer(_UNSOLVABLE)
        if not plan.optimal:
            return Answer(_SOLVABLE)
        return Answer(_SOLVABLE, plan.length, cost=self.cost(state, plan))

    def _best_known_plan(self, state: Any, budget: Budget) -> Plan[Any] | None:
        """Return what `plan` does, unless that is unproven and a small search finds the best."""
        plan = self.plan(state, budget)
        if plan is not None and not plan.optimal:
            with contextlib.suppress(LimitReached):
                return self._search(state, budget.part(SECOND_OPINION))
        return plan

    # Searching

    def _search(self, state: Any, budget: Budget) -> Plan[Any] | None:
        """Return a solution by the first of the puzzle's searches that fits in memory."""
        for method in self._methods:
            try:
                path = self._run(method, state, budget)
                break
            except OutOfMemory:
                if method is self._methods[-1]:
                    raise
        self.method = self.searches.label(method.title)
        if method is not self._methods[0]:
            self.method += f", after {self._methods[0].title} ran short of memory"

        ignores_costs = self.has_costs and method is METHODS["bfs"]
        plan = _plan_along(self.puzzle, path, optimal=not (ignores_costs or method.is_hasty))
        if not self._has_heuristic or method not in (METHODS["astar"], METHODS["idastar"]):
            return plan
        if isinstance(self.puzzle, Guided):
            return self._compared_with_original(self.puzzle.original, state, plan)
        return self._without_trusting_heuristic(state, plan)

    def _run(self, method: Method, state: Any, budget: Budget) -> Sequence[Any] | None:
        """Run one search and add to `positions`. Return the positions of a solution, or None."""
        earlier_positions = self.positions

        def job(search: ExactSearch, part: Budget) -> Sequence[Any] | None:
            spent_before = part.spent
            try:
                path: Sequence[Any] | None = search.algorithm(method.algorithm)(state, part)
                return path
            finally:
                self.positions = earlier_positions + part.spent - spent_before

        return self.searches.run_from(state, job, budget)

    # Checking that the heuristic is admissible

    def _without_trusting_heuristic(self, state: Any, plan: Plan[Any] | None) -> Plan[Any] | None:
        """Return the `plan` that A* or IDA* found, unless the heuristic is seen to overestimate.

        A heuristic that overestimates hides the cheapest solution. So a small puzzle is solved
        again without the heuristic. In a large one, the heuristic is compared with the plan.
        """
        from turnkit._solve.algorithms.astar import uniform_cost_search  # Most runs never need it.

        try:
            path = uniform_cost_search(self.puzzle, state, self._unguided_budget)
        except LimitReached:
            if plan is not None and self._overestimates_along(state, plan):
                return self._marked_as_unproven(plan)
            return plan

        cheapest = _plan_along(self.puzzle, path, optimal=True)
        if cheapest is None:
            return plan
        if plan is not None:
            if not self._exceeds(self.cost(state, plan), self.cost(state, cheapest)):
                return plan
            if self._is_method_chosen:  # The user asked to see what this method finds.
                return self._marked_as_unproven(plan)
        self.method = f"{METHODS['ucs'].title}, since the heuristic overestimates"
        return cheapest

    def _compared_with_original(
        self, original: Puzzle[Any, Any], state: Any, plan: Plan[Any] | None
    ) -> Plan[Any] | None:
        """Return the `plan` that a user's heuristic led to. It counts as the best only if a
        search without that heuristic finds none better."""
        from turnkit._solve.algorithms import astar  # Most runs never need it.

        search = astar.astar if traits(original).has_heuristic else astar.uniform_cost_search
        try:
            path = search(original, state, Budget(SECOND_OPINION))
        except LimitReached:
            self.method += ", with a heuristic that could not be checked"
            return plan and attrs.evolve(plan, optimal=False)
        cheapest = _plan_along(original, path, optimal=True)
        if cheapest is None:
            return plan
        if plan is None:
            raise TurnkitError(
                "The heuristic hides every solution: it is infinite at a position that can be "
                "solved. Return infinity only for a dead end."
            )
        if self._exceeds(self.cost(state, plan), self.cost(state, cheapest)):
            return self._marked_as_unproven(plan)
        return plan

    def _marked_as_unproven(self, plan: Plan[Any]) -> Plan[Any]:
        """Return `plan` without its claim to be optimal, and say why in `method`."""
        self.method += ", with a heuristic that overestimates"
        return attrs.evolve(plan, optimal=False)

    def _overestimates_along(self, state: Any, plan: Plan[Any]) -> bool:
        """Return whether the heuristic is ever above the cost of the rest of `plan`."""
        cost_left = self.cost(state, plan)
        for move in plan.moves:
            if self._exceeds(estimate_of(self.puzzle, state), cost_left):
                return True
            cost_left -= cost_of(self.puzzle, state, move)
            state = self.puzzle.apply(state, move)
        return False

    def _exceeds(self, one: float, other: float) -> bool:
        """Return whether one cost is above another by more than the tolerance."""
        return one > other and not same_value(self.puzzle, one, other)


def _plan_along(
    puzzle: Puzzle[Any, Any], path: Sequence[Any] | None, *, optimal: bool
) -> Plan[Any] | None:
    """Return the plan that goes through the positions of `path`, or None if there is no path."""
    if path is None:
        return None
    moves = [_move_between(puzzle, state, after) for state, after in itertools.pairwise(path)]
    return Plan(moves, len(moves), optimal)


def _move_between(puzzle: Puzzle[Any, Any], state: Any, after: Any) -> Any:
    """Return the cheapest move that leads from `state` to `after`."""
    moves = [move for move in puzzle.moves(state) if puzzle.apply(state, move) == after]
    if not moves:
        raise TurnkitError(
            f"previous_states says that {reprlib.repr(state)} leads to {reprlib.repr(after)}, "
            "but no move does. Fix previous_states."
        )
    return min(moves, key=lambda move: cost_of(puzzle, state, move))


def replayed(puzzle: Puzzle[Any, Any], state: Any, plan: Plan[Any]) -> Iterator[tuple[str, Any]]:
    """Yield each move's name and the position after it, checking the plan against the rules."""

    def wrong_solution(problem: str) -> TurnkitError:
        name = type(puzzle).__name__
        return TurnkitError(f"{name}'s own solution is wrong: {problem}. Fix it, or use --search.")

    number = 0
    for number, move in enumerate(plan.moves, start=1):
        if puzzle.is_solved(state) or move not in puzzle.moves(state):
            raise wrong_solution(f"move {number} ({reprlib.repr(move)}) is illegal")
        name = puzzle.format_move(state, move)
        state = puzzle.apply(state, move)
        yield name, state
    if not puzzle.is_solved(state):
        raise wrong_solution("it ends in a position that is not solved")
    if number != plan.length:
        raise wrong_solution(f"it has {number} moves, not {plan.length}")
