"""Games in many styles, as their authors wrote them. The batches are model-written."""

import random
import re
from pathlib import Path

import pytest

import turnkit_fast
from turnkit import CHANCE, Budget, LimitReached, Puzzle, random_move
from turnkit_fast import comparison, sampling
from turnkit_minimax.search import AlphaBeta

FILES = sorted(Path(__file__).with_name("games").glob("*/*.py"))
GAME_CLASS = re.compile(r"^class (\w+)\((?:turnkit\.)?(?:Game|Puzzle)", re.M)
QUICK = {"chomp", "eight_puzzle", "kalah", "shut_the_box", "tictactoe_string"}
SPECS = [
    pytest.param(
        f"{path}:{GAME_CLASS.findall(path.read_text(encoding='utf-8'))[-1]}",
        id=f"{path.parent.name}/{path.stem}",
        marks=[] if path.parent.name == "samples" and path.stem in QUICK else [pytest.mark.slow],
    )
    for path in FILES
]


def opening(game, rng):
    state = game.start()
    while game.turn(state) == CHANCE:
        state = game.apply(state, random_move(game, state, rng))
    return state


@pytest.mark.parametrize("spec", SPECS)
def test_it_compiles_unchanged_and_searches_as_plain_python_does(plugins, monkeypatch, spec):
    game = plugins.game(spec)
    search, state = turnkit_fast.turnkit_compile(game), opening(game, random.Random(1))
    search.prepare()
    assert search.algorithm("mcts")(state, 1, Budget(2000)).move in game.moves(state)

    monkeypatch.setattr(comparison, "POSITIONS", 300)
    assert comparison.compare(search.rules, sampling.sample(game)) == {}

    seat = game.turn(state)
    ours, plain = search.algorithm("minimax", seat=seat), AlphaBeta(game, seat)
    assert ours(state, 2, Budget()).value == pytest.approx(plain.best(state, 2, Budget()).value)
    if isinstance(game, Puzzle):
        try:
            path = search.algorithm("shortest")(state, Budget(2_000_000))
        except LimitReached:
            return
        assert len(path) - 1 == distance_to_a_goal(game, state)


def distance_to_a_goal(puzzle, start):
    layer, seen, distance = {start}, {start}, 0
    while not any(map(puzzle.is_solved, layer)):
        layer = {puzzle.apply(s, move) for s in layer for move in puzzle.moves(s)} - seen
        seen |= layer
        distance += 1
        assert layer
    return distance
