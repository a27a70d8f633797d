"""Games in many styles, as their authors wrote them. The batches are model-written."""

import copy
import itertools
import os
import random
import re
from pathlib import Path

import pytest

import turnkit_fast
import turnkit_mcts.search
import turnkit_minimax.search
from compiling.optimizer import is_one_in, optimizer
from turnkit import CHANCE, Budget, CallTerms, HiddenGame, Puzzle, Unsupported, random_move
from turnkit_fast import comparison, sampling
from turnkit_fast.functions import hidden_rules
from turnkit_fast.functions.calling import CompiledFunction
from turnkit_minimax.scale import Scale

FILES = sorted(Path(__file__).with_name("games").glob("*/*.py"))
GAME_CLASS = re.compile(r"^class (\w+)\((?:turnkit\.)?(?:Game|Puzzle|HiddenGame)", re.M)
OPTIMIZED = {"samples/hex", "samples/eight_puzzle", "samples/kalah"}
QUICK = {"batch2/water_jugs", "samples/shut_the_box", "samples/tictactoe_string"}
REFUSED = {"batch4/crazy_eights": "json.loads"}
TERMS = CallTerms(warn=pytest.fail)


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def game_in(path, plugins):
    return plugins.game(f"{path}:{GAME_CLASS.findall(path.read_text(encoding='utf-8'))[-1]}")


def parameter_for(path, *others):
    marks = [] if name_of(path) in QUICK and not others else [pytest.mark.slow]
    return pytest.param(path, *others, id=" ".join([name_of(path), *others]), marks=marks)


@pytest.mark.parametrize("path", [parameter_for(path) for path in FILES])
def test_it_compiles_unchanged_and_agrees_with_its_plain_rules(plugins, monkeypatch, path):
    game = game_in(path, plugins)
    monkeypatch.setattr(comparison, "POSITIONS", 60)
    with optimizer(name_of(path) in OPTIMIZED):
        if name_of(path) in REFUSED:
            with pytest.raises(Unsupported, match=REFUSED[name_of(path)]):
                hidden_rules.check(CompiledFunction(hidden_rules.play_games), game)
        elif isinstance(game, HiddenGame):
            hidden_rules.check(CompiledFunction(hidden_rules.play_games), game)
        else:
            search = turnkit_fast.turnkit_compile(game)
            search.prepare()
            assert comparison.compare(search.rules, sampling.sample(game)) == {}

        if isinstance(game, Puzzle):
            solution = search.algorithm("shortest")(game.start(), Budget(2_000_000))
            assert_is_a_solution(game, game.start(), solution)
            assert len(solution) - 1 == distance_to_a_goal(game, game.start())


SEARCHES = [
    parameter_for(path, player)
    for path in FILES
    for player in ("mcts", "minimax")
    if "HiddenGame" not in path.read_text(encoding="utf-8")
    and (os.environ.get("OPTIMIZE_ALL") or is_one_in(16, name_of(path) + player))
]


@pytest.mark.parametrize(("path", "player"), SEARCHES)
def test_the_players_search_it_just_as_in_plain_python(plugins, path, player):
    game = game_in(path, plugins)
    state = opening(game, random.Random(1))
    if player == "mcts":
        search = turnkit_mcts.search.search
        arguments = (turnkit_mcts.search.Settings(1.0, 300), random.Random(1), Budget(30))
    else:
        search = turnkit_minimax.search.deepen
        known = turnkit_minimax.search.Payoffs(Scale(-1000.0, 1000.0))
        arguments = (game.turn(state), 50, known, Budget(1500))
    expected = search(game, state, *copy.deepcopy(arguments))
    with optimizer(False):
        assert CompiledFunction(search).run((game, state, *arguments), TERMS) == expected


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
