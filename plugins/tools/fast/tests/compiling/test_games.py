"""Games in many styles, as their authors wrote them. The batches are model-written."""

import itertools
import random
import re
from pathlib import Path

import pytest

import turnkit_fast
from compiling.optimizer import optimizer
from turnkit import CHANCE, Budget, Puzzle, random_move
from turnkit_fast import comparison, sampling
from turnkit_minimax.search import AlphaBeta

FILES = sorted(Path(__file__).with_name("games").glob("*/*.py"))
GAME_CLASS = re.compile(r"^class (\w+)\((?:turnkit\.)?(?:Game|Puzzle)", re.M)
OPTIMIZED = {"samples/hex", "samples/eight_puzzle", "samples/kalah"}
QUICK = {"batch2/water_jugs", "samples/shut_the_box", "samples/tictactoe_string"}


def parameter_for(path):
    name = f"{path.parent.name}/{path.stem}"
    spec = f"{path}:{GAME_CLASS.findall(path.read_text(encoding='utf-8'))[-1]}"
    marks = [] if name in QUICK else [pytest.mark.slow]
    return pytest.param(spec, name in OPTIMIZED, id=name, marks=marks)


@pytest.mark.parametrize(("spec", "is_optimized"), [parameter_for(path) for path in FILES])
def test_it_compiles_unchanged_and_searches_as_plain_python_does(
    plugins, monkeypatch, spec, is_optimized
):
    game = plugins.game(spec)
    state = opening(game, random.Random(1))
    seat = game.turn(state)
    monkeypatch.setattr(comparison, "POSITIONS", 60)
    with optimizer(is_optimized):
        search = turnkit_fast.turnkit_compile(game)
        search.prepare()
        assert comparison.compare(search.rules, sampling.sample(game)) == {}

        assert search.algorithm("mcts")(state, 1, Budget(200)).move in game.moves(state)
        compiled = search.algorithm("minimax", seat=seat)(state, 2, Budget())
        assert compiled.value == pytest.approx(AlphaBeta(game, seat).best(state, 2, Budget()).value)

        if isinstance(game, Puzzle):
            path = search.algorithm("shortest")(state, Budget(2_000_000))
            assert_is_a_solution(game, state, path)
            assert len(path) - 1 == distance_to_a_goal(game, state)


def opening(game, rng):
    state = game.start()
    while game.turn(state) == CHANCE:
        state = game.apply(state, random_move(game, state, rng))
    return state


def children(puzzle, state):
    return {puzzle.apply(state, move) for move in puzzle.moves(state)}


def assert_is_a_solution(puzzle, start, path):
    assert path[0] == start
    assert puzzle.is_solved(path[-1])
    for before, after in itertools.pairwise(path):
        assert after in children(puzzle, before)


def distance_to_a_goal(puzzle, start):
    layer, seen, distance = {start}, {start}, 0
    while not any(map(puzzle.is_solved, layer)):
        layer = {child for state in layer for child in children(puzzle, state)} - seen
        seen |= layer
        distance += 1
        assert layer
    return distance
