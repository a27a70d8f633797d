"""The exercise reads moves as students write them. It needs no other plugin for that."""

import pytest

import turnkit
import turnkit_hanoi
from turnkit_hanoi import Hanoi


def verdict(function, form, discs=3, pegs=3):
    puzzle = Hanoi(discs, pegs)
    exercise = turnkit_hanoi.turnkit_exercise(puzzle)
    assert form in exercise["forms"](function, puzzle)
    return exercise["judge"]((discs,), exercise["call"](function, puzzle, form, discs))


def classic(discs, source, spare, target):
    if discs == 0:
        return []
    before = classic(discs - 1, source, target, spare)
    return [*before, (discs, source, target), *classic(discs - 1, spare, source, target)]


@pytest.mark.parametrize(
    "write",
    [
        lambda disc, source, target: f"{'ABCD'[source]}-{'ABCD'[target]}",
        lambda disc, source, target: ("ABCD"[source], "ABCD"[target]),
        lambda disc, source, target: (source, target),
        lambda disc, source, target: (source + 1, target + 1),
        lambda disc, source, target: (disc, "ABCD"[source], "ABCD"[target]),
        lambda disc, source, target: f"Move disk {disc} from rod {source} to rod {target}",
    ],
)
def test_a_solution_for_three_pegs_is_legal_but_long_on_four(write):
    found = verdict(lambda n: [write(*move) for move in classic(n, 0, 1, 3)], "f(n)", pegs=4)
    assert found == {
        "legal": True,
        "correct": False,
        "expected": "a length of 5",
        "remark": "legal, in 7 moves, on three pegs (see --pegs)",
    }


def prints_with_a_heading(n):
    print(n, "discs, from 1 to 3:")
    for _, source, target in classic(n, 1, 2, 3):
        print(source, target)


def has_its_target_first(target, source, spare, n):
    return classic(n, source, spare, target)


def pops_lists(n, source, spare, target):
    for _, start, end in classic(n, source, spare, target):
        end.append(start.pop())


def appends_to_a_log(n, source, spare, target, log):
    log.extend(classic(n, source, spare, target))


@pytest.mark.parametrize(
    ("function", "form"),
    [
        (prints_with_a_heading, "f(n)"),
        (lambda n: classic(n, "left", "middle", "right"), "f(n)"),
        (lambda n, source, target: classic(n, source, 6 - source - target, target), "f(n, 1, 3)"),
        (has_its_target_first, "f('A', 'B', 'C', n)"),
        (pops_lists, "f(n, [...], [...], [...])"),
        (appends_to_a_log, "f(n, 'A', 'B', 'C', [])"),
        (lambda discs, *, _=0: classic(len(discs), "A", "B", "C"), "f([n, ..., 1])"),
    ],
)
def test_each_form_can_earn_the_mark(function, form):
    assert verdict(function, form)["correct"]


@pytest.mark.parametrize(
    ("moves", "remark"),
    [
        (["A-D", "A-D"], "move 2, 'A-D', is illegal"),
        (["A-B", 7], "move 2, 7, is not like 'A-D' or (0, 3)"),
        (["A-B", "A-C", "B-C"], "the tower does not end on the last peg (for three, use --pegs 3)"),
        (3, "it gave no moves"),
    ],
)
def test_what_is_no_solution(moves, remark):
    found = verdict(lambda n: moves, "f(n)", discs=2, pegs=4)
    assert (found["legal"], found["remark"]) == (False, remark)


def test_the_plugin_loads_without_classroom():
    plugins = turnkit.Plugins({"hanoi": turnkit_hanoi}, installed=False, warn=pytest.fail)
    assert turnkit.solve_puzzle("hanoi", plugins=plugins).length == 33
