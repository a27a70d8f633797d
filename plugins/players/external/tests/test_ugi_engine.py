"""`engine ugi`, spoken to as the tournament manager cutegames speaks."""

import contextlib
import subprocess
from pathlib import Path

import pytest

from support import ENGINE, write

SLOW_STARTER = """
import turnkit
class Bot(turnkit.Player):
    def start(self, seat):
        open("log", "a").write("start ")
        def choose(state):
            open("log", "a").write("move ")
            return 1
        return choose
"""


class Remote:
    def __init__(self, process):
        self.process, self.heard = process, []
        self.ask("ugi", "ugiok")
        self.send("setoption name hash value 128")
        self.ask("isready", "readyok")

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line, wanted):
        self.send(line)
        for answer in self.process.stdout:
            self.heard.append(answer.strip())
            if answer.split()[0] == wanted:
                return answer.split()[-1]
        raise AssertionError(f"It ended after {self.heard}")

    def query(self, moves, question):
        self.send("position startpos" + (f" moves {' '.join(moves)}" if moves else ""))
        return self.ask(f"query {question}", "response")


@pytest.fixture
def remote():
    with contextlib.ExitStack() as running:

        def start(game, player):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = running.enter_context(
                subprocess.Popen([*ENGINE, "ugi", game, player], **pipes)
            )
            running.callback(process.terminate)
            return Remote(process)

        yield start


def play(engines):
    """The moves and each engine's verdict. The manager knows no rules, so any word is a move."""
    moves = []
    for engine in engines:
        engine.ask("isready", "readyok")
        engine.send("uginewgame")
    while len(moves) < 50:
        mover = engines[engines[0].query(moves, "p1turn") == "false"]
        mover.ask("isready", "readyok")
        if mover.query(moves, "gameover") == "true":
            break
        moves.append(mover.ask("go movetime 100", "bestmove"))
    return moves, [engine.query(moves, "result") for engine in engines]


@pytest.mark.slow
def test_whole_games_end_also_when_a_bot_raises(remote):
    write("bot.py", "def f(n): return 1 // (n > 14)")
    broken, perfect = remote("nim", "bot.py:f"), remote("nim", "optimal")
    for engines, winner in (([broken, perfect], "p2win"), ([perfect, broken], "p1win")):
        moves, results = play(engines)
        assert results == [winner] * 2 and moves.count("0000") == 1
    assert any("ZeroDivisionError" in line for line in broken.heard)


@pytest.mark.slow
@pytest.mark.parametrize("player", ["minimax:depth=60", "mcts:simulations=1000000000"])
def test_stop_ends_a_search_with_a_legal_move(remote, player):
    engine = remote("connect4", player)
    for go in ("go infinite", "go movetime 80000000"):
        engine.send(go)
        engine.ask("isready", "readyok")
        assert engine.ask("stop", "bestmove") in "1234567"


def test_start_up_belongs_to_isready(engine):
    write("bot.py", SLOW_STARTER)
    engine("ugi nim bot.py:Bot", typed="ugi\nquit\n")
    assert not Path("log").exists()
    engine("ugi nim bot.py:Bot", typed="ugi\nisready\nquit\n")
    ready = Path("log").read_text()
    Path("log").unlink()
    engine("ugi nim bot.py:Bot", typed="ugi\nisready\ngo\nposition startpos moves 1\ngo\n")
    assert Path("log").read_text() == ready + "move move "


def test_chance_is_refused_at_the_start(engine):
    run = engine("ugi pig random", typed="ugi\n")
    assert (run.status, run.out) == (2, "") and "has chance" in run.err


def test_a_player_that_will_not_load_is_an_error(engine):
    write("bot.py", "")
    run = engine("ugi nim bot.py:f", typed="ugi\nisready\n")
    assert run.status == 2 and "readyok" not in run.out


def test_setoption_and_multipv(engine):
    typed = (
        "ugi\nsetoption name Depth value 9\nsetoption name depth value -1\n"
        "setoption name MultiPV value 2\nisready\nposition startpos\ngo\n"
    )
    lines = engine("ugi nim --sticks 6 minimax:depth=1", typed=typed).out.splitlines()
    assert "option name depth type spin default 1 min 1 max 100" in lines
    assert sum("was not set" in line for line in lines) == 1
    best, second, answer = lines[-3:]
    assert best.endswith("multipv 1 score cp 100 pv 2") and "multipv 2 score" in second
    assert answer == "bestmove 2"


def test_setoption_reaches_a_function(engine):
    write("bot.py", "def f(n, take=1): return take")
    run = engine("ugi nim bot.py:f", typed="setoption name take value 3\ngo\n")
    assert run.out.splitlines() == ["bestmove 3"]
