"""Equilibria, against published figures and against the normal form."""

import itertools
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import turnkit
from support import ROOT, marks, write
from turnkit import CHANCE, Budget, HiddenGame

GUESS = (ROOT / "tests/third_party/guess.py").read_text()


def uniform(seen):
    return dict.fromkeys(seen.names, 1.0)


# The counts and exploitabilities are also OpenSpiel's; Kuhn's value is from his paper.
@pytest.mark.parametrize(
    ("name", "histories", "sets", "value", "of_uniform"),
    [
        ("rps", 13, 1, 0, 0),
        ("kuhn", 58, 6, -1 / 18, 0.458333333),
        ("leduc", 9_457, 468, -0.085606424, 2.373611111),
        ("goofspiel:cards=4", 1_077, 81, 0, 0.708333333),
        ("goofspiel", 26_931, 1_062, 0, 0.775),
        pytest.param(
            "liars_dice", 294_883, 12_288, -0.027131783, 0.780744323, marks=pytest.mark.slow
        ),
    ],
)
def test_known_figures(plugins, name, histories, sets, value, of_uniform):
    solver = turnkit.solver(plugins.game(name), plugins)
    if name != "liars_dice":  # Its linear program takes over a minute.
        exact = solver.solve(Budget())
        assert (exact.value, exact.exploitability) == pytest.approx((value, 0), abs=1e-9)
    near = solver.solve(Budget(), 1e-3)
    assert (near.histories, near.information_sets) == (histories, (sets, sets))
    assert near.exploitability <= 1e-3 and near.value == pytest.approx(value, abs=2e-3)
    assert solver.exploit(uniform, Budget()).exploitability == pytest.approx(of_uniform, abs=1e-9)


class Drawn(HiddenGame):
    """Each ply has its mover, and for each seat a blur through which it sees the move."""

    def __init__(self, seed):
        self.seed, rng = seed, random.Random(seed)
        self.movers = rng.choices([CHANCE, 0, 1], k=rng.randint(1, 4))
        self.blurs = [[rng.choice([0, 1]) for _ in self.movers] for _ in range(2)]

    def start(self):
        return ()

    def turn(self, state):
        return self.movers[len(state)]

    def moves(self, state):
        return [0, 1]

    def chances(self, state):
        odds = random.Random(f"{self.seed}{state}").choice([0, 0.2, 0.5])
        return [(0, odds), (1, 1 - odds)]

    def apply(self, state, move):
        return (*state, move)

    def outcome(self, state):
        rng = random.Random(f"{self.seed} pays {state}")
        if len(state) == len(self.movers) or (state and rng.random() < 0.15):
            return (payoff := rng.randint(-5, 5)), 3 - payoff
        return None

    def observe(self, state, seat):
        pairs = zip(state, self.blurs[seat], self.movers, strict=False)
        return tuple(move * (is_clear or mover == seat) for move, is_clear, mover in pairs)


def normal_form_value(game):
    """Its views forget nothing, so a pure strategy is a move for each view."""
    states = [s for n in range(len(game.movers)) for s in itertools.product([0, 1], repeat=n)]
    views = [sorted({game.observe(s, i) for s in states if game.turn(s) == i}) for i in (0, 1)]
    pure = [
        [dict(zip(own, moves, strict=True)) for moves in itertools.product([0, 1], repeat=len(own))]
        for own in views
    ]

    def payoff(state, pair):
        if ends := game.outcome(state):
            return ends[0]
        if (seat := game.turn(state)) == CHANCE:
            return sum(p * payoff((*state, move), pair) for move, p in game.chances(state))
        return payoff((*state, pair[seat][game.observe(state, seat)]), pair)

    if len(pure[0]) * len(pure[1]) > 1024:
        return None
    matrix = np.array([[payoff((), (one, other)) for other in pure[1]] for one in pure[0]])
    rows, columns = matrix.shape
    limits = np.hstack([-matrix.T, np.ones((columns, 1))])
    bounds = [(0, None)] * rows + [(None, None)]
    return -linprog([0] * rows + [-1], limits, [0] * columns, [[1] * rows + [0]], [1], bounds).fun


