"""Branches. Where paths meet, each variable gets a type that holds its values on all of them.

A `Label` collects the edges that lead to some point. An `if` is emitted like this:

    branch(b, test, yes, no)
    emit_arm(b, yes, body, after)
    emit_arm(b, no, else_body, after)
    continue_at(b, after)
"""

import contextlib
import functools
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from turnkit_fast.compiler.codegen import phi_nodes
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Edge, Label, Variable, Variables
from turnkit_fast.compiler.ir.values import NONE, Value, simplified
from turnkit_fast.compiler.typesystem.types import Type

Arm = Callable[[], Value | None]
"""A function that emits the code of one branch, and may return that branch's value."""


class Case(NamedTuple):
    """One branch of a `switch`: a function that emits its test, and its arm."""

    test: Callable[[], str]
    arm: Arm


def jump(b: Builder, label: Label, value: Value | None = None) -> None:
    """Add an edge from the current point to a label."""
    label.append(Edge(b.block, dict(b.variables), value or NONE))


def leave(b: Builder, label: Label, value: Value | None = None) -> NoReturn:
    """Jump to a label, and end the current path."""
    jump(b, label, value)
    raise Unreachable


def branch(b: Builder, test: str, yes: Label, no: Label) -> None:
    """Jump to `yes` if the test holds, and else to `no`. A known outcome adds only one edge."""
    if test in ("true", "false"):
        jump(b, yes if test == "true" else no)
        return
    yes_block, no_block = b.new_block(), b.new_block()
    yes.append(Edge(yes_block, dict(b.variables), NONE))
    no.append(Edge(no_block, dict(b.variables), NONE))
    b.emit_void(f"br i1 {test}, label %{yes_block.name}, label %{no_block.name}")


def continue_if(b: Builder, test: str, otherwise: Label) -> None:
    """Go on with the path on which the test holds. The other path jumps to `otherwise`."""
    yes: Label = []
    branch(b, test, yes, otherwise)
    continue_at(b, yes)


def continue_at(b: Builder, label: Label) -> Value:
    """Go on emitting at a label, and return the value that its edges bring.

    Raises `Unreachable` if no edge leads there.
    """
    edges = [edge for edge in label if not edge.block.is_discarded]
    if not edges:
        raise Unreachable
    if len(edges) > 1:
        return _merge_paths(b, edges)
    b.block, b.variables, value = edges[0]
    return value


def _merge_paths(b: Builder, edges: Label) -> Value:
    """Lead the edges into one new block, with phi nodes for all the values that differ."""
    unchanged, differing = _compare_variables(b, edges)
    kinds = list(differing.values())
    results_differ = any(edge.value is not edges[0].value for edge in edges)
    if results_differ:
        kinds.append(b.types.join_all(edge.value.type for edge in edges))

    meeting_point = b.new_block()
    arrivals = []
    for edge in edges:
        b.block, b.variables = edge.block, edge.variables
        brought = [edge.variables[variable] for variable in differing]
        if results_differ:
            brought.append(edge.value)
        with contextlib.suppress(Unreachable):
            arrivals.append(phi_nodes.arrive(b, brought, kinds))
            b.goto(meeting_point)
    b.block = meeting_point
    if not arrivals:
        raise Unreachable

    merged = [b.new_value(kind) for kind in kinds]
    meeting_point.lines += phi_nodes.instructions(b, merged, arrivals)
    result = simplified(merged.pop()) if results_differ else edges[0].value
    b.variables = unchanged | dict(zip(differing, map(simplified, merged), strict=True))
    return result


def _compare_variables(b: Builder, edges: Label) -> tuple[Variables, dict[Variable, Type]]:
    """Return the variables that all edges agree on, and the joined types of those that differ.

    One that some edge lacks, or that has no common type, is dropped: it is seldom used again.
    """
    first = edges[0].variables
    if all(edge.variables == first for edge in edges):
        return dict(first), {}
    unchanged = {}
    differing = {}
    for variable, value in first.items():
        values = [edge.variables[variable] for edge in edges if variable in edge.variables]
        if values.count(value) == len(edges):
            unchanged[variable] = value
        elif len(values) == len(edges):
            with contextlib.suppress(Refusal):
                differing[variable] = b.types.join_all(each.type for each in values)
    return unchanged, differing


def emit_arm(b: Builder, label: Label, arm: Arm, after: Label) -> None:
    """Emit what happens at `label`, if control can get there, and then jump to `after`."""
    with contextlib.suppress(Unreachable):
        continue_at(b, label)
        jump(b, after, arm())


def if_else(b: Builder, test: str, if_so: Arm, if_not: Arm = lambda: None) -> Value:
    """Emit a two-way branch, and return the value of the arm that is taken."""
    return switch(b, [Case(lambda: test, if_so)], if_not)


def switch(b: Builder, cases: list[Case], default: Arm) -> Value:
    """Take the first case whose test holds, or else the default. Returns that arm's value."""
    return continue_at(b, _emit_cases(b, cases, default))


def speculative_switch(b: Builder, cases: list[Case], default: Arm) -> Value:
    """Like `switch`, for cases that the types allow but that may never happen.

    An arm that can't be compiled becomes a guard failure, provided that some other arm can be.
    """
    refusals: list[Refusal] = []
    attempts = [
        Case(test, functools.partial(speculatively, b, arm, refusals)) for test, arm in cases
    ]
    after = _emit_cases(b, attempts, functools.partial(speculatively, b, default, refusals))
    if len(refusals) == len(cases) + 1:
        raise refusals[0]
    return continue_at(b, after)


def speculatively(b: Builder, arm: Arm, refusals: list[Refusal] | None = None) -> Value:
    """Emit an arm. If it is refused, emit a guard failure in its place, and note the refusal."""
    discard = b.checkpoint(keep_assumptions=True)
    try:
        return arm() or NONE
    except Refusal as refusal:
        refusal.place = refusal.place or b.place()
        if refusals is not None:
            refusals.append(refusal)
        discard()
        b.fail(refusal.as_guard_failure())


def _emit_cases(b: Builder, cases: list[Case], default: Arm) -> Label:
    """Emit a chain of tests and arms, and return the label at which the arms end."""
    after: Label = []
    with contextlib.suppress(Unreachable):
        for test, arm in cases:
            yes: Label = []
            no: Label = []
            branch(b, test(), yes, no)
            emit_arm(b, yes, arm, after)
            continue_at(b, no)
        jump(b, after, default())
    return after
