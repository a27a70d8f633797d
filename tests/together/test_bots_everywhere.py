"""A bot or a game acts alike in `play`, `grade` and `tournament`, however it is given."""

import functools
import multiprocessing
import os
import random
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import attrs
import numpy as np
import psutil
import pytest

import turnkit
from support import COUNTDOWN, Countdown, mostly_slow, spawn, write
from turnkit import (
    Game,
    Player,
    Plugins,
    hookimpl,
)
from turnkit_arena.tournament import tournament
from turnkit_classroom.grading import grade

BOTS = {
    "globals": "calls = []\ndef f(n):\n    calls.append(n)\n    return min(n, len(calls) % 3 + 1)",
    "data": "def f(n): return min(n, int(open('take.txt').read()))",
    "package": "def f(n):\n    from brain.rule import pick\n    return pick(n)",
    "pickle": "import pickle, brain.rule as r\nassert pickle.loads(b'cbrain.rule\\npick\\n.') is r.pick\nf = r.pick",
    "path": "import sys\nsys.path.append('brain')\ndef f(n):\n    import size\n    return min(n, size.TAKE)",
    "set": "import random\ndef f(n): return random.choice(list({str(k) for k in (1, 2, 3) if k <= n}))",
    "numpy": "def f(n):\n    import numpy\n    return numpy.random.randint(1, min(n, 3) + 1)",
    "class": """import random, turnkit
starts = []
class f(turnkit.Player):
    def start(self, seat):
        starts.append(seat)
        return lambda s: min(s[0], (len(starts) + len(seat.history) + random.randrange(2)) % 3 + 1)""",
}


@pytest.mark.parametrize("kind", BOTS)
@pytest.mark.slow
def test_a_match_of_a_tournament_can_be_played_again(engine, kind):
    for name, take in [("a", 1), ("b", 2)]:
        write(f"{name}/bot.py", BOTS[kind])
        write(f"{name}/take.txt", str(take))
        write(f"{name}/brain/__init__.py", "")
        write(f"{name}/brain/size.py", f"TAKE = {take}")
        write(f"{name}/brain/rule.py", "from .size import TAKE\ndef pick(n): return min(n, TAKE)")
    second = "a" if kind == "globals" else "b"
    run = engine(f"tournament nim a/bot.py:f {second}/bot.py:f --games 1 --sticks 40 --json")
    (match,) = run.json["matches"]
    first, other = (name.partition(" ")[0] for name in match["players"])
    played = engine(f"play nim --sticks 40 --p1 {first} --p2 {other} --seed {match['seed']} --json")
    assert (played.json["moves"], played.json["ending"], played.err.count("Warning")) == (
        match["moves"],
        "finished",
        0,
    )
    if kind in ("data", "package", "pickle", "path"):
        assert set(match["moves"][:2]) == {"1", "2"}


@pytest.mark.slow
def test_a_breakpoint_and_a_traceback():
    write(
        "bot.py",
        "def f(n):\n    secret = n * 2\n    breakpoint()\n    return 1\ndef g(n): return h(n)\ndef h(n): return 1 / 0",
    )
    run = spawn("play nim --sticks 1 --p1 bot.py:f --p2 random", typed="p secret + 40\nc\n")
    assert ("(Pdb) 42" in run.out, run.status) == (True, 0)
    for line in (
        "play nim --p1 bot.py:g --p2 random",
        "grade nim bot.py:g",
        "tournament nim bot.py:g random",
    ):
        command = [sys.executable, "-m", "turnkit", *line.split(), "--debug"]
        shown = subprocess.run(command, capture_output=True, text=True).stderr
        assert ("line 5, in g" in shown, "line 6, in h" in shown, "handlers.py" in shown) == (
            True,
            True,
            False,
        )


KEEPS = {
    "file": "book = open('book.txt', 'rb', 0)\ndef f(n): return book.read(1).decode()",
    "threads": "from concurrent.futures import ThreadPoolExecutor as T\npool = T(2)\npool.submit(int).result()\ndef f(n): return pool.submit(int, 1).result()",
    "child": "import subprocess as s\np = s.Popen(['cat'], stdin=-1, stdout=-1, bufsize=0)\ndef f(n):\n    p.stdin.write(b'1')\n    return p.stdout.read(1).decode()",
    "map": "import mmap\nm = mmap.mmap(-1, 1)\ndef f(n):\n    m[0] += 1\n    return 1 if m[0] < 3 else 0",
    "scratch": "import os, tempfile\nd = tempfile.mkdtemp(dir=tempfile.gettempdir())\ndef f(n):\n    os.mkdir(f'{d}/{n}')\n    return 1",
}


@pytest.mark.parametrize("kind", mostly_slow(KEEPS, ["file", "threads"]))
@pytest.mark.many_processes
def test_a_bot_doesnt_lose_for_what_it_opened_while_loading(engine, monkeypatch, tmp_path, kind):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write("book.txt", "11")
    write("bot.py", KEEPS[kind])
    write("one.py", "def f(n): return 1")
    matches = engine("tournament nim bot.py:f one.py:f --sticks 4 --games 4 --json").json["matches"]
    assert [match["ending"] for match in matches] == ["finished"] * 4


