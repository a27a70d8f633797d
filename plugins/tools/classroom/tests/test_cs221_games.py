"""Games and policies with CS221's six methods."""

import pytest

from support import marks, write

HALVING = """
class Halving:
    def __init__(self, N, start=1):
        self.N, self.start = N, start
    def startState(self): return (self.start, self.N)
    def player(self, state): return state[0]
    def actions(self, state): return ['-', '/']
    def succ(self, state, action): return (-state[0], state[1] - 1 if action == '-' else state[1] // 2)
    def isEnd(self, state): return state[1] == 0
    def utility(self, state): return state[0] * float('inf')

def value(game, state):
    if game.isEnd(state):
        return game.utility(state)
    return (max if game.player(state) == 1 else min)(value(game, game.succ(state, a)) for a in game.actions(state))

def policy(game, state):
    return max(game.actions(state), key=lambda a: game.player(state) * value(game, game.succ(state, a)))

def nosy(game, state):
    assert type(game) is Halving and game.N == 15 and state[0] in (1, -1)
    return '-'

def native(game, state):
    return game.moves(state)[0]

while True:
    print(input())
"""
LISTS = """
class Piles:
    def __init__(self, sizes=(1, 2)): self.sizes = sizes
    def start_state(self): return [1, list(self.sizes)]
    def player(self, state): return state[0]
    def actions(self, state): return [[i, n] for i, size in enumerate(state[1]) for n in range(1, size + 1)]
    def succ(self, state, action):
        state[1][action[0]] -= action[1]
        state[0] *= -1
        return state
    def is_end(self, state): return not any(state[1])
    def utility(self, state): return -5 * state[0]

def last(game, state): return game.actions(state)[-1]
"""


@pytest.mark.slow
def test_a_six_method_class_is_a_game(engine):
    write("h.py", HALVING)
    found = engine("solve h.py:Halving --N 15 --json").json
    assert (found["value"], found["best_moves"]) == (1, ["-"])
    assert engine("solve h.py:Halving --N 14 --start -1 --json").json["turn"] == "p2"
    assert engine("check h.py:Halving --N 9").status == 0
    assert "needs a value for N" in engine("solve h.py:Halving").err


@pytest.mark.parametrize("other", ["h.py:nosy", "h.py:native", "minimax"])
@pytest.mark.slow
def test_policies_on_their_own_class(engine, other):
    write("h.py", HALVING)
    record = engine(f"play h.py:Halving --N 15 --p1 h.py:policy --p2 {other} --json").json
    assert (record["winner"], record["ending"]) == ("p1", "finished")


@pytest.mark.parametrize(
    "game",
    [
        "halving",
        pytest.param("nim --sticks 9", marks=pytest.mark.slow),
        pytest.param("multinim --heaps 1,2,2", marks=pytest.mark.slow),
    ],
)
def test_a_policy_on_other_games(engine, game):
    write("h.py", HALVING)
    status, result = marks(engine, game, "h.py:policy")
    assert status == 0
    assert result["correct"] == result["decisive"] > 0


@pytest.mark.slow
def test_snake_case_lists_and_finite_utilities(engine):
    write("p.py", LISTS)
    found = engine("solve p.py:Piles --sizes 3,4,5 --json").json
    assert (found["value"], found["best_moves"]) == (5, ["0:2"])
    assert engine("play p.py:Piles --p1 p.py:last --p2 p.py:last --json").json["moves"] == [
        "1:2",
        "0:1",
    ]


def test_a_missing_method_is_named(engine):
    write("h.py", HALVING.replace("def utility", "def utilty"))
    assert "Add utility" in engine("solve h.py:Halving --N 3").err


@pytest.mark.slow
def test_a_policy_may_copy_the_game(engine):
    write("p.py", "import copy\ndef f(game, state): return copy.deepcopy(game).actions(state)[0]")
    assert marks(engine, "halving p.py:f --legal-only")[0] == 0


@pytest.mark.parametrize(
    "default", ["frozenset({1, 2})", "{1: 'a', 2: 'b'}", "range(1, 3)", "b'\\1\\2'", "[1, 2]"]
)
def test_a_match_replays_whatever_the_constructors_defaults(engine, default):
    source = HALVING.replace("start=1):", f"start=1, takes={default}):\n        self.takes = takes")
    source = source.replace(
        "['-', '/']", f"['-', '/'][: len(self.takes) * (self.takes == {default})]"
    )
    write("h.py", source)
    played = engine("play h.py:Halving --N 9 --p1 random --p2 random --save m.json --json").json
    assert engine("replay m.json --game h.py:Halving --json").json["moves"] == played["moves"]
