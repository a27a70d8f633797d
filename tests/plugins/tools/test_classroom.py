import csv

import pytest

from support import write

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
BEST = "def best(n):\n    return n % 4 or 1\n"


def marks(engine, line, *more):
    run = engine(f"grade {line} --json", *more)
    return run.status, run.json["results"][0]


def test_a_six_method_class_is_a_game(engine):
    write("h.py", HALVING)
    found = engine("solve h.py:Halving --N 15 --json").json
    assert (found["value"], found["best_moves"]) == (1, ["-"])
    assert engine("solve h.py:Halving --N 14 --start -1 --json").json["turn"] == "p2"
    assert engine("check h.py:Halving --N 9").status == 0
    assert "needs a value for N" in engine("solve h.py:Halving").err


@pytest.mark.parametrize("other", ["h.py:nosy", "h.py:native", "minimax"])
def test_policies_on_their_own_class(engine, other):
    write("h.py", HALVING)
    record = engine(f"play h.py:Halving --N 15 --p1 h.py:policy --p2 {other} --json").json
    assert (record["winner"], record["ending"]) == ("p1", "finished")


@pytest.mark.parametrize("game", ["halving", "nim --sticks 9", "multinim --heaps 1,2,2"])
def test_a_policy_on_other_games(engine, game):
    write("h.py", HALVING)
    status, result = marks(engine, game, "h.py:policy")
    assert status == 0
    assert result["correct"] == result["decisive"] > 0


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


def test_legal_only_passes_a_random_player(engine):
    assert marks(engine, "nim random --legal-only")[0] == 0
    assert marks(engine, "nim random")[0] == 1


@pytest.mark.parametrize("game", ["pig --goal 8", "tictactoe", "hanoi --discs 3"])
def test_optimal_gets_full_marks(engine, game):
    status, result = marks(engine, game, "optimal")
    assert (status, result["correct"]) == (0, result["decisive"])


def test_a_large_game_is_sampled_and_says_so(engine):
    write("a.py", BEST)
    run = engine("grade nim a.py:best --sticks 1e18 --sample 50")
    assert (run.status, "sample" in run.out, "50/50" in run.out) == (0, True, True)


def test_a_hanging_player_is_given_up(engine):
    write("a.py", "def f(n):\n    while n > 2: pass\n    return n")
    _, result = marks(engine, "nim a.py:f --time-limit 0.3")
    assert (result["status"], result["legal"], len(result["mistakes"])) == ("gave up", 2, 3)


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


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("r = list(a)\n    return [r.pop(r.index(min(r))) for _ in a]", 0, None),
        ("return tuple(sorted(a))", 1, "sorted()"),
        ("r = list(a); s = r.sort; s(); return r", 1, "sort()"),
        ("return numpy.sort(a)\nimport numpy", 1, "sort()"),
        ("return a", 1, "not in order"),
        ("return [0, 0, 0, 0]", 1, "not the same four"),
    ],
)
def test_the_sort4_exercise(engine, body, status, reason):
    write("s.py", f"def f(*a):\n    {body}")
    found, result = marks(engine, "sort4 s.py:f")
    assert (found, result["positions"]) == (status, 75)  # the ordered Bell number
    assert reason is None or reason in result["mistakes"][0]["reason"]


@pytest.mark.parametrize(
    "move", ["f'{P[a]}-{P[c]}'", "(P[a], P[c])", "(a, c)", "(a + 1, c + 1)", "(n, P[a], P[c])"]
)
def test_the_hanoi_exercise(engine, move):
    write(
        "h.py",
        f"""
        P = 'ABCD'
        def f(n, a=0, b=1, c=3):
            if n:
                yield from f(n - 1, a, c, b)
                yield {move}
                yield from f(n - 1, b, a, c)
        """,
    )
    _, result = marks(engine, "hanoi h.py:f --discs 4")
    assert (result["legal"], result["correct"]) == (4, 2)
    assert result["mistakes"][0]["reason"] == "legal, in 7 moves"


def test_each_call_of_an_exercise_starts_afresh(engine):
    write(
        "h.py",
        "done = []\ndef f(n):\n    done.extend(['A-D'] if n == 1 else ['A-B', 'A-D', 'B-D'])\n    return done",
    )
    assert marks(engine, "hanoi h.py:f --discs 2")[0] == 0


def test_a_policy_may_copy_the_game(engine):
    write("p.py", "import copy\ndef f(game, state): return copy.deepcopy(game).actions(state)[0]")
    assert marks(engine, "halving p.py:f --legal-only")[0] == 0


def test_the_spreadsheet_replaces_no_other_kind_of_file(engine):
    path = write("a.py", BEST)
    assert engine("grade nim --csv a.py a.py:best").status == 2
    assert path.read_text() == BEST


def test_an_illegal_hanoi_solution(engine):
    write("h.py", "def f(n): return ['A-D'] * n")
    assert (
        "move 2, 'A-D', is illegal"
        in marks(engine, "hanoi h.py:f --discs 2")[1]["mistakes"][0]["reason"]
    )
