"""The exact solver, compared with naive references."""

import attrs
import pytest
from hypothesis import given, settings

import turnkit
from hard_cases import Heads
from support import (
    END,
    Countdown,
    GraphGame,
    check_against_references,
    graph_games,
    write,
)
from turnkit import CHANCE, Budget, Unsupported
from turnkit._solve.algorithms import iteration, policy_iteration

pytestmark = pytest.mark.usefixtures("samples")


NONE = turnkit.Plugins(installed=False)


@settings(max_examples=200)
@given(graph_games(cycles=False) | graph_games() | graph_games(payoffs=(-1.7, -0.1, 0.1, 1 / 3)))
def test_graphs_without_chance(game):
    check_against_references(game, turnkit.solver(game, NONE))


@settings(max_examples=200)
@given(graph_games(chance=True) | graph_games(chance=True, cycles=False))
def test_graphs_with_chance(game):
    check_against_references(game, turnkit.solver(game, NONE))


@settings(max_examples=100)
@given(graph_games(chance=True) | graph_games())
def test_one_seat_graphs(game):
    @attrs.frozen
    class Alone(GraphGame):
        seats = 1

        def outcome(self, state):
            return (self.payoffs[state],) if self.turns[state] == END else None

    turns = tuple(0 if turn == 1 else turn for turn in game.turns)
    alone = Alone(turns, game.counts, game.targets, game.payoffs)
    check_against_references(alone, turnkit.solver(alone, NONE))


def test_a_cycle_does_not_keep_an_early_guess_alive():
    # p1 may wait for ever or gamble. The gamble's gain comes at once, and its greater loss later.
    turns = (0, CHANCE, 1, CHANCE, 0, 0, END, END, END)
    targets = ((0, 1, 0), (2, 6, 0), (3, 0, 0), (0, 7, 0), *[(8, 8, 8)] * 5)
    for order in ((0, 1, 0), (1, 0, 0)):
        game = GraphGame(
            turns, (2, 2, 1, 2, 1, 1, 1, 1, 1), (order, *targets[1:]), (0.0,) * 6 + (1.0, -8.0, 0.0)
        )
        assert turnkit.solve(game, plugins=NONE).value == 0


def test_a_long_game_needs_no_recursion(engine):
    found = engine("solve nim --sticks 10000 --search --json").json
    assert (found["result"], found["plies"]) == ("loss", 5000)


def test_every_move_is_valued_and_the_line_is_best(engine):
    found = engine("solve tictactoe --json --moves", "1 2 3 5 7").json
    assert (found["turn"], found["value"], found["plies"]) == ("p2", 1, 1)
    assert found["best_moves"] == ["8", "4"]
    assert found["line"] == ["8"]


def test_value_only(engine):
    found = engine("solve nim --value-only --json").json
    assert (found["result"], found["plies"], found["best_moves"]) == ("win", None, None)


def test_a_finished_position(engine):
    found = engine("solve nim --sticks 2 --moves 2 --json").json
    assert (found["turn"], found["result"], found["plies"], found["best_moves"]) == (
        "p2",
        "loss",
        0,
        [],
    )


def test_other_kinds_of_game_are_refused(engine):
    class Friendly(Countdown):
        def outcome(self, state):
            return None if state[0] else (1, 1)

    with pytest.raises(Unsupported, match="sum to 0"):
        turnkit.solve(Friendly(), plugins=NONE)
    run = engine("solve pig --seats 3")
    assert run.status == 2
    assert "3 seats" in run.err