@settings(max_examples=80)
@given(st.integers(0, 10**6))
def test_random_games_against_the_normal_form(plugins, seed):
    solver = turnkit.solver(game := Drawn(seed), plugins)
    exact, near = solver.solve(Budget()), solver.solve(Budget(), 1e-3)
    assert exact.exploitability < 1e-8 and near.value == pytest.approx(exact.value, abs=2e-3)
    if (expected := normal_form_value(game)) is not None:
        assert exact.value == pytest.approx(expected, abs=1e-7)


def test_a_game_of_one_seat_needs_only_a_best_response(engine):
    """Betting on a 3, 4, 5 or 6 wins 2, 3, 4 or 5 times in 5, which is worth -1/5, 1/5, 3/5, 1."""
    write("higher.py", """
        from turnkit import CHANCE, HiddenGame

        class Higher(HiddenGame):
            "You see one of two cards, and may bet that it is the higher."
            seats = 1
            def start(self): return ()
            def turn(self, state): return CHANCE if len(state) < 2 else 0
            def chances(self, state):
                left = [card for card in range(1, 7) if card not in state]
                return [(card, 1 / len(left)) for card in left]
            def moves(self, state): return ["bet", "pass"]
            def apply(self, state, move): return (*state, move)
            def observe(self, state, seat): return state[:1]
            def outcome(self, state):
                if len(state) < 3:
                    return None
                return (0 if state[2] == "pass" else 1 if state[0] > state[1] else -1,)
        """)  # fmt: skip
    found = engine("solve higher.py --json").json
    assert found["value"] == pytest.approx((1 / 5 + 3 / 5 + 1) / 6)
    assert (found["method"], found["exact"]) == ("best response", True)
    text = engine("solve higher.py").out
    assert "p2" not in text and "equilibrium" not in text.lower(), text
    assert engine("play higher.py --p1 optimal --moves 6,1").out.count("bet") == 1


def test_a_small_strategy_is_a_table(engine):
    rows = [" ".join(line.split()) for line in engine("solve kuhn").out.splitlines()]
    assert "p2 card J, bets check check 66.7%, bet 33.3%" in rows  # p2's is unique (Kuhn 1950)


@pytest.mark.slow
def test_a_stop_keeps_the_strategy_so_far(engine, plugins):
    def interrupt(amount, done=[]):  # noqa: B006
        done.append(amount)
        if len(done) == 30:
            raise KeyboardInterrupt

    solver = turnkit.solver(plugins.game("leduc"), plugins)
    found = solver.solve(Budget(progress=interrupt), 1e-9)
    assert (found.stopped, 1e-3 < found.exploitability < 1) == ("interrupted", True)
    run = engine("solve leduc --exploitability 1e-30 --max-seconds 2 --strategy s.json --json")
    graded = marks(engine, "leduc strategy:file=s.json")[1]["exploitability"]
    assert (run.status, graded) == (3, pytest.approx(run.json["exploitability"]))


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("(-self.stake, self.stake) if", "(5, 5) if", 2, "constant sum"),
        ("    def start(", "    seats = 3\n    def start(", 2, "two seats"),
        ("return state[seat:]", "return list(state[seat:])", 2, "can't be hashed"),
        ('return ("heads", "tails")', "return state[:1]", 2, "can't tell two positions apart"),
    ],
)
def test_other_kinds_of_game_are_refused(engine, old, new, status, message):
    write(
        "g.py",
        GUESS.replace(old, new).replace(
            "state[seat:]", "state[seat:]" if "list" in new else "state[2 * seat :]"
        ),
    )
    run = engine("solve g.py:Guess")
    assert (run.status, message in run.err) == (status, True)


def test_limits(engine):
    write("g.py", GUESS.replace("len(state) == 3", "False").replace("len(state) - 1 if", "0 if"))
    assert "for ever" in engine("solve g.py:Guess").err
    assert engine("solve leduc --max-positions 100").status == 3
    assert engine("solve liars_dice --max-memory 1").status == 3


def test_a_strategy_is_only_for_its_game(engine):
    engine("solve goofspiel --cards 3 --strategy s.json")
    line = "play goofspiel --p1 strategy:file=s.json --p2 random --cards"
    assert engine(line, 3).status == 0
    assert "is for Goofspiel" in engine(line, 4).err
    write("s.json", Path("s.json").read_text()[:50])
    assert "not a whole strategy" in engine(line, 3).err


