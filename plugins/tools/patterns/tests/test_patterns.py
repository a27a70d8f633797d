"""`engine pattern`, on games whose results are known."""

import itertools

import attrs
import pytest

import turnkit
from support import Countdown, write
from turnkit import Answer, Budget, Game, Plugins, hookimpl, option
from turnkit_patterns.finding import pattern
from turnkit_patterns.periods import Period

NONE = Plugins(installed=False)


def taking(moves):
    """A heap from which `moves(game, state)` may be taken. Whoever can't move loses."""

    @attrs.frozen
    class Heap(Countdown):
        size: int = option(5, min=0)

        def moves(self, state):
            return [take for take in moves(self, state) if 0 < take <= state[0]]

        def outcome(self, state):
            return None if self.moves(state) else (1, -1) if state[1] else (-1, 1)

    return Heap


@attrs.frozen
class Kayles(Game):
    pins: int = option(5, min=0)

    def start(self):
        return ((self.pins,), 0)

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [
            (row, left, row - left - hit)
            for row in set(state[0])
            for hit in (1, 2)
            for left in range(row - hit + 1)
        ]

    def apply(self, state, move):
        rows = [*state[0], *move[1:]]
        rows.remove(move[0])
        return (tuple(sorted(filter(None, rows))), 1 - state[1])

    def outcome(self, state):
        return None if any(state[0]) else (1, -1) if state[1] else (-1, 1)


@pytest.mark.parametrize(
    ("flags", "rule", "period", "has_grundy"),
    [
        ("", "the mover loses at multiples of 4", 4, True),
        ("--max-take 6", "the mover loses at multiples of 7", 7, True),
        ("--misere", "the mover loses when sticks is 1 modulo 4", 4, False),
    ],
)
def test_nim(engine, flags, rule, period, has_grundy):
    found = engine(f"pattern nim --vary sticks --up-to 50 {flags} --json").json
    assert (found["rule"], found["period"], found["checked"]) == (
        rule,
        {"start": 0, "length": period},
        50,
    )
    assert found["losses"] == list(range(not has_grundy, 51, period))
    assert found["grundy"] == ([n % period for n in range(51)] if has_grundy else None)
    assert "no proof" in engine(f"pattern nim --vary sticks --up-to 50 {flags}").out


def test_halving_also_as_coursework(engine):
    write(
        "h.py",
        """
        class Halving:
            def __init__(self, N): self.N = N
            def startState(self): return (1, self.N)
            def player(self, s): return s[0]
            def actions(self, s): return "-/"
            def succ(self, s, a): return (-s[0], s[1] - 1 if a == "-" else s[1] // 2)
            def isEnd(self, s): return s[1] == 0
            def utility(self, s): return s[0] * float("inf")
        """,
    )
    for game in ("halving --vary number", "h.py:Halving --vary N"):
        found = engine(f"pattern {game} --up-to 300 --max-positions 2000 --json").json
        assert found["losses"][:11] == [1, 4, 6, 10, 14, 16, 18, 22, 24, 26, 30]
        assert (
            "a power of two or has an odd number of factors of two, but not both" in found["rule"]
        )
        assert (found["period"], found["grundy"]) == (None, None)


def test_known_periods_and_grundy_values():
    oeis_a002186 = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4]
    assert pattern(Kayles, "pins", 12, plugins=NONE).grundy == oeis_a002186
    assert "0 or 2 modulo 7" in pattern(taking(lambda *_: (1, 3, 4)), "size", 60, plugins=NONE).rule
    found = pattern(taking(lambda *_: (1, 4, 10)), "size", 100, plugins=NONE)
    assert (found.period, found.grundy_period) == (Period(11, 11), Period(16, 11))


def test_rules_that_are_no_period_and_none_at_all():
    half = pattern(taking(lambda _, s: range(s[0] // 2 + 1)), "size", 100, plugins=NONE)
    assert (half.rule, half.period) == (
        "the mover loses when size is one less than a power of two",
        None,
    )
    squares = pattern(taking(lambda *_: [n * n for n in range(20)]), "size", 300, plugins=NONE)
    assert (squares.losses[:8], squares.rule) == (
        [0, 2, 5, 7, 10, 12, 15, 17],
        None,
    )  # OEIS A030193


def test_a_rule_that_fails_on_the_larger_sizes_is_not_given():
    found = pattern(taking(lambda *_: (1, 2, 3, 76)), "size", 85, plugins=NONE)
    assert (found.losses[:19], found.rule) == (list(range(0, 76, 4)), None)


@pytest.mark.parametrize(
    "moves",
    [
        lambda game, _: (1, 2 + game.size % 3),
        lambda game, s: (1, 3 if game.size == 23 and s[0] < 4 else 2, 4),
    ],
)
def test_sizes_share_nothing_if_the_rules_depend_on_them(moves):
    game = taking(moves)
    alone = [turnkit.solve(game(n), plugins=NONE, value_only=True).value for n in range(41)]
    assert pattern(game, "size", 40, plugins=NONE).results == alone


def test_work_grows_linearly_and_no_formula_is_asked():
    class Liar:
        @hookimpl
        def turnkit_formula(self):
            return lambda state: Answer(1.0)

    spent = []
    for size in (250, 1000):
        found = pattern(
            Countdown, "size", size, plugins=Plugins({"liar": Liar()}), budget=(budget := Budget())
        )
        assert (found.sizes[0], found.rule) == (1, "the mover loses at multiples of 3")
        spent.append(budget.spent)
    assert spent[1] < 4.2 * spent[0]


def test_a_partisan_game_has_no_grundy_values():
    found = pattern(taking(lambda _, s: (1, 2 + s[1])), "size", 30, plugins=NONE)
    assert (found.grundy, "not impartial" in found.no_grundy) == (None, True)


@pytest.mark.parametrize("count", [2, 3])
def test_heaps(engine, count):
    line = f"pattern multinim --heaps {','.join('1' * count)} --vary heaps --up-to 6"
    found = engine(line, "--json").json
    sums = {
        heaps: heaps[0] ^ heaps[1] ^ sum(heaps[2:])
        for heaps in itertools.product(range(7), repeat=count)
    }
    assert (found["grundy"], found["losses"]) == (
        list(sums.values()),
        [list(h) for h in sums if not sums[h]],
    )
    assert "nim-sum of the heaps is 0." in engine(line).out
    assert "above 1" in engine(line, "--misere").out


@pytest.mark.usefixtures("plain")
def test_a_limit_keeps_what_was_solved(engine):
    run = engine("pattern nim --vary sticks --up-to 1000 --max-positions 300 --json")
    assert (run.status, run.json["rule"]) == (3, "the mover loses at multiples of 4")
    assert 50 < run.json["checked"] < 1000


@pytest.mark.parametrize(
    ("line", "status", "advice"),
    [
        ("nim --vary stiks --up-to 9", 2, "Did you mean sticks"),
        ("pig --vary goal --up-to 9", 2, "has chance"),
        ("hanoi --vary discs --up-to 9", 2, "two seats"),
        ("nim --vary sticks --up-to 99999999", 3, "1,000,000 sizes"),
        ("nim --vary sticks --from 9 --up-to 3", 2, "--up-to"),
    ],
)
def test_bad_calls(engine, line, status, advice):
    run = engine(f"pattern {line}")
    assert (run.status, advice in run.err) == (status, True)
