"""The command line's help, completion and advice on bad calls."""

import os

import pytest

from support import COUNTDOWN, write

pytestmark = pytest.mark.usefixtures("samples")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("play nin", "Did you mean nim?"),
        ("paly nim", "Did you mean play"),
        ("play nim --p1 optmal --p2 random", "Did you mean optimal?"),
        ("play nim --stiks 3", "--sticks"),
        ("play nim --sticks many", "expected a whole number"),
        ("play nim --max-take 0", "at least 1"),
        ("play nim --p1 optimal:position=3 --p2 random", "Did you mean positions"),
        ("play nim --p1 optimal:3 --p2 random", "name=value"),
        ("solve nim --moves 4", "Choose from: 1, 2, 3"),
    ],
)
def test_a_bad_call_gets_status_2_and_the_nearest_choice(engine, line, advice):
    run = engine(line)
    assert run.status == 2
    assert advice in run.err


def test_debug_shows_the_traceback(engine):
    write("g.py", COUNTDOWN.replace("(state[0] - move", "(state[0] // 0"))
    assert "by zero (g.py, line" in engine("solve g.py:Countdown").err
    with pytest.raises(ZeroDivisionError):
        engine("solve g.py:Countdown --debug")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("play ni", "nim"),
        ("play nim --sti", "--sticks"),
        ("play nim --p1 op", "optimal"),
        ("repl", "replay"),
    ],
)
def test_completion(engine, monkeypatch, words, expected):
    asking = {"_ENGINE_COMPLETE": "complete_bash", "COMP_WORDS": f"engine {words}"}
    monkeypatch.setattr(
        os, "environ", os.environ | asking | {"COMP_CWORD": str(len(words.split()))}
    )
    assert engine("").out.split() == [expected]


def test_help_as_a_command(engine):
    assert engine("help") == engine("--help")
    assert engine("help solve") == engine("solve --help")


def test_a_flag_that_was_given_is_not_advised(engine):
    line = "solve tictactoe --max-positions 100"
    assert "--value-only" in engine(line).err
    assert "--value-only" not in engine(line, "--value-only").err
