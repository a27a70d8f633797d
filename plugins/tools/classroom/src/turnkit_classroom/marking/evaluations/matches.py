"""The matches by which an evaluation is marked. `call` and `probe` run in the student's process."""

import math
import numbers
import random
import statistics
from typing import Any, NamedTuple

import turnkit
from turnkit import CHANCE, Fault, Game, random_move, toolkit
from turnkit_classroom.marking.evaluations import search
from turnkit_classroom.marking.evaluations.search import Evaluate
from turnkit_classroom.wording import shown_answer

__tracebackhide__ = True

USUAL_DEPTH = 2
MOST_LEAVES = 1_000
"""If a move's tree would have more leaves than this, the search looks only one move ahead."""
WORK = 400_000
"""About how many positions all the matches would take together, without pruning."""
FEWEST_OPENINGS, MOST_OPENINGS = 10, 40
OPENING_PLIES = 4
"""An opening has so many random moves, or a fifth of a short game."""
MAX_PLIES = 1_000
"""A longer match is a draw."""
SAMPLE_GAMES = 5

RANDOM = "a random player"
BLIND = "the same search without an evaluation"
MONTE_CARLO = "a Monte Carlo player"
SHALLOW = "a shallower search with the game's own evaluation"
EQUAL = "the same search with the game's own evaluation"


class Fixture(NamedTuple):
    """One match that is to be played."""

    opponent: str
    opening: Any
    """The state from which it begins."""
    seat: int
    """The seat of the function that is marked."""
    depth: int
    seed: int


def sample_positions(game: Game[Any, Any], seed: int) -> list[Any]:
    """Return the positions of a few random games at which a seat is to move."""
    rng = turnkit.stream(seed, "sample")
    return [
        step.state
        for _ in range(SAMPLE_GAMES)
        for step in toolkit.random_play(game, rng, MAX_PLIES)
        if game.outcome(step.state) is None and game.turn(step.state) != CHANCE
    ]


def fixtures(game: Game[Any, Any], depth: int | None, seed: int) -> list[Fixture]:
    """Return the matches: against each opponent, from each opening, in both seats."""
    sample = sample_positions(game, seed)
    length = len(sample) / SAMPLE_GAMES
    branching = statistics.fmean(_branching(game, state) for state in sample)
    if depth is None:
        depth = USUAL_DEPTH if branching**USUAL_DEPTH <= MOST_LEAVES else 1
    opponents = [RANDOM, BLIND, MONTE_CARLO]
    if turnkit.traits(game).has_evaluation:
        opponents = [BLIND, SHALLOW if depth > 1 else RANDOM, EQUAL]
    work_per_opening = 2 * len(opponents) * length * branching**depth
    count = max(FEWEST_OPENINGS, min(MOST_OPENINGS, round(WORK / work_per_opening)))

    rng = turnkit.stream(seed, "openings")
    plies = min(OPENING_PLIES, int(length / 5))
    chosen = []
    for opponent in opponents:
        for _ in range(count):
            steps = list(toolkit.random_play(game, rng, plies))
            opening = [step.state for step in steps if game.outcome(step.state) is None][-1]
            match_seed = rng.getrandbits(32)
            chosen += [Fixture(opponent, opening, seat, depth, match_seed) for seat in (0, 1)]
    return chosen


def _branching(game: Game[Any, Any], state: Any) -> int:
    """Return how many positions one move leads to, with the move of chance that follows it."""
    count = 0
    for move in game.moves(state):
        child = game.apply(state, move)
        is_chance = game.outcome(child) is None and game.turn(child) == CHANCE
        count += len(game.chances(child)) if is_chance else 1
    return count


def constant(state: Any, seat: int) -> float:
    """Return the same estimate for every position."""
    return 0.0


def noise(seed: int) -> Evaluate:
    """Return an evaluation that draws each estimate at random.

    In many games it beats a constant (Beal and Smith 1994). The more moves a seat has, the better
    the best of their random values is. So the search learns to keep moves for itself.
    """
    rng = turnkit.stream(seed, "noise")
    return lambda state, seat: rng.random()


def play(game: Game[Any, Any], evaluate: Evaluate, fixture: Fixture) -> float:
    """Play one match, and return the points of the search that uses `evaluate`."""
    dice = turnkit.stream(fixture.seed, "dice")  # Every function meets the same luck.
    rng = turnkit.stream(fixture.seed, "ties")
    state = fixture.opening
    for _ in range(MAX_PLIES):
        if (payoffs := game.outcome(state)) is not None:
            return search.points(payoffs, fixture.seat)
        if game.turn(state) == CHANCE:
            move = random_move(game, state, dice)
        elif game.turn(state) == fixture.seat:
            move = search.searched_move(game, state, fixture.depth, evaluate, rng)
        else:
            move = _opponents_move(game, state, fixture, rng)
        state = game.apply(state, move)
    return 0.5


def _opponents_move(game: Game[Any, Any], state: Any, fixture: Fixture, rng: random.Random) -> Any:
    if fixture.opponent == RANDOM:
        return random_move(game, state, rng)
    if fixture.opponent == MONTE_CARLO:
        return search.monte_carlo_move(game, state, rng)
    evaluate = constant if fixture.opponent == BLIND else game.evaluate
    depth = fixture.depth - 1 if fixture.opponent == SHALLOW else fixture.depth
    return search.searched_move(game, state, depth, evaluate, rng)


_latest_call: list[Any] = []
"""The state and the seat that the student's function was last given, to explain a failure."""


def _checked(function: Any, game: Game[Any, Any]) -> Evaluate:
    """Return the student's function as an `Evaluate` that refuses anything but a number."""

    def evaluate(state: Any, seat: int) -> float:
        _latest_call[:] = state, seat
        answer = function(game, state, seat)
        if not isinstance(answer, numbers.Real) or math.isnan(answer):
            raise Fault(f"it returned {shown_answer(answer)}, and not a number")
        return float(answer)

    return evaluate


def call(function: Any, game: Game[Any, Any], fixture: Fixture) -> float:
    """Return the points of one match with the student's function."""
    return play(game, _checked(function, game), fixture)


def probe(function: Any, game: Game[Any, Any], states: list[Any]) -> list[tuple[float, float]]:
    """Return the function's estimates of these states, for each of the two seats."""
    evaluate = _checked(function, game)
    return [(evaluate(state, 0), evaluate(state, 1)) for state in states]


def latest_call(function: Any, game: Game[Any, Any]) -> tuple[str, int]:
    """Return the drawing of the state that the function was last given, and the seat."""
    state, seat = _latest_call
    return game.render(state), seat
