"""`turnkit.compiled`: a function returns, and leaves behind, just what it does in plain Python."""

import logging
import os
import random
import signal
import sys
import threading
import time
import warnings
from pathlib import Path

import pytest

import turnkit
from compiling.bots import Twins, load
from support import mostly_slow, write

NIM = turnkit.Plugins().game("nim:sticks=12")
STUDENTS = Path(__file__).with_name("student_bots")
BOTS = [path for path in sorted(STUDENTS.rglob("bot_*.py")) if "deadline" not in path.name]
"""A bot that watches the clock gets further when it is compiled, so it can't be compared."""


def test_a_table_and_a_counter_last_and_python_may_change_them_between_calls():
    twins = Twins("""
        table = {}
        nodes = 0
        DEPTH = 3
        def value(game, state, depth):
            global nodes
            nodes += 1
            if game.outcome(state) is not None:
                return game.outcome(state)[game.turn(state)]
            if depth == 0:
                return 0.5
            if (state, depth) not in table:
                values = [-value(game, game.apply(state, m), depth - 1) for m in game.moves(state)]
                table[state, depth] = max(values)
            return table[state, depth]
        def move(game, state):
            return min(game.moves(state), key=lambda m: value(game, game.apply(state, m), DEPTH))
        """)  # fmt: skip
    table = twins.fast.table
    twins.play(NIM, 3)
    twins.do(lambda bot: bot.table.update(dict.fromkeys(bot.table, -7.0)))
    twins.play(NIM, 3)
    twins.do(lambda bot: (bot.table.popitem(), setattr(bot, "nodes", 0), setattr(bot, "DEPTH", 5)))
    twins.play(NIM, 3)
    twins.do(lambda bot: setattr(bot, "DEPTH", 2))
    twins.play(NIM, 3)
    assert (twins.warnings, twins.fast.table is table) == ([], True)


CASES = {
    "a tree that lasts": """
        class Node:
            def __init__(self, game, state, parent):
                self.game, self.state, self.parent = game, state, parent
                self.children, self.visits = {}, 0
        root = None
        def move(game, state):
            global root
            if root is None:
                root = Node(game, state, None)
            node = root
            while node.children:
                node.visits += 1
                node = node.children[min(node.children)]
            for m in node.game.moves(node.state):
                node.children[m] = Node(game, game.apply(node.state, m), node)
            return 1
        """,
    "random numbers": """
        import random
        from random import choice, shuffle
        own = random.Random(5)
        drawn = []
        def move(game, state):
            items = list(range(30))
            shuffle(items)
            drawn.append((random.random(), random.randint(-3, 9), random.randrange(2, 40, 3)))
            drawn.append((random.getrandbits(64), own.uniform(1, 2), own.gauss(1.0, 2.0)))
            drawn.append(random.sample(items, 3) + random.sample(items, 20))
            drawn.append(random.choices(items, k=2) + own.choices([1, 2, 3], [0.5, 2, 1], k=4))
            return choice(game.moves(state))
        """,
    "an exception that ends a search": """
        class Spent(Exception): pass
        left = 0
        depths = []
        def count(game, state, depth):
            global left
            left -= 1
            if left < 0:
                raise Spent("no more")
            if depth == 0 or game.outcome(state) is not None:
                return 1
            return sum(count(game, game.apply(state, m), depth - 1) for m in game.moves(state))
        def move(game, state):
            global left
            for budget in (10, 100):
                left = budget
                try:
                    for depth in range(9):
                        depths.append((depth, count(game, state, depth)))
                except Spent:
                    depths.append(None)
            return 1
        """,
    "shared, dropped and odd values": """
        import collections, dataclasses, enum
        class Side(enum.Enum):
            LEFT = 1
            RIGHT = 2
        @dataclasses.dataclass(frozen=True)
        class Note:
            text: str
            side: Side
        first = second = [1]
        history = collections.defaultdict(list)
        counts = collections.Counter()
        def move(game, state, memo={}):
            global first
            first.append(len(memo))
            first = [*first, -(2**63), 2**70, -0.0, True]
            history[Note("né", Side.RIGHT)].append(second)
            counts[frozenset([1, state[0]])] += 1
            memo[state] = None
            if len(counts) > 2:
                del counts[next(iter(counts))]
            return 1
        """,
    "generators that are seeded, or made in the call": """
        import random
        drawn = []
        def move(game, state):
            own = random.Random(state[0] * 2**40)
            drawn.append((own.expovariate(2.0), own.choices("abc", cum_weights=[1, 3, 4], k=3)))
            own.seed(-state[0])
            drawn.append([own.random() for _ in range(700)][-2:])
            random.seed(own.getrandbits(20))
            return random.choice(game.moves(state))
        """,
    "a set that is asked the same thing again": """
        def spread(cells):
            total = 0
            for cell in cells:
                total = (3 * total + cell) % 1009
            return total
        totals = []
        def move(game, state):
            cells = frozenset(range(0, 9 * state[0], 7))
            for cell in range(4):
                totals.append((spread(cells), spread(cells), spread(cells | {cell})))
            return 1
        """,
    "numbers as text": """
        lines = []
        def move(game, state):
            share, count = state[0] / 7, -state[0] * 10**6
            lines.append(f"{share:.2f}s {share} {share:>9.1%} {count:,} {count:+.1e}")
            lines.append("%6.3f and %f" % (share, count) + "{:g}".format(share) + str(-share))
            return 1
        """,
    "a closure's variable": """
        def make():
            calls = 0
            def move(game, state):
                nonlocal calls
                calls += 1
                return 1 + calls % 2
            return move
        move = make()
        """,
}


