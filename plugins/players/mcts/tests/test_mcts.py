"""Monte Carlo tree search in games of perfect information."""

import math
import random

import pytest

import turnkit
from support import END, Countdown, GraphGame
from turnkit import CHANCE, Budget, Game
from turnkit_mcts.estimates import as_payoffs
from turnkit_mcts.search import MAX_ROLLOUT, Settings, search


def first_move(plugins, game, player, moves="", seed=0, **more):
    """Return the `Moved` event of the player's first move after the given moves."""
    events = []
    turnkit.play(
        game,
        [player] * game.seats,
        moves=moves,
        max_moves=len(moves.split()) + 1,
        seed=seed,
        plugins=plugins,
        watch=events.append,
        **more,
    )
    return events[1]


class Bandit(Game):
    """One choice, which chance then follows with a fixed payoff. Chance hides it from any proof."""

    seats = 1
    payoff_range = (-1, 1)
    PAYOFFS = (0.1, 0.5, -0.3)

    def start(self):
        return ()

    def turn(self, state):
        return CHANCE if state else 0

    def moves(self, state):
        return range(len(self.PAYOFFS))

    def chances(self, state):
        return [("pay", 1.0)]

    def apply(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return (self.PAYOFFS[state[0]],) if len(state) == 2 else None


@pytest.mark.parametrize("exploration", [0, 1, 3])
def test_the_visits_are_those_of_ucb1(exploration):
    visits = [1, 1, 1]
    while sum(visits) < 200:
        log = math.log(sum(visits) + 1)
        bounds = [
            mean + exploration * math.sqrt(log / n)
            for mean, n in zip(Bandit.PAYOFFS, visits, strict=True)
        ]
        visits[bounds.index(max(bounds))] += 1
    report = search(Bandit(), (), Settings(exploration, MAX_ROLLOUT), random.Random(0), Budget(200))
    assert [tally.visits for tally in report.tallies] == visits
    assert [tally.total / tally.visits for tally in report.tallies] == pytest.approx(Bandit.PAYOFFS)
    assert not report.is_proven


@pytest.mark.parametrize("size", range(1, 10))
def test_a_small_game_is_proven_before_the_budget_ends(plain, size):
    class WinOrLose(Countdown):
        payoff_range = (-1, 1)  # So one winning move proves a position.

    moved = first_move(plain, WinOrLose(size), "mcts:simulations=5000")
    assert (moved.notes["exact"], moved.notes["value"]) == (True, 1 if size % 3 else -1)
    assert moved.notes.get("simulations", 0) < 5000
    if size % 3:
        assert moved.name == str(size % 3)


def test_it_runs_just_the_simulations_that_are_asked_for(plain):
    moved = first_move(plain, Countdown(60), "mcts:simulations=40", verbose=True)
    assert moved.notes["simulations"] == 40
    assert sum(row["visits"] for row in moved.notes["candidates"]) == 40
    assert moved.notes["candidates"][0]["move"] == moved.name


def test_an_evaluation_is_brought_within_the_payoffs_whatever_its_scale():
    class Small(Countdown):
        def evaluate(self, state, seat):
            return state[0]

    class Large(Countdown):
        def evaluate(self, state, seat):
            return 1000 * state[0] + 5

    def values(game):
        expected_payoff = as_payoffs(game)
        return [expected_payoff(game, (size, 0), 0) for size in (1, 5, 9, 1000, math.inf)]

    small = values(Small())
    assert small == pytest.approx(values(Large()))
    assert -1 < small[0] < small[1] < small[2] < small[3] < small[4] < 1


def test_mcts_takes_a_win_that_it_cannot_prove_to_be_the_greatest(plugins):
    targets = ((0, 6, 0), *[(8, 8, 8)] * 8)
    game = GraphGame((0,) * 6 + (END,) * 3, (2,) * 9, targets, (0.0,) * 6 + (1.0, 0.0, 0.0))
    assert first_move(plugins, game, "mcts:simulations=50").name == "1"
