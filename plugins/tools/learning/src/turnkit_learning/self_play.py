"""Plays whole games with short searches, and notes what the network should learn. This is compiled.

An *example* is a position with the values that it should have been given. It is a row of small
ints: the position's codes, the index of its head, and for each seat `ONE * (1 + its value)`.

There are two sources of examples. A node inside a search tree gets the values that the search has
found for it. A position of the game itself gets a blend of those and of what happened next, which
is called TD(lambda).
"""

import contextlib
import math
import random
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget, Game, LimitReached, Symmetric
from turnkit_learning.evaluation import Evaluator, Values, Weights
from turnkit_learning.features.readers import MAX_CODE
from turnkit_learning.features.schema import Encode
from turnkit_learning.search import DISCOUNT, Node, Tree, preference

ONE = 63
MAX_PLIES = 500

EXPANSIONS = 8
MAX_TREE = 50
"""A move's search ends after so many expansions, or sooner if its tree has so many nodes.

These are small, because many quick games teach more than a few careful ones.
"""
WELL_SEARCHED = 3
SHARE_OF_THE_REST = 0.15
"""A node with so many visits becomes an example, and so does this share of the other inner ones."""
LAMBDA = 0.7
"""How much a position's example goes by what happened next, and not by its own search."""

OPENING_PLIES = 4
OPENING_NOISE, USUAL_NOISE, BOLD_NOISE = 0.3, 0.02, 0.5
SHARE_OF_BOLD_MOVES = 0.06
EXPERIMENT = 0.1
"""A move that is worse by this much is an experiment. What follows it is not learned from."""


class Played(NamedTuple):
    """What came of some games."""

    examples: tuple[int, ...]
    """All the rows, one after another."""
    results: list[Values]
    """The last values of each game."""
    plies: int


def play(
    game: Game[Any, Any],
    start: Any,
    encode: Encode,
    newer: Weights,
    older: Weights,
    games: int,
    is_learning: bool,
    rng: random.Random,
    budget: Budget,
) -> Played:
    """Play some games, or fewer if the budget ends.

    In game number n, the `newer` network plays the seat `n % seats`, and the `older` all others.
    """
    players = Evaluator(game, encode, newer), Evaluator(game, encode, older)
    examples: list[int] = []
    results: list[Values] = []
    plies = 0
    with contextlib.suppress(LimitReached):
        for number in range(games):
            state = start
            line: list[tuple[Any, Values, bool]] = []
            while game.outcome(state) is None and len(line) < MAX_PLIES:
                is_newer = game.turn(state) == number % game.seats
                noise = _noise(len(line), is_learning, rng)
                player = players[0] if is_newer or is_learning else players[1]
                index, is_greedy, values, rows = _move(game, state, player, noise, rng, budget)
                if is_learning:
                    examples.extend(rows)
                line.append((state, values, is_greedy))
                state = _after(game, state, index)
                plies += 1
            results.append(_last_values(game, state, newer))
            if is_learning:
                _learn_from_line(game, encode, line, state, results[-1], rng, examples)
    return Played(tuple(examples), results, plies)


def _noise(ply: int, is_learning: bool, rng: random.Random) -> float:
    """Return how far chance may lead a seat away from its best move, so that games vary."""
    if ply < OPENING_PLIES:
        return OPENING_NOISE
    return BOLD_NOISE if is_learning and rng.random() < SHARE_OF_BOLD_MOVES else USUAL_NOISE


def _move(
    game: Game[Any, Any],
    state: Any,
    evaluator: Evaluator,
    noise: float,
    rng: random.Random,
    budget: Budget,
) -> tuple[int, bool, Values, list[int]]:
    """Return a move's index, whether it is no experiment, the position's values, and examples."""
    tree = Tree(game, evaluator, state)
    root = tree.root
    while not root.is_solved and root.visits < EXPANSIONS and tree.size < MAX_TREE:
        tree.grow()
    budget.spend(tree.size)

    rows: list[int] = []
    for node in tree.expanded:
        is_telling = node.visits >= WELL_SEARCHED or node.is_solved
        if node is not root and (is_telling or rng.random() < SHARE_OF_THE_REST):
            _add_example(game, evaluator.encode, node.state, node.values, rng, rows)

    children = root.children or []
    if root.seat == CHANCE:
        return _drawn(children, rng), not root.is_solved, root.values, rows
    index = _chosen(children, root.seat, noise, rng)
    best = max(child.values[root.seat] for child in children)
    loss = best - children[index].values[root.seat]
    return index, not root.is_solved and loss < EXPERIMENT, root.values, rows


def _drawn(children: list[Node], rng: random.Random) -> int:
    left = rng.random()
    for index, child in enumerate(children):
        left -= child.probability
        if left < 0:
            return index
    return len(children) - 1


def _chosen(children: list[Node], seat: int, noise: float, rng: random.Random) -> int:
    """Return the index of the best move, after adding Gumbel noise. That draws by a softmax."""
    best, highest = 0, -math.inf
    for index, child in enumerate(children):
        score = preference(child, seat) - noise * math.log(rng.expovariate(1.0) + 1e-12)
        if score > highest:
            best, highest = index, score
    return best


def _after(game: Game[Any, Any], state: Any, index: int) -> Any:
    """Return the position of a node's child."""
    if game.turn(state) == CHANCE:
        possible = [move for move, probability in game.chances(state) if probability > 0]
        return game.apply(state, possible[index])
    return game.apply(state, game.moves(state)[index])


def _last_values(game: Game[Any, Any], state: Any, weights: Weights) -> Values:
    """Return the values at the end of a game. One that was cut off is worth 0."""
    payoffs = game.outcome(state)
    if payoffs is None:
        return tuple(0.0 for _ in range(game.seats))
    return tuple(float(payoffs[seat]) / weights.payoff_scale for seat in range(game.seats))


def _learn_from_line(
    game: Game[Any, Any],
    encode: Encode,
    line: list[tuple[Any, Values, bool]],
    end: Any,
    result: Values,
    rng: random.Random,
    examples: list[int],
) -> None:
    """Add two examples for each position of a game, from its end backward."""
    later, is_later_known = result, game.outcome(end) is not None
    for state, searched, is_greedy in reversed(line):
        share = LAMBDA if is_greedy and is_later_known else 0.0
        later = tuple(
            share * DISCOUNT * later[seat] + (1 - share) * searched[seat]
            for seat in range(game.seats)
        )
        is_later_known = True
        for _ in range(2):
            _add_example(game, encode, state, later, rng, examples)


def _add_example(
    game: Game[Any, Any],
    encode: Encode,
    state: Any,
    values: Values,
    rng: random.Random,
    rows: list[int],
) -> None:
    """Append one row. If the game has symmetries, it is of a position that is as good."""
    if isinstance(game, Symmetric):
        state = rng.choice([state, *game.symmetries(state)])
    for code in encode(game, state):
        rows.append(_small(code))
    rows.append(_small(game.turn(state) + 1))
    for value in values:
        rows.append(_small(round(ONE * (1 + value))))


def _small(number: int) -> int:
    """Return the nearest int that fits in a byte of an example."""
    return min(max(number, 0), MAX_CODE)
