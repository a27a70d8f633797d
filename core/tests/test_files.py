import threading

import pytest

import turnkit
from support import COUNTDOWN, spawn, write

BEST = "def best(n):\n    return n % 4 or 1\n"


def winner(engine, spec):
    run = engine("play nim --p2 optimal --json --p1", spec)
    assert run.json["ending"] == "finished", run.json["reason"]
    return run.json["winner"], run.err


@pytest.mark.parametrize(
    "content",
    [
        BEST.encode("utf-8-sig"),
        BEST.replace("\n", "\r\n").encode(),
        BEST.replace("\n", "\r").encode(),
        ("# Zoë's answer\n" + BEST).encode("latin-1"),
        BEST.encode("utf-16"),
        b"def best(n): return str(n % 4 or 1)",
        b"def best(game, state): return game.view(state) % 4 or 1",
        b"TABLE = [n % 4 or 1 for n in range(99)]\nprint(TABLE)\nbest = TABLE.__getitem__",
        b"from __future__ import annotations\ndef best(n: Missing): return n % 4 or 1",
        BEST.encode() + b"if __name__ == '__main__':\n    input()",
    ],
)
def test_files_as_they_are_saved(engine, content):
    write("my hand-ins/a b.py", content)
    won, messages = winner(engine, "my hand-ins/a b.py:best")
    assert won == "p1"
    assert "Warning" not in messages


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
def test_a_bad_top_level_statement_is_skipped(engine, monkeypatch, statement, cause):
    monkeypatch.setattr("turnkit._loading.scripts.STATEMENT_SECONDS", 0.5)
    write("bot.py", f"{statement}\n{BEST}".encode())
    warnings = []
    plugins = turnkit.Plugins(warn=warnings.append)
    record = turnkit.play("nim", [plugins.player("bot.py:best"), "optimal"], plugins=plugins)
    assert record.winner == 0
    assert cause in warnings[0]
    if cause != "ran for more than":  # A bot's own process has the real limit.
        assert cause in winner(engine, "bot.py:best")[1]


def test_a_main_loop_is_stopped_without_signals_too(monkeypatch):
    monkeypatch.setattr("turnkit._loading.scripts.STATEMENT_SECONDS", 0.2)
    write("bot.py", f"go = 1\nwhile go: pass\n{BEST}")
    warnings = []
    thread = threading.Thread(
        target=turnkit.Plugins(warn=warnings.append).player, args=["bot.py:best"]
    )
    thread.start()
    thread.join(60)
    assert "ran for more than" in warnings[0]


def test_each_folder_has_its_own_helper_and_data(engine):
    for name, take in [("a", 1), ("b", 2)]:
        write(f"{name}/take.txt", str(take))
        write(f"{name}/helper.py", "TAKE = int(open('take.txt').read())\ninput()")
        write(f"{name}/bot.py", "def f(n):\n    from helper import TAKE\n    return TAKE")
    assert engine("play nim --sticks 3 --p1 a/bot.py:f --p2 b/bot.py:f --json").json["moves"] == [
        "1",
        "2",
    ]


def test_loading_eats_no_input_and_a_function_may_print_and_ask():
    write("bot.py", "input()\ndef ask(n):\n    print('thinking')\n    return input('Take? ')")
    line = "play nim --sticks 5 --p1 bot.py:ask --p2 human"
    assert "thinking" in spawn(line, typed="2\n3\n").out
    run = spawn(line, "--json", typed="2\n3\n")
    assert run.json["moves"] == ["2", "3"]
    assert "thinking" in run.err


@pytest.mark.many_processes
def test_the_random_module_follows_the_seed(engine):
    write("bot.py", "import random\ndef f(n, most=3): return random.randint(1, min(n, most))")
    line = "play nim --sticks 60 --p1 bot.py:f --p2 bot.py:f:most=1 --json --seed"
    first, again, other = (engine(line, seed).json["moves"] for seed in (1, 1, 2))
    assert first == again != other
    assert set(first[1::2]) == {"1"}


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
def test_errors_name_the_place(engine, source, spec, message):
    write("bot.py", source)
    run = engine("play nim --p2 random --p1", spec)
    assert run.status == 2
    assert message in run.err


def test_a_game_in_a_file(engine):
    write("g.py", COUNTDOWN)
    assert engine("solve g.py:Countdown:size=6 --json").json["result"] == "loss"
    assert engine("solve g.py:Countdown --size 7 --json").json["best_moves"] == ["1"]


def test_patterns_give_one_readable_name_for_each_hand_in():
    for name in ["ann/nim.py", "bo b/v1.py", "bo b/v2.py", "__MACOSX/nim.py"]:
        write(f"AI [1]/{name}", "import helper\n" + BEST)
    for name in ["ann/helper.py", "cy/notes.txt", "di/wrong.py"]:
        write(f"AI [1]/{name}", "x = 1")
    found = turnkit.entrants(["AI [1]/*/*.py:best", "random", "random"])
    names = ["ann", "bo b/v1", "bo b/v2", "cy", "di", "random", "random #2"]
    assert [entrant.name for entrant in found] == names
    assert list(found[0].files()) == ["nim.py"]


@pytest.mark.parametrize("pattern", ["in/*/*.py:best", "in/**/*.py:best"])
def test_no_hand_in_vanishes_and_none_counts_twice(pattern):
    for name in ["nested/hw1/nim.py", "upper/NIM.PY", "two/nim.py", "notebook/nim.ipynb"]:
        write(f"in/{name}", BEST)
    write("in/two/main.py", "from nim import best")
    assert [e.name for e in turnkit.entrants([pattern])] == ["nested", "notebook", "two", "upper"]


def test_helpers_with_standard_names_and_a_half_failed_import(engine):
    write("code.py", BEST)
    write("random.py", "raise SystemExit")
    write(
        "bot.py",
        "import not_installed, random, code\ndef f(n): return random.choice([code.best(n)])",
    )
    assert winner(engine, "bot.py:f")[0] == "p1"


def test_numpys_random_numbers_follow_the_seed():
    write("bot.py", "import numpy as np\ndef f(n): return np.random.randint(1, min(n, 3) + 1)")
    line = "play nim --sticks 60 --p1 bot.py:f --p2 bot.py:f --seed 1"
    assert spawn(line).out == spawn(line).out
