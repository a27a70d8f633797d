"""Files that earlier releases stored still open whole."""

import json
import shutil

import pytest

from support import ROOT, write

FROZEN = ROOT / "tests/frozen"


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


def test_a_strategy_of_format_1(engine):
    shutil.copy(FROZEN / "strategy-1.json", "s.json")
    (result,) = engine("grade kuhn strategy:file=s.json --json").json["results"]
    assert result["exploitability"] == pytest.approx(0, abs=1e-9)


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
