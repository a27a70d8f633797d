"""The random player. Each bound is about 3.5 standard deviations from the binomial mean."""

import collections

import turnkit
from support import Countdown


def opening_counts(plugins, game, matches):
    game, players = plugins.game(game), [plugins.player("random")] * 2
    records = (
        turnkit.play(game, players, max_moves=1, seed=seed, plugins=plugins)
        for seed in range(matches)
    )
    return collections.Counter(record.moves[0] for record in records)


def test_each_move_is_as_likely_as_the_next(plugins):
    counts = opening_counts(plugins, "nim", 900)
    assert sorted(counts) == ["1", "2", "3"]
    assert all(250 < count < 350 for count in counts.values())


def test_each_move_of_a_hidden_game_is_as_likely_as_the_next(plugins):
    counts = opening_counts(plugins, "rps", 300)
    assert sorted(counts) == ["paper", "rock", "scissors"]
    assert all(71 < count < 129 for count in counts.values())


def test_the_seed_decides_the_match(plugins):
    def moves(seed):
        return turnkit.play(Countdown(60), ["random"] * 2, seed=seed, plugins=plugins).moves

    assert moves(1) == moves(1)
    assert moves(1) != moves(2)
