"""Chooses the positions at which players are asked, and works out the right answers."""

import functools
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import attrs

from turnkit import CHANCE, Game, LimitReached, Puzzle, toolkit
from turnkit.toolkit import Step
from turnkit_classroom.marking.judges import Judge, PuzzleJudge
from turnkit_classroom.results import Mistake, brief, is_opaque, one_line

T = TypeVar("T")

MAX_EXPLORED = 100_000
MAX_PLIES = 200
MAX_MOVES = 1_000
MAX_DRAWING = 5_000
HARD = 20
"""One position in so many is hard: those nearest to a game's start, or furthest from a goal."""
NEAR_GOAL = 500


@attrs.define(slots=False, eq=False)
class Question:
    game: Game[Any, Any]
    step: Step
    move_values: dict[str, float] = attrs.Factory(dict)
    """Of each legal move, by name."""
    best: tuple[str, ...] = ()
    """The moves that keep the value; empty if only legality is graded."""
    distance: float = 0
    is_hard: bool = False

    @property
    def decisive(self) -> bool:
        """Does the choice matter?"""
        return 0 < len(self.best) < len(self.move_values)

    @functools.cached_property
    def mistake_template(self) -> Mistake:
        """What all mistakes here have in common, so that a class's can share it."""
        game, state = self.game, self.step.state
        view, drawing = game.view(state), str(game.render(state))[:MAX_DRAWING]
        place = one_line(drawing if is_opaque(view) else brief(view))
        moves = self.step.names(game)
        return Mistake(view, moves, None, self.best, "", place=place, drawing=drawing)


def spread(items: Sequence[T], count: int) -> list[T]:
    """That many at even intervals, with the first and the last."""
    if len(items) <= count:
        return list(items)
    return [items[index * (len(items) - 1) // (count - 1)] for index in range(count)]


def move_questions(
    judge: Judge, most: int, rng: random.Random, *, legal_only: bool
) -> tuple[list[Question], bool]:
    """The questions, the simplest first, and whether they are only a sample."""
    game = judge.game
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
    asked = [_question(judge, step, legal_only) for step in reversed(steps)]
    if isinstance(game, Puzzle):
        asked.sort(key=lambda question: question.distance)
    easy = max(1, len(asked) - math.ceil(len(asked) / HARD))
    for question in asked[easy:]:
        question.is_hard = True
    return sorted(asked[:easy], key=lambda q: q.distance) + asked[easy:], not complete


def _question(judge: Judge, step: Step, legal_only: bool) -> Question:
    game, state = judge.game, step.state
    moves = {game.format_move(state, move): move for move in game.moves(state)}
    if legal_only:
        return Question(game, step, dict.fromkeys(moves, 0.0))
    move_values = {name: judge.worth(state, move) for name, move in moves.items()}
    most = max(move_values.values())
    best = tuple(
        name for name, worth in move_values.items() if toolkit.same_value(game, worth, most)
    )
    return Question(game, step, move_values, best, judge.distance(state) or math.inf)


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
    """Those nearest to the start come first."""
    found: dict[Any, tuple[int, Step]] = {}
    for _ in range(most):
        for ply, step in enumerate(toolkit.random_play(game, rng, max(MAX_PLIES, most) - 1)):
            if _is_decision(game, step):
                found.setdefault(step.state, (ply, step))
        if len(found) >= 5 * most:
            break
    return [step for _, step in sorted(found.values(), key=lambda pair: pair[0])]


def cost_questions(judge: PuzzleJudge, most: int, rng: random.Random) -> list[Question]:
    """A puzzle's solvable positions with their true costs, the goals first.

    A sample has all that are near a goal, since that is where a heuristic most often errs, and
    those nearest to the start, which every search meets.
    """
    puzzle = judge.game
    if judge.steps:
        costs, steps = judge.costs, judge.steps
    else:
        steps = judge.cheapest_line()
        costs = toolkit.costs_to_goal(puzzle, [step.state for step in steps])
    solvable = sorted((s for s in steps if s.state in costs), key=lambda s: costs[s.state])
    near = min(NEAR_GOAL, most // 2 + 1)
    first = {step.state for step in steps[: most // 10]}
    chosen = {*range(near), *(i for i, step in enumerate(solvable) if step.state in first)}
    others = [index for index in range(len(solvable)) if index not in chosen]
    chosen.update(rng.sample(others, min(max(most - len(chosen), 0), len(others))))
    return [
        Question(puzzle, step, distance=costs[step.state])
        for index, step in enumerate(solvable)
        if index in chosen or not step.before
    ]