@pytest.mark.slow
def test_grading_gives_exploitability_and_the_worst_leak(engine):
    write(
        "b.py",
        "import random\ndef rock(seen): return 'rock'\ndef mix(seen): return random.choice(seen.moves)",
    )
    status, rock = marks(engine, "rps b.py:rock")
    assert (status, rock["exploitability"], rock["mistakes"][0]["best"]) == (1, 1, ["scissors"])
    assert marks(engine, "kuhn b.py:mix --sample 1000")[1]["exploitability"] == pytest.approx(
        0.458, abs=0.05
    )
    assert marks(engine, "kuhn random")[1]["mark"] == 0
    assert marks(engine, "kuhn optimal")[1]["mark"] == 100


@pytest.mark.slow
def test_a_tournament_ranks_by_payoff_and_plays_each_deal_twice(engine):
    write("b.py", "def bet(seen): return seen.moves[-1]")
    found = engine(
        "tournament kuhn b.py:bet optimal --games 300 --seed 1 --json --report r.html"
    ).json
    best, worst = found["standings"]
    assert (best["player"], best["wins"] < worst["wins"]) == ("optimal", True)
    assert best["payoff_low"] < best["mean_payoff"] == -worst["mean_payoff"] < best["payoff_high"]
    assert "Mean payoff" in Path("r.html").read_text()
    for one, other in zip(found["matches"][::2], found["matches"][1::2], strict=True):
        assert (one["moves"][:2], one["players"]) == (other["moves"][:2], other["players"][::-1])


def test_the_shared_card_is_the_same_however_the_betting_went(plugins):
    lines = ["Js Qs check check", "Js Qs check bet raise call"]
    for seed in range(10):
        one, other = (
            turnkit.play("leduc", ["random"] * 2, seed=seed, moves=line, plugins=plugins).moves
            for line in lines
        )
        assert one[4] == other[6]


@pytest.mark.many_processes
def test_stored_results_notice_a_changed_strategy(engine):
    engine("solve rps --strategy s.json")
    line = "tournament rps strategy:file=s.json random --games 2 --db t.db"
    assert "from the database" not in engine(line).out and "from the database" in engine(line).out
    write("s.json", json.dumps(json.loads(Path("s.json").read_text())))
    assert "from the database" not in engine(line).out


def test_a_strategy_that_an_editor_has_sorted_or_spoiled(engine, plugins):
    def moves(name):
        players = [plugins.player("strategy", file=name)] * 2
        return [turnkit.play("kuhn", players, seed=n, plugins=plugins).moves for n in range(20)]

    engine("solve kuhn --strategy s.json")
    data = json.loads(Path("s.json").read_text())
    write("sorted.json", json.dumps(data | {"format": "1"}, sort_keys=True))
    assert moves("sorted.json") == moves("s.json")
    next(iter(data["strategy"]["p2"].values()))["bet"] = None
    write("spoiled.json", json.dumps(data))
    with pytest.raises(turnkit.Unsupported, match="a number from 0 to 1"):
        moves("spoiled.json")


@pytest.mark.slow
def test_the_callers_own_linear_programs_and_ours_do_not_disturb_each_other():
    script = """if True:
        import turnkit
        from scipy.optimize import linprog
        assert linprog([1], options={"threads": 3}).success
        found = turnkit.solve("leduc")
        assert found.exact and round(found.value, 6) == -0.085606  # Lanctot 2013
        assert linprog([1], options={"threads": 3}).success
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)


def test_an_estimate_says_so_and_its_range_holds_the_value(engine):
    headline = engine("solve kuhn --exploitability 0.01").out.splitlines()[0]
    low, high = re.search(r"an estimate: it is between (\S+) and (\S+)\)", headline).groups()
    assert float(low) <= -1 / 18 <= float(high)
    assert not engine("solve kuhn --exploitability 0.01 --json").json["exact"]
    assert engine("solve kuhn --json").json["exact"]


def test_a_huge_game_is_refused_after_little_work(plugins):
    budget = turnkit.Budget()
    with pytest.raises(turnkit.LimitReached, match=r"about .* histories"):
        turnkit.solve("goofspiel:cards=13", plugins=plugins, budget=budget)
    assert budget.spent < 20_000


def test_names_that_give_a_card_away_are_refused(plugins):
    class Telling(type(plugins.game("kuhn"))):
        def format_move(self, state, move):
            return f"{move}{hash(state) % 1000}"

    with pytest.raises(turnkit.RuleError, match="are named"):
        turnkit.solve(Telling(), plugins=plugins)
