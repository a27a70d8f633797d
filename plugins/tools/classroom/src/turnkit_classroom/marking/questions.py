"""Chooses the positions at which players are asked, and works out the right answers."""

import collections
import functools
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from turnkit import CHANCE, Game, LimitReached, toolkit, traits
from turnkit.toolkit import Step
from turnkit_classroom.marking.judges import Judge, PuzzleJudge
from turnkit_classroom.marking.small_trees import TreeSizes
from turnkit_classroom.results import Mistake
from turnkit_classroom.wording import brief, is_opaque, one_line

T = TypeVar("T")

MAX_EXPLORED = 100_000
"""A game with more positions is sampled by random play."""
MAX_PLIES = 200
"""Random play goes on for so many moves, or for as many as the sample has positions."""
MAX_MOVES = 1_000
"""The most legal moves that a position may have."""
MAX_DRAWING = 5_000
"""How many characters of a position's drawing are kept."""
HARD_ONE_IN = 20
"""One position in so many is hard: those nearest to a game's start, or furthest from a goal."""
OVERSAMPLING = 5
"""Random play ends once it has met this many times the positions that are needed."""
LATE_GAMES = 40
LATE_TREE_NODES = 3_000
"""A game that can't be solved is asked where so many random games have trees of this size."""
NEAR_GOAL = 500
"""So many of the positions nearest to a goal are in every sample of a puzzle's costs."""
NEAR_START_ONE_IN = 10
"""One position in so many of such a sample is among those nearest to the start."""


@attrs.define(slots=False, eq=False)
class Question:
    """One position at which a player is asked, with the right answer there."""

    game: Game[Any, Any]
    step: Step
    """The position, with the moves that lead to it."""
    move_values: dict[str, float] = attrs.Factory(dict)
    """The value of each legal move for the player to move, by the move's name."""
    best: tuple[str, ...] = ()
    """The moves that keep the position's value; empty if only legality is graded."""
    distance: float = 0
    """How far off the end is: in plies, or in a puzzle as the least cost to a goal."""
    ply: int = 0
    """How many moves lead from the start to the position."""
    is_first: bool = False
    """Is it among the earliest positions that are asked? Those weigh most."""
    is_hard: bool = False
    """May a search take long here? Such a question is asked last, and seldom repeated."""

    @property
    def state(self) -> Any:
        """The position itself."""
        return self.step.state

    @property
    def decisive(self) -> bool:
        """Does the choice matter?"""
        return 0 < len(self.best) < len(self.move_values)

    @functools.cached_property
    def mistake_template(self) -> Mistake:
        """What all mistakes at this position have in common, so that a whole class shares it."""
        view = self.game.view(self.state)
        drawing = str(self.game.render(self.state))[:MAX_DRAWING]
        return Mistake(
            position=view,
            moves=self.step.names(self.game),
            best=self.best,
            place=one_line(drawing if is_opaque(view) else brief(view)),
            drawing=drawing,
        )

    @property
    def place(self) -> str:
        """The position in one line, for a message."""
        return self.mistake_template.place


