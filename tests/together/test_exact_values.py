"""What a solver, a player or the grader calls exact is exact."""

import itertools
import random
import textwrap

import attrs
import numpy as np
import pytest

import turnkit
import turnkit_fast
from hard_cases import SIZE, Bait, Maze
from support import (
    END,
    GraphGame,
    by_strategies,
    minimax,
    reachable,
    write,
)
from support import random_graph_game as random_graph
from turnkit import (
    CHANCE,
    Game,
    Plan,
    Plugins,
    Puzzle,
)
from turnkit.toolkit import value_for
from turnkit_classroom.grading import grade

NONE = Plugins(installed=False)
INNER = 6
ODDS = [(1.0,), (1 / 6, 5 / 6), (0.1, 0.2, 0.7)]  # None of their sums is exact.


@attrs.frozen
class Mirrored(Game):
    """Small graphs with cycles and chance. Each has an image with the seats swapped, and its key."""

    nodes: tuple  # each one's turn, and its targets or its payoff

    def start(self):
        return (0, 0)

    def turn(self, state):
        turn = self.nodes[state[0]][0]
        return turn ^ state[1] if turn in (0, 1) else turn

    def moves(self, state):
        return range(len(self.nodes[state[0]][1]))

    def chances(self, state):
        return list(enumerate(ODDS[len(self.nodes[state[0]][1]) - 1]))

    def apply(self, state, move):
        return (self.nodes[state[0]][1][move], state[1] ^ (move == 1))

    def outcome(self, state):
        turn, _, payoff = self.nodes[state[0]]
        return (payoff * (1 - 2 * state[1]), -payoff * (1 - 2 * state[1])) if turn == END else None

    def key(self, state):
        return state[0]


@attrs.frozen
class Unmirrored(Mirrored):
    def apply(self, state, move):
        return (self.nodes[state[0]][1][move], 0)


def forest(cls, count):
    """One game that holds `count` random graphs of `SIZE` nodes, so that it is compiled only once."""
    rng, nodes = random.Random(1), []
    for base in range(0, count * SIZE, SIZE):
        for _ in range(INNER):
            targets = tuple(base + rng.randrange(SIZE) for _ in range(rng.choice([1, 2, 2, 3])))
            nodes.append((rng.choice([0, 1, CHANCE]), targets, 0.0))
        stake = rng.choice([1.0, -1.0, 1e6])  # Equal payoffs make the ties in which play can stall.
        nodes += [(END, (base,), stake), (END, (base,), rng.choice([stake, stake, -stake, 0.0]))]
    return cls(tuple(nodes))


def least_earned(game, states, seat, chosen):
    """For each state, what `seat` gets with these moves against the worst of all strategies."""
    place = {state: index for index, state in enumerate(states)}
    theirs = [s for s in states if game.turn(s) == 1 - seat]
    matrices = []
    for picks in itertools.product(*map(game.moves, theirs)):
        choices = chosen | dict(zip(theirs, picks, strict=True))
        matrices.append(matrix := np.zeros((len(states), len(states))))
        for state in states:
            if game.outcome(state) is not None:
                matrix[place[state], place[state]] = 1
                continue
            for move, odds in (
                game.chances(state) if game.turn(state) == CHANCE else [(choices[state], 1)]
            ):
                matrix[place[state], place[game.apply(state, move)]] += odds
    ends = [(game.outcome(state) or (0, 0))[seat] for state in states]
    return (np.linalg.matrix_power(np.array(matrices), 2**16) @ ends).min(axis=0)


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize(("cls", "count"), [(Unmirrored, 700), (Mirrored, 250)])
@pytest.mark.slow
def test_following_the_solver_earns_its_value(cls, count, is_compiled):
    """Endless play is worth 0, so a won game that never ends would earn less."""
    game = forest(cls, count)
    solver = turnkit.solver(game, NONE)
    if is_compiled:
        search = turnkit_fast.turnkit_compile(game)
        solver.searches.run = lambda job, budget: job(search, budget)
    declined = 0
    for base in range(0, count * SIZE, SIZE):
        sides = (0, 1) if cls is Mirrored else (0,)
        states = list(itertools.product(range(base, base + SIZE), sides))
        random.Random(base).shuffle(states)
        try:
            for state in states:
                solver.solve(state)
        except turnkit.Unsupported:  # Compiled search leaves the hardest cycles to plain search.
            declined += 1
            continue
        for seat in (0, 1):
            chosen = {s: solver.best(s).move for s in states if game.turn(s) == seat}
            values = [value_for(seat, solver.solve(s).value, game, s) for s in states]
            scale = abs(game.nodes[base + INNER][2])
            assert least_earned(game, states, seat, chosen) == pytest.approx(
                values, abs=1e-6 * scale
            )
    assert declined < count / 50


