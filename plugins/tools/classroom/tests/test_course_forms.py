"""Games and players in other courses' forms, unchanged."""

import importlib
import random

import easyAI
import pytest

import turnkit
from support import COURSES, marks, write
from turnkit.toolkit import random_play

TRAM = """
class Tram:
    def __init__(self, N): self.N = N
    def startState(self): return 1
    def isEnd(self, s): return s == self.N
    def succAndCost(self, s): return [e for e in [('walk', s + 1, 1), ('tram', 2 * s, 2)] if e[1] <= self.N]

def backtrack(problem):
    def best(s):
        ways = [(c + best(t)[0], [(a, t, c)] + best(t)[1]) for a, t, c in problem.succAndCost(s)]
        return (0, []) if problem.isEnd(s) else min(ways)
    return best(problem.startState())
"""
HALVING = """
class Halving:
    def __init__(self, N): self.N = N
    def startState(self): return (1, self.N)
    def player(self, s): return s[0]
    def actions(self, s): return ['less', 'half']
    def succ(self, s, a): return (-s[0], s[1] - 1 if a == 'less' else s[1] // 2)
    def isEnd(self, s): return s[1] == 0
    def utility(self, s): return s[0] * float('inf')

def wins(n): return n == 0 or not wins(n - 1) or not wins(n // 2)
def nosy(game, state): return 'half' if wins(state[1] - 1) else 'less'
"""
NEGAMAX = """
def value(game, s, me):
    if game.terminal_test(s): return game.utility(s, me)
    return (max if game.to_move(s) == me else min)(value(game, game.result(s, a), me) for a in game.actions(s))
def decision(state, game): return max(game.actions(state), key=lambda a: value(game, game.result(state, a), game.to_move(state)))
def player(game, state): return decision(state, game)

def worth(game, s):
    if game.is_end(s): return game.utility(s)
    return (max if game.player(s) == 'agent' else min)(worth(game, t) for t in game.successors(s).values())
def successors(game, s):
    after = game.successors(s)
    return {(max if game.player(s) == 'agent' else min)(after, key=lambda a: worth(game, after[a])): 1.0}
"""


@pytest.mark.parametrize(
    ("game", "value", "best"),
    [
        # Taking one or two, the mover loses at multiples of three.
        ("shapes.py:InPlace", 1, ["1"]),
        ("shapes.py:Textbook", 1, ["1"]),
        ("shapes.py:Successors", 1, ["1"]),
        ("book.py:FourthEdition:left=8", 1, ["2"]),
        ("book.py:Bet", 0.25 * 4 + 0.75 * 1, []),
        # In tic-tac-toe, every first move draws.
        pytest.param(
            "book.py:Noughts",
            0,
            [f"{row}:{column}" for row in (1, 2, 3) for column in (1, 2, 3)],
            marks=pytest.mark.slow,
        ),
        ("grid_module.py", 0, [f"{row}:{column}" for row in range(3) for column in range(3)]),
    ],
)
def test_a_game_in_each_form(engine, game, value, best):
    found = engine("solve --json", COURSES / game).json
    assert found["value"] == value
    assert sorted(found["best_moves"]) == best
    assert engine("play --p1 random --p2 mcts:simulations=20", COURSES / game).status == 0


@pytest.mark.parametrize("game", ["shapes.py:InPlace", "book.py:FourthEdition", "grid_module.py"])
@pytest.mark.slow
def test_other_forms_are_checked_graded_and_rated(engine, game):
    assert marks(engine, "--sample 30", COURSES / game, "optimal")[1]["mark"] == 100
    standings = engine("tournament --json", COURSES / game, "optimal", "random").json["standings"]
    assert sum(standing["forfeits"] for standing in standings) == 0


def test_search_problems(engine):
    write("t.py", TRAM)
    assert engine("solve t.py:Tram --N 10 --json").json["cost"] == 6
    assert engine("solve --json", COURSES / "book.py:Romania").json["cost"] == 418
    assert engine("solve --json", COURSES / "book.py:Romania", "--use-h").json["cost"] == 418


def easyai_game(name):
    return getattr(importlib.import_module(f"easyAI.games.{name}"), name)


@pytest.mark.parametrize(
    "name",
    "AweleTactical Chopsticks ConnectFour Cram GameOfBones Hexapawn Knights Nim Reversi ThreeMusketeers TicTacToe".split(),  # noqa: SIM905
)
def test_easyais_own_games_go_as_in_easyai(plugins, name):
    game = plugins.game(easyai_game(name))
    theirs = easyai_game(name)([easyAI.Human_Player(), easyAI.Human_Player()])
    for step in random_play(game, random.Random(1), 70):
        if step.before:
            theirs.play_move(getattr(step.move, "value", step.move))
        assert (game.outcome(step.state) is not None) == bool(theirs.is_over())
        assert game.turn(step.state) == theirs.current_player - 1
        assert [getattr(m, "value", m) for m in game.moves(step.state)] == theirs.possible_moves()
    assert game.render(step.state)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("GameOfBones", {}),
        ("Nim", {"piles": (1, 2, 3)}),
        ("Cram", {"board_size": (2, 3)}),
        ("Knights", {"board_size": (4, 4)}),
    ],
)
@pytest.mark.slow
def test_easyais_games_have_the_values_that_its_solver_finds(plain, name, options):
    theirs = easyai_game(name)([easyAI.Human_Player(), easyAI.Human_Player()], **options)
    theirs.ttentry = lambda: None
    expected = easyAI.solve_with_depth_first_search(theirs, win_score=90)
    assert turnkit.solve(plain.game(easyai_game(name), **options), plugins=plain).value == expected


