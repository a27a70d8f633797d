"""A bot or a game acts alike however it is given, and wherever it runs."""

import functools
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import attrs
import psutil
import pytest

import turnkit
from support import COUNTDOWN, Countdown, mostly_slow, spawn, write
from turnkit import Fault, Game, Player, Plugins, Runner, hookimpl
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


def test_two_packages_of_one_name_in_one_process(plugins):
    for name, take in [("a", 1), ("b", 2)]:
        write(f"{name}/bot.py", BOTS["package"])
        write(f"{name}/brain/rule.py", f"def pick(n): return {take}")
    players = [plugins.player(f"{name}/bot.py:f") for name in "ab"]
    assert turnkit.play("nim:sticks=3", players, plugins=plugins).moves == ("1", "2")


def test_a_state_that_cant_be_pickled_still_plays(engine):
    source = COUNTDOWN.replace("(self.size, 0)", "(self.size, 0, MARK)").replace(
        "1 - state[1])", "1 - state[1], state[2])"
    )
    write("g.py", f"MARK = lambda: 0\n{source}def f(state): return 1 if state[2] is MARK else 0")
    assert engine("play g.py:Countdown --p1 g.py:f --p2 g.py:f --json").json["ending"] == "finished"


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
        assert ("line 5, in g" in shown, "line 6, in h" in shown, "guest.py" in shown) == (
            True,
            True,
            False,
        )


def test_a_class_from_a_file_may_note_undo_and_close(engine):
    write(
        "bot.py",
        """
        import turnkit
        class P(turnkit.Player):
            def start(self, seat):
                seat.on_close(lambda: print("closed after", *seat.history))
                wishes = [1, turnkit.Undo, 2, turnkit.Quit]
                def choose(state):
                    seat.note(left=state[0])
                    if isinstance(wish := wishes.pop(0), type):
                        raise wish
                    return wish
                return choose
        """,
    )
    run = engine("play nim --p1 bot.py:P --p2 optimal")
    assert run.status == 1
    assert all(text in run.out for text in ("(left 21)", "takes back 2", "closed after 2 3"))


KEEPS = {
    "file": "book = open('book.txt', 'rb', 0)\ndef f(n): return book.read(1).decode()",
    "threads": "from concurrent.futures import ThreadPoolExecutor as T\npool = T(2)\npool.submit(int).result()\ndef f(n): return pool.submit(int, 1).result()",
    "child": "import subprocess as s\np = s.Popen(['cat'], stdin=-1, stdout=-1, bufsize=0)\ndef f(n):\n    p.stdin.write(b'1')\n    return p.stdout.read(1).decode()",
    "map": "import mmap\nm = mmap.mmap(-1, 1)\ndef f(n):\n    m[0] += 1\n    return 1 if m[0] < 3 else 0",
    "scratch": "import os, tempfile\nd = tempfile.mkdtemp(dir=tempfile.gettempdir())\ndef f(n):\n    os.mkdir(f'{d}/{n}')\n    return 1",
}


@pytest.mark.parametrize("kind", KEEPS)
@pytest.mark.many_processes
def test_a_bot_doesnt_lose_for_what_it_opened_while_loading(engine, monkeypatch, tmp_path, kind):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write("book.txt", "11")
    write("bot.py", KEEPS[kind])
    write("one.py", "def f(n): return 1")
    matches = engine("tournament nim bot.py:f one.py:f --sticks 4 --games 4 --json").json["matches"]
    assert [match["ending"] for match in matches] == ["finished"] * 4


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who is waiting")
@pytest.mark.slow
def test_waiting_for_a_processor_is_not_charged(plugins):
    write(
        "bot.py",
        f"""
        import os, time
        os.sched_setaffinity(0, [{(core := min(os.sched_getaffinity(0)))}])
        def works(n):
            end = time.process_time() + 0.15
            while time.process_time() < end: pass
            return 1
        def loops(n):
            while True: pass
        def sleeps(n): time.sleep(99)
        """,
    )
    hogs = [
        psutil.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(6)
    ]
    try:
        for hog in hogs:
            hog.cpu_affinity([core])
        with Runner("nim", plugins, time_limit=0.3) as runner:
            with runner.process("bot.py:works") as process:
                assert process.move((5, 0), 0) == "1"
            for name in ("loops", "sleeps"):
                with (
                    runner.process(f"bot.py:{name}") as process,
                    pytest.raises(Fault, match="time"),
                ):
                    process.move((5, 0), 0)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the limit")
@pytest.mark.slow
def test_the_memory_limit_counts_what_the_bot_adds(engine):
    write("g.py", f"BALLAST = bytes(300_000_000)\n{COUNTDOWN}")
    write("bot.py", "def f(state): return bool(bytearray(50_000_000)) + 0")
    assert engine("grade g.py:Countdown bot.py:f --legal-only --max-memory 100").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps players loaded")