@pytest.mark.parametrize("player", ["minimax:depth=4", "minimax:nodes=500", "mcts:simulations=200"])
@pytest.mark.slow
def test_what_a_player_calls_exact_is(plain, player):
    claims = 0
    for seed in range(120):
        rng = random.Random(seed)
        payoffs = rng.choice([(-3.0, -1.0), (1.0, 3.0), (-1.0, 1.0), (12345678.0, 12345679.0)])
        game = random_graph(rng, chance=seed % 2, payoffs=payoffs)
        game = attrs.evolve(game, turns=(0, *game.turns[1:]), payoff_range=None)
        if seed % 3 == 0:  # One seat, and a range that may leave out 0.
            game = Solitaire(*attrs.astuple(game, recurse=False)[:4], payoffs)
            game = attrs.evolve(game, turns=tuple(0 if t == 1 else t for t in game.turns))
        match = turnkit.Match(game, [player] * game.seats, seed=seed, plugins=plain)
        with match:
            notes = match.step().notes
        if notes["exact"]:
            claims += 1
            assert notes["value"] == pytest.approx(by_strategies(game)[0], rel=1e-9, abs=1e-9), seed
    assert claims > 15


@attrs.frozen
class Solitaire(GraphGame):
    seats = 1

    def outcome(self, state):
        return (self.payoffs[state],) if self.turns[state] == END else None


@pytest.mark.parametrize("payoff_range", [None, (-1, 1), (-9, 9)])
@pytest.mark.parametrize(
    ("player", "length"),
    [
        ("minimax:depth=3", 9),
        ("mcts:simulations=20", 999),
        ("minimax:depth=20", 9999),
        ("mcts", 9999),
    ],
)
@pytest.mark.slow
def test_a_sure_win_beats_any_estimate(plugins, player, length, payoff_range):
    record = turnkit.play(Bait(length, payoff_range), [player, "random"], plugins=plugins)
    assert record.moves == ("win",)


class Walk(Puzzle):
    def start(self):
        return 0

    def moves(self, state):
        return [1, 2, -1] if state else [1, 2]

    def apply(self, state, move):
        return min(state + move, 6)

    def is_solved(self, state):
        return state == 6

    def solution(self):
        return Plan([1] * 6, 6)


def test_an_unproven_plan_is_not_taken_for_the_shortest(plain):
    from turnkit_classroom.grading import grade

    (result,) = grade(Walk(), ["optimal"], plugins=plain).results
    assert (result.status, result.correct) == ("ok", 6)
    assert len(turnkit.play(Walk(), ["optimal"], plugins=plain).moves) == 3


def test_the_grader_and_the_solver_agree_on_equal_values(engine):
    write(
        "money.py",
        """
        from turnkit import CHANCE, Game
        class Money(Game):
            seats = 1
            def start(self): return "ask"
            def turn(self, s): return 0 if s == "ask" else CHANCE
            def moves(self, s): return ["take", "roll", "less"]
            def chances(self, s): return [("six", 1 / 6), ("other", 5 / 6)]
            def apply(self, s, m): return {"take": "end", "six": "end", "less": "less"}.get(m, "die")
            def outcome(self, s): return {"end": (10**6,), "less": (10**6 - 1,)}.get(s)
        def roll(state): return "roll"
        """,
    )
    assert engine("solve money.py:Money --json").json["best_moves"] in (
        ["take", "roll"],
        ["roll", "take"],
    )
    assert engine("grade money.py:Money money.py:roll --json").json["results"][0]["correct"] == 1


@pytest.mark.many_processes
def test_optimal_and_the_grader_mind_costs(plain):
    maze = Maze((((7, 1.0), (1, 0.1), (2, 0.3)), ((7, 0.2),), ((7, 0.0),), *[()] * 5), (0.0,) * 8)
    assert len(turnkit.play(maze, ["optimal"], plugins=plain).moves) == 2
    results = grade(
        maze,
        ["optimal", lambda s: 0, lambda s: 0 if s else 1, lambda s: 0 if s else 2],
        plugins=plain,
    ).results
    assert [result.status for result in results] == ["ok", "mistakes", "ok", "ok"]
    assert not turnkit.solve_puzzle(maze, plugins=plain, method="bfs").optimal


def test_one_table_serves_every_tictactoe_position(plain):
    game = plain.game("tictactoe")
    solver, reference = turnkit.solver(game, plain), minimax(game)
    for state in reachable(game):
        value, plies = reference(state)
        answer = solver.solve(state)
        assert answer.value == (-value if game.turn(state) else value)
        assert answer.plies == plies or not value


def test_a_third_partys_solver_comes_before_a_bundled_formula(engine, install):
    source = """
        from turnkit import Answer, PositionSolver, hookimpl
        class Mine(PositionSolver):
            method = "my own"
            def answer(self, state, budget):
                return Answer(1.0 if state[0] % 4 else -1.0)
        @hookimpl
        def turnkit_solver(game):
            return Mine()
        """
    install("mine", textwrap.dedent(source))
    assert engine("solve nim --json").json["method"] == "my own"
