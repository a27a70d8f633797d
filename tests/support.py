"""Helpers, small games and naive references that several test files share."""

import functools
import itertools
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import attrs
import pytest

from turnkit import CHANCE, Game, option
from turnkit.testing import Run

ROOT = Path(__file__).resolve().parent.parent
COURSES = ROOT / "plugins/tools/classroom/tests/courses"
ENGINE = [sys.executable, "-m", "turnkit"]
IS_WINDOWS = sys.platform == "win32"
POSIX = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX's signals, limits, links or file names")


def spawn(line, *more, typed="", **keywords):
    """Runs the command in a process of its own, with any keywords of `subprocess.run`."""
    command = [*ENGINE, *line.split(), *map(str, more)]
    done = subprocess.run(
        command, input=typed, capture_output=True, encoding="utf-8", timeout=300, **keywords
    )
    assert "Traceback" not in done.stderr
    return Run(done.returncode, done.stdout, done.stderr)


def on_a_disk_of(size):
    """Keywords for `spawn` that limit each file to `size` bytes, as a full disk would.

    Python must then write no bytecode, which would be cut short and spoil later tests.
    """
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }


def mostly_slow(cases, quick):
    """Parameters, of which only the `quick` ones are among the quick tests."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]


def marks(engine, line, *more):
    """The exit status of `engine grade`, and its first result."""
    run = engine(f"grade {line} --json", *more)
    return run.status, run.json["results"][0]


def write(name, text):
    """Writes bytes as they are, or text without its common indent. Returns the path."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return path