@pytest.mark.slow
@pytest.mark.many_processes
def test_nor_for_what_the_game_opened(engine):
    write("book.txt", "1" * 5)
    write(
        "g.py",
        f"book = open('book.txt', 'rb', 0)\n{COUNTDOWN}def f(state): return book.read(1).decode()",
    )
    matches = engine("tournament g.py:Countdown g.py:f g.py:f --json").json["matches"]
    assert [match["ending"] for match in matches] == ["finished"] * 2


@pytest.mark.parametrize("method", mostly_slow(multiprocessing.get_all_start_methods(), ["spawn"]))
def test_a_bot_may_use_multiprocessing(engine, method):
    write("helper.py", "def score(n): return n")
    write(
        "bot.py",
        f"""
        import multiprocessing, helper
        input()
        def score(n): return n
        def f(n):
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                return pool.apply(score, [pool.apply(helper.score, [1])])
        """,
    )
    assert engine("grade nim bot.py:f --sticks 2 --legal-only --time-limit 30").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the limit")
@pytest.mark.slow
def test_the_memory_limit_counts_what_the_bot_adds(engine):
    write("g.py", f"BALLAST = bytes(300_000_000)\n{COUNTDOWN}")
    write("bot.py", "def f(state): return bool(bytearray(50_000_000)) + 0")
    assert engine("grade g.py:Countdown bot.py:f --legal-only --max-memory 100").status == 0


@pytest.mark.slow
def test_openings_repeat_where_moves_come_from_a_set():
    write(
        "g.py",
        f"{COUNTDOWN}    def moves(self, s): return list(set('abcdefgh'))\n    def apply(self, s, m): return (s[0] - 1, 1 - s[1])",
    )
    line = "tournament g.py:Countdown random random --openings 3 --seed 1 --json"
    first, second = (spawn(line, env=os.environ | {"PYTHONHASHSEED": n}).json for n in "12")
    assert first == second
    assert (
        "set of strings"
        in spawn("check g.py:Countdown", env=os.environ | {"PYTHONHASHSEED": "1"}).out
    )


@pytest.mark.slow
@pytest.mark.many_processes
def test_check_says_when_a_set_keeps_a_seed_from_repeating(plain):
    def varied(sticks):
        return min(sticks, hash(str(sticks)) % 3 + 1)

    assert "order of a set" in " ".join(turnkit.check_player(varied, "nim", plugins=plain).notes)


@pytest.mark.slow
@pytest.mark.many_processes
def test_a_hand_in_named_human_is_no_person(engine):
    write("in/human.py", "def f(n): return n % 4 or 1")
    assert "You " not in engine("tournament nim in/*.py:f random").out


def notebook():
    """What a notebook defines: none of it can be imported."""

    class Left(NamedTuple):
        count: int
        seat: int

    @attrs.frozen
    class Local(Countdown):
        def start(self):
            return Left(self.size, 0)

        def apply(self, state, move):
            return Left(state.count - move, 1 - state.seat)

    class Timid(Player):
        def start(self, seat):
            return lambda state: 1 if type(state) is Left else 0

    class Extra:
        @hookimpl
        def turnkit_players(self):
            return {"timid": Timid}

    return Local(7), (lambda state: state.count % 3 or 1), Timid, Plugins({"extra": Extra()})


@pytest.mark.many_processes
def test_objects_are_graded_and_rated():
    game, best, timid, plugins = notebook()
    players = [best, timid, timid(), "timid"]
    results = grade(game, players, plugins=plugins).results
    assert [(r.status, r.legal == r.positions) for r in results] == [("ok", True)] + [
        ("mistakes", True)
    ] * 3
    standings = tournament(game, players, plugins=plugins).standings
    assert (standings[0].player, sum(s.forfeits for s in standings)) == ("<lambda>", 0)


@pytest.mark.slow
def test_stored_results_follow_an_objects_code_and_data(plugins):
    def taker(take):
        return lambda state: min(take, state[0])

    def played(take):
        game = notebook()[0]
        return tournament(game, [taker(take), "random"], db="t.db", plugins=plugins).played

    assert [played(1), played(1), played(2)] == [2, 0, 2]


@pytest.mark.slow
def test_a_game_with_data_of_its_own_is_sent_whole(plugins):
    class Plain(Game):
        def __init__(self, size):
            self.size = size

        start, turn, moves = Countdown.start, Countdown.turn, Countdown.moves
        apply, outcome = Countdown.apply, Countdown.outcome

    assert grade(Plain(5), ["optimal"], plugins=plugins).results[0].status == "ok"


