"""A file is replaced whole or not at all, and a record is whole after every move."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import turnkit
from support import ENGINE, POSIX, Countdown, on_a_disk_of, spawn, wait_for, write
from turnkit import (
    Match,
    Saver,
    TurnkitError,
)
from turnkit.toolkit import write_whole

pytestmark = pytest.mark.usefixtures("samples")

TYPIST = """
import attrs, turnkit
@attrs.frozen
class Human(turnkit.Player):
    interactive = True
    def start(self, seat):
        def choose(state):
            word = input()
            print(">", word, flush=True)
            if word in ("undo", "quit"):
                raise turnkit.Undo if word == "undo" else turnkit.Quit
            return word
        return choose
@turnkit.hookimpl
def turnkit_players(): return {"human": Human}
"""


@pytest.fixture
def human(install):
    """Installs a player that reads its moves, and "undo" and "quit", from standard input."""
    install("typist", TYPIST)


def test_the_file_is_whole_after_every_move_at_a_linear_cost(plugins, monkeypatch):
    rewrites = []
    monkeypatch.setattr(os, "fsync", rewrites.append)  # Only a whole new file is synced.
    saver = turnkit.Saver("m.json")

    def watch(event):
        saver(event)
        if isinstance(event, turnkit.Moved) and (event.number < 300 or event.number % 997 == 0):
            assert len(turnkit.read_record("m.json").moves) == event.number

    turnkit.play(plugins.game("nim", sticks=6_000), ["random"] * 2, plugins=plugins, watch=watch)
    assert len(rewrites) == 2 and os.listdir() == ["m.json"]


def test_typed_moves_survive_a_kill(human):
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


def test_a_full_disk_loses_no_typed_move(human):
    pytest.importorskip("resource")
    run = spawn(
        "play nim --sticks 5000 --p1 human --p2 human --save m.json",
        typed="1\n" * 5000,
        **on_a_disk_of(4096),
    )
    assert run.status == 2
    assert "resume it" in run.err
    assert len(turnkit.read_record("m.json").moves) == run.out.count("> 1") > 100
    assert [name for name in os.listdir() if "m.json" in name] == ["m.json"]


def test_a_second_writer_of_one_record_is_refused(plugins):
    first, second = (
        Match("nim", ["random"] * 2, plugins=plugins, watch=Saver("m.json", overwrite=True))
        for _ in range(2)
    )
    first.step()
    with pytest.raises(TurnkitError, match="Another match is writing"):
        second.step()
    first.step()
    assert turnkit.read_record("m.json").moves == first.record.moves
    first.close()
    assert os.listdir() == ["m.json"]


@pytest.mark.parametrize("meddle", [os.remove, lambda name: write(name, "{}")])
def test_a_file_that_another_program_changed_is_written_anew(plugins, meddle):
    with Match("nim", ["random"] * 2, plugins=plugins, watch=Saver("m.json")) as match:
        match.step()
        meddle("m.json")
        match.step()
        assert turnkit.read_record("m.json").moves == match.record.moves


def test_moves_with_long_and_odd_names(plugins):
    class Wordy(Countdown):
        def format_move(self, state, move):
            return f'{move}"é]}}' * state[0] ** 2

    with Match(Wordy(), ["random"] * 2, plugins=plugins, watch=Saver("m.json")) as match:
        while not match.is_over:
            match.step()
            assert tuple(json.loads(Path("m.json").read_text())["moves"]) == match.record.moves


def test_a_missing_folder_is_an_error_and_is_not_made(engine):
    run = engine("play nim --p1 random --p2 random --save none/m.json")
    assert run.status == 2 and "Can't write" in run.err and not os.path.exists("none")


@POSIX
def test_a_full_disk_leaves_the_old_record_and_no_draft():
    write("m.json", "old")
    run = spawn("play nim --p1 random --p2 random --overwrite --save m.json", **on_a_disk_of(20))
    assert run.status == 2 and "Can't write" in run.err
    assert os.listdir() == ["m.json"] and Path("m.json").read_text() == "old"


def test_two_new_records_of_one_name(plugins):
    first, second = (
        Match("nim", ["random"] * 2, plugins=plugins, watch=Saver("m.json")) for _ in "12"
    )
    first.run()
    with pytest.raises(TurnkitError, match="Another match"):
        second.run()
    assert turnkit.read_record("m.json") == first.record


@POSIX
def test_a_second_resume_is_refused_until_the_first_is_gone(engine, human):
    engine("play nim --p1 human --p2 human --save m.json", typed="1\nquit\n")
    with subprocess.Popen([*ENGINE, "resume", "m.json"], stdin=subprocess.PIPE, bufsize=0) as first:
        first.stdin.write(b"2\n")
        wait_for(lambda: len(turnkit.read_record("m.json").moves) == 2)
        run = engine("resume m.json", typed="3\n")
        first.kill()
    assert (run.status, "Another match" in run.err) == (2, True)
    assert engine("resume m.json --json", typed="3\nquit\n").json["moves"] == ["1", "2", "3"]


@POSIX
def test_a_link_and_a_mode_are_kept():
    write("real.csv", "old").chmod(0o640)
    os.symlink("real.csv", "link.csv")
    write_whole("link.csv", "new")
    assert (Path("real.csv").read_text(), os.stat("real.csv").st_mode & 0o777) == ("new", 0o640)
