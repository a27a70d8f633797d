"""Programs as players, and our players as programs."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import turnkit
from support import ENGINE, ROOT, wait_for, write
from turnkit._runner.observing.tracing import strace
from turnkit_external import pipes

BOT = """
import os, subprocess, sys, time
log = open("heard.txt", "a", buffering=1)
for line in sys.stdin:
    log.write(line)
    word, *rest = line.split()
    if word in ("ugi", "uci"):
        print("Welcome!\\noption name Skill Level type spin default 1\\n" + word + "ok", flush=True)
    if word == "isready": print("readyok", flush=True)
    if word == "position": left = 21 - sum(map(int, rest[2:]))
    if word == "go":
        {go}
"""
PERFECT = 'print("info depth 3 score cp 5 nodes 7\\r\\nbestmove", left % 4 or 1, flush=True)'
LINGERING = 'child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"]); open("pids", "w").write(f"{os.getpid()} {child.pid}"); '


def bot(go=PERFECT, more="", protocol="ugi"):
    write("bot.py", BOT.format(go=go))
    return f"{protocol}:command={shlex.quote(sys.executable)} -S bot.py{more}"


def heard():
    return Path("heard.txt").read_text().splitlines()


def have_ended():
    pids = list(map(int, Path("pids").read_text().split()))
    return not [
        p for p in psutil.process_iter(["status"]) if p.pid in pids and p.info["status"] != "zombie"
    ]


def test_the_dialogue(engine):
    run = engine("play nim --p2 optimal --debug --p1", bot(more=",skill-level=3,depth=2"))
    assert (
        "takes 1  (depth 3, score cp 5)  7 positions" in run.out
        and "bot.py" in run.out.splitlines()[-1]
    )
    opening = ["ugi", "setoption name Skill Level value 3", "isready", "uginewgame", "isready"]
    assert "\n".join([*opening, "position startpos", "go depth 2"]) in "\n".join(heard())
    assert heard()[-1] == "quit"
    assert "< go depth 2" in run.err and "> bestmove 1" in run.err


@pytest.mark.parametrize(
    ("protocol", "flags", "go"),
    [
        ("ugi", "--time-limit 0.4", "go movetime 300"),
        ("ugi", "--clock 10+0.1", "go p1time 10000 p2time 10000 p1inc 100 p2inc 100"),
        ("uci", "--clock 10+0.1", "go wtime 10000 btime 10000 winc 100 binc 100"),
    ],
)
@pytest.mark.slow
def test_it_is_told_its_time(engine, protocol, flags, go):
    found = engine(
        f"versus nim --games 2 --openings 0 --json {flags}", bot(protocol=protocol), "random"
    ).json
    assert go in heard() and found["matches"][0]["winner"] == "p1"


@pytest.mark.parametrize("kind", dict.fromkeys([pipes.Pipes, pipes.ThreadedPipes]))
@pytest.mark.parametrize(
    ("go", "cause", "words"),
    [
        ('print("thinking", flush=True); time.sleep(99)', "time", "thinking"),
        (
            'sys.exit("no table")',
            "crash",
            "status 1 before it sent 'bestmove'. Its last output: no table (on stderr)",
        ),
        ('[print("info" * 9) for _ in range(10**7)]', "output", "infoinfo"),
        ('[sys.stderr.write("x" * 999) for _ in range(10**7)]', "output", "xxx"),
        ('print("bestmove \\x1b[2J", flush=True)', "illegal-move", "Choose from: 1, 2, 3"),
        ('print("bestmove", flush=True)', "illegal-move", "output: "),
    ],
)
def test_a_bad_engine_forfeits_and_leaves_no_process(plugins, monkeypatch, kind, go, cause, words):
    monkeypatch.setattr(pipes, "Pipes", kind)
    go = LINGERING.replace('"])', '"], stdout=subprocess.DEVNULL)') + go
    player = plugins.player(bot(go), seconds=0.01, patience=1 if cause == "time" else 20)
    record = turnkit.play("nim", [player, "random"], plugins=plugins)
    assert (record.forfeit, record.cause.kind) == (0, cause) and words in record.reason
    wait_for(have_ended, 10)


def test_one_that_is_stopped_for_time_is_quoted_too(plugins):
    spec = bot(LINGERING + 'print("thinking", flush=True); time.sleep(99)')
    with turnkit.Runner("nim", plugins, time_limit=0.6) as runner:
        with runner.process(spec) as process:
            record = turnkit.play("nim", [process, "random"], plugins=plugins)
        assert "time limit of 0.6 s" in record.reason and "thinking" in record.reason
        wait_for(have_ended, 10)


def test_no_engine_outlives_a_referee_that_is_killed():
    spec = bot(LINGERING + "time.sleep(99)")
    with subprocess.Popen([*ENGINE, "play", "nim", "--p1", spec, "--p2", "random"]) as run:
        wait_for(lambda: Path("pids").exists() and Path("pids").read_text())
        run.kill()
    wait_for(have_ended, 10)


@pytest.mark.many_processes
def test_one_that_never_greets_loses_and_the_tournament_goes_on(engine):
    spec = f"ugi:command={shlex.quote(sys.executable)} -S -c 0"
    found = engine("tournament nim random optimal --json", spec).json
    assert {s["player"]: s["forfeits"] for s in found["standings"]}[spec] == 4


def test_no_shell_reads_the_command_and_no_record_starts_it(engine):
    spec = bot(more=" ; touch made $(touch made) > made")
    engine("play nim --p2 random --max-moves 2 --save m.json --p1", spec)
    os.remove("heard.txt")
    assert "never runs a file" in engine("resume m.json").err
    assert engine("replay m.json").status == 0
    assert not Path("made").exists() and not Path("heard.txt").exists()
    assert "no program ./absent" in engine("play nim --p2 random --p1 ugi:command=./absent").err


@pytest.mark.slow
@pytest.mark.skipif(not strace(), reason="needs strace")
def test_results_are_reused_until_a_file_that_the_program_used_changes(engine):
    line, go = "tournament nim random --db t.db", f"open('da' + 'ta/w').read(); {PERFECT}"
    write("data/w", "1")
    spec = bot(f"os.path.exists('data/book'); {go}")
    engine(line, spec)
    assert "2 from the database" in engine(line, spec).out
    for name in ("data/w", "data/book"):
        write(name, "2")
        assert "database" not in engine(line, spec).out
    assert "database" not in engine(line, bot(go + "  # rebuilt")).out


@pytest.mark.slow
@pytest.mark.skipif(not strace(), reason="needs strace")
def test_results_are_reused_until_the_programs_environment_changes(engine, monkeypatch):
    line, spec = "tournament nim random --db t.db", bot()
    engine(line, spec)
    monkeypatch.setenv("SSH_TTY", "another")
    assert "2 from the database" in engine(line, spec).out
    monkeypatch.setenv("BOT_DEPTH", "9")
    assert "database" not in engine(line, spec).out


@pytest.mark.slow
def test_a_program_that_cannot_be_traced_always_plays_again(engine, monkeypatch):
    monkeypatch.setenv("PATH", os.getcwd())
    line = "tournament nim random --db t.db"
    assert "again: it starts a program" in engine(line, bot()).err
    assert "database" not in engine(line, bot()).out


@pytest.mark.parametrize("pause", ["", "time.sleep(0.02); "])
def test_a_second_bestmove_is_not_the_next_answer(plugins, pause):
    twice = plugins.player(bot(f"{PERFECT}; {pause}{PERFECT}"))
    assert turnkit.play("nim", [twice, "optimal"], plugins=plugins).winner == 0
    wavering = plugins.player(bot(f"{PERFECT}; {pause}print('bestmove 3', flush=True)"))
    record = turnkit.play("nim", [wavering, "optimal"], plugins=plugins)
    assert record.forfeit == 0 and "a second 'bestmove'" in record.reason


def test_of_several_lines_the_best_ones_score_is_shown(plugins):
    lines = [
        "info multipv 1 score cp 50",
        "info multipv 2 score cp -9",
        "info string my score cp 1",
    ]
    player, events = (
        plugins.player(bot(f"print(*{lines}, 'bestmove 1', sep='\\n', flush=True)")),
        [],
    )
    turnkit.play("nim", [player, "random"], max_moves=1, plugins=plugins, watch=events.append)
    assert events[1].notes == {"score": "cp 50"}


def test_a_program_that_overruns_is_told_to_stop(plugins):
    player = plugins.player(bot(f"assert input() == 'stop'; {PERFECT}"), seconds=0.01)
    assert turnkit.play("nim", [player, "random"], max_moves=3, plugins=plugins).forfeit is None


def test_it_is_graded(engine):
    run = engine("grade nim --json", bot())
    assert run.json["results"][0]["mark"] == 100


def test_a_crash_in_one_position_spoils_no_other(engine):
    (result,) = engine("grade nim --json", bot(f"assert left != 10; {PERFECT}")).json["results"]
    assert 0 < result["positions"] - result["legal"] <= 2  # Either seat may face ten sticks.


def test_our_player_as_an_engine(engine):
    write("noisy.py", "def f(n):\n    print('bestmove 9')\n    return n % 4 or 1")
    typed = """ugi\r