@pytest.mark.filterwarnings("ignore:policy is called as")
def test_classroom_objects_are_adapted_everywhere(plugins):
    class Halving:
        def __init__(self, n):
            self.n = n

        def startState(self):
            return (1, self.n)

        def player(self, state):
            return state[0]

        def actions(self, state):
            return ["-", "/"]

        def succ(self, state, action):
            return (-state[0], state[1] - 1 if action == "-" else state[1] // 2)

        def isEnd(self, state):
            return state[1] == 0

        def utility(self, state):
            return state[0]

    def policy(game, state):
        try:
            return getattr(game, "act" + "ions")(state)[0]
        except AttributeError:
            return None

    def native(game, state):
        assert game == type(plugins.game("nim"))() or not hasattr(game, "sticks")
        return turnkit.solver(game, plugins).best(state).move if game.turn(state) == 0 else None

    assert turnkit.solve(Halving(15), plugins=plugins).best_moves == ("-",)
    for game in (Halving(15), "nim"):
        record = turnkit.play(game, [native, policy], plugins=plugins)
        assert (record.winner, record.ending) == (0, "finished")
        assert grade(game, [policy], legal_only=True, plugins=plugins).results[0].status == "ok"


@pytest.mark.many_processes
def test_a_bot_that_spoils_its_copy_of_the_rules_hurts_only_itself(engine):
    write("g.py", f"MOVES = [1]\n{COUNTDOWN}    def moves(self, state): return MOVES")
    write(
        "bot.py",
        "def f(game, state): return max(game.moves(state)) if state[0] < 7 else game.moves(state).pop()",
    )
    matches = engine("tournament g.py:Countdown bot.py:f random --json").json["matches"]
    assert [match["players"][int(match["forfeit"][1]) - 1] for match in matches] == ["bot.py:f"] * 2


@pytest.mark.slow
def test_a_memoised_function_is_graded(plugins):
    @functools.cache
    def wins(sticks):
        return any(not wins(sticks - take) for take in range(1, min(3, sticks) + 1))

    def best(sticks):
        return min(range(1, min(3, sticks) + 1), key=lambda take: wins(sticks - take))

    assert grade("nim", [best], plugins=plugins).results[0].status == "ok"


def test_a_finished_position_need_not_have_a_mover(engine):
    write("g.py", f"{COUNTDOWN}    def turn(self, state): return state[1] + 0 // state[0]")
    assert engine("solve g.py:Countdown --json").json["best_moves"] == ["1"]
    assert engine("grade g.py:Countdown optimal").status == 0


def surroundings():
    shared = random.getstate(), np.random.get_state()[1].tolist()
    streams = sys.stdin, sys.stdout, sys.stderr
    own = (
        os.getcwd(),
        list(sys.path),
        list(sys.argv),
        dict(os.environ),
        signal.getsignal(signal.SIGALRM),
    )
    return shared, streams, own, {"brain", "helper"} & set(sys.modules), psutil.Process().children()


@pytest.mark.many_processes
def test_library_calls_leave_the_process_as_it_was(plain):
    from turnkit_arena.tournament import tournament
    from turnkit_classroom.grading import grade

    meddling = "import os, random, sys, helper, brain\nsys.path.append('x')\nos.chdir('..')\nrandom.seed(1)\n"
    write("in/helper.py", "")
    write("in/brain/__init__.py", "")
    write("in/g.py", meddling + COUNTDOWN + "def f(state): return random.choice([1])")
    before = surroundings()
    players = ["in/g.py:f", lambda state: int(np.random.choice([random.randint(1, 1)]))]
    game = plain.game("in/g.py:Countdown")
    assert turnkit.play(game, players, seed=1, plugins=plain).ending == "finished"
    assert turnkit.play(game, [plain.player(players[0])] * 2, plugins=plain).ending == "finished"
    assert turnkit.check_game(game, plugins=plain).ok
    assert turnkit.check_player(players[1], game, plugins=plain).ok
    assert grade(game, players, legal_only=True, plugins=plain).results[1].status == "ok"
    assert len(tournament(game, players, plugins=plain).matches) == 2
    assert surroundings() == before


@pytest.fixture
def without_proc(monkeypatch, tmp_path):
    """Processes that start from here on take macOS's path, unless this is Windows."""
    hiding = "import os\nreal = os.path.exists\nos.path.exists = lambda p: p != '/proc/self/maps' and real(p)"
    write("site/sitecustomize.py", hiding)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


@pytest.mark.slow
def test_a_tournament_without_fork_resumes_and_reports(without_proc):
    write("class/ada.py", "def best(n): return n % 4 or 1")
    write("class/bob.py", "def best(n): return 1 // 0")
    line = "tournament nim class/*.py:best --seed 1 --db t.db --report r.html --csv r.csv --json"
    first = spawn(line).json
    assert [(s["player"], s["wins"], s["forfeits"]) for s in first["standings"]] == [
        ("ada", 2, 0),
        ("bob", 0, 2),
    ]
    assert "(2 from the database)" in spawn(line.removesuffix("--json")).out
    assert "holds 2 of the 2" in Path("r.html").read_text(encoding="utf-8")
