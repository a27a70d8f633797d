"""Loading a user's file, which is often a script; and what its bot may count on in a match."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import turnkit
from support import (
    COUNTDOWN,
    write,
)
from turnkit import (
    TurnkitError,
)

pytestmark = pytest.mark.usefixtures("samples")

BEST = "def best(n):\n    return n % 4 or 1\n"


def winner(engine, spec):
    run = engine("play nim --p2 optimal --json --p1", spec)
    assert run.json["ending"] == "finished", run.json["reason"]
    return run.json["winner"], run.err


def warnings_of_a_win(spec):
    """Loads a perfect player of Nim into this process, lets it win, and returns the warnings."""
    warnings = []
    plugins = turnkit.Plugins(warn=warnings.append)
    assert turnkit.play("nim", [plugins.player(spec), "optimal"], plugins=plugins).winner == 0
    return warnings


@pytest.mark.parametrize(
    "content",
    [
        BEST.encode("utf-8-sig"),
        BEST.replace("\n", "\r\n").encode(),
        BEST.replace("\n", "\r").encode(),
        ("# Zoë's answer\n" + BEST).encode("latin-1"),
        BEST.encode("utf-16"),
        BEST.encode("utf-16-le"),
        ("# coding: cp1251\nassert ord('Д') == 0x414\n" + BEST).encode("cp1251"),
        (BEST + "assert len('José') == 4 and 'é' == chr(0xE9)").encode("cp1252"),
        b"def best(n): return str(n % 4 or 1)",
        b"def best(game, state): return game.view(state) % 4 or 1",
        b"TABLE = [n % 4 or 1 for n in range(99)]\nprint(TABLE)\nbest = TABLE.__getitem__",
        b"from __future__ import annotations\ndef best(n: Missing): return n % 4 or 1",
        BEST.encode() + b"if __name__ == '__main__':\n    input()",
    ],
)
def test_files_as_they_are_saved(content):
    write("my hand-ins/a b.py", content)
    assert warnings_of_a_win("my hand-ins/a b.py:best") == []


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("n = int(input('How many?'))", "asked for input"),
        ("import sys; sys.stdin.read()", "asked for input"),
        (
            "while 1:\n    try:\n        n = int(input()); break\n    except:\n        pass",
            "asked for input",
        ),
        ("while True:\n    pass", "loops for ever"),
        ("go = 1\nwhile go:\n    print('x' * 999)", "printed more than"),
        ("go = 1\nwhile go:\n    pass", "ran for more than"),
        ("import time; time.sleep(99)", "ran for more than"),
        ("exit()", "SystemExit"),
        ("import not_installed", "ModuleNotFoundError"),
    ],
)
def test_a_bad_top_level_statement_is_skipped(monkeypatch, statement, cause):
    if cause == "ran for more than":
        monkeypatch.setattr("turnkit._loading.scripts.STATEMENT_SECONDS", 0.1)
    write("bot.py", f"{statement}\n{BEST}".encode())
    assert cause in warnings_of_a_win("bot.py:best")[0]


def test_a_worker_skips_such_statements_too_and_the_user_is_told(engine):
    write("bot.py", f"input()\nexit()\nwhile True: pass\nprint('x' * 10**7)\n{BEST}")
    won, messages = winner(engine, "bot.py:best")
    assert won == "p1"
    for cause in ("asked for input", "SystemExit", "loops for ever", "printed more than"):
        assert cause in messages


def test_a_file_loads_in_any_thread():
    write("bot.py", f"input()\n{BEST}")
    with ThreadPoolExecutor(1) as pool:
        assert "asked for input" in pool.submit(warnings_of_a_win, "bot.py:best").result()[0]


def test_each_folder_has_its_own_helper_and_data(engine):
    for name, take in [("a", 1), ("b", 2)]:
        write(f"{name}/take.txt", str(take))
        write(f"{name}/helper.py", "TAKE = int(open('take.txt').read())\ninput()")
        write(f"{name}/bot.py", "def f(n):\n    from helper import TAKE\n    return TAKE")
    assert engine("play nim --sticks 3 --p1 a/bot.py:f --p2 b/bot.py:f --json").json["moves"] == [
        "1",
        "2",
    ]


def test_loading_eats_no_input_and_a_function_may_print_and_ask(engine):
    write("bot.py", "input()\ndef ask(n):\n    print('thinking')\n    return input('Take? ')")
    line = "play nim --sticks 5 --p1 bot.py:ask --p2 bot.py:ask"
    assert "thinking" in engine(line, typed="2\n3\n").out
    run = engine(line, "--json", typed="2\n3\n")
    assert run.json["moves"] == ["2", "3"]
    assert "thinking" in run.err


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("x = 1\ndef f(:\n", "bot.py:f", "bot.py, line 2: SyntaxError"),
        ("x = 1\nreturn x\n", "bot.py:f", "bot.py, line 2: SyntaxError"),
        (BEST, "bot.py:bets", "Did you mean best?"),
        ("x = 1", "bot.py", "No player was found in bot.py"),
        (BEST, "other.py:best", "No such file"),
        ("f = 3", "bot.py:f", "is not a player"),
        ("@missing\ndef f(n): pass", "bot.py:f", "f was not defined, because"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*was skipped")
def test_errors_name_the_place(plugins, source, spec, message):
    write("bot.py", source)
    with pytest.raises(TurnkitError) as error:
        plugins.player(spec)
    assert message in str(error.value)


def test_a_worker_that_cannot_load_its_bot_gives_the_same_error(engine):
    write("bot.py", BEST)
    run = engine("play nim --p2 random --p1 bot.py:bets")
    assert run.status == 2 and "Did you mean best?" in run.err


def test_a_game_in_a_file(engine):
    write("g.py", COUNTDOWN)
    assert engine("solve g.py:Countdown:size=6 --json").json["result"] == "loss"
    assert engine("solve g.py:Countdown --size 7 --json").json["best_moves"] == ["1"]


@pytest.mark.slow
def test_helpers_with_standard_names_and_a_half_failed_import(engine):
    write("code.py", BEST)
    write("random.py", "raise SystemExit")
    write(
        "bot.py",
        "import not_installed, random, code\ndef f(n): return random.choice([code.best(n)])",
    )
    assert winner(engine, "bot.py:f")[0] == "p1"


def test_two_packages_of_one_name_in_one_process(plugins):
    for name, take in [("a", 1), ("b", 2)]:
        write(f"{name}/bot.py", "def f(n):\n    from brain.rule import pick\n    return pick(n)")
        write(f"{name}/brain/rule.py", f"def pick(n): return {take}")
    players = [plugins.player(f"{name}/bot.py:f") for name in "ab"]
    assert turnkit.play("nim:sticks=3", players, plugins=plugins).moves == ("1", "2")


def test_what_a_script_may_count_on(engine):
    write("in/brain/take.txt", "1")
    write("in/brain/__init__.py", "from .reading import *")
    write(
        "in/brain/reading.py",
        """
        import importlib.resources, pkgutil
        def resource(): return (importlib.resources.files(__package__) / 'take.txt').read_text()
        def data(): return pkgutil.get_data(__name__, 'take.txt').decode()
        """,
    )
    write(
        "in/bot.py",
        """
        import pickle, signal
        from brain import data, resource
        class Table: pass
        assert pickle.loads(b'c__main__\\nTable\\n.') is Table
        ALARM = getattr(signal, 'SIGALRM', signal.SIGTERM)
        signal.signal(ALARM, lambda *_: None)
        def f(n):
            signal.raise_signal(ALARM)
            return resource() == data() == '1' and 1
        """,
    )
    run = engine("play nim --sticks 1 --p1 in/bot.py:f --p2 random --json")
    assert (run.json["winner"], "Warning" in run.err) == ("p1", False)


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
