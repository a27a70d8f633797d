"""Plugins that were written from the docs, as a third party would, use every hook and work."""

import sys

import pytest

import turnkit
from support import ROOT, write
from turnkit import drawing
from turnkit._api import hookspecs


def source(name):
    return (ROOT / "tests/third_party" / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_plugin_with_chance_a_puzzle_and_players(engine, install):
    install("third", source("coins"))
    assert engine("list").err == ""
    for line in ("coins", "stairs 6", "moody:effort=0.5 --game coins", "first --game stairs"):
        assert engine(f"check {line}").status == 0
    # From 2 coins: taking loses; tossing wins half the time, and else hands the position over.
    assert engine("solve old.coins --start 2 --json").json["value"] == pytest.approx(1 / 3)
    assert engine("solve coins --start 1 --json").json["method"] == "formula"
    assert [
        engine(f"solve stairs 6 --json {flag}").json["length"] for flag in ("", "--search")
    ] == [6, 3]
    assert engine("width coins --json").json == {"game": "coins", "width": 2}
    engine("play pig --seats 3 --p1 first --p2 first --p3 first --max-moves 1 --save m.json")
    assert "about 25% to win" in engine("review m.json").out
    write("s.py", "ALWAYS = 'take'\ndef f(n): return n")
    assert engine("play coins --p1 s.py:ALWAYS --p2 first --json").json["moves"] == ["take"] * 5
    assert sys.modules["plugin_third"].ENDINGS[-1] == ("coins", 0)
    assert engine("grade stairs s.py:f --json").json["results"][0]["correct"] == 2
    assert len(engine("tournament coins moody first --json").json["matches"]) == 2


def test_a_plugin_with_a_hook_of_its_own(engine, install):
    install("declaring", source("mottos"))
    assert engine("motto nim").out == "2 may play\n"
    assert engine("play nim --sticks 2 --p1 taker --p2 taker --json").json["moves"] == ["1", "1"]


@pytest.mark.many_processes
def test_a_plugin_with_a_hidden_game(engine, install):
    install("hiding", source("guess"))
    assert engine("check guess").status == engine("check parrot --game guess").status == 0
    assert engine("play guess --p1 parrot --p2 parrot --json").json["winner"] == "p2"
    assert engine("solve guess --stake 2 --json").json["method"] == "by symmetry"
    assert engine("grade guess parrot --json").json["results"][0]["exploitability"] == 1
    assert (engine("kind guess").out, engine("kind nim").out) == ("hidden\n", "open\n")


def test_a_plugin_that_draws(install):
    install("drawn", source("lamps"))
    picture = drawing.Artist("lamps").position((1, 0))
    assert {name: spots[0].label for name, spots in picture.clicks.items()} == {"1": "b1, empty"}
    assert ">seat 1<" in turnkit.show("kuhn", "J Q").html


@pytest.mark.many_processes
def test_a_plugin_with_costs_clocks_and_a_field(engine, install):
    install("searching", source("ladder"))
    assert engine("check ladder").status == 0
    solved = engine("solve ladder --json").json
    assert (solved["cost"], solved["method"]) == (6, "IDA*")
    assert "For librarians:\n  census" in engine("--help").out
    assert engine("census nim --sticks 3").out == '6 3 "[3, 3]"\n'
    write("line.txt", "1 1")
    scholar = "scholar:book=line.txt,then=optimal"
    played = engine(f"play nim --sticks 5 --p1 {scholar} --p2 {scholar} --verbose --json").json
    assert played["moves"] == ["1", "1", "3"]
    found = engine(f"tournament nim {scholar} club --clock 60+1 --json").json
    assert [(s["player"], s["wins"]) for s in found["standings"]] == [(scholar, 2), ("one", 0)]
    assert found["not_loaded"] == [{"player": "two", "reason": "It stayed at home."}]


@pytest.mark.many_processes
def test_a_plugin_that_makes_trial_calls(engine, install):
    install("trying", source("trial_calls"))
    write("bot.py", "def counted(sticks): return 0")
    played = engine("play nim --sticks 1 --p1 bot.py:counted --p2 random --json")
    assert played.json["moves"] == ["1"]
    assert "bot.py:counted counts from 0." in played.err


def test_together_they_implement_every_hook(install):
    for path in ROOT.glob("tests/third_party/*.py"):
        install(f"third_{path.stem}", source(path.stem))
    theirs = [plugin for plugin in turnkit.Plugins().loaded if plugin.name.startswith("third_")]
    assert [problem for plugin in theirs for problem in plugin.problems] == []
    declared = {name for name in vars(hookspecs) if name.startswith("turnkit_")}
    assert declared - {hook for plugin in theirs for hook in plugin.hooks} == set()