@pytest.mark.parametrize("name", mostly_slow(list(CASES), ["random numbers"]))
def test_what_bots_are_made_of(name):
    twins = Twins(CASES[name])
    twins.play(NIM, 5)
    assert twins.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize("name", [str(path.relative_to(STUDENTS)) for path in BOTS])
def test_bots_that_a_model_wrote_with_no_knowledge_of_the_compiler(plugins, name):
    twins = Twins(path=STUDENTS / name)
    twins.play(plugins.game("othello:size=6"), 2)
    assert all("`as why`" in warning for warning in twins.warnings)


@pytest.mark.slow
def test_a_large_argument_may_be_repeated_or_replaced_and_a_constant_tree_is_walked():
    twins = Twins("""
        import dataclasses
        @dataclasses.dataclass(frozen=True)
        class Path:
            name: str
            rest: object
            def of(self, value):
                part = getattr(value, self.name)
                return part if self.rest is None else self.rest.of(part)
        @dataclasses.dataclass(frozen=True)
        class Box:
            inner: object
        PATH = Path("inner", Path("inner", None))
        def move(game, state, weights):
            return sum(weights) + PATH.of(Box(Box(state[0])))
        """)  # fmt: skip
    tables = [tuple(range(start, start + 2000)) for start in range(6)]
    for weights in tables + tables[::-1]:
        assert twins.move(NIM, (5, 0), weights) == sum(weights) + 5
    assert twins.warnings == []


@pytest.mark.slow
def test_a_budget_and_a_generator_may_be_arguments():
    twins = Twins("""
        import contextlib, turnkit
        def move(game, state, rng, budget):
            draws = []
            with contextlib.suppress(turnkit.LimitReached):
                while True:
                    draws.append(rng.randrange(100))
                    budget.hold(100_000 * len(draws))
                    budget.spend(2)
            return draws
        """)  # fmt: skip
    for limits in [{"positions": 9}, {"megabytes": 1}]:
        outcomes = []
        for bot in (twins.plain, twins.fast):
            rng, budget = random.Random(4), turnkit.Budget(**limits)
            with warnings.catch_warnings(action="error"):
                outcomes.append((bot.move(NIM, (5, 0), rng, budget), budget.spent, rng.random()))
        assert outcomes[0] == outcomes[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clock", "name"),
    [
        ("time", "time_ns"),
        ("monotonic", "monotonic_ns"),
        ("perf_counter", "perf_counter_ns"),
        ("process_time", "process_time_ns"),
    ],
)
def test_each_clock_is_pythons_own(clock, name):
    write("timer.py", f"import time\ndef read(game): return time.{clock}(), time.{name}()")
    read, now = turnkit.compiled(load("timer.py").read), getattr(time, clock)
    with warnings.catch_warnings(action="error"):
        before, (seconds, nanoseconds), after = now(), read(NIM), now()
    assert before <= seconds <= after
    assert before - 0.001 <= nanoseconds / 1e9 <= after + 0.001


