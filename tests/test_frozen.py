"""What has been released keeps working: the public surface, a plugin, a record and a database."""

import importlib
import inspect
import json
import re
import shutil
import sys

import attrs
import pytest

import turnkit
from support import ROOT, write
from turnkit import drawing, toolkit
from turnkit._api import hookspecs
from turnkit._plugins.hooks import HOOKS
from turnkit_arena.hookspecs import turnkit_entrants

FROZEN = ROOT / "tests/frozen"
CALLS = [
    "turnkit.testing.check",
    "turnkit_classroom.grading.grade",
    "turnkit_arena.tournament.tournament",
    "turnkit_arena.versus.versus",
    "turnkit_patterns.finding.pattern",
    "turnkit_web.server.Server",
]
JSON_COMMANDS = [
    "list",
    "plugins",
    "play nim --p1 random --p2 random",
    "solve nim",
    "solve sort4",
    "solve rps",
    "compile nim",
    "pattern nim --vary sticks --up-to 20",
    "check bad.py:f --game nim",
    "grade nim bad.py:f",
    "tournament nim random optimal bad.py:missing --db t.db",
    "matches t.db",
    "versus nim random optimal --games 2",
    "perft nim",
]


def parameters(name, function):
    """Each parameter, with its place if it has one, and whether it may be left out."""
    yield f"{name}()"
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        if p.name != "self" and not p.name.startswith("_"):
            where = f"{place}:" if p.kind <= p.POSITIONAL_OR_KEYWORD else ""
            yield f"{name}({where}{p.name}{'' if p.default is p.empty else '='})"


def python_surface():
    public = [(turnkit, name, name) for name in turnkit.__all__]
    public += [(toolkit, name, f"toolkit.{name}") for name in toolkit.__all__]
    public += [(drawing, name, f"drawing.{name}") for name in drawing.__all__]
    for module, attribute, name in public:
        thing = getattr(module, attribute)
        yield f"turnkit.{name}"
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif isinstance(thing, type):
            fields = [f.name for f in attrs.fields(thing)] if attrs.has(thing) else []
            if (
                "__init__" in vars(thing)
                and name != "Seat"
                and not getattr(thing, "_is_protocol", False)
            ):
                yield from parameters(name, thing)
            for member in {
                *fields,
                *(m for c in thing.__mro__ if "turnkit" in c.__module__ for m in vars(c)),
            }:
                if not member.startswith("_"):
                    value = getattr(thing, member, None)
                    label = f"{name}.{member}"
                    yield from parameters(label, value) if inspect.isfunction(value) else [label]
    for hook in HOOKS:
        yield from parameters(hook, getattr(hookspecs, hook))
    yield from parameters("turnkit_entrants", turnkit_entrants)
    for path in CALLS:
        module, _, name = path.rpartition(".")
        yield from parameters(path, getattr(importlib.import_module(module), name))


def keys(prefix, data):
    for item in data if isinstance(data, list) else ():
        yield from keys(prefix, item)
    for key, value in data.items() if isinstance(data, dict) else ():
        yield f"{prefix} {key}"
        yield from keys(f"{prefix} {key}", value)


def command_surface(engine, plugins):
    from turnkit._api.options import options_of

    for command in re.findall(r"^  (\w+)", engine("--help").out.partition("Commands:")[2], re.M):
        flags = re.findall(r"^  (--[\w-]+)", engine(command, "--help").out, re.M)
        yield from (f"engine {command} {flag}" for flag in flags)
    for kind in ("game", "puzzle", "player"):
        for entry in plugins.entries(kind):
            yield f"{kind} {entry.name}"
            yield from (f"{kind} {entry.name} {option.flag}" for option in options_of(entry.thing))
    write("bad.py", "def f(n): return 0")
    for line in JSON_COMMANDS:
        yield from keys(f"json {line.split()[0]}:", engine(line, "--json").json)


@pytest.mark.many_processes
def test_the_public_surface(engine, plugins):
    found = {*python_surface(), *command_surface(engine, plugins)}
    frozen = set((FROZEN / "surface.txt").read_text().splitlines())
    assert sorted(frozen - found) == [], "these were released, and must keep working"
    assert sorted(found - frozen) == [], "if these are meant to be kept for good, add them"


@pytest.mark.many_processes
def test_a_third_party_plugin(engine, install):
    install("third", (FROZEN / "third_party.py").read_text())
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
    write("s.py", "ALWAYS = 'take'\ndef f(n): return n")
    assert engine("play coins --p1 s.py:ALWAYS --p2 first --json").json["moves"] == ["take"] * 5
    assert sys.modules["plugin_third"].ENDINGS[-1] == ("coins", 0)
    assert engine("grade stairs s.py:f --json").json["results"][0]["correct"] == 2
    assert len(engine("tournament coins moody first --json").json["matches"]) == 2