isready
nonsense
uginewgame
position startpos moves 2
query p1turn
go movetime 500
position startpos moves 7
go depth 1
position startpos moves 3 3 3 3 3 3 3
query gameover
query result
position startpos
go infinite
isready
stop
quit
"""
    lines = engine("ugi nim noisy.py:f", typed=typed).out.splitlines()
    assert [line for line in lines if not line.startswith(("id ", "info ", "option "))] == [
        *("ugiok", "readyok", "response false", "bestmove 3", "bestmove 0000"),
        *("response true", "response p1win", "readyok", "bestmove 1"),
    ]


def test_both_ends_of_the_protocol_together(engine):
    spec = f"ugi:command={shlex.join(ENGINE)} ugi tictactoe minimax,depth=9"
    assert engine("play tictactoe --p2 optimal --json --p1", spec).json["payoffs"] == [0, 0]


@pytest.mark.engines
def test_the_starter_bots_win_and_play_alike(engine):
    bots = ROOT / "docs/examples/bots"
    subprocess.run(
        ["cc", "-Wall", "-Wextra", "-Werror", "-o", "bot", bots / "connect4.c"], check=True
    )
    shutil.copy(bots / "connect4.js", ".")
    line = "versus connect4 --games 30 --seed 1 --time-limit 10 --json ugi:command=./bot"
    assert engine(line, "random").json["low"] > 0
    found = engine(line, "ugi:command=node connect4.js").json
    assert found["pairs"] == [0, 0, 15, 0, 0] and not any(m["cause"] for m in found["matches"])


@pytest.mark.engines
def test_stockfish_plays_the_chess_example(engine):
    project = ROOT / "docs/examples/turnkit-chess"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(command, cwd=project).returncode == 0
    game = f"{project / 'src/turnkit_chess/__init__.py'}:Chess"
    stockfish = f"uci:command={shutil.which('stockfish') or '/usr/games/stockfish'},Hash=8"
    found = engine("versus --json --games 2 --clock 5+0.05", game, stockfish, "random").json
    assert found["pairs"] == [0, 0, 0, 0, 1] and not any(m["cause"] for m in found["matches"])