@pytest.mark.slow
def test_numpy_weights_may_change_between_calls():
    twins = Twins("""
        import numpy as np
        weights = np.array([[0.1, 0.2, 0.7], [1.5, -2.0, 0.3]])
        order = np.array([2, 0, 1])
        def move(game, state, bias):
            total = sum(weights[state[1], i] * state[0] for i in order) + weights[-1][0] / 3
            return max(total, bias), total > 1, -order[0] * 2, len(weights), float(total)
        """)  # fmt: skip
    for step in range(3):
        twins.move(NIM, (7, step % 2), bias=0.5)
        twins.do(lambda bot: bot.weights.__imul__(-1.5))
    twins.do(lambda bot: setattr(bot, "weights", bot.weights.T.copy().reshape(2, 3)))
    twins.move(NIM, (7, 0), bias=0.5)
    assert twins.warnings == []


@pytest.mark.slow
def test_a_small_network_gives_numpys_own_result_to_the_last_digit():
    twins = Twins("""
        import numpy as np
        rng = np.random.default_rng(1)
        first, second = rng.normal(size=(37, 19)), rng.normal(size=19)
        del rng
        def move(game, state):
            x = np.array([(state[0] * i) % 7 - 3 for i in range(37)])
            hidden = np.tanh(x @ first)
            shares = np.exp(hidden) / np.exp(hidden).sum()
            sums = (first * 0.1).sum(axis=0)[3], first.mean(), np.mean(x), first.dot(hidden)[5]
            return np.dot(hidden, second), np.log(shares[2]), np.sqrt(state[0]), sums
        """)  # fmt: skip
    for sticks in range(1, 9):
        twins.move(NIM, (sticks, 0))
        twins.do(lambda bot: bot.first.__imul__(1.1))
    assert twins.warnings == []
    twins.do(lambda bot: setattr(bot, "first", bot.first.T.copy().T))  # The same, column by column.
    twins.move(NIM, (3, 0))


def test_a_stop_halfway_leaves_no_trace_and_is_told_once(capsys):
    twins = Twins("""
        import random
        seen = []
        def move(game, state):
            seen.append(random.random())
            print("at", state[0])
            infinite = float("inf") * state[0]
            seen.append(infinite - infinite != 0)
            return 1
        """)  # fmt: skip
    twins.play(NIM, 2)
    assert capsys.readouterr().out == "at 12\nat 12\nat 11\nat 11\n"
    (warning,) = twins.warnings
    assert "move runs in plain Python" in warning and "line 8" in warning


@pytest.mark.slow
def test_printing_logging_and_exceptions_are_as_in_python(capsys, caplog):
    twins = Twins("""
        import logging
        log = logging.getLogger("bot")
        def move(game, state):
            print("at", state, 0.5, sep="|")
            log.debug("not shown")
            log.info("nor this")
            log.warning("%d sticks", state[0])
            return 6 // state[0]
        """)  # fmt: skip
    with caplog.at_level(logging.WARNING):
        twins.move(NIM, (3, 0))
    assert (capsys.readouterr().out, caplog.messages) == ("at|(3, 0)|0.5\n" * 2, ["3 sticks"] * 2)
    with pytest.raises(ZeroDivisionError):
        twins.fast.move(NIM, (0, 0))
    twins.move(NIM, (2, 0))
    assert twins.warnings == []


@pytest.mark.slow
def test_no_edit_runs_stale_code():
    source = """
        import helper
        class Settings:
            bonus = [1]
        def move(game, state):
            return helper.worth(state[0]) + Settings.bonus[0]
        """
    for factor in (2, 3):
        write("helper.py", f"def worth(sticks): return {factor} * sticks")
        sys.modules["helper"] = load("helper.py")
        twins = Twins(source)
        assert twins.move(NIM, (5, 0)) == 5 * factor + 1
    twins.do(lambda bot: bot.Settings.bonus.__setitem__(0, 10))
    assert twins.move(NIM, (5, 0)) == 25
    sys.modules.pop("helper").worth = lambda sticks: -sticks
    assert (twins.move(NIM, (5, 0)), twins.warnings) == (5, [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("seen.add(state)", "line 7: it changes something"),
        ("return noisy(state[0])", "line 7: the cached noisy() uses a variable, random numbers"),
        ("try: return 1 // (state[0] - 5)\n            except Exception as e: print(e)", "`as e`"),
        ("return len(open(__file__).read()) * 0", "line 7: io.open() can't be compiled"),
    ],
)
def test_what_cannot_be_compiled_runs_plain(body, words):
    twins = Twins(f"""
        import functools, random
        seen = set()
        @functools.cache
        def noisy(sticks): return random.random()
        def move(game, state):
            {body}
        """)  # fmt: skip
    twins.move(NIM, (5, 0))
    twins.move(NIM, (5, 0))
    assert len([warning for warning in twins.warnings if words in warning]) == 1, twins.warnings


