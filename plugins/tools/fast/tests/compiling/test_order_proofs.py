"""A comprehension over a set does without the set's order only where that can't show."""

import itertools
import random

import pytest

from compiling.harness import Comparer
from compiling.optimizer import optimizer


def histories():
    """Sets that have like members in unlike orders."""
    rng = random.Random(0)
    members = [0, 8, 16, 24, 1, 9, 33, 64, 7]
    return [(frozenset(rng.sample(members, n % 7)),) for n in range(60)]


def kept_in_a_variable(cells):
    rows = [cell // 8 for cell in cells if cell != 9]
    return (min(rows, default=0), max(rows, default=0), len(rows))


class Counted:
    def __init__(self, tally):
        tally.count += 1
        self.number = tally.count


class Tally:
    def __init__(self):
        self.count = 0


def changes_a_list(cells):
    seen = []

    def note(cell):
        seen.append(cell)
        return cell * len(seen)

    return sum(note(cell) for cell in cells)


def changes_a_list_in_a_dict(cells):
    lists = {0: [1, 2, 3, 4, 5, 6, 7]}
    return sum(cell * lists[0].pop() for cell in cells)


def changes_a_set(cells):
    left = set(range(7))
    return sum(cell * left.pop() for cell in cells)


def changes_a_variable(cells):
    count = 0

    def numbered(cell):
        nonlocal count
        count += 1
        return cell * count

    return sum(numbered(cell) for cell in cells)


def changes_an_object_in_a_constructor(cells):
    tally = Tally()
    return sum(cell * Counted(tally).number for cell in cells)


def advances_an_iterator(cells):
    numbers = itertools.count()
    return sum(cell * next(numbers) for cell in cells)


def assigns_with_a_walrus(cells):
    last = -1
    return (any((last := cell) > 8 for cell in cells), last)


def also_indexes_the_list(cells):
    rows = [cell // 8 for cell in cells]
    return rows[0] + max(rows) if len(rows) else 0


def shadows_the_builtin(cells):
    def sorted(items):
        return tuple(items)

    return sorted(cell + 1 for cell in cells)


def catches_an_exception(cells):
    try:
        return any(9 // cell == 1 for cell in cells)
    except ZeroDivisionError:
        return None


def pops_from_the_result(cells):
    doubled = {2 * cell for cell in cells}
    return doubled.pop() if doubled else 0


INDEPENDENT = {
    "any": lambda cells: any(cell > 20 for cell in cells),
    "all": lambda cells: all(cell + 8 in cells for cell in cells if cell < 9),
    "sum": lambda cells: sum(cell * step for cell in cells for step in (1, 2)),
    "sorted": lambda cells: tuple(sorted(((cell % 8, cell) for cell in cells), reverse=True)),
    "a set": lambda cells: 3 in {cell // 8 for cell in cells},
    "a frozenset": lambda cells: frozenset(cell // 8 for cell in cells),
    "a variable": kept_in_a_variable,
}
DEPENDENT = {
    "a key": lambda cells: max((cell for cell in cells), key=lambda cell: cell % 8, default=0),
    "1 and True": lambda cells: max((True if cell % 16 else 1 for cell in cells), default=0),
    "both zeros": lambda cells: min((0.0 * (cell - 10) for cell in cells), default=0.0),
    "floats": lambda cells: sum(0.1 * 3**cell for cell in cells if cell < 34),
    "the order of the result": lambda cells: tuple(frozenset(cell + 8 for cell in cells)),
    **{
        function.__name__.replace("_", " "): function
        for function in (
            changes_a_list,
            changes_a_list_in_a_dict,
            changes_a_set,
            changes_a_variable,
            changes_an_object_in_a_constructor,
            advances_an_iterator,
            assigns_with_a_walrus,
            also_indexes_the_list,
            shadows_the_builtin,
            catches_an_exception,
            pops_from_the_result,
        )
    },
}


def compared(function):
    with optimizer(is_on=False):  # The proofs are made before LLVM sees the code.
        comparer = Comparer(function, histories())
        for arguments in histories():
            comparer.check(arguments)
    assert comparer.stops == []
    return comparer


@pytest.mark.parametrize("use", INDEPENDENT)
def test_a_use_that_ignores_the_order_does_without_it(use):
    assert not compared(INDEPENDENT[use]).widths.order_room


@pytest.mark.slow
@pytest.mark.parametrize("use", DEPENDENT)
def test_a_use_that_may_show_the_order_keeps_it(use):
    assert compared(DEPENDENT[use]).widths.order_room


def test_an_exception_that_pythons_order_may_reach_stops_the_code():
    comparer = Comparer(lambda cells: any(9 // cell == 1 for cell in cells), histories())
    for arguments in histories():
        comparer.check(arguments)
    assert comparer.answers
