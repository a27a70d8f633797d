import json
import os
import subprocess
from pathlib import Path

import pytest

import turnkit
from support import COUNTDOWN, ENGINE, on_a_disk_of, spawn, wait_for, write


@pytest.fixture
def saved(engine):
    engine("play nim --p1 human --p2 human --seed 1 --save m.json", typed="2\n")
    return json.loads(Path("m.json").read_text())


def test_a_resumed_match_knows_whose_turn_it_is(engine, saved):
    run = engine("resume m.json", typed="3\n")
    assert "2. p2 (human) plays 3" in run.out
    assert engine("resume m.json --p1 optimal --p2 optimal --json").json["winner"] == "p2"
    assert engine("replay m.json --json").json["moves"][:2] == ["2", "3"]
    assert "already over" in engine("resume m.json").out


def test_replay_gives_the_record_that_play_did(engine):
    played = engine("play pig --goal 20 --p1 random --p2 random --save m.json --json").json
    assert engine("replay m.json --json").json == played == json.loads(Path("m.json").read_text())


def test_options_of_every_kind_come_back(engine):
    played = engine("play sort4 -inf 2.0 10000000000000000001 -1 --p1 optimal --save m.json --json")
    assert played.json["options"] == {"numbers": ["-inf", 2.0, 10000000000000000001, -1]}
    assert "[-inf]  [-1]  [2.0]  [10000000000000000001]" in engine("replay m.json").out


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
        ({"players": ["human"]}, "1 players for 2 seats"),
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


def test_the_file_is_whole_after_every_move_at_a_linear_cost(plugins, monkeypatch):
    replaced, replace = [], os.replace
    monkeypatch.setattr(
        os, "replace", lambda a, b: (replaced.append(os.path.getsize(a)), replace(a, b))
    )
    saver = turnkit.Saver("m.json")

    def watch(event):
        saver(event)
        if isinstance(event, turnkit.Moved) and (event.number < 300 or event.number % 997 == 0):
            assert len(turnkit.read_record("m.json").moves) == event.number

    turnkit.play(plugins.game("nim", sticks=6_000), ["random"] * 2, plugins=plugins, watch=watch)
    assert sum(replaced) < 8 * os.path.getsize("m.json")


def test_typed_moves_survive_a_kill():
    command = [*ENGINE, "play", "nim", "--p1", "human", "--p2", "human", "--save", "m.json"]
    with (
        open("out", "w") as out,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out) as process,
    ):
        process.stdin.write(b"1\n2\nundo\n3\n")
        process.stdin.flush()
        wait_for(lambda: "plays 3" in Path("out").read_text())
        process.kill()
    assert turnkit.read_record("m.json").moves == ("3",)


def test_a_full_disk_loses_no_typed_move():
    pytest.importorskip("resource")
    run = spawn(
        "play nim --sticks 5000 --p1 human --p2 human --save m.json",
        typed="1\n" * 5000,
        **on_a_disk_of(4096),
    )
    assert run.status == 2
    assert "resume it" in run.err
    assert len(turnkit.read_record("m.json").moves) == run.out.count("> 1") > 100
    assert os.listdir() == ["m.json"]
