"""Checks a game's shortcuts against its bare rules.

A shortcut saves a search some work, and gives wrong answers if it is wrong. The shortcuts are
`key`, `promising_moves`, a puzzle's own solution, plugins' formulas, and compiled rules.
"""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from reprlib import repr as show
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import Answer
from turnkit._api.solvers import PositionSolver
from turnkit._api.traits import TOLERANCE, moves_to_search, traits
from turnkit._base.errors import LimitReached, TurnkitError, Unsupported
from turnkit._base.text import count
from turnkit._check.report import Broken, Findings
from turnkit._check.sampling import Sample
from turnkit._loading.plugins import Plugins, session_of
from turnkit._plugins.solvers import position_solvers
from turnkit._rules.viewpoints import same_value, value_for
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver, replayed
from turnkit._solve.searches import Searches

POSITIONS = 60_000
"""The positions that the check of one shortcut may search."""
POSITIONS_PER_SEARCH = POSITIONS // 4
COST_OF_A_TEST = 10
"""Each test is charged this many positions, so that tests that need no search come to an end."""
MAX_SOLUTION = 100_000
"""The most moves of a puzzle's own solution that are replayed."""


def check_shortcuts(
    game: Game[Any, Any], plugins: Plugins, sample: Sample, findings: Findings
) -> None:
    """Check each shortcut that the game has, in the positions of `sample`."""
    if isinstance(game, Puzzle):
        with findings.watching():
            _check_own_solution(game)
    solver = _solver_without_shortcuts(game)
    if solver is not None:
        comparison = _Comparison(game, solver, sample, findings)
        game_traits = traits(game)
        if game.seats == 2 and game_traits.has_key:
            comparison.check_key()
        if game_traits.has_promising_moves and not game_traits.is_puzzle:
            comparison.check_promising_moves()
        report_failure = functools.partial(findings.add, "formula")
        for offered in position_solvers(session_of(plugins).hooks, game, report_failure):
            comparison.check_solver(offered)
    _check_compiled_rules(game, plugins, findings)


def _solver_without_shortcuts(game: Game[Any, Any]) -> GameSolver | PuzzleSolver | None:
    """Return a solver that searches the bare rules in plain Python, or None if it declines them."""
    if isinstance(game, Puzzle):
        return PuzzleSolver(game, Searches(game, compile=None), search=True)
    bare_game = _BareGame(game)
    try:
        return GameSolver(bare_game, [], Searches(bare_game, compile=None))
    except Unsupported:
        return None


