"""`engine check` finds each broken rule of a game, puzzle or player."""

import pytest

import turnkit
from support import COUNTDOWN, Countdown, write
from turnkit.testing import check

pytestmark = pytest.mark.usefixtures("samples")


BROKEN_GAMES = [
    ("hashable", "def start(self): return [self.size, 0]"),
    ("hashable", "def moves(self, state): return [[1]]"),
    ("hashable", "def key(self, state): return [state]"),
    (
        "immutable",
        "def start(self): return Box(10, 0)\n    def apply(self, state, move): state.n -= move; return state",
    ),
    (
        "deterministic",
        "def moves(self, state): return random.sample([1, 2], 2) if state[0] > 1 else [1]",
    ),
    ("moves", "def moves(self, state): yield 1"),
    ("no-moves", "def moves(self, state): return [1, 2] if state[0] > 4 else []"),
    ("seat", "def turn(self, state): return state[1] + 1"),
    ("payoff", "def outcome(self, state): return None if state[0] else 1"),
    ("payoff", "def outcome(self, state): return None if state[0] else (float('inf'), 0)"),
    ("payoff", "payoff_range = (0, 1)"),
    ("move-names", "def format_move(self, state, move): return 'take'"),
    ("move-names", "def format_move(self, state, move): return f'take {move}'"),
    ("move-names", "def parse_move(self, state, text): return 1"),
    (
        "chances",
        "def turn(self, state): return CHANCE\n    def chances(self, state): return [(1, 0.9)]",
    ),
    ("chances", "def turn(self, state): return CHANCE"),
    ("evaluate", "def evaluate(self, state, seat): return None"),
    ("render", "def render(self, state): print(state)"),
    ("key", "def key(self, state): return state[0] % 2"),
    ("promising-moves", "def promising_moves(self, state): return [1]"),
    ("promising-moves", "def promising_moves(self, state): return []"),
    ("exception", "def render(self, state): return str(1 // (state[0] - 3))"),
    ("hang", "def render(self, state): return input()"),
]
BOX = """
import random
@attrs.define(unsafe_hash=True)
class Box:
    n: int
    seat: int
    def __getitem__(self, index): return (self.n, self.seat)[index]
"""
PUZZLE = """
from turnkit import *
class Walk(Puzzle):
    def start(self): return 0
    def moves(self, state): return [1, 2] if state < 3 else [1]
    def apply(self, state, move): return state + move
    def is_solved(self, state): return state == 4
    def solved_states(self): return [4]
    def previous_states(self, state): return [state - 1, state - 2]
"""


@pytest.mark.parametrize(("rule", "change"), BROKEN_GAMES)
def test_each_broken_rule_is_reported(engine, rule, change):
    write("g.py", f"{COUNTDOWN}{BOX}\n@attrs.frozen\nclass Broken(Countdown):\n    {change}\n")
    run = engine("check g.py:Broken --json")
    assert (run.status, run.json["ok"]) == (1, False)
    assert rule in [problem["rule"] for problem in run.json["problems"]]


@pytest.mark.parametrize(
    ("rules", "change"),
    [
        ([], "def solution(self): return Plan([2, 2], 2, optimal=True)"),
        (["solution"], "def solution(self): return Plan([2, 1], 2)"),
        (["solution"], "def solution(self): return Plan([1, 1, 2], 3, optimal=True)"),
        (["reversible"], "def previous_states(self, state): return [state - 1]"),
    ],
)
def test_puzzles(engine, rules, change):
    write("p.py", f"{PUZZLE}    {change}\n")
    assert [
        problem["rule"] for problem in engine("check p.py:Walk --json").json["problems"]
    ] == rules


def test_a_wrong_formula(engine, install):
    install(
        "wrong",
        "from turnkit import *\n@hookimpl\ndef turnkit_formula(): return lambda s: Answer(1.0)",
    )
    (problem,) = engine("check tictactoe --json").json["problems"]
    assert problem["rule"] == "formula"
    found = engine("solve tictactoe --search --json --moves", " ".join(problem["moves"])).json
    assert found["value"] != 1