def wait_for(condition, seconds=60):
    """Calls `condition` until its result is true, and returns that result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


COUNTDOWN = '''
import attrs
from turnkit import *

@attrs.frozen
class Countdown(Game):
    """Take one or two."""
    size: int = option(10, min=1, help="How many there are.")
    def start(self): return (self.size, 0)
    def turn(self, state): return state[1]
    def moves(self, state): return range(1, min(2, state[0]) + 1)
    def apply(self, state, move): return (state[0] - move, 1 - state[1])
    def outcome(self, state):
        if state[0] > 0:
            return None
        return (1.0, -1.0) if state[1] == 1 else (-1.0, 1.0)
'''


@attrs.frozen
class Countdown(Game):
    """Only the five required methods."""

    size: int = option(10, min=1)

    def start(self):
        return (self.size, 0)

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(2, state[0]) + 1)

    def apply(self, state, move):
        return (state[0] - move, 1 - state[1])

    def outcome(self, state):
        if state[0] > 0:
            return None
        return (1.0, -1.0) if state[1] == 1 else (-1.0, 1.0)


def minimax(game):
    """Textbook minimax for a game without cycles: a function from state to (p1's value, plies)."""

    @functools.cache
    def value(state):
        payoffs = game.outcome(state)
        if payoffs is not None:
            return payoffs[0], 0
        children = [value(game.apply(state, move)) for move in game.moves(state)]
        worth, plies = best_for(game.turn(state), children)
        return worth, plies + 1

    return value


def best_for(seat, results):
    """The (p1's value, plies) that this seat would choose."""
    if seat == 0:
        return max(results, key=wishes)
    return min(results, key=wishes)


def wishes(result):
    """A sort key for (value, plies) from p1's side: win quickly, and lose slowly."""
    value, plies = result
    if value > 0:
        return (value, -plies)
    if value < 0:
        return (value, plies)
    return (value, 0)


def reachable(game):
    """Every state of a game without chance, by breadth-first search."""
    states = [game.start()]
    seen = set(states)
    for state in states:
        if game.outcome(state) is not None:
            continue
        for move in game.moves(state):
            child = game.apply(state, move)
            if child not in seen:
                seen.add(child)
                states.append(child)
    return states


NODES = 9
"""The size of a `GraphGame`. The last three nodes of a random one are terminal."""
END = 9
"""Stands in `GraphGame.turns` for a terminal node."""
ODDS = ((1.0, 0.0, 0.0), (0.25, 0.75, 0.0), (0.5, 0.125, 0.375))
"""The probabilities at a chance node that has one, two or three moves."""


@attrs.frozen
class GraphGame(Game):
    """Any graph as a game. A state is a node's number, and each field has an item for each node."""

    turns: tuple  # a seat, CHANCE or END
    counts: tuple  # how many moves there are
    targets: tuple  # where each move leads
    payoffs: tuple  # p1's, at a terminal node
    payoff_range: tuple | None = None

    def start(self):
        return 0

    def turn(self, state):
        return self.turns[state]

    def moves(self, state):
        return range(self.counts[state])

    def chances(self, state):
        return [(i, ODDS[self.counts[state] - 1][i]) for i in range(self.counts[state])]

    def apply(self, state, move):
        return self.targets[state][move]

    def outcome(self, state):
        return (self.payoffs[state], -self.payoffs[state]) if self.turns[state] == END else None

    def children(self, node):
        return self.targets[node][: self.counts[node]]


def graph_games(**kind):
    """A Hypothesis strategy for `random_graph_game`."""
    from hypothesis import strategies as st  # Late: bots' processes import this module too.

    return st.randoms(use_true_random=True).map(lambda rng: random_graph_game(rng, **kind))


def random_graph_game(
    rng, chance=False, cycles=True, payoffs=(-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0)
):
    """A `GraphGame` with random turns, edges and payoffs."""
    movers = [0, 1, CHANCE] if chance else [0, 1]
    turns = [rng.choice(movers) for _ in range(NODES - 3)] + [END] * 3
    # Without cycles, each edge leads to a later node.
    lowest_targets = [0 if cycles else min(node + 1, NODES - 1) for node in range(NODES)]
    return GraphGame(
        turns=tuple(turns),
        counts=tuple(rng.randint(1, 3) for _ in turns),
        targets=tuple(tuple(rng.randrange(low, NODES) for _ in range(3)) for low in lowest_targets),
        payoffs=tuple(rng.choice(payoffs) for _ in turns),
        payoff_range=rng.choice([None, (-2.0, 2.0)]),
    )


def by_horizon(game):
    """(p1's value, plies) for each node of a graph without chance, by value iteration."""
    results = [(game.payoffs[n] if game.turns[n] == END else 0.0, 0) for n in range(NODES)]
    for _ in range(4 * NODES):
        earlier = list(results)
        for node, turn in enumerate(game.turns):
            if turn != END:
                value, plies = best_for(turn, [earlier[child] for child in game.children(node)])
                results[node] = (value, plies + 1)
    return results


def by_strategies(game, fixed=None):
    """p1's value for each node, by trying every pair of strategies. `fixed` pins some choices.

    A pair of strategies makes the game a Markov chain. A high power of its transition matrix says
    where play ends.
    """
    import numpy as np

    def strategies(seat):
        nodes = [node for node in range(NODES) if game.turns[node] == seat]
        choices = [[fixed[n]] if n in (fixed or {}) else game.moves(n) for n in nodes]
        return [dict(zip(nodes, picks, strict=True)) for picks in itertools.product(*choices)]

    def transitions(choices):
        matrix = np.zeros((NODES, NODES))
        for node, turn in enumerate(game.turns):
            if turn == END:
                matrix[node, node] = 1
            elif turn == CHANCE:
                for move, probability in game.chances(node):
                    matrix[node, game.apply(node, move)] += probability
            else:
                matrix[node, game.apply(node, choices[node])] = 1
        return matrix

    chains = [[transitions(ours | theirs) for theirs in strategies(1)] for ours in strategies(0)]
    payoffs = [game.payoffs[n] if game.turns[n] == END else 0 for n in range(NODES)]
    values = np.linalg.matrix_power(np.array(chains), 2**20) @ payoffs
    return values.min(axis=1).max(axis=0)


def check_against_references(game, solver):
    """Asserts that the solver's values and plies are right, and that its moves achieve them."""
    has_chance = CHANCE in game.turns
    if has_chance:
        true_values, true_plies = by_strategies(game), None
    else:
        true_values, true_plies = zip(*by_horizon(game), strict=True)

    chosen = {0: {}, 1: {}}
    for node, turn in enumerate(game.turns):
        if turn == END:
            continue
        answer = solver.solve(node)
        value_for_p1 = -answer.value if turn == 1 else answer.value
        assert abs(value_for_p1 - true_values[node]) < 1e-7
        if not has_chance:
            assert answer.plies == (true_plies[node] if answer.value else None)
        if turn != CHANCE:
            chosen[turn][node] = solver.best(node).move
    for choices in chosen.values():
        assert abs(by_strategies(game, choices) - true_values).max() < 1e-7


# Random text seldom looks like a spec or a move, so half of the texts are made of such pieces.
_WORDS = ["nim", "optimal", "sticks", "positions", "depth", "seconds", "heaps", ".py", "inf", "nan"]
_PIECES = [*_WORDS, "**", *':,=-/@^e.0129#()"\x00²٣ \n']


def typed_texts():
    from hypothesis import strategies as st

    return st.text() | st.lists(st.sampled_from(_PIECES)).map("".join)