@pytest.mark.slow
def test_easyais_players(engine):
    write(
        "e.py",
        "from easyAI import *\nfrom easyAI.games import Nim\nai = AI_Player(Negamax(6))\ngame = Nim([ai, ai], piles=(1, 2, 2))",
    )
    assert marks(engine, "e.py:game e.py:ai")[1]["mark"] == 100
    played = engine("play e.py:game --p1 human --p2 e.py:ai --max-moves 2 --json", typed="2,1\n")
    assert played.json["moves"][0] == "2_1"


@pytest.mark.parametrize(
    "function",
    [
        "player",
        pytest.param("decision", marks=pytest.mark.slow),
        pytest.param("successors", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize(
    "game",
    [
        "nim:sticks=9",
        pytest.param(f"{COURSES}/shapes.py:Textbook", marks=pytest.mark.slow),
        pytest.param(f"{COURSES}/shapes.py:InPlace", marks=pytest.mark.slow),
    ],
    ids=["nim", "aima", "easyAI"],
)
def test_players_of_one_course_on_any_game(engine, game, function):
    write("p.py", NEGAMAX)
    assert marks(engine, "", game, f"p.py:{function}")[1]["mark"] == 100


@pytest.mark.slow
def test_a_board_keeps_its_attributes(engine):
    book = COURSES / "book.py"
    assert marks(engine, "", f"{book}:FourthEdition", f"{book}:by_threes")[1]["mark"] == 100


@pytest.mark.slow
def test_a_policy_that_looks_inside_states_gets_its_own_game(engine):
    write("h.py", HALVING)
    assert marks(engine, "halving --number 30 h.py:nosy")[1]["mark"] == 100
    assert engine("play halving --p1 h.py:nosy --p2 optimal --json").json["winner"] == "p1"
    record = engine("play tictactoe --json --p2 random --p1", COURSES / "book.py:corner_first").json
    assert (record["moves"][0], record["ending"]) == ("7", "finished")


@pytest.mark.slow
def test_but_not_if_that_is_another_game(engine):
    write(
        "h.py",
        HALVING.replace("s[0] * float", "-s[0] * float")
        + "def f(g, s): return '-' if type(g) is not Halving else None",
    )
    assert marks(engine, "halving h.py:f --legal-only")[0] == 0


@pytest.mark.parametrize(
    ("game", "player", "moves"),
    [
        ("tictactoe", "shapes.py:grid_bot", "1 2 3 4 5 6 7"),
        ("connect4:rows=2,columns=2", "shapes.py:arena_bot", "1 1 2 2"),
        ("nim:sticks=13,max_take=4", "shapes.py:with_cap", "3 1 4 1 4"),
    ],
)
@pytest.mark.slow
def test_functions_are_recognised_by_calling_them(engine, game, player, moves):
    player = COURSES / player
    assert (
        engine("play --json", game, "--p1", player, "--p2", player).json["moves"] == moves.split()
    )
    standings = engine("tournament --json", game, player, "random").json["standings"]
    assert sum(standing["forfeits"] for standing in standings) == 0


def test_a_whole_cs50_file_plays_tictactoe(engine):
    module = COURSES / "grid_module.py"
    line = "play tictactoe --json --p2 optimal --moves 1523 --p1"
    assert engine(line, module).json["moves"][4] == "7"


def test_a_connectx_agent_sees_what_kaggle_shows(engine):
    write(
        "k.py",
        "def act(obs, conf):\n    assert (obs['board'], obs.mark, conf.inarow, conf.rows) == ([0, 0, 0, 0, 0, 1], 2, 4, 2)\n    return 0",
    )
    line = "play connect4 --rows 2 --columns 3 --moves 3 --max-moves 2 --p1 random --p2 k.py --json"
    assert engine(line).json["moves"] == ["3", "1"]


@pytest.mark.slow
def test_a_form_can_be_named(engine):
    write("a.py", "def f(a, b): return 3\ndef g(n, most=3): return n % (most + 1) or 1")
    line = "play connect4 --max-moves 1 --p2 random --json --p1"
    assert [engine(line, p).json["moves"] for p in ("a.py:f", "a.py:f:form=connectx")] == [
        ["3"],
        ["4"],
    ]
    assert marks(engine, "nim --max-take 5 a.py:g --form limit")[1]["mark"] == 100
    assert "Choose from" in engine("grade nim a.py:g --form kaggle").err


def test_the_error_is_that_of_the_form_that_fits(engine):
    write("a.py", "def f(seen, settings):\n    free = seen.board.index(0)\n    return [][free]")
    cause = engine("play connect4 --p1 a.py:f --p2 random --json").json["cause"]
    assert "IndexError" in cause["message"]


def test_states_with_a_deque(engine):
    write("c.py", HALVING.replace("(1, self.N)", "__import__('collections').deque([1, self.N])"))
    assert engine("solve c.py:Halving --N 4 --json").json["value"] == -1


@pytest.mark.parametrize(
    ("game", "search", "legal", "correct"),
    [
        ("mc.py:MC", "mc.py:bfs", 14, 14),
        pytest.param("book.py:Romania", "book.py:cheapest", 5, 5, marks=pytest.mark.slow),
        pytest.param(
            "book.py:Romania", "book.py:breadth_first", 5, 3, marks=pytest.mark.slow
        ),  # It goes by Fagaras from two towns.
    ],
)
@pytest.mark.many_processes
def test_a_search_is_marked_on_legality_and_cost(engine, game, search, legal, correct):
    _, result = marks(engine, "", COURSES / game, COURSES / search)
    assert (result["task"], result["legal"], result["correct"]) == ("search", legal, correct)
    assert engine("play --json", COURSES / game, "--p1", COURSES / search).json["winner"] == "p1"


@pytest.mark.slow
def test_a_cs221_search_on_its_own_problem_and_on_another(engine):
    write("t.py", TRAM)
    for game in ("t.py:Tram:N=7", COURSES / "book.py:Romania"):
        assert marks(engine, "", game, "t.py:backtrack")[1]["mark"] == 100


SLIDES = """
GOAL = (1, 2, 3, 0)
RING = [(1, 2, 3, 0), (1, 2, 0, 3), (0, 2, 1, 3), (2, 0, 1, 3), (2, 3, 1, 0), (2, 3, 0, 1), (0, 3, 2, 1),
        (3, 0, 2, 1), (3, 1, 2, 0), (3, 1, 0, 2), (0, 1, 3, 2), (1, 0, 3, 2)]
def one_way(s): return RING[RING.index(s)::-1]
def states(s): return min(one_way(s), RING[RING.index(s):] + [GOAL], key=len)
def rows(start, goal): return [[list(s[:2]), list(s[2:])] for s in states(tuple(start[0] + start[1]))], 99
def cheat(s): return [s, GOAL]
"""


@pytest.mark.slow
def test_paths_of_positions(engine):
    write("s.py", SLIDES)
    players = [f"s.py:{name}" for name in ("states", "rows", "one_way", "cheat")]
    results = engine("grade sliding --tiles 0,3,2,1 --json", *players).json["results"]
    assert [(r["legal"], r["correct"]) for r in results] == [(11, 11), (11, 11), (11, 6), (2, 2)]


GRID = """
import attrs
from turnkit import InformedPuzzle
@attrs.frozen
class Field(InformedPuzzle):
    def start(self): return (10, 10)
    def moves(self, s): return [m for m in [(1, 0), (0, 1), (-1, 0), (0, -1)] if all(0 <= a + b <= 20 for a, b in zip(s, m))]
    def apply(self, s, m): return (s[0] + m[0], s[1] + m[1])
    def is_solved(self, s): return s == (2, 4)
    def heuristic(self, s): return abs(s[0] - 2) + abs(s[1] - 4)
def exact(s, goal): return abs(s[0] - goal[0]) + abs(s[1] - goal[1])
def weak(node): return abs(node.state[0] - 2)
def zero(s): return 0
def too_high_once(s): return exact(s, (2, 4)) + (s == (20, 20))
"""


@pytest.mark.slow
def test_a_heuristic_is_marked_on_admissibility_and_on_positions(engine):
    write("g.py", GRID)
    players = [f"g.py:{name}" for name in ("exact", "weak", "zero", "too_high_once")]
    exact, weak, zero, high = engine("grade g.py:Field --json", *players).json["results"]
    assert (exact["mark"], zero["mark"], high["mark"]) == (100, 0, 0)
    assert 10 < weak["mark"] < 90
    assert (zero["status"], [m["position"] for m in high["mistakes"]]) == ("ok", [[20, 20]])


def test_a_sample_of_a_puzzle_has_the_positions_beside_the_start(engine):
    write("g.py", GRID + "def bold(s): return exact(s, (2, 4)) + (s == (10, 11))")
    (result,) = engine("grade g.py:Field g.py:bold --json --sample 60").json["results"]
    assert (result["mark"], [m["position"] for m in result["mistakes"]]) == (0, [[10, 11]])
