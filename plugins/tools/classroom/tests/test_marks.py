"""The mark for a player's moves, and the messages that come with it."""

import csv
import json

import pytest

from support import COURSES, marks, write
from turnkit_classroom.grading import grade
from turnkit_classroom.marking import judges

BEST = "def best(n):\n    return n % 4 or 1\n"


def test_marks_and_the_simplest_mistakes(engine):
    write("a.py", "def f(n): return 3 if n in (10, 50) else 0 if n == 8 else n % 4 or 1")
    status, result = marks(engine, "nim a.py:f --sticks 100")
    assert status == 1
    # Of 1 to 100, the choice matters except at the 25 multiples of four, and at 1.
    assert [result[key] for key in ("positions", "legal", "decisive", "correct")] == [
        100,
        99,
        74,
        72,
    ]
    found = [(m["position"], m["played"], m["best"]) for m in result["mistakes"]]
    assert found == [(8, "0", ["1", "2", "3"]), (10, "3", ["2"]), (50, "3", ["2"])]
    assert sum(map(int, result["mistakes"][0]["moves"])) == 92


@pytest.mark.slow
def test_legal_only_passes_a_random_player(engine):
    assert marks(engine, "nim random --legal-only")[0] == 0
    assert marks(engine, "nim random")[0] == 1


@pytest.mark.parametrize("game", ["pig --goal 8", "tictactoe", "hanoi --discs 3"])
@pytest.mark.slow
def test_optimal_gets_full_marks(engine, game):
    status, result = marks(engine, game, "optimal")
    assert (status, result["correct"]) == (0, result["decisive"])


@pytest.mark.slow
def test_a_large_game_is_sampled_and_says_so(engine):
    write("a.py", BEST)
    run = engine("grade nim a.py:best --sticks 1e18 --sample 50")
    assert (run.status, "sample" in run.out, "50/50" in run.out) == (0, True, True)


@pytest.mark.slow
def test_a_hanging_player_is_given_up(engine):
    write("a.py", "def f(n):\n    while n > 2: pass\n    return n")
    _, result = marks(engine, "nim a.py:f --time-limit 0.3")
    assert (result["status"], result["legal"], len(result["mistakes"])) == ("gave up", 2, 3)


@pytest.mark.slow
def test_sixty_messy_hand_ins(engine):
    kinds = [
        ("ok", BEST.encode("utf-8-sig")),
        ("ok", ("# café\r\n" + BEST).encode("latin-1")),
        ("ok", f"n = int(input())\nprint(best(n))\n{BEST}while True:\n    input()"),
        ("ok", "from helper import best"),
        ("ok", "def best(n):\n    print('thinking')\n    return str(n % 4 or 1)"),
        ("mistakes", "def best(n): return 1"),
        ("mistakes", "def best(n): raise ValueError('=1+1\\n\\x1b[0m')"),
        ("mistakes", "import os\ndef best(n): return os._exit(3) if n == 5 else n % 4 or 1"),
        ("mistakes", "def best(n): return int(input()) if n == 7 else n % 4 or 1"),
        ("not loaded", "def best(n)\n    return 1"),
        ("not loaded", "def bset(n): return 1"),
        ("not loaded", b"PK\x03\x04\x00\xff"),
    ]
    expected = {}
    for number, (status, source) in enumerate(kinds * 5):
        name = f"{['=SUM(1)', 'Zoë Ö', '-a, b', '@x', 'plain'][number // 12]} {number}"
        write(f"handins/{name}/nim.py", source)
        if source == "from helper import best":
            write(
                f"handins/{name}/helper.py",
                BEST.replace("best", "find") + "globals()['best'] = find",
            )
        expected["'" + name if name[0] in "=-@" else name] = status
    assert engine("grade nim handins/*/*.py:best --csv marks.csv").status == 1
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["player"]: row["status"] for row in rows} == expected
    assert all((float(row["score"]) == 100) == (row["status"] == "ok") for row in rows)
    assert not any(
        cell.startswith(tuple("=+-@")) or "\x1b" in cell for row in rows for cell in row.values()
    )


def test_the_spreadsheet_replaces_no_other_kind_of_file(engine):
    path = write("a.py", BEST)
    assert engine("grade nim --csv a.py a.py:best").status == 2
    assert path.read_text() == BEST


@pytest.mark.parametrize(
    ("body", "mark"),
    [
        ("n % 4 or 1", 100),
        # The middle has the plies 14-12, 11-9 and 8-6, with 7 choices of one best move in three.
        # Perfect play earns 7 * 2/3 there. A wrong move costs 1, which leaves 78.5 in the middle,
        # beside 100 in the opening and at the end. With an illegal move, the most is 80.
        pytest.param("1 if n == 10 else n % 4 or 1", 92.8, marks=pytest.mark.slow),
        pytest.param("0 if n == 8 else n % 4 or 1", 80, marks=pytest.mark.slow),
        pytest.param("min(n, n % 4 % 3 + 1)", 0, marks=pytest.mark.slow),
    ],
)
def test_the_mark(engine, body, mark):
    write("a.py", f"def f(n): return {body}")
    assert marks(engine, "nim a.py:f")[1]["mark"] == mark