def test_a_quick_win_in_an_endless_game_with_repetition():
    class Wander(turnkit.Game):
        """Pass, or count up for ever; from 1, p1 can also end it."""

        payoff_range = (-1, 1)

        def start(self):
            return 0

        def turn(self, state):
            return 0

        def moves(self, state):
            return [0, 1, -2] if state == 1 else [0, 1]

        def apply(self, state, move):
            return state + move

        def outcome(self, state):
            return (1, -1) if state < 0 else None

    answer = turnkit.solver(Wander(), NONE).best(0, Budget(50_000))
    assert (answer.value, answer.plies, answer.move) == (1, 2, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_positions(engine, encoding):
    write("p.txt", "# games\r\n1 2 5\r\n\r\n1,2,3,5,7  # a win\r\n15\r\n".encode(encoding))
    assert engine("solve tictactoe --positions p.txt").out.splitlines() == [
        "1 2 5: loss, value -1, 4 plies",
        "1,2,3,5,7: win, value 1, 1 ply",
        "15: draw, value 0",
    ]


def test_a_bad_line_is_named_before_anything_is_solved(engine):
    write("p.txt", "1 2\n1 1\n")
    run = engine("solve tictactoe --positions p.txt")
    assert (run.status, run.out) == (2, "")
    assert "line 2: Move 2" in run.err


def test_a_cycle_that_is_rarely_left():
    class Streak(turnkit.Game):
        """Roll until seven sixes come in a row, which is sure to happen."""

        seats = 1

        def start(self):
            return 0

        def turn(self, state):
            return CHANCE

        def moves(self, state):
            return []

        def chances(self, state):
            return [(6, 1 / 6), (0, 5 / 6)]

        def apply(self, state, move):
            return state + 1 if move else 0

        def outcome(self, state):
            return (1,) if state == 7 else None

    assert turnkit.solve(Streak(), plugins=NONE).value == pytest.approx(1, abs=1e-7)


@settings(max_examples=60)
@given(graph_games(chance=True))
def test_strategy_iteration_by_itself(monkeypatch, game):
    def by_strategy_iteration(group, values, steps, budget):
        policy_iteration.iterate_policies(group, values, budget)
        iteration.count_steps(group, values, steps)

    monkeypatch.setattr("turnkit._solve.algorithms.graph.iterate_values", by_strategy_iteration)
    check_against_references(game, turnkit.solver(game, NONE))


def test_a_way_out_that_is_too_unlikely_for_floats_to_notice():
    assert turnkit.solve(Heads(), plugins=NONE).value == 1


@settings(max_examples=100)
@given(graph_games(chance=True))
def test_the_slow_sure_iteration_by_itself(monkeypatch, game):
    monkeypatch.setattr(
        "turnkit._solve.algorithms.graph.iterate_values", iteration.interval_iteration
    )
    check_against_references(game, turnkit.solver(game, NONE))


@settings(max_examples=100)
@given(graph_games(chance=True) | graph_games())
def test_a_key_that_merges_mirror_images(game):
    """The graph, and a copy with the seats swapped. A node and its image share a key."""

    class Mirrored(turnkit.Game):
        def start(self):
            return (0, 0)

        def turn(self, state):
            turn = game.turn(state[0])
            return turn ^ state[1] if turn in (0, 1) else turn

        def moves(self, state):
            return game.moves(state[0])

        def chances(self, state):
            return game.chances(state[0])

        def apply(self, state, move):
            node, side = state
            if move == 1:
                side = 1 - side
            return (game.apply(node, move), side)

        def outcome(self, state):
            payoffs = game.outcome(state[0])
            if payoffs is not None and state[1] == 1:
                return payoffs[::-1]
            return payoffs

    class Keyed(Mirrored):
        def key(self, state):
            return state[0]

    keyed, bare = turnkit.solver(Keyed(), NONE), turnkit.solver(Mirrored(), NONE)
    for state in [(node, side) for node in range(6) for side in (0, 1)]:
        assert keyed.solve(state).value == pytest.approx(bare.solve(state).value, abs=1e-7)
        assert CHANCE in game.turns or keyed.solve(state).plies == bare.solve(state).plies


def test_a_payoff_outside_the_declared_range_is_refused():
    class Narrow(Heads):
        payoff_range = (0, 0.25)

    with pytest.raises(turnkit.RuleError, match="payoff_range"):
        turnkit.solve(Narrow(), plugins=NONE)