def test_a_record_of_format_1(engine):
    shutil.copy(FROZEN / "record-1.json", "m.json")
    stored = json.loads((FROZEN / "record-1.json").read_text())
    assert engine("replay m.json --json").json.items() >= stored.items()
    resumed = engine("resume m.json --json").json
    assert resumed["moves"][: len(stored["moves"])] == stored["moves"]
    assert resumed["winner"]


@pytest.mark.many_processes
def test_a_database_of_format_1(engine):
    shutil.copy(FROZEN / "tournament-1.db", "t.db")
    write("bot.py", "def f(n): return n % 4\n")
    line = "tournament nim bot.py:f optimal random --games 4 --openings 2 --db t.db"
    old = engine("matches t.db --json").json["matches"]
    assert len(old) == 12
    # It doesn't say what its bots read, so they play again, with its seed.
    assert "12 matches, seed 7." in engine(line).out
    assert "12 matches (12 from the database), seed 7." in engine(line).out
    stored = engine("matches t.db --json").json["matches"]
    assert stored[:12] == old
    assert without_ids(stored[12:]) == without_ids(old)


def without_ids(matches):
    return sorted((match | {"id": ""} for match in matches), key=str)


@pytest.mark.many_processes
def test_a_database_of_format_2(engine):
    shutil.copy(FROZEN / "tournament-2.db", "t.db")
    write("bot.py", "def f(n): return n % 4\n")
    old = engine("matches t.db --json").json["matches"]
    line = "tournament nim bot.py:f optimal random --games 4 --openings 2 --db t.db --json"
    assert without_ids(engine(line).json["matches"]) == without_ids(old)
    assert len(old) == 12


def test_a_plugin_with_a_hook_of_its_own(engine, install):
    install("declaring", (FROZEN / "declaring.py").read_text())
    assert engine("motto nim").out == "2 may play\n"
    assert engine("play nim --sticks 2 --p1 taker --p2 taker --json").json["moves"] == ["1", "1"]


@pytest.mark.many_processes
def test_a_plugin_with_a_hidden_game(engine, install):
    install("hiding", (FROZEN / "hiding.py").read_text())
    assert engine("check guess").status == engine("check parrot --game guess").status == 0
    assert engine("play guess --p1 parrot --p2 parrot --json").json["winner"] == "p2"
    assert engine("solve guess --stake 2 --json").json["method"] == "by symmetry"
    assert engine("grade guess parrot --json").json["results"][0]["exploitability"] == 1
    assert (engine("kind guess").out, engine("kind nim").out) == ("True True\n", "True False\n")


def test_a_strategy_of_format_1(engine):
    shutil.copy(FROZEN / "strategy-1.json", "s.json")
    (result,) = engine("grade kuhn strategy:file=s.json --json").json["results"]
    assert result["exploitability"] == pytest.approx(0, abs=1e-9)


def test_a_plugin_that_draws(install):
    install("drawn", (FROZEN / "drawn.py").read_text())
    picture = drawing.Artist("lamps").position((1, 0))
    assert {name: spots[0].label for name, spots in picture.clicks.items()} == {"1": "b1, empty"}
    assert ">seat 1<" in turnkit.show("kuhn", "J Q").html


@pytest.mark.many_processes
def test_a_plugin_with_costs_clocks_and_a_field(engine, install):
    install("searching", (FROZEN / "searching.py").read_text())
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


def test_a_record_of_format_1_with_a_hidden_game_and_a_cause(engine):
    stored = json.loads((FROZEN / "record-1-hidden.json").read_text())
    assert stored["cause"]["kind"] == "illegal-move" and stored["seed"] > 2**64
    assert engine("replay --json", FROZEN / "record-1-hidden.json").json.items() >= stored.items()


@pytest.mark.many_processes
@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("versus nim optimal random --book book.txt --clock 600+1", 4),
        ("versus nim optimal random --games 2", 2),
        ("tournament kuhn optimal random --games 2", 2),
    ],
)
def test_a_database_of_format_1_with_a_book_a_clock_and_deals(engine, line, count):
    shutil.copy(FROZEN / "tournament-1-versus.db", "t.db")
    shutil.copy(FROZEN / "book-1.txt", "book.txt")
    old = without_ids(engine("matches t.db --json").json["matches"])
    again = without_ids(engine(line, "--db", "t.db", "--json").json["matches"])
    assert len(again) == count and all(match in old for match in again)


@pytest.mark.many_processes
def test_a_plugin_that_makes_trial_calls(engine, install):
    install("trying", (FROZEN / "trying.py").read_text())
    write("bot.py", "def counted(sticks): return 0")
    played = engine("play nim --sticks 1 --p1 bot.py:counted --p2 random --json")
    assert played.json["moves"] == ["1"]
    assert "bot.py:counted counts from 0." in played.err
