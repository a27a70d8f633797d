"""Chooses the positions at which players are asked, and works out the right answers."""

import functools
import itertools
import math
import random
from collections.abc import Iterator
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Budget, Game, LimitReached, Plugins, Puzzle, Solver, toolkit
from turnkit.toolkit import Step

MAX_EXPLORED = 100_000
SMALL_PUZZLE = 400_000
MAX_PLIES = 200
MAX_MOVES = 1_000
SOLVER_POSITIONS = 20_000_000


@attrs.frozen
class Question:
    step: Step
    best: tuple[str, ...]
    """The moves that keep the value; empty if only legality is graded."""
    decisive: bool
    """Does the choice matter?"""
    plies: float


def questions(
    game: Game[Any, Any], plugins: Plugins, most: int, seed: int, *, legal_only: bool
) -> tuple[list[Question], bool]:
    """The questions, those nearest to the end first, and whether they are only a sample."""
    rng = turnkit.stream(seed, "grade")
    found = list(itertools.islice(_checked(game, toolkit.reachable(game)), MAX_EXPLORED + 1))
    complete = len(found) <= MAX_EXPLORED
    if not complete:  # The first positions of a large game are no fair sample, so play at random.
        found = _wander(game, most, rng)
    # Where the game says that two positions look and play alike, one question covers both.
    distinct: dict[Any, Step] = {}
    for step in filter(functools.partial(_is_decision, game), found):
        distinct.setdefault((repr(game.view(step.state)), game.key(step.state)), step)
    steps = list(distinct.values())
    if len(steps) > most:
        steps, complete = [steps[i] for i in sorted(rng.sample(range(len(steps)), most))], False
    steps.reverse()
    if legal_only:
        return [Question(step, (), False, 0) for step in steps], not complete
    judge = (PuzzleJudge if isinstance(game, Puzzle) else Judge)(game, plugins)
    try:
        asked = [judge.question(step) for step in steps]
    except LimitReached as limit:
        raise LimitReached(
            f"The game is too large to grade exactly. {limit} Use a smaller one, or --legal-only."
        ) from limit
    return sorted(asked, key=lambda question: question.plies), not complete


def _is_decision(game: Game[Any, Any], step: Step) -> bool:
    return game.outcome(step.state) is None and game.turn(step.state) != CHANCE


def _checked(game: Game[Any, Any], steps: Iterator[Step]) -> Iterator[Step]:
    for step in steps:
        if game.outcome(step.state) is None:
            count = len(toolkit.possible_moves(game, step.state))
            if count > MAX_MOVES:
                raise LimitReached(f"Positions with over {MAX_MOVES:,} moves aren't graded.")
            if not count:
                raise toolkit.stuck(game, step.state)
        yield step


def _wander(game: Game[Any, Any], most: int, rng: random.Random) -> list[Step]:
    found: dict[Any, Step] = {}
    for _ in range(most):
        for step in toolkit.random_play(game, rng, max(MAX_PLIES, most) - 1):
            if _is_decision(game, step):
                found.setdefault(step.state, step)
        if len(found) >= 5 * most:
            break
    return list(found.values())


class Judge:
    def __init__(self, game: Any, plugins: Plugins) -> None:
        self.game, self.plugins = game, plugins
        self.solver, self.budget = turnkit.solver(game, plugins), Budget(SOLVER_POSITIONS)

    def question(self, step: Step) -> Question:
        game, state = self.game, step.state
        worths = {game.format_move(state, m): self.worth(state, m) for m in game.moves(state)}
        most = max(worths.values())
        best = tuple(
            name for name, worth in worths.items() if toolkit.same_value(game, worth, most)
        )
        return Question(step, best, len(best) < len(worths), self.distance(state) or math.inf)

    def worth(self, state: Any, move: Any) -> float:
        child = self.game.apply(state, move)
        value = self.solver.solve(child, self.budget, plies=False).value
        return toolkit.value_for(self.game.turn(state), value, self.game, child)

    def distance(self, state: Any) -> float | None:
        """How far off the end is, if that is known."""
        return self.solver.solve(state, self.budget, plies=False).plies


class PuzzleJudge(Judge):
    """Most moves leave a puzzle solvable. A best one is on a solution that is proven cheapest."""

    def worth(self, state: Any, move: Any) -> float:
        return -toolkit.cost_of(self.game, state, move) - self.distance(
            self.game.apply(state, move)
        )

    def distance(self, state: Any) -> float:
        if self.costs is not None:
            return self.costs.get(state, math.inf)
        answer = self.solver.solve(state, self.budget, plies=False)
        if answer.value > 0 and answer.cost is None:
            answer = self.searcher.solve(state, self.budget)
        return math.inf if answer.cost is None else answer.cost

    @functools.cached_property
    def costs(self) -> dict[Any, float] | None:
        """For a small puzzle, one search from the goals costs less than one from each position."""
        steps = itertools.islice(toolkit.reachable(self.game), SMALL_PUZZLE + 1)
        states = [step.state for step in steps]
        return toolkit.costs_to_goal(self.game, states) if len(states) <= SMALL_PUZZLE else None

    @functools.cached_property
    def searcher(self) -> Solver:
        return turnkit.solver(self.game, self.plugins, search=True)
