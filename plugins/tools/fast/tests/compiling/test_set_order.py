"""Compiled sets give their members in CPython's order, whatever their history."""

import dataclasses
import enum
import functools
import random
from typing import NamedTuple

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnkit_fast
from compiling.harness import Comparer
from compiling.optimizer import optimizer
from support import minimax, spawn, write
from turnkit import Budget, Game, InformedPuzzle


class Point(NamedTuple):
    row: int
    column: int


@dataclasses.dataclass(frozen=True)
class Square:
    row: int
    name: str


@attrs.frozen
class Cell:
    row: int
    column: int


Letter = enum.Enum("Letter", "A B C D E F G H I J K L")
LETTERS = tuple(Letter)
MEMBERS = {
    "small ints": lambda n: n,
    "pairs": lambda n: (n % 11, n // 11),
    "any ints": lambda n: (n - 20) * 1000003,
    "strings": lambda n: "abé✓"[n % 4] + str(n),
    "mixed": lambda n: (None, n, (n, "x"), n / 4)[n % 4],
    "named tuples": lambda n: Point(n % 7, n // 7),
    "dataclasses": lambda n: Square(n // 2, "xy"[n % 2]),
    "attrs classes": lambda n: Cell(n % 7, n // 7),
    "enums": lambda n: LETTERS[n % 12],
    "frozensets": lambda n: frozenset((n % 9, n // 9)),
}
STEPS = st.lists(st.tuples(st.integers(0, 10), st.integers(0, 120)), max_size=40).map(tuple)


def history_of(member):
    def orders(steps):
        """Two sets are changed step by step. The result lists each by the numbers of its members."""
        one, other, popped = set(), set(), []
        for step, n in steps:
            many = [member(each) for each in range(n // 2, n, 3)]
            if step == 0:
                one.update(many)
            elif step == 1:
                one.difference_update(many)
            elif step == 2:
                one.add(member(n))
            elif step == 3 and one:
                popped.append(one.pop())
            elif step == 4:
                one, other = other, one
            elif step == 5:
                one = one | other
            elif step == 6:
                one = one - other
            elif step == 7:
                one &= other
            elif step == 8:
                one ^= other
            elif step == 9:
                one = set(frozenset(one))
            else:
                other = set(many)
        number = {member(n): n for n in range(121)}
        return tuple(number[each] for each in [*one, *other, *popped])

    return orders


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=pytest.mark.each_python if kind == "pairs" else pytest.mark.slow)
        for kind in MEMBERS
    ],
)
def test_a_set_with_any_history_has_cpythons_order(kind):
    rng = random.Random(0)
    histories = [
        tuple((rng.randrange(11), rng.randrange(121)) for _ in range(40 - n % 40))
        for n in range(150)
    ]
    with optimizer(kind == "small ints"):
        comparer = Comparer(history_of(MEMBERS[kind]), [((),), *((steps,) for steps in histories)])

    @settings(max_examples=30)
    @given(STEPS)
    def check(steps):
        comparer.check((steps,))

    check()
    for steps in histories:
        comparer.check((steps,))
    assert comparer.stops == []


class Collect(Game):
    """The state holds a set, and the payoff depends on the order that its history gave it."""

    seats = 1

    def __init__(self, member):
        self.member = member

    def start(self):
        return (), frozenset(map(self.member, (40, 8, 16, 3, 11, 19, 27, 35, 43)))

    def turn(self, state):
        return 0

    def moves(self, state):
        return (0, 8, 16, 33)

    def apply(self, state, move):
        picks, held = state
        member = self.member(move + 32 * (len(picks) % 2))
        return (*picks, move), held - {member} if member in held else held | {member}

    def outcome(self, state):
        picks, held = state
        if len(picks) == 5:
            number = {self.member(n): n for n in range(66)}
            return (sum(place * number[member] for place, member in enumerate(held)),)
        return None


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("small ints", marks=pytest.mark.each_python),
        *(
            pytest.param(kind, marks=pytest.mark.slow)
            for kind in ("pairs", "any ints", "strings", "named tuples", "enums", "frozensets")
        ),
    ],
)
def test_a_set_in_a_position_keeps_its_order_from_move_to_move(kind):
    game = Collect(MEMBERS[kind])
    search, reference = turnkit_fast.turnkit_compile(game), minimax(game)
    with optimizer(kind == "pairs"):
        search.algorithm("tabulate")(game.start(), Budget())
    for first in game.moves(game.start()):
        for second in game.moves(game.start()):
            state = game.apply(game.apply(game.start(), first), second)
            assert search.algorithm("tabulate")(state, Budget())[0] == reference(state)[0]


@functools.cache
def dominoes(free):
    return tuple(
        ((r, c), near) for r, c in free for near in ((r + 1, c), (r, c + 1)) if near in free
    )


class Cram(Game):
    """Its cache gives a position's moves in the order of whichever equal set came first."""

    def start(self):
        return frozenset((row, column) for row in range(3) for column in range(4)), 0

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return dominoes(state[0])

    def apply(self, state, move):
        return state[0] - set(move), 1 - state[1]

    def outcome(self, state):
        if not self.moves(state):
            return (1, -1) if state[1] else (-1, 1)
        return None


@pytest.mark.slow
def test_a_cached_list_of_moves_may_come_in_any_order():
    game = Cram()
    reference, search = minimax(game), turnkit_fast.turnkit_compile(game)
    for move in game.moves(game.start()):
        state = game.apply(game.start(), move)
        value = -reference(state)[0]
        assert search.algorithm("tabulate")(state, Budget())[0] == value


class Shuffle(InformedPuzzle):
    """Solved once the set has come to one order, which only one history of length 4 may give."""

    def start(self):
        return (), frozenset()

    def moves(self, state):
        return [move for move in (0, 8, 16, 24, 32) if move not in state[1]]

    def apply(self, state, move):
        return (*state[0], move), state[1] | {move}

    def is_solved(self, state):
        return tuple(state[1]) == tuple(frozenset() | {32} | {8} | {24} | {0})


@pytest.mark.slow
@pytest.mark.parametrize("method", ["shortest", "astar", "idastar"])
def test_the_searches_for_puzzles_keep_the_order_too(method):
    puzzle = Shuffle()
    with optimizer(is_on=False):
        path = turnkit_fast.turnkit_compile(puzzle).algorithm(method)(puzzle.start(), Budget())
    state = puzzle.start()
    for move in path[-1][0]:
        state = puzzle.apply(state, move)
    assert puzzle.is_solved(state)


@pytest.mark.slow
@pytest.mark.parametrize(
    "order", ["tuple(WORDS)", "tuple(set(sorted(WORDS)[state[0] :]))", "cached_order()"]
)
def test_the_cache_never_gives_the_order_that_strings_had_in_another_process(order, monkeypatch):
    write(
        "g.py",
        f"""
        import functools
        from turnkit import Game
        WORDS = frozenset(["north", "south", "east", "west", "up", "down"])
        @functools.cache
        def cached_order(): return tuple({{word + "!"[:0] for word in sorted(WORDS)}})
        class Far(Game):
            seats = 1
            def start(self): return (25_000,)
            def turn(self, state): return 0
            def moves(self, state): return [1]
            def apply(self, state, move): return (state[0] - 1,)
            def outcome(self, state):
                if not state[0]:
                    return (sum(6**place * len(word) for place, word in enumerate({order})),)
        """,
    )
    values = set()
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        monkeypatch.delenv("TURNKIT_DISABLE", raising=False)
        compiled = spawn("solve g.py:Far --value-only --json").json
        monkeypatch.setenv("TURNKIT_DISABLE", "fast")
        assert compiled["value"] == spawn("solve g.py:Far --value-only --json").json["value"]
        assert compiled["method"].startswith("compiled")
        values.add(compiled["value"])
    assert len(values) > 1
