"""Rules that remember anything outside the state give no value. Honest caches do."""

import pytest

import turnkit
from hard_cases import ROW
from support import write

pytestmark = pytest.mark.usefixtures("samples")


ON_BOARD = "b = {}; b[move] = 'XO'[state[1]]; return ''.join(b), 1 - state[1]"
HONEST = [
    ("KNOWN = {}", "", "return KNOWN.setdefault((state, move), self.marked(state, move))"),
    ("", "calls = 0", "self.calls += 1; return self.marked(state, move)"),
    ("", "log = []", "self.log.append(move); return self.marked(state, move)"),
    (
        "cached = functools.cache(lambda g, s, m: g.marked(s, m))",
        "",
        "return cached(self, state, move)",
    ),
    ("", "b = []", "self.b[:] = state[0]; " + ON_BOARD.format("self.b")),
]


def row(top, members, apply):
    write("row.py", ROW.format(top=top, members=members, apply=apply))
    return "row.py:Row"


@pytest.mark.parametrize("parts", HONEST)
def test_caches_counters_and_scratch_space_are_fine(plugins, parts):
    found = turnkit.solve(row(*parts), plugins=plugins)
    assert (found.value, found.plies) == (1, 3)


def test_a_change_that_only_a_long_search_meets(plugins):
    class Pile(turnkit.Game):
        last_loses = False

        def start(self):
            return (600, 0)

        def turn(self, state):
            return state[1]

        def moves(self, state):
            return [1, 2][: state[0]]

        def apply(self, state, move):
            if state[0] == 2:
                self.last_loses = True
            return (state[0] - move, 1 - state[1])

        def outcome(self, state):
            if state[0] == 0:
                return (1, -1) if state[1] != self.last_loses else (-1, 1)
            return None

    with pytest.raises(turnkit.RuleError, match=r"self\.last_loses"):
        turnkit.solve(Pile(), plugins=plugins)


@pytest.mark.parametrize("has_hash", [True, False])
def test_a_state_that_is_changed_in_place(plugins, has_hash):
    class Heap:
        def __init__(self):
            self.sticks, self.seat = 7, 0

        if has_hash:
            __hash__ = lambda self: hash((self.sticks, self.seat))  # noqa: E731
            __eq__ = lambda self, other: vars(self) == vars(other)  # noqa: E731

    class Take(turnkit.Game):
        def start(self):
            return Heap()

        def turn(self, state):
            return state.seat

        def moves(self, state):
            return [1, 2][: state.sticks]

        def apply(self, state, move):
            state.sticks, state.seat = state.sticks - move, 1 - state.seat
            return state

        def outcome(self, state):
            return None if state.sticks > 0 else (1, -1) if state.seat else (-1, 1)

    with pytest.raises(turnkit.RuleError, match=r"changes? (the|a) state"):
        turnkit.solve(Take(), plugins=plugins)


TAKE = """
import turnkit

class Take(turnkit.Game):
    def start(self): return (frozenset(), 0)
    def turn(self, state): return len(state[0]) % 2
    def moves(self, state): return [n for n in range(0, 96, 8) if n not in state[0]]
    def apply(self, state, move): return (state[0] | {{move}}, {first}(state[0])[0] if len(state[0]) > 1 else 0)
    def outcome(self, state): return (state[1], -state[1]) if len(state[0]) == 7 else None
"""


def test_equal_states_that_have_different_futures_give_no_value(engine):
    write("take.py", TAKE.format(first="list"))
    run = engine("solve take.py:Take --value-only")
    assert run.status == 2
    assert "lead to equal states" in run.err
    assert not engine("check take.py:Take --json").json["ok"]
    write("orderly.py", TAKE.format(first="sorted"))
    assert engine("solve orderly.py:Take --value-only").status == 0
