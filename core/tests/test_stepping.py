"""`Match`, and what a library call leaves behind."""

import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import turnkit
from support import COUNTDOWN, write
from turnkit import Ended, Match, Player, TurnkitError, Undo


def test_stepping_is_playing(plugins):
    match = Match("pig:goal=10", ["random", "optimal"], seed=4, plugins=plugins)
    steps = []
    while not match.is_over:
        steps.append(match.step())
        assert (match.history, match.state) == (tuple(steps), steps[-1].state)
    assert match.record == turnkit.play(
        "pig:goal=10", ["random", "optimal"], seed=4, plugins=plugins
    )
    with pytest.raises(TurnkitError, match="over"):
        match.step()


class Diarist(Player):
    def __init__(self, *answers):
        self.answers, self.seen, self.closed = list(answers), [], 0

    def start(self, seat):
        def close():
            self.closed += 1

        def choose(state):
            self.seen.append(seat.history)
            answer = self.answers.pop(0)
            if isinstance(answer, BaseException):
                raise answer
            return answer

        seat.on_close(close)
        return choose


def test_a_seat_sees_the_moves_so_far(plugins):
    player = Diarist(1, Undo(), 2)
    turnkit.play("nim:sticks=9", [player, lambda n: 3], moves="2 2", plugins=plugins)
    assert player.seen == [("2", "2"), ("2", "2", "1", "3"), ("2", "2")]


@pytest.mark.parametrize("answer", [3, 9, ValueError(), KeyboardInterrupt()])
def test_each_player_is_closed_once_however_it_ends(plugins, answer):
    players = [Diarist(answer), Diarist()]
    with Match("nim:sticks=3", players, plugins=plugins) as match:
        try:
            match.step()
        except KeyboardInterrupt:
            assert match.record.ending == "interrupted"
        assert [player.closed for player in players] == [1, 1]
    assert [player.closed for player in players] == [1, 1]


def test_leaving_early(plugins):
    events, players = [], [Diarist(1), Diarist()]
    with Match("nim", players, plugins=plugins, watch=events.append) as match:
        match.step()
    assert isinstance(events[-1], Ended)
    assert (match.record.ending, match.record.moves, players[1].closed) == ("unfinished", ("1",), 1)


@pytest.mark.parametrize(
    ("bot", "kind"),
    [(lambda n: 7, "illegal-move"), (lambda n: 1 / 0, "exception"), (sys.exit, "crash")],
)
def test_a_forfeit_is_data_and_is_saved(plugins, bot, kind):
    record = turnkit.play("nim", [bot, "random"], plugins=plugins)
    assert (record.forfeit, record.cause.kind) == (0, kind)
    assert turnkit.read_record(record.to_json()) == record
    without = {key: value for key, value in record.to_json().items() if key != "cause"}
    assert turnkit.read_record(without) == record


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


@pytest.mark.many_processes
def test_matches_in_threads_are_the_same_as_alone(plugins):
    def dawdler(sticks):
        time.sleep(0.001)
        return random.randint(1, min(3, sticks))

    def play(seed):
        return turnkit.play("nim:sticks=60", [dawdler, "bot.py:f"], seed=seed, plugins=plugins)

    write("bot.py", "import random\ndef f(n): return random.randint(1, min(3, n))")
    before = random.getstate()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(play, range(3))) == list(map(play, range(3)))
    assert random.getstate() == before


def test_two_threads_can_be_inside_their_bots_at_once(plugins):
    barrier = threading.Barrier(2, timeout=30)

    def play(seed):
        return turnkit.play("nim:sticks=1", [lambda n: barrier.wait() * 0 + 1] * 2, plugins=plugins)

    with ThreadPoolExecutor(2) as pool:
        assert [record.winner for record in pool.map(play, range(2))] == [0, 0]
