"""Corners of Python where compiled code must give the same answer, or leave the job to Python."""

import copy
import dataclasses
import functools
from collections import Counter, deque
from fractions import Fraction
from typing import NamedTuple

import attrs
import pytest

import turnkit
import turnkit_fast
from compiling.optimizer import is_one_in, optimizer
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


def a_deque_extended_by_a_generator_that_reads_it(x):
    queue = deque()
    queue.extend(n for n in (x, x, 1) if n not in queue)
    return len(queue)


def a_tie_among_a_sets_members(x):
    return max({x, 7, 9, 32, 43, 44, 45}, key=lambda cell: cell > 0)


def the_last_member_of_a_set(x):
    for member in {x, 7, 9, 32, 43, 44, 45}:  # noqa: B007
        pass
    return member


def a_flood_fill_that_pops_from_a_set(x):
    todo, seen, total = {(x, 0)}, set(), 0
    while todo:
        row, column = todo.pop()
        seen.add((row, column))
        total = (3 * total + row) % 1009
        near = [(row + 1, column), (row - 1, column), (row, column + 1)]
        todo |= {cell for cell in near if 0 <= cell[0] < 5 and cell[1] < 5} - seen
    return total


def catching_everything(operation):
    def score(x):
        try:
            return operation(x)
        except Exception:
            return -1

    score.__name__ = f"catching_what_line_{operation.__code__.co_firstlineno}_raises"
    return score