@pytest.mark.parametrize("game", ["nim", "tictactoe --sample 600"])
@pytest.mark.slow
def test_guessing_earns_about_nothing(engine, game):
    assert marks(engine, game, "random")[1]["mark"] < 7


def test_with_legal_only_the_mark_is_the_share_that_is_right(engine):
    write("a.py", "def f(n): return 3")
    assert marks(engine, "nim a.py:f --legal-only --sticks 8")[1]["mark"] == 75


@pytest.mark.parametrize(
    "function",
    [
        "import random\ndef f(n): return random.randint(1, 3)",
        "import secrets\ndef f(n): return 1 + secrets.randbelow(3)",
        "import numpy\ndef f(n): return int(numpy.random.choice([1, 1, 0])) if n == 40 else 1",
        "import random\ndef f(n): return random.choice([1, 4]) if n == 40 else 1",
    ],
)
@pytest.mark.slow
def test_a_player_that_is_sometimes_illegal_fails_under_every_seed(plugins, function):
    write("a.py", function)
    game = "nim:sticks=50" if "40" in function else "nim:sticks=2"
    for seed in range(4):
        (result,) = grade(game, ["a.py:f"], legal_only=True, seed=seed, plugins=plugins).results
        assert (result.status, result.mark < 100) == ("mistakes", True)


def test_a_slow_answer_counts(engine):
    write("a.py", "import time\ndef f(n):\n    time.sleep(0.5 * (n == 10))\n    return n % 4 or 1")
    status, result = marks(engine, "nim a.py:f --time-limit 0.25")
    assert (status, result["status"], result["mark"], result["mistakes"]) == (1, "slow", 100, [])
    assert (result["slow"], result["passed"]) == (1, 20)


@pytest.mark.parametrize(
    ("game", "function", "message"),
    [
        ("tictactoe", "def f(b): return b.index('.')", "count its moves from 0"),
        ("connect4 --legal-only", "def f(g, s): return min(g.moves(s)) - 1", "from 0"),
        ("tictactoe", "def f(b): return 'b2'", "f('"),
        ("nim", "def f(n): print(n)", "Asked f(1), it returned None"),
    ],
)
@pytest.mark.slow
def test_a_form_that_is_not_known_gets_one_message(engine, game, function, message):
    write("a.py", function)
    _, result = marks(engine, game, "a.py:f", "--sample", 200)
    assert (result["status"], result["mistake_count"], len(result["mistakes"])) == (
        "mistakes",
        1,
        1,
    )
    assert message in result["error"]


@pytest.mark.slow
def test_the_results_are_the_same_for_any_jobs(engine):
    players = [f"{COURSES}/rand.py:{name}" for name in ("off", "classic")] + ["random", "optimal"]
    one, three = (engine("grade nim --json --jobs", jobs, *players).out for jobs in (1, 3))
    assert one == three
    assert len(json.loads(one)["results"]) == 4


@pytest.mark.slow
def test_warnings_show_in_a_class_table(engine):
    for number in range(7):
        write(f"c/s{number}.py", BEST + "input()" * (number == 3))
    out = engine("grade nim c/*.py:best").out
    assert "s3.py, line 3 was skipped" in out
    assert [line.split()[-1] for line in out.splitlines()[-8:]] == [
        "Warnings",
        *["100"] * 3,
        "1",
        *["100"] * 3,
    ]


@pytest.mark.parametrize("first_move", ["2", "__import__('time').sleep(9)"])
@pytest.mark.slow
def test_the_first_move_weighs_a_ninth_however_long_the_game_is(engine, first_move):
    write("a.py", f"def f(n): return {first_move} if n == 301 else n % 4 or 1")
    _, result = marks(engine, "nim a.py:f --sticks 301 --time-limit 0.1")
    assert 75 < result["mark"] < 89
    assert [phase["mark"] == 100 for phase in result["phases"]] == [False, True, True]


@pytest.mark.slow
def test_a_game_too_large_to_solve_is_marked_on_its_last_moves(engine, monkeypatch):
    monkeypatch.setattr(judges, "SOLVER_POSITIONS", 200_000)
    players = [f"{COURSES}/game_searches.py:minimax", "random"]
    best, guessing = engine("grade connect4 --sample 60 --json", *players).json["results"]
    assert best["mark"] == 100 and guessing["mark"] < 20
    assert "only its last moves were marked" in best["explanation"]
