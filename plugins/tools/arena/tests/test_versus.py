"""`engine versus`, and playing with a clock."""

import pytest

from support import write
from turnkit_arena import sprt

FIRST = "def first(game, state): return game.moves(state)[0]\ndef last(game, state): return game.moves(state)[-1]"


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
