"""Reading, replaying and resuming a saved match."""

import json
import os
from pathlib import Path

import pytest

from support import COUNTDOWN, write

pytestmark = pytest.mark.usefixtures("samples")


@pytest.fixture
def saved(engine):
    engine("play nim --p1 random --p2 random --seed 1 --moves 2 --max-moves 1 --save m.json")
    return json.loads(Path("m.json").read_text())


def test_a_resumed_match_knows_whose_turn_it_is(engine, saved):
    run = engine("resume m.json --p2 optimal --max-moves 2")
    assert "2. p2 (optimal) plays 3" in run.out
    assert engine("resume m.json --p1 optimal --p2 optimal --json").json["winner"] == "p2"
    assert engine("replay m.json --json").json["moves"][:2] == ["2", "3"]
    assert "already over" in engine("resume m.json").out


def test_replay_gives_the_record_that_play_did(engine):
    played = engine("play pig --goal 20 --p1 random --p2 random --save m.json --json").json
    assert engine("replay m.json --json").json == played == json.loads(Path("m.json").read_text())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_as_people_save_them(engine, saved, encoding):
    text = json.dumps(dict(reversed(saved.items())), indent=2).replace("\n", "\r\n")
    write("other.json", text.encode(encoding))
    assert engine("replay other.json --json").json == saved


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "Upgrade Turnkit"),
        ({"moves": ["2", "9"]}, "Move 2: '9' is not a legal move"),
        ({"moves": "2"}, "'moves' should be a list"),
        ({"game": "chess"}, "needs the plugin"),
        ({"options": {"sticks": -1}}, "at least 0"),
        ({"players": ["human"], "earlier": None}, "1 players for 2 seats"),
        ({"earlier": [{"until": 1, "players": [3]}]}, "a name or null for each seat"),
        ({"payoffs": [1, -1], "ending": "finished"}, "have been changed"),
    ],
)
def test_a_bad_record_gets_its_cause(engine, saved, change, cause):
    write("bad.json", json.dumps(saved | change))
    for command in ("replay", "resume"):
        run = engine(f"{command} bad.json")
        assert run.status == 2
        assert cause in run.err


def test_cut_empty_oversized_and_missing_files(engine, saved):
    write("cut.json", json.dumps(saved)[:-20])
    assert "cut short" in engine("replay cut.json").err
    with open("huge.json", "wb") as file:
        assert "empty" in engine("replay huge.json").err
        file.truncate(200_000_000)
    assert "100 MB" in engine("replay huge.json").err
    assert "No such file" in engine("replay none.json").err


def test_no_file_is_overwritten_unasked(engine, saved):
    line = "play nim --p1 random --p2 random --save m.json"
    assert engine(line).status == 2
    assert json.loads(Path("m.json").read_text()) == saved
    assert engine(line, "--overwrite").status == 0


def test_a_record_never_runs_a_file_by_itself(engine):
    write("g.py", COUNTDOWN + "def f(view): return 1\nopen('ran', 'w').close()")
    engine("play g.py:Countdown --p1 g.py:f --p2 random --max-moves 2 --save m.json")
    os.remove("ran")
    assert "--game g.py:Countdown" in engine("replay m.json").err
    assert not Path("ran").exists()
    assert "--p1 g.py:f" in engine("resume m.json --game g.py:Countdown").err
    assert engine("resume m.json --game g.py:Countdown --p1 g.py:f").status == 0
