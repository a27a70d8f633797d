"""Corners of Python where compiled code must give the same answer, or leave the job to Python."""

import copy
import dataclasses
import functools
from collections import Counter, deque
from typing import NamedTuple

import attrs
import pytest

import turnkit
import turnkit_fast
from support import Countdown
from turnkit import Budget, Unsupported


class Table:
    def __init__(self, who):
        self.players = [[0], [0]]
        self.current = self.players[who]


def aliases_in_a_deep_copy(x):
    table = copy.deepcopy(Table(x % 2))
    table.current[0] += 5
    return table.players[0][0] + table.players[1][0]


@dataclasses.dataclass
class Hand:
    size: int

    @functools.cached_property
    def worth(self):
        return 2 * self.size


def a_cached_property_after_a_change(x):
    hand = Hand(x)
    before = hand.worth
    hand.size += 3
    return hand.worth - before


@functools.cache
def steps(x):
    yield x


def a_cached_generator(x):
    return sum(steps(x)) * 0 + len(list(steps(x)))


class Piece(NamedTuple):
    row: int
    column: int

    def __eq__(self, other):
        return self.row == other.row

    def __hash__(self):
        return hash(self.row)


def a_tuples_own_equality(x):
    return len({Piece(x % 4, 1), Piece(x % 4, 2)})


def a_message_that_raises(x):
    try:
        raise ValueError(f"bad {(1, 2)[x + 5]}")
    except ValueError:
        return 1
    except IndexError:
        return 2


def a_middle_member_first(x):
    return int({3 + x % 2, 8, 13}.pop() == 8)


@functools.cache
def pick(depth, x):
    return pick(depth - 1, x) if depth else next(iter({3 + x % 2, 8}))


def a_set_behind_a_cache(x):
    return pick(x % 3 + 1, x)


def a_key_that_reads_the_list(x):
    dice = [5, 5, 1 + x % 2]
    dice.sort(key=dice.count)
    return dice[0]


def keys_that_change_in_a_loop(x):
    pieces, total = {1: x, 2: x, 3: x}, 0
    for place in pieces:
        total += place
        if place < 10:
            pieces[place + 10] = pieces.pop(place)
    return total


def reach(depth, blocked):
    return blocked(depth) + reach(depth - 1, lambda c: c == depth or blocked(c)) if depth else 0


def a_new_lambda_at_each_level(x):
    return reach(x % 4, lambda c: c == 1)


def everyday_methods(x):
    queue = deque([1, 2])
    queue += [x]
    queue.insert(1, 7)
    return round(25 * x, -1) + queue[1] + (Counter(a=1) < Counter(a=x))


def scored_by(score):
    """The score is asked for only where random play never gets, so no comparison can catch it."""

    @attrs.frozen
    class Walk(Countdown):
        seats = 1

        def turn(self, state):
            return 0

        def moves(self, state):
            return [1, 99]

        def outcome(self, state):
            return (score(state[1] + 2),) if state[0] == 0 else (-9,) if state[0] < 0 else None

    return Walk(40)


@pytest.mark.parametrize(
    "score",
    [
        aliases_in_a_deep_copy,
        a_cached_property_after_a_change,
        a_cached_generator,
        a_tuples_own_equality,
        a_message_that_raises,
        a_middle_member_first,
        a_set_behind_a_cache,
        a_key_that_reads_the_list,
        keys_that_change_in_a_loop,
        a_new_lambda_at_each_level,
        everyday_methods,
    ],
)
def test_the_answer_is_pythons_or_there_is_none(score):
    game = scored_by(score)
    try:
        value = turnkit_fast.turnkit_compile(game).tabulate(game.start(), Budget())[0]
    except Unsupported as refusal:
        assert score is not everyday_methods
        assert "Compiling failed" not in str(refusal)
    else:
        assert value == score(2)


def test_what_a_constant_was_given_after_it_was_made_is_part_of_the_cache_key():
    @dataclasses.dataclass(frozen=True)
    class Settings:
        size: int

    for bonus in (1, 5):
        settings = Settings(3)
        object.__setattr__(settings, "bonus", bonus)
        game = scored_by(lambda x, settings=settings: settings.bonus)
        assert (
            turnkit_fast.turnkit_compile(game).tabulate(game.start(), turnkit.Budget())[0] == bonus
        )
