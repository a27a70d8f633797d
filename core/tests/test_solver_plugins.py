"""The hook `turnkit_solver`: formulas, searches and solvers of hidden games."""

import pytest

import turnkit
from support import Countdown, minimax

pytestmark = pytest.mark.usefixtures("samples")

NEGAMAX = """
from turnkit import Answer, PositionSolver, hookimpl, traits

class Negamax(PositionSolver):
    method = "plain negamax"
    def __init__(self, game):
        self.game = game
    def answer(self, state, budget):
        return Answer(SIGN * self.value(state, budget))
    def value(self, state, budget):
        budget.spend(1)
        game = self.game
        if game.outcome(state) is not None:
            return game.outcome(state)[game.turn(state)]
        return max(-self.value(game.apply(state, move), budget) for move in game.moves(state))

@hookimpl
def turnkit_solver(game):
    return Negamax(game) if type(game).__name__ in ("Countdown", "TicTacToe") else None
"""
COIN_FLIP = """
from types import SimpleNamespace
from turnkit import HiddenSolver, hookimpl

class Uniform(HiddenSolver):
    def solve(self, budget):
        return SimpleNamespace(value=0.0, exact=True, method="symmetry", strategy=None, stopped="")

@hookimpl
def turnkit_solver(game):
    return Uniform()
"""
MIDDLE_GAME = "solve tictactoe --moves 1,2,5 --json"


@pytest.mark.parametrize("size", range(1, 9))
def test_a_search_answers_under_its_own_name(install, size):
    install("negamax", NEGAMAX + "SIGN = 1")
    game = Countdown(size)
    found = turnkit.solve(game)
    assert (found.value, found.method) == (minimax(game)(game.start())[0], "plain negamax")
    assert found.positions > 0
    assert turnkit.solve(game, search=True).method == "alpha-beta"


def test_a_search_is_held_to_the_limit(engine, install):
    install("negamax", NEGAMAX + "SIGN = 1")
    theirs, ours = engine(MIDDLE_GAME).json, engine(MIDDLE_GAME, "--search").json
    assert (theirs["value"], set(theirs["best_moves"])) == (ours["value"], set(ours["best_moves"]))
    run = engine("solve tictactoe --max-positions 100")
    assert (run.status, "failed" in run.err) == (3, False)


def test_check_names_a_search_that_is_wrong(engine, install):
    install("negamax", NEGAMAX + "SIGN = -1")
    run = engine("check tictactoe")
    assert run.status == 1
    assert "The solver 'plain negamax' says" in run.out


def test_a_plain_function_is_a_formula(install):
    install(
        "thirds",
        "from turnkit import *\n@hookimpl\n"
        "def turnkit_solver(game): return lambda state: Answer(1.0 if state[0] % 3 else -1.0)",
    )
    found = turnkit.solve(Countdown(10**9))
    assert (found.value, found.method, found.best_moves) == (1, "formula", ("1",))


def test_a_solver_of_hidden_games(engine, install):
    assert "No plugin solves hidden games" in engine("solve rps").err
    install("uniform", COIN_FLIP)
    assert "Method: symmetry" in engine("solve rps").out
    assert engine("solve rps --json").json["value"] == turnkit.solve("rps").value == 0
    assert "takes neither" in engine("solve rps --strategy s.json").err
    assert engine("solve tictactoe --json").json["method"] == "alpha-beta"