@pytest.mark.slow
def test_large_players_dont_all_stay_loaded(plugins):
    with Runner("nim", plugins) as runner:
        for number in range(12):
            write(f"{number}.py", "TABLE = b'x' * 60_000_000\ndef f(n): return 1")
            with runner.process(f"{number}.py:f") as process:
                process.move((5, 0), 0)
        family = [p for p in psutil.Process().children(recursive=True) if p.status() != "zombie"]
        assert len(family) <= 9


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


@pytest.mark.many_processes
def test_check_says_when_a_set_keeps_a_seed_from_repeating(plain):
    def varied(sticks):
        return min(sticks, hash(str(sticks)) % 3 + 1)

    assert "order of a set" in " ".join(turnkit.check_player(varied, "nim", plugins=plain).notes)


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


@pytest.mark.parametrize(
    "drawing",
    [
        "def __attrs_post_init__(self): DRAWN.append(random.randrange(10**9))\n    def start(self): return (10, 0, DRAWN[-1])",
        "def start(self): return (10, 0, random.SystemRandom().randrange(10**9))",
    ],
)
def test_a_random_start_is_the_same_for_every_process(engine, drawing):
    rules = f"{drawing}\n    def apply(self, s, m): return (0, 1, s[2])"
    write(
        "g.py",
        f"import random\nDRAWN = []\n{COUNTDOWN}    {rules}\ndef f(s):\n    print('sees', s)\n    return 1",
    )
    lines = engine("play g.py:Countdown --p1 g.py:f --p2 random").out.splitlines()
    assert lines[3] == f"sees {lines[2].strip()}"


def test_the_move_that_a_bot_chose_is_played_whatever_the_parser(engine):
    write(
        "g.py",
        f"{COUNTDOWN}    def parse_move(self, s, text): return 3 - int(text)\ndef f(s): return 1",
    )
    assert set(engine("play g.py:Countdown --p1 g.py:f --p2 g.py:f --json").json["moves"]) == {"1"}


@pytest.mark.many_processes
def test_a_bot_that_spoils_its_copy_of_the_rules_hurts_only_itself(engine):
    write("g.py", f"MOVES = [1]\n{COUNTDOWN}    def moves(self, state): return MOVES")
    write(
        "bot.py",
        "def f(game, state): return max(game.moves(state)) if state[0] < 7 else game.moves(state).pop()",
    )
    matches = engine("tournament g.py:Countdown bot.py:f random --json").json["matches"]
    assert [match["players"][int(match["forfeit"][1]) - 1] for match in matches] == ["bot.py:f"] * 2


def test_rules_may_read_a_file_on_first_use(engine):
    write("takes.txt", "1")
    write(
        "g.py",
        f"import functools\n{COUNTDOWN}    @functools.cache\n    def moves(self, s): return takes()\n@functools.cache\ndef takes(): return [int(open('takes.txt').read())]",
    )
    write("in/bot.py", "def f(state): return 1")
    assert engine("play g.py:Countdown --p1 in/bot.py:f --p2 random").status == 0


@pytest.mark.parametrize(
    "source",
    [
        "from brain import resource as f",
        "from brain import data as f",
        "import pickle\nclass Table: pass\nassert pickle.loads(b'c__main__\\nTable\\n.') is Table\ndef f(n): return Table and 1",
        "import signal, time\nALARM = getattr(signal, 'SIGALRM', signal.SIGTERM)\nsignal.signal(ALARM, lambda *_: None)\ndef f(n):\n    signal.raise_signal(ALARM)\n    return 1",
    ],
)
def test_what_a_script_may_count_on(engine, source):
    write("in/brain/take.txt", "1")
    write("in/brain/__init__.py", "from .reading import *")
    write(
        "in/brain/reading.py",
        "import importlib.resources as r, pkgutil\ndef resource(n): return (r.files(__package__) / 'take.txt').read_text()\ndef data(n): return pkgutil.get_data(__name__, 'take.txt').decode()",
    )
    write("in/bot.py", source)
    run = engine("play nim --sticks 1 --p1 in/bot.py:f --p2 random --json")
    assert (run.json["winner"], "Warning" in run.err) == ("p1", False)


def test_a_bots_files_are_flushed_and_its_pickles_outlast_an_edit(engine):
    source = """
        import atexit, os, pickle
        class Count(list): pass
        count = pickle.load(open('count', 'rb')) if os.path.exists('count') else Count()
        atexit.register(lambda: pickle.dump(count, open('count', 'wb')))
        log = open('log', 'a')
        def f(n):
            count.append(n)
            log.write(str(len(count)))
            return 1
        """
    for edit in ("", "# edited"):
        write("bot.py", source + edit)
        assert engine("play nim --sticks 1 --p1 bot.py:f --p2 random").status == 0
    assert Path("log").read_text() == "12"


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
