"""Chooses the positions at which players are asked, and works out the right answers."""

import functools
import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Budget, Game, LimitReached, Plugins, Puzzle, Solver, toolkit
from turnkit.toolkit import Step

MAX_EXPLORED = 100_000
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
    solver, budget = turnkit.solver(game, plugins), Budget(SOLVER_POSITIONS)
    searcher = functools.cache(lambda: turnkit.solver(game, plugins, search=True))
    try:
        asked = [_solve(game, solver, searcher, step, budget) for step in steps]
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


def _solve(
    game: Game[Any, Any], solver: Solver, searcher: Callable[[], Solver], step: Step, budget: Budget
) -> Question:
    state, worths = step.state, {}
    for move in game.moves(state):
        child = game.apply(state, move)
        answer = solver.solve(child, budget, plies=False)
        if not isinstance(game, Puzzle):
            worth = toolkit.value_for(game.turn(state), answer.value, game, child)
        elif answer.value < 0:
            worth = -math.inf
        else:  # Most moves leave it solvable. A best one is on a solution that is proven shortest.
            proven = searcher().solve(child, budget) if answer.plies is None else answer
            worth = -float(proven.plies or 0)
        worths[game.format_move(state, move)] = worth
    most = max(worths.values())
    best = tuple(name for name, worth in worths.items() if toolkit.same_value(game, worth, most))
    plies = solver.solve(state, budget, plies=False).plies
    return Question(step, best, len(best) < len(worths), plies or math.inf)
