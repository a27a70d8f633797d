"""`engine tournament`: playing the matches, bots that misbehave, and interruptions."""

import contextlib
import os
import signal
import sqlite3
import subprocess
from pathlib import Path

import psutil
import pytest

from support import ENGINE, POSIX, wait_for, write

DICE = "import random\ndef f(n): return random.randint(1, min(3, n))\n"
FIRST = "def first(game, state): return game.moves(state)[0]\ndef last(game, state): return game.moves(state)[-1]"


def stored_matches(path):
    """Return how many matches a database holds, while a run may be writing to it."""
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0


@pytest.mark.many_processes
def test_seats_are_swapped_and_openings_are_paired(engine):
    found = engine("tournament nim optimal optimal --games 6 --openings 3 --seed 1 --json").json
    assert [(s["wins"], s["losses"], s["rating"]) for s in found["standings"]] == [(3, 3, 1500)] * 2
    matches = found["matches"]
    for one, other in zip(matches[::2], matches[1::2], strict=True):
        assert one["moves"][:3] == other["moves"][:3]
        assert one["players"] == other["players"][::-1]
    assert len({tuple(match["moves"][:3]) for match in matches}) > 1


@pytest.mark.many_processes
def test_bad_bots_hurt_only_themselves(engine):
    write("bots/good.py", "def f(n): return n % 4 or 1")
    write("bots/hangs.py", "import time\ndef f(n): time.sleep(60)")
    write("bots/crashes.py", "import os\ndef f(n): os.abort()")
    write(
        "bots/meddles.py",
        "def f(game, state):\n    type(game).outcome = lambda *a: (1, 1)\n    return 1",
    )
    write("bots/broken.py", "def f(n) return")
    write("bots/dies loading.py", "import os; os._exit(1)")
    found = engine("tournament nim bots/*.py:f --time-limit 0.5 --jobs 4 --json").json
    forfeits = {s["player"]: s["forfeits"] for s in found["standings"]}
    assert forfeits == {"good": 0, "meddles": 0, "hangs": 5, "crashes": 5}
    assert (found["standings"][0]["player"], found["standings"][0]["wins"]) == ("good", 6)
    assert [entry["player"] for entry in found["not_loaded"]] == ["broken", "dies loading"]


@pytest.mark.many_processes
def test_the_records_are_the_same_for_any_jobs_and_in_play(engine):
    write("a.py", DICE)
    line = "tournament nim a.py:f random --games 4 --seed 1 --json --jobs"
    found = engine(line, 1).json
    assert found == engine(line, 4).json
    match = found["matches"][1]
    seats = ["--p1", match["players"][0], "--p2", match["players"][1]]
    assert engine("play nim --json --seed", match["seed"], *seats).json["moves"] == match["moves"]


@pytest.mark.slow
def test_random_openings_leave_something_to_play(engine):
    matches = engine("tournament connect4 random random --games 4 --openings 5 --json").json[
        "matches"
    ]
    openings = [match["moves"][:5] for match in matches]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert "Lower --openings" in engine("tournament nim random random --openings 30").err


@pytest.mark.slow
def test_more_seats_and_the_move_limit(engine):
    found = engine("tournament pig --seats 3 --goal 9 random minimax:depth=2 --json").json
    assert sum(s["wins"] for s in found["standings"]) == 2
    found = engine("tournament nim random random --max-moves 3 --json").json
    assert [s["draws"] for s in found["standings"]] == [2, 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        pytest.param("nim random", "At least two", marks=pytest.mark.slow),
        pytest.param("nim random human", "asks a person", marks=pytest.mark.slow),
        ("nim random optimla", "Did you mean optimal"),
        ("nim random none/*.py:f", "No file matches"),
        ("hanoi random random", "two or more seats"),
        ("nim random random --time-limit nan", "time limit"),
        ("nim random random --csv no/where.csv", "Can't write"),
        ("nim random random --db notes.txt", "notes.txt"),
    ],
)
def test_bad_calls(engine, line, message):
    write("notes.txt", "not a database, and not to be lost")
    run = engine(f"tournament {line}")
    assert run.status == 2
    assert message in run.err
    assert Path("notes.txt").read_text().endswith("lost")


@pytest.mark.slow
def test_only_new_or_changed_pairs_are_played(engine):
    write("bots/a.py", "import helper\n" + DICE)
    write("bots/helper.py", "")
    write("bots/b.py", DICE)
    line = "tournament nim bots/*.py:f random --db t.db"
    first = engine(line, "--json").json
    assert engine(line, "--json").json == first
    assert stored_matches("t.db") == 6
    write("bots/c.py", DICE)
    assert "12 matches (6 from the database)" in engine(line).out
    write("bots/helper.py", "changed = True")
    assert "12 matches (6 from the database)" in engine(line).out
    assert "12 matches, seed" in engine(line, "--sticks", 20).out


@pytest.mark.slow
@pytest.mark.parametrize("stop", [pytest.param(signal.SIGINT, marks=POSIX), "kill"])
def test_an_interrupted_run_resumes_and_leaves_no_process(engine, stop):
    hangs = "import os\ndef f(n):\n    while os.path.exists('hang'): pass\n    return 1"
    write("z.py", hangs)
    write("hang", "")
    line = "tournament nim random random z.py:f --games 4 --time-limit 100 --seed 1 --jobs 4"
    with subprocess.Popen([*ENGINE, *line.split(), "--db", "t.db"], stderr=subprocess.PIPE) as run:
        wait_for(lambda: stored_matches("t.db") >= 1)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill() if stop == "kill" else run.send_signal(stop)
        assert run.wait(30) in (130, -9, 1)
    assert not [p for p in psutil.wait_procs(family, 10)[1] if p.status() != "zombie"]
    os.remove("hang")
    assert engine(line, "--db", "t.db", "--json").json == engine(line, "--json").json
    assert stored_matches("t.db") == 12


@pytest.mark.slow
def test_a_gauntlet_plays_its_share_of_the_round_robin(engine):
    write("b.py", FIRST)
    line = "tournament nim random b.py:first b.py:last --db t.db --report r.html"
    found = engine(line, "--gauntlet", "optimal", "--json").json
    assert ["optimal" in match["players"] for match in found["matches"]] == [True] * 6
    assert "12 matches (6 from the database)" in engine(line, "optimal").out
    assert "6 matches (6 from the database)" in engine(line, "optimal", "--gauntlet", "random").out