ENDLESS = """
    import time, turnkit
    def spin(game, state):
        return len(game.moves(state))
    @turnkit.compiled
    def move(game, state, seconds=0.01):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            spin(game, state)
        return 1
    @turnkit.compiled
    def forever(game, state):
        while spin(game, state):
            pass
    @turnkit.compiled
    def greedy(game, state):
        hoard = []
        while True:
            hoard.append([state[0]] * 10000)
    """


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="a process can't send itself Ctrl-C there")
def test_a_deadline_and_ctrl_c_end_it():
    write("endless.py", ENDLESS)
    bot = load("endless.py")
    bot.move.prepare(NIM, (5, 0), 0.2)
    began = time.monotonic()
    assert (bot.move(NIM, (5, 0), 0.2), time.monotonic() - began >= 0.2) == (1, True)
    bot.forever.prepare(NIM, (5, 0))
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        bot.forever(NIM, (5, 0))


@pytest.mark.slow
def test_a_tournament_compiles_before_the_clock_runs_and_holds_its_limits(engine):
    write("endless.py", ENDLESS)
    players = "endless.py:move endless.py:forever endless.py:greedy"
    run = engine(f"tournament nim --sticks 5 {players} --time-limit 0.3 --max-memory 300 --json")
    forfeits = {each["player"]: each["forfeits"] for each in run.json["standings"]}
    assert forfeits["endless.py:move"] == 0
    assert min(forfeits["endless.py:forever"], forfeits["endless.py:greedy"]) >= 2
    assert "move runs in plain" not in run.err


@pytest.mark.slow
def test_the_command_checks_a_bot_and_marking_sees_its_calls(engine):
    write("bot.py", """
        import turnkit
        def value(game, state):
            if game.outcome(state) is not None:
                return game.outcome(state)[game.turn(state)]
            return max(-value(game, game.apply(state, m)) for m in game.moves(state))
        @turnkit.compiled
        def best(game, state):
            return min(game.moves(state), key=lambda m: value(game, game.apply(state, m)))
        def asks(game, state):
            return int(input())
        """)  # fmt: skip
    found = engine("compile nim --sticks 12 --bot bot.py:best --json").json
    assert (found["compiled"], found["reason"], found["speedup"] > 0) == (True, None, True)
    run = engine("compile nim --bot bot.py:asks")
    assert (run.status, "bot.py, line 11: input()" in run.out) == (1, True), run.out
    run = engine("grade nim --sticks 6 bot.py:best --algorithm minimax --json")
    assert (run.json["results"][0]["mark"], "plain" in run.err) == (100, False)


def test_without_the_plugin_the_function_runs_as_it_stands(monkeypatch):
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    move = turnkit.compiled(lambda game, state: sys._getframe().f_code.co_name)
    assert move(NIM, (5, 0)) == "<lambda>"
    with pytest.raises(turnkit.TurnkitError, match="takes a function"):
        turnkit.compiled(NIM)


@pytest.mark.slow
def test_a_parcel_passes_from_call_to_call_and_opens_to_the_plain_value():
    twins = Twins("""
        from turnkit import Parcel
        def move(game, state, parcel):
            numbers = parcel.contents()
            return Parcel(tuple([(n + 1) % 100 for n in numbers])), Parcel(([numbers[0]], 0.5))
        """)  # fmt: skip
    parcel = turnkit.Parcel(tuple(range(20)))
    with warnings.catch_warnings(action="error"):
        for _ in range(3):
            parcel, with_a_list = twins.fast.move(NIM, (5, 0), parcel)
            assert parcel.seal is not None
    assert (parcel.bytes(), with_a_list.contents()) == (bytes(range(3, 23)), ([2], 0.5))
    assert parcel.contents() == tuple(range(3, 23))