def spread(items: Sequence[T], count: int) -> list[T]:
    """Return `count` of the items at even intervals, with the first and the last."""
    if len(items) <= count:
        return list(items)
    last = len(items) - 1
    return [items[index * last // (count - 1)] for index in range(count)]


def one_at_each_distance(questions: Sequence[Question]) -> list[Question]:
    """Return the first question at each distance, from questions that are sorted by distance."""
    groups = itertools.groupby(questions, lambda question: question.distance)
    return [next(group) for _, group in groups]


def move_questions(
    judge: Judge, most: int, rng: random.Random, *, legal_only: bool
) -> tuple[list[Question], bool]:
    """Return the questions for a player, the simplest first, and whether they are only a sample."""
    steps, is_sample = _choose_decisions(judge.game, most, rng)
    return _questions_at(judge, steps, legal_only), is_sample


def late_questions(judge: Judge, most: int, rng: random.Random) -> list[Question]:
    """Return questions for a game that is too large to solve: where its trees have become small."""
    sizes = TreeSizes(judge.game)
    late: dict[Any, Step] = {}
    for _ in range(LATE_GAMES):
        late |= {step.state: step for step in sizes.late_decisions(rng, LATE_TREE_NODES)}
    return _questions_at(judge, _from_every_ply(list(late.values()), most, rng), legal_only=False)


def _questions_at(judge: Judge, steps: list[Step], legal_only: bool) -> list[Question]:
    """Return the questions at these steps, which have the earliest first."""
    # The late positions are solved first, so that the solver's table helps with the early ones.
    questions = [_question(judge, step, legal_only) for step in reversed(steps)]
    plies = plies_of(steps)
    for question, ply in zip(questions, reversed(plies), strict=True):
        question.ply = ply
        question.is_first = ply == plies[0]
    if traits(judge.game).is_puzzle:
        questions.sort(key=lambda question: question.distance)
    easy_count = max(1, len(questions) - math.ceil(len(questions) / HARD_ONE_IN))
    easy, hard = questions[:easy_count], questions[easy_count:]
    for question in hard:
        question.is_hard = True
    easy.sort(key=lambda question: question.distance)
    return easy + hard


def plies_of(steps: Sequence[Step]) -> list[int]:
    """Return how many moves lead to each step. A way that several share is counted only once."""
    ply_by_id: dict[int, int] = {}
    for step in steps:
        way = []
        earlier: Step | None = step
        while earlier is not None and id(earlier) not in ply_by_id:
            way.append(earlier)
            earlier = earlier.before
        first_ply = 0 if earlier is None else ply_by_id[id(earlier)] + 1
        for ply, each in enumerate(reversed(way), start=first_ply):
            ply_by_id[id(each)] = ply
    return [ply_by_id[id(step)] for step in steps]


def _from_every_ply(steps: list[Step], most: int, rng: random.Random) -> list[Step]:
    """Return at most so many steps, the earliest first. The plies take turns to give one."""
    plies = plies_of(steps)
    first_ply = min(plies, default=0)
    order = list(range(len(steps)))
    rng.shuffle(order)
    given: collections.Counter[int] = collections.Counter()
    turn_of = {}
    for index in order:
        turn_of[index] = (given[plies[index]], plies[index] != first_ply)
        given[plies[index]] += 1
    chosen = sorted(order, key=lambda index: turn_of[index])[:most]
    return [steps[index] for index in sorted(chosen, key=lambda index: (plies[index], index))]


def _choose_decisions(
    game: Game[Any, Any], most: int, rng: random.Random
) -> tuple[list[Step], bool]:
    """Return at most so many decisions, the earliest first, and whether any are left out."""
    steps = []
    for step in itertools.islice(toolkit.reachable(game), MAX_EXPLORED + 1):
        _check_moves(game, step.state)
        steps.append(step)
    is_sample = len(steps) > MAX_EXPLORED
    if is_sample:  # The first positions of a large game are no fair sample.
        steps = _decisions_in_random_play(game, most, rng)

    # Where the game says that two positions look and play alike, one question covers both.
    distinct: dict[Any, Step] = {}
    for step in steps:
        if _is_decision(game, step.state):
            distinct.setdefault((repr(game.view(step.state)), game.key(step.state)), step)
    decisions = list(distinct.values())
    return _from_every_ply(decisions, most, rng), is_sample or len(decisions) > most


def _question(judge: Judge, step: Step, legal_only: bool) -> Question:
    """Return the question at one position, with the value of each move there."""
    game, state = judge.game, step.state
    moves = {game.format_move(state, move): move for move in game.moves(state)}
    if legal_only:
        return Question(game, step, dict.fromkeys(moves, 0.0))
    values = {name: judge.move_value(state, move) for name, move in moves.items()}
    highest = max(values.values())
    best = tuple(name for name in values if toolkit.same_value(game, values[name], highest))
    return Question(game, step, values, best, judge.distance(state) or math.inf)


def _is_decision(game: Game[Any, Any], state: Any) -> bool:
    """Has a player to choose a move here? Not at the end, and not where chance moves."""
    return game.outcome(state) is None and game.turn(state) != CHANCE


def _check_moves(game: Game[Any, Any], state: Any) -> None:
    """Refuse a game in which an unfinished position has too many moves, or none."""
    if game.outcome(state) is not None:
        return
    count = len(toolkit.possible_moves(game, state))
    if count > MAX_MOVES:
        raise LimitReached(
            f"Positions with over {MAX_MOVES:,} moves aren't graded. Choose a smaller game."
        )
    if count == 0:
        raise toolkit.stuck(game, state)


def _decisions_in_random_play(game: Game[Any, Any], most: int, rng: random.Random) -> list[Step]:
    """Return the decisions that some random games meet, those nearest to the start first."""
    steps: dict[Any, Step] = {}
    plies: dict[Any, int] = {}
    for _ in range(most):
        for ply, step in enumerate(toolkit.random_play(game, rng, max(MAX_PLIES, most) - 1)):
            if _is_decision(game, step.state) and step.state not in steps:
                steps[step.state] = step
                plies[step.state] = ply
        if len(steps) >= OVERSAMPLING * most:
            break
    return sorted(steps.values(), key=lambda step: plies[step.state])


def cost_questions(judge: PuzzleJudge, most: int, rng: random.Random) -> list[Question]:
    """Return a puzzle's solvable positions with their true costs, the goals first.

    A sample has all that are near a goal, since that is where a heuristic most often errs, and
    those nearest to the start, which every search meets. A large puzzle has only the positions of
    one cheapest solution.
    """
    puzzle = judge.game
    if judge.steps:
        steps, costs = judge.steps, judge.costs
    else:
        steps = judge.cheapest_line()
        costs = toolkit.costs_to_goal(puzzle, [step.state for step in steps])
    solvable = [step for step in steps if step.state in costs]
    solvable.sort(key=lambda step: costs[step.state])

    chosen = set(range(min(NEAR_GOAL, most // 2 + 1)))  # These are indices into `solvable`.
    near_start = {step.state for step in steps[: most // NEAR_START_ONE_IN]}
    chosen |= {index for index, step in enumerate(solvable) if step.state in near_start}
    others = [index for index in range(len(solvable)) if index not in chosen]
    room = max(most - len(chosen), 0)
    chosen.update(rng.sample(others, min(room, len(others))))

    questions = []
    for index, step in enumerate(solvable):
        is_start = step.before is None
        if index in chosen or is_start:
            questions.append(Question(puzzle, step, distance=costs[step.state]))
    return questions