class _BareGame(Game[Any, Any]):
    """A game without its `key` and its `promising_moves`."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        # `chances` is copied, and not forwarded by a method, so that `traits` sees the game's own.
        vars(self).update(seats=game.seats, payoff_range=game.payoff_range, chances=game.chances)

    def start(self) -> Any:
        return self.game.start()

    def turn(self, state: Any) -> int:
        return self.game.turn(state)

    def moves(self, state: Any) -> Sequence[Any]:
        return self.game.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self.game.apply(state, move)

    def outcome(self, state: Any) -> Sequence[float] | None:
        return self.game.outcome(state)


class _Comparison:
    """Compares what a shortcut says of some positions with what the solver finds."""

    def __init__(
        self,
        game: Game[Any, Any],
        solver: GameSolver | PuzzleSolver,
        sample: Sample,
        findings: Findings,
    ) -> None:
        self.game = game
        self.solver = solver
        self.sample = sample
        self.findings = findings
        self.budget = Budget(POSITIONS)
        # The latest positions come first, because they are the cheapest to solve.
        decisions = [state for state in sample if game.turn(state) != CHANCE]
        self.states = sorted(decisions, key=lambda state: len(sample[state]), reverse=True)

    def check_key(self) -> None:
        """Check that positions with equal keys have equal values, plies and estimates."""
        first_with_key: dict[Any, Any] = {}
        twins = {}  # For a position, an earlier one that has the same key.
        for state in self.states:
            first = first_with_key.setdefault(self.game.key(state), state)
            if first is not state:
                twins[state] = first
        self._test_each("key", twins, lambda state: self._test_key(state, twins[state]))

    def check_promising_moves(self) -> None:
        """Check that one of each position's promising moves is a best move."""
        self._test_each("promising_moves", self.states, self._test_promising_moves)

    def check_solver(self, solver: PositionSolver) -> None:
        """Check the values, plies and moves of a plugin's formula or solver."""
        self._test_each(solver.method, self.states, lambda state: self._test_answer(state, solver))

    def _test_each(self, shortcut: str, states: Iterable[Any], test: Callable[[Any], None]) -> None:
        """Run `test` on as many of the states as the budget allows, and note how many passed."""
        self.budget = Budget(POSITIONS)
        passed = 0
        for state in states:
            if self.budget.spent > POSITIONS or self.findings.has_hung:
                break
            skip_if_too_large = contextlib.suppress(LimitReached, Unsupported)
            with self.findings.watching(self.sample[state]), skip_if_too_large:
                self.budget.spend(COST_OF_A_TEST)
                test(state)
                passed += 1
        if passed:
            self.findings.notes.append(
                f"Search confirmed {shortcut} in {count(passed, 'position')}."
            )
        else:
            self.findings.notes.append(
                f"Search found no position in which it could test {shortcut}; try a smaller game."
            )

    def _test_key(self, state: Any, twin: Any) -> None:
        difference = self._difference_between(state, twin)
        if difference:
            raise Broken(
                "key",
                f"This position, {show(state)}, has the same key as {show(twin)} (after the moves "
                f"'{' '.join(self.sample[twin])}'), but {difference}.",
                "Make the key include whatever differs between them.",
            )

    def _difference_between(self, state: Any, twin: Any) -> str | None:
        """Return in words how two positions differ for their movers, or None if they don't."""
        estimate = self.game.evaluate(state, self.game.turn(state))
        twins_estimate = self.game.evaluate(twin, self.game.turn(twin))
        if not math.isclose(estimate, twins_estimate, abs_tol=TOLERANCE):
            return f"evaluate gives the mover {estimate:g} and {twins_estimate:g}"
        answer = self._solve(state)
        twins_answer = self._solve(twin)
        if not self._agree(answer, twins_answer):
            return f"one is {_in_words(answer)} and the other {_in_words(twins_answer)}"
        return None

    def _test_promising_moves(self, state: Any) -> None:
        truth = self._solve(state)
        for move in moves_to_search(self.game)(state):
            if self._agree(truth, self._solve_move(state, move)):
                return
        raise Broken(
            "promising-moves",
            f"The position is {_in_words(truth)}, but no promising move achieves that.",
            "Make promising_moves keep at least one best move.",
        )

    def _test_answer(self, state: Any, solver: PositionSolver) -> None:
        who = "formula" if solver.method == "formula" else f"solver '{solver.method}'"
        claim = solver.answer(state, self.budget)
        if claim is None:
            raise Unsupported("It has no answer here, so there is nothing to confirm.")
        truth = self._solve(state)
        if not self._agree(claim, truth):
            raise Broken(
                "formula",
                f"The {who} says {_in_words(claim)}, but search finds {_in_words(truth)}.",
                f"Fix the {who}, or return None here.",
            )
        if claim.move is None:
            return
        is_legal = claim.move in self.game.moves(state)
        if not (is_legal and self._agree(claim, self._solve_move(state, claim.move))):
            raise Broken(
                "formula",
                f"The move {show(claim.move)} from the {who} is not a best one.",
                "Return a best move, or leave the move out of the Answer.",
            )

    def _solve(self, state: Any) -> Answer:
        """Return what a position is really worth to its mover."""
        return self.solver.solve(state, self.budget.part(POSITIONS_PER_SEARCH))

    def _solve_move(self, state: Any, move: Any) -> Answer:
        """Return what a move is really worth to the seat that makes it."""
        child = self.game.apply(state, move)
        answer = self._solve(child)
        value = value_for(self.game.turn(state), answer.value, self.game, child)
        plies = None if answer.plies is None else answer.plies + 1
        return Answer(value, plies)

    def _agree(self, one: Answer, other: Answer) -> bool:
        """Return whether two answers have the same value and, where both tell them, plies."""
        if not same_value(self.game, one.value, other.value):
            return False
        if one.value == 0 or one.plies is None or other.plies is None:
            return True
        return one.plies == other.plies


def _check_own_solution(puzzle: Puzzle[Any, Any]) -> None:
    """Check that the puzzle's own solution works, and is optimal if it claims to be."""
    solver = PuzzleSolver(puzzle, Searches(puzzle, compile=None), search=True)
    plan = puzzle.solution()
    if plan is None:
        return
    if solver.has_costs:  # The moves may be lazy, and adding up their costs reads them again.
        plan = attrs.evolve(plan, moves=list(plan.moves))
    start = puzzle.start()
    try:
        for _ in itertools.islice(replayed(puzzle, start, plan), MAX_SOLUTION):
            pass
    except TurnkitError as error:
        raise Broken("solution", str(error)) from None

    if not plan.optimal:
        return
    try:
        best_plan = solver.plan(start, Budget(POSITIONS))
    except LimitReached:
        return
    own_cost = solver.cost(start, plan)
    least_cost = solver.cost(start, best_plan or plan)
    if least_cost < own_cost and not same_value(puzzle, least_cost, own_cost):
        size = f"cost {own_cost:g}" if solver.has_costs else f"{own_cost} moves"
        raise Broken(
            "solution",
            f"The solution of {size} is called optimal, but {least_cost:g} will do.",
            "Return optimal=False in the Plan.",
        )


def _check_compiled_rules(game: Game[Any, Any], plugins: Plugins, findings: Findings) -> None:
    """Check that the compiled rules agree with the plain ones, if a plugin compiles the game."""
    try:
        compiled = session_of(plugins).hooks.call("turnkit_compile", game=game)
        if compiled is None:
            return
        disagreement = compiled.disagreement()
    except Unsupported as error:
        reason = " ".join(str(error).split())
        findings.notes.append(f"It runs in plain Python. {reason}")
        return
    if disagreement:
        difference, moves = disagreement
        advice = "Searches use the plain ones. Make the rules depend on the state alone."
        findings.add("compiled", f"{difference} {advice}", moves)
    else:
        findings.notes.append("The compiled rules agree with the plain ones.")


def _in_words(answer: Answer) -> str:
    """Return an answer as in `worth 1 in 3 plies`."""
    if answer.plies:
        return f"worth {answer.value:g} in {answer.plies} plies"
    return f"worth {answer.value:g}"
