"""Until a hidden match is over, its record shows a person only their own view."""

import json
from pathlib import Path

import pytest

import turnkit
from support import write

MINE, THEIRS = "Qh", "Ks"


@pytest.fixture(params=["sealed", "of an earlier release"])
def saved(request, engine):
    def save(p2="random"):
        line = f"play leduc --p1 human --p2 {p2} --seed 987654321 --save m.json --moves"
        assert engine(line, f"{MINE} {THEIRS}", typed="quit\n").status == 1
        if request.param != "sealed":
            write("m.json", json.dumps(turnkit.read_record("m.json")._open_json()))

    return save


def is_discreet(text):
    return THEIRS not in text and "987654321" not in text


@pytest.mark.parametrize(
    "line",
    [
        "replay m.json",
        "replay m.json --json",
        "replay m.json --step",
        "replay m.json --seat p1",
        "resume m.json --json",
        "resume m.json --p1 random --max-moves 3 --verbose",
    ],
)
def test_commands_show_one_view(engine, saved, line):
    saved()
    run = engine(line)
    assert MINE in run.out + run.err and is_discreet(
        run.out + run.err + engine("replay m.json").out
    )


@pytest.mark.parametrize(
    "line", ["replay m.json --seat p2", "resume m.json --p1 random --p2 human"]
)
def test_the_other_seat_is_refused(engine, saved, line):
    saved()
    run = engine(line)
    assert run.status == 2 and is_discreet(run.out + run.err)


def test_two_people_each_ask_for_their_own(engine, saved):
    saved("human")
    out = engine("replay m.json").out + engine("replay m.json --json").out
    assert MINE not in out and is_discreet(out) and "--seat p1 or --seat p2" in out
    assert MINE not in engine("replay m.json --seat p2").out


def test_a_notebook_shows_one_view(saved):
    saved()
    page = turnkit.read_record("m.json")._repr_html_()
    assert MINE in page and is_discreet(page)


def test_the_file_is_sealed_until_the_end(engine):
    line = "play leduc --p1 human --p2 random --seed 987654321 --save m.json --moves"
    engine(line, f"{MINE} {THEIRS}", typed="quit\n")
    data, record = json.loads(Path("m.json").read_text()), turnkit.read_record("m.json")
    assert (data["moves"], data["seed"]) == (None, None) and is_discreet(repr(record))
    assert (record.moves, record.seed) == ((MINE, THEIRS), 987654321)
    with pytest.raises(turnkit.TurnkitError, match="changed"):
        turnkit.read_record(data | {"sealed": data["sealed"][4:]})
    assert engine("resume m.json", typed="check\ncall\n" * 5).status == 0
    assert json.loads(Path("m.json").read_text())["moves"][:2] == [MINE, THEIRS]
    assert THEIRS in engine("replay m.json").out