def test_the_moves_are_a_short_way_to_the_problem(plugins):
    class Stuck(Countdown):
        def moves(self, state):
            return [] if state[0] == 6 else super().moves(state)

    assert turnkit.check_game(Stuck(), plugins=plugins).problems[0].moves == ("2", "2")
    with pytest.raises(AssertionError, match="no-moves, after the moves '2 2'"):
        check(Stuck)


@pytest.mark.parametrize(
    ("rules", "body"),
    [
        ([], "return random.randint(1, min(3, n))"),
        (["illegal-move"], "return n % 4"),
        (["exception"], "return 1 // (n > 5)"),
        (["reproducible"], "return random.SystemRandom().randint(1, min(3, n))"),
    ],
)
@pytest.mark.many_processes
def test_players(engine, rules, body):
    write("bot.py", f"import random\ndef f(n): {body}")
    problems = engine("check bot.py:f --game nim --sticks 30 --json").json["problems"]
    assert [problem["rule"] for problem in problems] == rules


def test_likely_slips_are_pointed_out(engine):
    write("g.py", f"{COUNTDOWN}    def evalute(self, state, seat): return 0\n")
    assert "Did you mean evaluate?" in engine("check g.py:Countdown").out
    write("g.py", f"{COUNTDOWN}    def payoff_range(self): return (-1, 1)\n")
    assert "add @property" in engine("check g.py:Countdown").err


def test_a_player_needs_a_game(engine):
    assert "--game GAME" in engine("check random").err


def test_hidden_information_is_remarked_on(plugins):
    class Blind(Countdown):
        def view(self, state):
            return "some are left"

    class Sighted(Countdown):
        def view(self, state):
            return state[0]

    notes = [" ".join(turnkit.check_game(cls, plugins=plugins).notes) for cls in (Blind, Sighted)]
    assert ["hides information" in each for each in notes] == [True, False]


@pytest.mark.parametrize(
    ("method", "remark"),
    [
        ("def apply(self, state, move): return (state[0] - move, 0)", "p2 never got a turn"),
        ("def describe_move(self, state, move): return 'x'", "inherit turnkit.Narrated"),
        ("def drawing(self, state): pass", "must inherit turnkit.drawing.Drawable"),
    ],
)
def test_a_beginners_slip_gets_a_remark(engine, method, remark):
    write("g.py", f"{COUNTDOWN}\nclass Mine(Countdown):\n    {method}")
    assert remark in engine("check g.py:Mine").out


def test_a_seat_in_words_counts_from_one(engine):
    method = "def describe_outcome(self, state): return '[p0] win[s]'"
    write(
        "g.py",
        f"{COUNTDOWN}\nimport turnkit\nclass Mine(Countdown, turnkit.Narrated):\n    {method}",
    )
    assert "the first seat is [p1]" in engine("check g.py:Mine").out


def test_a_formula_is_confirmed_only_where_it_answers(engine, install):
    formula = "lambda state: Answer(1) if state == (1, 0) else None"
    install(
        "one",
        f"from turnkit import Answer, hookimpl\n@hookimpl\ndef turnkit_formula(): return {formula}",
    )
    write("g.py", COUNTDOWN)
    assert "confirmed formula in 1 position." in engine("check g.py --size 4").out


def test_a_misspelt_rule_is_named_without_naming_the_class(engine):
    write("g.py", COUNTDOWN.replace("def outcome", "def outcom"))
    assert "spelling: outcome" in engine("check g.py").err


def test_a_player_whose_start_returns_nothing_is_told_so(engine):
    write("bot.py", "import turnkit\nclass Bot(turnkit.Player):\n    def start(self, seat): pass")
    run = engine("play nim --p1 bot.py --p2 random")
    assert "return choose" in run.out + run.err
