"""The exact solver for puzzles: a formula, or the puzzle's own solution, or else a search."""

import contextlib
import functools
import itertools
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from turnkit._api.budget import Budget, OutOfMemory
from turnkit._api.puzzle import Plan, Puzzle
from turnkit._api.search import Answer, Formula
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._rules.viewpoints import same_value
from turnkit._solve.algorithms.astar import astar
from turnkit._solve.methods import METHODS, Method, methods_for, replaces
from turnkit._solve.searches import Searches

SECOND_OPINION = 200_000
"""Positions spent on looking for a shorter solution than a puzzle's own unproven one."""
UNGUIDED_POSITIONS = 5_000
"""Positions that one solver spends in all on searching again without the heuristic."""
_NONE = object()


class PuzzleSolver:
    def __init__(
        self,
        puzzle: Puzzle[Any, Any],
        searches: Searches,
        formulas: Sequence[Formula] = (),
        *,
        search: bool,
        method: str | None = None,
    ) -> None:
        self.puzzle, self.searches, self.formulas, self.search = puzzle, searches, formulas, search
        self.methods, self.is_forced = methods_for(puzzle, method), bool(method)
        self.has_costs = replaces(puzzle, "cost")
        self.method = ""
        self.positions = 0
        """How many the last search took. A plain start that was repeated compiled isn't counted."""
        self._spare = Budget(UNGUIDED_POSITIONS)
        self._expected: Any = None  # where `best` goes on with the plan that it began
        self._rest: Plan[Any] | None = None

    def plan(self, state: Any, budget: Budget) -> Plan[Any] | None:
        puzzle = self.puzzle
        self.positions = 0
        if puzzle.is_solved(state):
            self.method = "rules"
            return Plan((), 0, optimal=True)
        answer = self._ask_formulas(state)
        if answer and (
            answer.value < 0 or (answer.plies and not (self.has_costs or self.is_forced))
        ):
            self.method = "formula"
            moves = self._follow_formulas(state, answer.plies or 0, budget)
            return Plan(moves, answer.plies or 0, optimal=True) if answer.value > 0 else None
        if (
            not (self.search or self.is_forced)
            and state == puzzle.start()
            and (own := puzzle.solution())
        ):
            self.method = "own solution"
            return attrs.evolve(own, moves=list(own.moves)) if self.has_costs else own
        return self._search(state, budget)

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        if not (plies or self.puzzle.is_solved(state)) and (answer := self._ask_formulas(state)):
            self.method = "formula"
            length = answer.plies if answer.value > 0 and not self.has_costs else None
            return Answer(float(answer.value), length, cost=length)
        plan = (self._shortest_known if plies else self.plan)(state, budget or Budget())
        if plan is None:  # Endless play would be a draw, but a puzzle without a solution is lost.
            return Answer(-1.0)
        return self._answer(state, plan)

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        plan = self._rest if self._rest and state == self._expected else None
        plan = plan or self._shortest_known(state, budget or Budget())
        if plan is None:
            return Answer(-1.0, move=self.puzzle.moves(state)[0])
        answer, moves = self._answer(state, plan), iter(plan.moves)
        move = next(moves)
        self._expected = self.puzzle.apply(state, move)
        self._rest = attrs.evolve(
            plan, moves=list(moves) if self.has_costs else moves, length=plan.length - 1
        )
        return attrs.evolve(answer, move=move)

    def cost(self, state: Any, plan: Plan[Any]) -> float:
        if not self.has_costs:
            return plan.length
        total: float = 0
        for move in plan.moves:
            total += cost_of(self.puzzle, state, move)
            state = self.puzzle.apply(state, move)
        return total if isinstance(total, int) else float(total)

    def _answer(self, state: Any, plan: Plan[Any]) -> Answer:
        return (
            Answer(1.0, plan.length, cost=self.cost(state, plan)) if plan.optimal else Answer(1.0)
        )

    def _shortest_known(self, state: Any, budget: Budget) -> Plan[Any] | None:
        plan = self.plan(state, budget)
        if plan and not plan.optimal:
            with contextlib.suppress(LimitReached):
                return self._search(state, budget.part(SECOND_OPINION))
        return plan

    def _search(self, state: Any, budget: Budget) -> Plan[Any] | None:
        def job(method: Method, search: Any, part: Budget) -> Any:
            before = part.spent
            try:
                return search.algorithm(method.algorithm)(state, part)
            finally:
                self.positions = earlier + part.spent - before

        for method in self.methods:
            earlier = self.positions
            try:
                path = self.searches.run_from(state, functools.partial(job, method), budget)
                break
            except OutOfMemory:
                if method is self.methods[-1]:
                    raise
        self.method = self.searches.label(method.title)
        if method is not self.methods[0]:
            self.method += f", after {self.methods[0].title} ran short of memory"
        plan = self._plan_along(path, optimal=not (self.has_costs and method is METHODS["bfs"]))
        is_guided = method in (METHODS["astar"], METHODS["idastar"])
        if is_guided and replaces(self.puzzle, "heuristic"):
            return self._without_trusting_heuristic(state, plan)
        return plan

    def _plan_along(self, path: Sequence[Any] | None, *, optimal: bool) -> Plan[Any] | None:
        if path is None:
            return None
        moves = [self._move_between(*step) for step in itertools.pairwise(path)]
        return Plan(moves, len(moves), optimal)

    def _without_trusting_heuristic(self, state: Any, plan: Plan[Any] | None) -> Plan[Any] | None:
        """A heuristic that overestimates hides the cheapest solution, so look for signs of that.

        A small puzzle is solved again without it. In a large one it is compared with the plan.
        """
        try:
            path = astar(self.puzzle, state, self._spare, is_informed=False)
        except LimitReached:
            if plan is None or not self._overestimates_along(state, plan):
                return plan
        else:
            best = self._plan_along(path, optimal=True)
            if best is None or (
                plan and not self._exceeds(self.cost(state, plan), self.cost(state, best))
            ):
                return plan
            if plan is None or not self.is_forced:
                self.method = f"{METHODS['ucs'].title}, since the heuristic overestimates"
                return best
        self.method += ", with a heuristic that overestimates"
        return attrs.evolve(plan, optimal=False)

    def _overestimates_along(self, state: Any, plan: Plan[Any]) -> bool:
        left = self.cost(state, plan)
        for move in plan.moves:
            if self._exceeds(estimate_of(self.puzzle, state), left):
                return True
            left -= cost_of(self.puzzle, state, move)
            state = self.puzzle.apply(state, move)
        return False

    def _exceeds(self, one: float, other: float) -> bool:
        return one > other and not same_value(self.puzzle, one, other)

    def _ask_formulas(self, state: Any) -> Answer | None:
        answers = (formula(state) for formula in self.formulas)
        return next((answer for answer in answers if answer and abs(answer.value) == 1), None)

    def _follow_formulas(self, state: Any, length: int, budget: Budget) -> Iterator[Any]:
        """Moves that each come a step nearer. Where the formulas don't say which, search does."""
        puzzle = self.puzzle

        def distance(state: Any) -> int | None:
            answer = Answer(1.0, 0) if puzzle.is_solved(state) else self._ask_formulas(state)
            return answer.plies if answer and answer.value > 0 else None

        for left in reversed(range(length)):
            answer = self._ask_formulas(state)
            moves = [answer.move] if answer and answer.move is not None else puzzle.moves(state)
            nearer = (
                m for m in moves if len(moves) == 1 or distance(puzzle.apply(state, m)) == left
            )
            if (move := next(nearer, _NONE)) is _NONE:
                rest = self._search(state, budget)
                yield from rest.moves if rest else ()
                return
            yield move
            state = puzzle.apply(state, move)

    def _move_between(self, state: Any, after: Any) -> Any:
        puzzle = self.puzzle
        if moves := [move for move in puzzle.moves(state) if puzzle.apply(state, move) == after]:
            return min(moves, key=functools.partial(cost_of, puzzle, state))
        raise TurnkitError(
            f"previous_states says that {reprlib.repr(state)} leads to {reprlib.repr(after)}, "
            "but no move does. Fix previous_states."
        )


def replayed(puzzle: Puzzle[Any, Any], state: Any, plan: Plan[Any]) -> Iterator[tuple[str, Any]]:
    """Each move's name and the position after it, checked against the rules on the way."""
    wrong = f"{type(puzzle).__name__}'s own solution is wrong: {{}}. Fix it, or use --search."
    number = 0
    for number, move in enumerate(plan.moves, 1):
        if puzzle.is_solved(state) or move not in puzzle.moves(state):
            raise TurnkitError(wrong.format(f"move {number} ({reprlib.repr(move)}) is illegal"))
        name, state = puzzle.format_move(state, move), puzzle.apply(state, move)
        yield name, state
    if not puzzle.is_solved(state):
        raise TurnkitError(wrong.format("it ends in a position that is not solved"))
    if number != plan.length:
        raise TurnkitError(wrong.format(f"it has {number} moves, not {plan.length}"))
