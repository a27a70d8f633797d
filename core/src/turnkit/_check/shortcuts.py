"""Checks a game's shortcuts (keys, formulas, advice, compiled rules) against the bare rules."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from reprlib import repr as show
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, Prunable, has_own, implements
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import Answer
from turnkit._base.errors import LimitReached, TurnkitError, Unsupported
from turnkit._base.text import count
from turnkit._check.report import Broken, Findings
from turnkit._loading.plugins import Plugins
from turnkit._rules.viewpoints import same_value, value_for
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver, replayed
from turnkit._solve.searches import Searches

POSITIONS = 60_000
"""The search that each of these checks may spend."""
MAX_SOLUTION = 100_000

Sample = dict[Any, tuple[str, ...]]
"""Unfinished positions, each with the shortest known way to it."""


class Bare(Game[Any, Any]):
    """A game without its key or its advice."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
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


class Shortcuts:
    def __init__(self, game: Game[Any, Any], plugins: Plugins, sample: Sample, findings: Findings):
        self.game, self.plugins, self.findings = game, plugins, findings
        self.sample = sample
        # The latest positions come first, because they are the cheapest to solve.
        decisions = [state for state in sample if game.turn(state) != CHANCE]
        self.states = sorted(decisions, key=lambda state: -len(sample[state]))
        self.budget = Budget(POSITIONS)
        self.solver: Any = None

    def check(self) -> None:
        game = self.game
        if isinstance(game, Puzzle):
            with self.findings.watching(()):
                self.check_solution(game)
            self.solver = PuzzleSolver(game, Searches(game, None), search=True)
        else:
            with contextlib.suppress(Unsupported):
                self.solver = GameSolver(bare := Bare(game), [], Searches(bare, None))
                if game.seats == 2 and has_own(game, "key"):
                    self.compare("key", self.merged_pairs())
                if implements(game, Prunable):
                    self.compare("promising_moves", ((s, self.check_advice) for s in self.states))
        broken = functools.partial(self.findings.add, "formula")
        for formula in self.plugins._calls.formulas(game, broken) if self.solver else ():
            self.compare("formula", ((s, self.check_formula, formula) for s in self.states))
        self.check_compiled()

    def compare(self, what: str, cases: Iterator[tuple[Any, ...]]) -> None:
        self.budget, done = Budget(POSITIONS), 0
        for state, check, *arguments in cases:
            if self.budget.spent > POSITIONS or self.findings.hung:
                break
            too_large = contextlib.suppress(LimitReached, Unsupported)
            with self.findings.watching(self.sample[state]), too_large:
                self.budget.spend(10)
                check(state, *arguments)
                done += 1
        confirmed = f"Search confirmed {what} in {count(done, 'position')}."
        untested = f"Search found no position in which it could test {what}; try a smaller game."
        self.findings.notes.append(confirmed if done else untested)

    def truth(self, state: Any) -> Answer:
        answer: Answer = self.solver.solve(state, self.budget.part(POSITIONS // 4))
        return answer

    def after(self, state: Any, move: Any) -> Answer:
        """What a move is worth to the seat that makes it."""
        child = self.game.apply(state, move)
        answer = self.truth(child)
        value = value_for(self.game.turn(state), answer.value, self.game, child)
        return Answer(value, None if answer.plies is None else answer.plies + 1)

    def agree(self, one: Answer, other: Answer) -> bool:
        is_timed = one.plies is not None and other.plies is not None and one.value != 0
        is_same = same_value(self.game, one.value, other.value)
        return is_same and not (is_timed and one.plies != other.plies)

    def merged_pairs(self) -> Iterator[tuple[Any, ...]]:
        firsts: dict[Any, Any] = {}
        for state in self.states:
            if (other := firsts.setdefault(self.game.key(state), state)) is not state:
                yield state, self.check_key, other

    def check_key(self, state: Any, other: Any) -> None:
        game = self.game
        ours, theirs = (game.evaluate(each, game.turn(each)) for each in (state, other))
        if not math.isclose(ours, theirs, abs_tol=1e-9):
            difference = f"evaluate gives the mover {ours:g} and {theirs:g}"
        elif not self.agree(first := self.truth(state), second := self.truth(other)):
            difference = f"one is {_worded(first)} and the other {_worded(second)}"
        else:
            return
        raise Broken(
            "key",
            f"This position, {show(state)}, has the same key as {show(other)} (after the moves "
            f"'{' '.join(self.sample[other])}'), but {difference}. Put what differs into the key.",
        )

    def check_formula(self, state: Any, formula: Any) -> None:
        claim = formula(state)
        if claim is None:
            return
        truth = self.truth(state)
        if not self.agree(claim, truth):
            problem = f"The formula says {_worded(claim)}, but search finds {_worded(truth)}"
            raise Broken("formula", f"{problem}. Fix the formula, or return None here.")
        if claim.move is not None and not (
            claim.move in self.game.moves(state)
            and self.agree(claim, self.after(state, claim.move))
        ):
            raise Broken(
                "formula", f"The formula's move {show(claim.move)} is not a best one. Fix it."
            )

    def check_advice(self, state: Any) -> None:
        game: Any = self.game
        truth = self.truth(state)
        if not any(
            self.agree(truth, self.after(state, move)) for move in game.promising_moves(state)
        ):
            problem = f"The position is {_worded(truth)}, but no promising move achieves that"
            raise Broken("promising-moves", f"{problem}. Leave out only moves that are no better.")

    def check_solution(self, puzzle: Puzzle[Any, Any]) -> None:
        solver = PuzzleSolver(puzzle, Searches(puzzle, None), search=True)
        plan = puzzle.solution()
        if plan is None:
            return
        plan = attrs.evolve(plan, moves=list(plan.moves)) if solver.has_costs else plan
        try:
            for _ in itertools.islice(replayed(puzzle, puzzle.start(), plan), MAX_SOLUTION):
                pass
        except TurnkitError as error:
            raise Broken("solution", str(error)) from None
        with contextlib.suppress(LimitReached):
            found = solver.plan(puzzle.start(), self.budget) if plan.optimal else None
            least, own = (solver.cost(puzzle.start(), each) for each in (found or plan, plan))
            if least < own and not same_value(puzzle, least, own):
                size = f"cost {own:g}" if solver.has_costs else f"{own} moves"
                problem = f"The solution of {size} is called optimal, but {least:g} will do"
                raise Broken("solution", f"{problem}. Don't claim that.")

    def check_compiled(self) -> None:
        try:
            if (offer := self.plugins._calls.compile(self.game)) is None:
                return
            difference = offer.disagreement()
        except Unsupported as reason:
            self.findings.notes.append(f"It runs in plain Python. {' '.join(str(reason).split())}")
            return
        if difference:
            advice = "Searches use the plain ones. Make the rules depend on the state alone."
            self.findings.add("compiled", f"{difference[0]} {advice}", difference[1])
        else:
            self.findings.notes.append("The compiled rules agree with the plain ones.")


def _worded(answer: Answer) -> str:
    return f"worth {answer.value:g}" + (f" in {answer.plies} plies" if answer.plies else "")
