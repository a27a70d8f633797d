"""A mark is earned: by answers that came, and that a match would have got too."""

import pytest

import turnkit
from support import COURSES, marks, write
from turnkit import Budget


@pytest.mark.parametrize(
    ("hangs", "mark"),
    [
        # From 21 sticks, the plies are 21, 20-18, 17-15 | 14-12, 11-9, 8-6 | 5-3, 2-1.
        # Perfect play earns 2/3 at each position that is no multiple of 4.
        ("n == 21", 85.7),  # It is 3 of the opening's 7 shares, so the opening earns 57.1.
        ("n == 10", 95.2),  # It is 1 of the middle's 7.
        ("n == 8", 96.2),  # No move is better than another there, but 1/27 is unanswered.
        ("n % 4 == 0", 79.6),  # Time-outs that are not in a row don't end the asking: 11/54.
    ],
)
@pytest.mark.slow
def test_a_position_without_an_answer_earns_nothing(engine, hangs, mark):
    write("a.py", f"def f(n):\n    while {hangs}: pass\n    return n % 4 or 1")
    _, result = marks(engine, "nim a.py:f --time-limit 0.05")
    assert (result["status"], result["mark"]) == ("slow", mark)


@pytest.mark.slow
def test_a_late_answer_counts_but_excuses_nothing(engine):
    write(
        "a.py",
        "import time\ndef f(n):\n    time.sleep(0.2 * (n == 2) + 9 * (n > 2))\n    return n",
    )
    _, result = marks(engine, "nim a.py:f --time-limit 0.1")
    assert (result["status"], result["correct"], result["mark"]) == ("gave up", 1, 12.0)


@pytest.mark.slow
def test_a_late_answer_still_counts_after_a_time_out(engine):
    write(
        "a.py",
        "import time\ndef f(n):\n    time.sleep({4: 9, 9: 0.2}.get(n, 0))\n    return n % 4 or 1",
    )
    assert marks(engine, "nim a.py:f --time-limit 0.1")[1]["correct"] == 15


@pytest.mark.slow
def test_a_search_earns_nothing_where_it_never_answers(engine):
    source = (COURSES / "book.py").read_text()
    source += "\ndef f(p):\n    while p.initial == 'Arad': pass\n    return cheapest(p)"
    write("a.py", source)
    assert marks(engine, "a.py:Romania a.py:f --time-limit 0.1")[1]["mark"] == 80


FIRST_SEAT = """
me = None
def value(game, s):
    if game.outcome(s): return game.outcome(s)[me]
    return (max if game.turn(s) == me else min)(value(game, game.apply(s, m)) for m in game.moves(s))
def f(game, s):
    global me
    if me is None: me = game.turn(s)
    return max(game.moves(s), key=lambda m: value(game, game.apply(s, m)))
"""
OPENING = """
calls = 0
def f(n):
    global calls
    calls += 1
    return 3 if calls == 1 and n < 6 else n % 4 or 1
"""
LEARNS = """
wins = {0: False}
def f(n):
    best = [k for k in (1, 2, 3) if wins.get(n - k) is False]
    wins[n] = bool(best)
    return best[0] if best else 1
"""


@pytest.mark.parametrize(
    ("game", "source", "is_perfect"),
    [
        ("halving --number 12", FIRST_SEAT, True),
        pytest.param("nim --sticks 13", OPENING, True, marks=pytest.mark.slow),
        pytest.param("nim --sticks 13", LEARNS, False, marks=pytest.mark.slow),
    ],
    ids=["it keeps its seat", "it counts its moves", "it learns from the paper"],
)
@pytest.mark.many_processes
def test_globals_last_only_as_long_as_in_a_match(engine, game, source, is_perfect):
    write("a.py", source)
    _, result = marks(engine, game, "a.py:f")
    assert "a match of its own" in result["remark"]
    assert result["mark"] == (100 if is_perfect else 55)  # The mean of 40, 25 and 100.


@pytest.mark.parametrize(
    "source",
    [
        "import itertools\nmoves = itertools.cycle(['rock', 'paper', 'scissors'])\nf = lambda seen: next(moves)",
        pytest.param(
            "import random\nrng = random.Random(1)\nf = lambda seen: rng.choice(seen.names)",
            marks=pytest.mark.slow,
        ),
    ],
    ids=["a cycle", "a generator with a fixed seed"],
)
@pytest.mark.many_processes
def test_what_plays_alike_in_every_match_is_fully_exploitable(engine, source):
    write("b.py", source)
    _, result = marks(engine, "rps b.py:f --sample 50")
    assert (result["mark"], result["exploitability"]) == (0, 1)


@pytest.mark.slow
def test_a_generator_of_its_own_is_random_in_every_match(engine):
    write("b.py", "import random\nrng = random.Random()\nf = lambda seen: rng.choice(seen.names)")
    assert marks(engine, "rps b.py:f --sample 1000")[1]["mark"] > 90


@pytest.mark.slow
def test_a_matchs_earlier_decisions_come_first_in_the_same_process(engine):
    write(
        "b.py",
        """
        made = []
        def f(seen):
            assert made == [move for kind, move in seen.memory if kind == "did"]
            made.append(seen.moves[0])
            return made[-1]
        def plain(seen):
            return seen.moves[0]
        """,
    )
    one, other = engine("grade kuhn b.py:f b.py:plain --json").json["results"]
    assert (one["legal"], one["exploitability"]) == (other["positions"], other["exploitability"])


@pytest.mark.slow
def test_a_hidden_games_unanswered_decisions_earn_nothing(engine):
    write(
        "b.py", "def f(seen):\n    while seen.seat: pass\n    return dict.fromkeys(seen.names, 1)"
    )
    assert marks(engine, "rps b.py:f --time-limit 0.05")[1]["mark"] == 50


DRAWS = """
import random, turnkit
strategy = turnkit.solve("leduc").strategy
def odds(seen):
    return {m: strategy(seen)[m] for m in seen.names}
def draws(seen):
    return random.choices(seen.names, list(odds(seen).values()))[0]
"""


@pytest.mark.slow
def test_drawing_moves_gets_the_mark_of_stating_their_probabilities(engine):
    write("b.py", DRAWS)
    exact, drawn = engine("grade leduc b.py:odds b.py:draws --json").json["results"]
    assert drawn["mark"] == pytest.approx(exact["mark"], abs=3)
    assert drawn["status"] == exact["status"]


def test_a_best_response_is_scored_against_another_policy(plugins):
    solver = turnkit.solver(plugins.game("rps"), plugins)

    def always(move):
        return lambda seen: {move: 1.0}

    # The best response to rock is paper.
    gains = [
        solver.cross_exploit(always("rock"), always(m), Budget()) for m in ("rock", "scissors")
    ]
    assert gains == [1, -1]