LACKING = [
    catching_everything(lambda x: len({x: 1}.keys() ^ {1})),
    catching_everything(lambda x: len(deque([x]) + deque([1]))),
    catching_everything(lambda x: len(Counter([x]) | {1: 2})),
    catching_everything(lambda x: abs(complex(x, 0))),
    catching_everything(lambda x: deque([x]) < deque([3])),
    catching_everything(lambda x: functools.partial(round, ndigits=1)(x / 3, ndigits=2)),
    catching_everything(lambda x: int(Fraction(x, 3) // 1)),
]
"""Each of these works in Python, and the compiler may have no code for it."""


def a_true_type_error(x):
    try:
        row, _ = None if x == 2 else (x, x)
    except TypeError:
        return 7
    return row


@functools.cache
def width(value, other):
    return len(str(value))


def a_cache_that_takes_true_for_one(x):
    return width(x - 1, 0) - width(x == 2, 0)


@functools.cache
def kind_of(value, other):
    return isinstance(value, float)


kind_of(2.0, 0)


def a_cache_that_was_filled_beforehand(x):
    return kind_of(x, 0)


@functools.cache
def first_of(members):
    return next(iter(members))


def a_cache_that_takes_equal_sets_for_each_other(x):
    return 100 * first_of(frozenset([x, x + 8])) + first_of(frozenset([x + 8, x]))


class Stones(NamedTuple):
    cells: frozenset
    seat: int


@functools.cache
def largest_group(stones, step=1):
    todo, groups = set(stones.cells), []
    while todo:
        group = [todo.pop()]
        for cell in group:
            group += [near for near in (cell - step, cell + step) if near in todo]
            todo -= set(group)
        groups.append(len(group))
    return max(groups), frozenset(groups)


def a_cached_flood_fill(x):
    return largest_group(Stones(frozenset([x + 8, x, 1, 3, 11]), 0), step=1)[0]


@attrs.frozen
class Base:
    value: int

    def __add__(self, other):
        return 1

    def __lt__(self, other):
        return True


@attrs.frozen
class Derived(Base):
    def __radd__(self, other):
        return -1

    def __gt__(self, other):
        return False


def a_subclass_goes_first(x):
    return 10 * (Base(x) + Derived(x)) + (Base(x) < Derived(x)) + 100 * (Derived(x) + Derived(x))


class Unequal(NamedTuple):
    value: int

    def __eq__(self, other):
        return False

    def __hash__(self):
        return 1


def a_member_unequal_to_itself(x):
    member = Unequal(x)
    return (member in [member]) + 2 * ([member] == [member]) + 4 * len({member, member})


@dataclasses.dataclass(unsafe_hash=True)
class Counted:
    count: int


class Tag:
    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return self.number


def a_member_whose_hash_changes(x):
    one, other = Counted(x), Tag(x)
    members = {one, other}
    one.count += 1
    other.number += 1
    return (one in members) + 2 * (other in members)


class Card:
    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit

    def __eq__(self, other):
        return self.rank == other.rank

    def __hash__(self):
        return hash((self.rank, self.suit))


def equal_members_with_different_hashes(x):
    return len({Card(x, 0), Card(x, 1), Card(x, 1)})


class Sign(NamedTuple):
    sign: int

    def __lt__(self, other):
        return (other.sign - self.sign) % 3 == 1


def sorting_by_rock_paper_scissors(x):
    return sum(3**n * each.sign for n, each in enumerate(sorted(map(Sign, (x, 1, 0, 2, 0, 1)))))


def a_key_that_raises_in_a_sort(x):
    dice = [3, x, 1]
    try:
        dice.sort(key=lambda die: 1 // (die - 2))
    except ZeroDivisionError:
        return len(dice)
    return 0


def a_pattern_that_fails_binds_nothing(x):
    size = 7
    match (x, "pass"):
        case (size, "take") | (0, size):
            return -1
        case (first, *rest) if first > 5:
            return -2
    return size + 10 * first + 100 * len(rest)


def unpacking_reads_one_item_too_many(x):
    numbers = iter(range(9 * x))
    try:
        _, _ = numbers
    except ValueError:
        return next(numbers, -1)
    return 0


def the_name_after_as_is_the_exception(x):
    error = None
    try:
        return [1][x]
    except IndexError as error:  # noqa: F811
        return int(error is None)


class Picky(Exception):
    def __init__(self, number):
        self.name = ["a"][number]


def an_exception_that_raises_another(x):
    try:
        raise Picky(x)
    except Picky:
        return 1
    except IndexError:
        return 2


class Plain(Exception):
    def __init__(self, number):
        super().__init__(f"{number} is no move")
        self.number = number


def an_everyday_exception(x):
    try:
        raise Plain(x)
    except Plain as error:  # noqa: F841
        return 1


class Noting:
    def __init__(self, value, notes):
        self.value, self.notes = value, notes

    def __lt__(self, other):
        self.notes.append(self.value)
        return self.value < other.value


def a_comparison_with_a_side_effect(x):
    notes = []
    sorted(Noting(value, notes) for value in (5, x, 9))
    return len(notes)


@functools.cache
def first_seen(cells):
    return next(iter(cells))


for number in range(2000):  # However many harmless entries come first, the last one counts.
    first_seen(frozenset([100 + number]))
first_seen(frozenset([16, 8]))


def a_cache_that_was_given_another_order_beforehand(x):
    return first_seen(frozenset([4 * x, 16]))


@functools.cache
def share_of_first(cells):
    return 8 // (16 - next(iter(cells)))


def a_cached_function_that_raises_in_another_order(x):
    share = share_of_first(frozenset([4 * x, 16]))
    try:
        return share + share_of_first(frozenset([8 * x, 8]))
    except ZeroDivisionError:
        return 99


@functools.cache
def end_of(numbers):
    return numbers.stop


def a_cache_that_takes_equal_ranges_for_each_other(x):
    return end_of(range(x, 7, 2)) + end_of(range(x, 8, 2))


@functools.cache
def doubled(cells):
    return [2 * cell for cell in cells]


def sorted_and_first(x, first):
    one, other = frozenset([4 * x, 16, 0]), frozenset([0, 16, 4 * x])
    return sorted(doubled(one))[1] + first(other)


def a_cached_list_that_is_only_sorted(x):
    return sorted_and_first(x, lambda cells: min(doubled(cells)))


def a_cached_list_whose_order_is_read(x):
    return sorted_and_first(x, lambda cells: doubled(cells)[0] + 3 * doubled(cells)[1])


def what_issubset_leaves_of_an_iterator(x):
    numbers = iter([x, 1, 3, 4])
    return {x}.issubset(numbers) + len(list(numbers))


MUST_COMPILE = [
    a_cached_list_that_is_only_sorted,
    what_issubset_leaves_of_an_iterator,
    a_pattern_that_fails_binds_nothing,
    unpacking_reads_one_item_too_many,
    an_everyday_exception,
    everyday_methods,
    a_middle_member_first,
    a_set_behind_a_cache,
    a_deque_extended_by_a_generator_that_reads_it,
    a_tie_among_a_sets_members,
    the_last_member_of_a_set,
    a_flood_fill_that_pops_from_a_set,
    catching_everything(lambda x: len(+Counter([x]))),
    a_true_type_error,
    a_cached_flood_fill,
    a_subclass_goes_first,
    equal_members_with_different_hashes,
]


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


MAY_BE_REFUSED = [
    aliases_in_a_deep_copy,
    a_cached_property_after_a_change,
    a_cached_generator,
    a_tuples_own_equality,
    a_message_that_raises,
    a_key_that_reads_the_list,
    keys_that_change_in_a_loop,
    a_new_lambda_at_each_level,
    a_cache_that_takes_true_for_one,
    a_cache_that_was_filled_beforehand,
    a_cache_that_takes_equal_sets_for_each_other,
    the_name_after_as_is_the_exception,
    a_cache_that_was_given_another_order_beforehand,
    a_cached_function_that_raises_in_another_order,
    a_cache_that_takes_equal_ranges_for_each_other,
    a_cached_list_whose_order_is_read,
    an_exception_that_raises_another,
    a_comparison_with_a_side_effect,
    a_member_unequal_to_itself,
    a_member_whose_hash_changes,
    sorting_by_rock_paper_scissors,
    a_key_that_raises_in_a_sort,
    *LACKING,
]


def parameter_for(score):
    is_quick = is_one_in(3, score.__name__) and score not in LACKING
    return pytest.param(score, marks=[] if is_quick else [pytest.mark.slow])


@pytest.mark.parametrize("score", [parameter_for(score) for score in MAY_BE_REFUSED + MUST_COMPILE])
def test_the_answer_is_pythons_or_there_is_none(score):
    game = scored_by(score)
    search = turnkit_fast.turnkit_compile(game)
    try:
        with optimizer(is_one_in(8, score.__name__)):
            search.get_ready(Budget())
        value = search.algorithm("tabulate")(game.start(), Budget())[0]
    except Unsupported as refusal:
        assert score not in MUST_COMPILE
        assert "test_traps.py, line" in str(refusal) or "can't catch" in str(refusal)
        assert "doesn't know this use" not in str(refusal)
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
            turnkit_fast.turnkit_compile(game).algorithm("tabulate")(
                game.start(), turnkit.Budget()
            )[0]
            == bonus
        )
