"""`engine versus`, and the tournament's gauntlet, clock and book."""

import math
import random
from pathlib import Path

import pytest

import turnkit
from support import write
from turnkit_arena import sprt
from turnkit_arena.openings import read_book
from turnkit_arena.tally import Tally

FIRST = "def first(game, state): return game.moves(state)[0]\ndef last(game, state): return game.moves(state)[-1]"


@pytest.mark.parametrize(
    ("counts", "elos", "published"),
    [
        ([223, 9863, 21279, 10037, 246], (0.5, 2.5), -3.07),
        ([871, 26175, 55983, 26678, 821], (0, 2), -4.98),
    ],
)
def test_the_ratios_in_fastchess_tests(counts, elos, published):
    assert sprt.llr(counts, *elos) == pytest.approx(published, abs=0.01)


def test_with_many_pairs_the_interval_is_the_normal_one():
    counts = [100, 400, 900, 500, 150]
    scores = [score for n, score in zip(counts, sprt.SCORES, strict=True) for _ in range(n)]
    mean = sum(scores) / len(scores)
    margin = 1.96 * math.sqrt(sum((s - mean) ** 2 for s in scores)) / len(scores)
    expected = [-400 * math.log10(1 / s - 1) for s in (mean, mean - margin, mean + margin)]
    assert sprt.estimate(counts) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("count", [1, 7, 500_000])
def test_pairs_that_all_end_alike_have_an_interval(place, count):
    counts = [count * (each == place) for each in range(5)]
    elo, low, high = sprt.estimate(counts)
    assert low < elo < high and (count > 1 or low < 0 < high)
    assert math.isfinite(sprt.llr(counts, -1000, 1000))


@pytest.mark.parametrize("runs", [60, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "stronger"), (50, "not stronger")])
def test_the_error_rates_hold(runs, elo, wrong):
    """Three matches in ten are drawn, and each opening favours one side."""
    rng, errors, win = random.Random(elo), 0, sprt.score_of(elo) - 0.15
    for _ in range(runs):
        tally = Tally((0, 50))
        while not tally.verdict:
            bias = rng.uniform(-0.25, 0.25)
            odds = [(win + b, 0.3, 0.7 - win - b) for b in (bias, -bias)]
            tally.add(sum(rng.choices((1, 0.5, 0), each)[0] for each in odds), [rng.random()])
        errors += tally.verdict == wrong
    assert errors / runs <= 0.05 + 2.5 * math.sqrt(0.05 * 0.95 / runs)


@pytest.mark.slow
def test_the_verdict_is_the_same_for_any_jobs_and_after_resuming(engine):
    line = "versus connect4 minimax:depth=2 random --sprt 0,100 --seed 1 --json"
    found = engine(line, "--jobs", 1).json
    assert found["verdict"] == "stronger" and found["low"] > 0
    assert found["llr"] == pytest.approx(sprt.llr(found["pairs"], 0, 100))
    assert engine(line, "--games", 4, "--db", "t.db").json["verdict"] is None
    assert engine(line, "--jobs", 3, "--db", "t.db").json == found
    matches = found["matches"]
    for one, other in zip(matches[::2], matches[1::2], strict=True):
        assert (one["moves"][:4], one["players"]) == (other["moves"][:4], other["players"][::-1])
    assert found["distinct"] == len(matches) == 2 * sum(found["pairs"])


@pytest.mark.slow
def test_a_weaker_player(engine):
    run = engine("versus tictactoe random optimal --sprt 0,50 --seed 1")
    assert "A is not stronger" in run.out


@pytest.mark.slow
def test_repeats_are_no_evidence(engine):
    write("b.py", FIRST)
    line = "connect4 b.py:first b.py:last --seed 1 --openings 0"
    found = engine(f"versus {line} --sprt 0,50 --json").json
    assert (found["distinct"], found["verdict"]) == (2, None) and found["low"] < 0 < found["high"]
    few, many = (engine(f"tournament {line} --json --games", n).json for n in (2, 40))
    assert [(s["low"], s["high"]) for s in many["standings"]] == [
        (s["low"], s["high"]) for s in few["standings"]
    ]
    assert "Only 2 of the matches are distinct" in engine(f"tournament {line} --games 6").out


