"""The compiler leaves out work that the types show to be needless, and the results stay CPython's."""

import random

import pytest

from compiling.harness import compare
from compiling.optimizer import optimizer
from turnkit_fast.compiler.driver import translate
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.types import WORD, Int
from turnkit_fast.compiler.typesystem.widths import Widths


def emitted(function, parameter):
    entry_points = {"test": EntryPoint(function, (parameter,), WORD)}
    module = translate(entry_points, (), Widths(), Effort(), is_guarded=True)
    assert not module.refusals
    return module.text


def short_loops(n, numbers):
    """The lists outgrow their first room, and a late item is wider than those before it."""
    grid = [(r, c, n) for r in range(n) for c in range(64) if (r + c) % 3]
    widening = [item for _ in range(n) for item in (1, 2, n << 40, 0.5)]
    nested = [len([a * b for a in range(n)]) for b in numbers for _ in "abc"]
    either = [item for r in range(n) for item in (numbers if r % 2 else range(100 + n))]
    return tuple(grid), tuple(widening), tuple(nested), tuple(either)


def failing_loop(n, numbers):
    try:
        return tuple([100 // (each - n) for each in numbers])
    except ZeroDivisionError:
        return tuple([n for _ in ()])


@pytest.mark.parametrize("function", [short_loops, failing_loop])
def test_a_comprehension_that_reserves_room_keeps_all_its_items(function):
    with optimizer(False):
        assert compare(function, [(n, tuple(range(2, 4 * n))) for n in range(6)]) == []


def test_an_unrolled_comprehension_has_the_code_to_grow_only_once():
    def count(n):
        return len([each for each in range(8) if each != n])

    assert emitted(count, WORD).count("call void @llvm.memmove") == 1


@pytest.mark.parametrize("is_optimized", [False, True])
def test_a_loop_finds_the_members_in_every_pattern_of_eight_slots(is_optimized):
    def order(bits):
        members = set(range(19))  # A small int lies in the slot that has its number.
        for place in range(8):
            if not bits & (1 << place):
                members.remove(8 + place)
        return tuple(frozenset(members)), tuple({40} | members)

    with optimizer(is_optimized):
        assert compare(order, [(bits,) for bits in range(256)]) == []


@pytest.mark.parametrize(("highest", "is_hashed"), [(15, False), (16, True)])
def test_a_pair_is_hashed_only_if_it_may_lack_a_fixed_code(highest, is_hashed):
    def first_row(n):
        return next(iter({(0, 1), (2, 3), (n, n)}))[0]

    assert ("@_of_tuple" in emitted(first_row, Int(0, highest))) == is_hashed


def test_the_length_of_a_stored_order_is_known_without_its_codes():
    rng = random.Random(0)

    def some():
        return frozenset(rng.sample(range(300), rng.randrange(30)))

    states = [(some(), [frozenset({some(), some()})], {"a": some()}, "text") for _ in range(20)]
    shape = ShapeLearner(0).of(states)
    packer = Packer(Layout((shape,)), shape)
    for state in states:
        assert packer.order_length(state) == len(packer.orders(state))