@pytest.mark.parametrize(
    "game", ["nim:sticks=1", "nim:sticks=5", "pig:goal=10", "pig:seats=3,goal=10"]
)
@pytest.mark.slow
def test_games_with_few_openings(engine, game):
    assert sum(engine(f"versus {game} random random --games 40 --json").json["pairs"]) == 20


@pytest.mark.many_processes
def test_a_gauntlet_plays_its_share_of_the_round_robin(engine):
    write("b.py", FIRST)
    line = "tournament nim random b.py:first b.py:last --db t.db --report r.html"
    found = engine(line, "--gauntlet", "optimal", "--json").json
    assert ["optimal" in match["players"] for match in found["matches"]] == [True] * 6
    assert "12 matches (6 from the database)" in engine(line, "optimal").out
    assert "6 matches (6 from the database)" in engine(line, "optimal", "--gauntlet", "random").out


@pytest.mark.parametrize(
    "text",
    [
        "4 4 5\n1 2\n",
        '\ufeff# mine\r\n\r\n"4",4,5\r\n1,2,\r\n,,\r\n',
        "445 # sharp\n12",
        "4;4;5\n1\t2",
        "1. 4 4 2. 5\n1. 1 2",
    ],
)
@pytest.mark.many_processes
def test_a_book(engine, text):
    Path("book.txt").write_bytes(text.encode())
    found = engine("tournament connect4 random random --book book.txt --json --max-moves 3").json
    assert [
        "".join(m["moves"])[:n] for m, n in zip(found["matches"], (3, 3, 2, 2), strict=True)
    ] == ["445", "445", "12", "12"]


def test_a_bad_book_names_its_line(engine):
    write("book.txt", "1 2\n1 9")
    assert "line 2: Move 2: " in engine("versus nim random random --book book.txt").err


@pytest.mark.slow
def test_a_clock_adds_up_and_gains_its_increment(engine):
    write("b.py", "import time\ndef f(n):\n    time.sleep(0.15)\n    return 1")
    line = "versus nim:sticks=12 b.py:f b.py:f --games 2 --openings 0 --json --clock"
    for match in engine(line, "0.5").json["matches"]:
        assert match["cause"]["message"] == "its clock ran out." and 2 <= len(match["moves"]) < 10
    assert [match["cause"] for match in engine(line, "0.5+0.4").json["matches"]] == [None, None]
    assert "as in 10+0.1" in engine(line, "fast").err


@pytest.mark.slow
def test_our_players_keep_to_a_clock(engine):
    line = "versus connect4 mcts:seconds=60 minimax:seconds=60 --games 2 --clock 1+0.02 --json"
    assert [match["cause"] for match in engine(line).json["matches"]] == [None, None]


@pytest.mark.many_processes
def test_a_test_says_the_first_forfeit_at_once_and_gives_up_on_a_broken_bot(engine):
    write("broken.py", "def f(rows): return rows.absent")
    run = engine("versus connect4 broken.py:f random --sprt 0,5 --json")
    assert run.err.count("forfeits: AttributeError") == 1
    assert (len(run.json["matches"]), run.json["verdict"]) == (20, None)


def test_a_book_that_has_been_through_a_spreadsheet(plugins):
    def read(text):
        return read_book(write("book.csv", text), plugins.game("connect4"))

    assert read("sep=;\n4;4;\n3;4;5.0\n#note\n") == (("4", "4"), ("3", "4", "5"))
    for text, cause in [("4,4\n#REF!,4", "line 2: Move 1: '#REF!'"), ("3,,5", "is empty")]:
        with pytest.raises(turnkit.TurnkitError, match=cause):
            read(text)
