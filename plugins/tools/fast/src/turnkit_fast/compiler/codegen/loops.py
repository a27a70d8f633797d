"""Loops. The types of a loop's variables are found by iterating to a fixed point.

Take `total = 0` and a loop that adds to it. The first pass emits the body for the constant 0, and
finds that `total` has changed at its end. So that code is discarded, the type is widened, and the
body is emitted again. That goes on until a pass ends with the types that it began with.
"""

import contextlib
from collections.abc import Callable

from turnkit_fast.compiler.codegen import flow, memory, outside, phi_nodes
from turnkit_fast.compiler.codegen.phi_nodes import Arrival
from turnkit_fast.compiler.errors import NO_FUEL, Refusal
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.emitter import LIKELY
from turnkit_fast.compiler.ir.frames import Label, Site, Variable, Variables
from turnkit_fast.compiler.ir.values import Value, simplified
from turnkit_fast.compiler.runtime import POLL_FUEL
from turnkit_fast.compiler.typesystem.surroundings import POLL
from turnkit_fast.compiler.typesystem.types import Int, Type

_SHORT_LOOP = 256
"""A bot's loop over so few items burns no fuel."""


def loop(b: Builder, emit_body: Callable[[], object]) -> None:
    """Emit a loop that repeats its body until the body jumps out."""
    site = b.new_site("loop")
    outer_loop = b.loop
    b.loop = site
    try:
        while True:
            discard = b.checkpoint()
            with b.inside(site):
                if _emit_pass(b, site, emit_body):
                    return
            discard()
    finally:
        b.loop = outer_loop


def _emit_pass(b: Builder, site: Site, emit_body: Callable[[], object]) -> bool:
    """Emit the loop for the types that are known so far. Returns whether they are a fixed point."""
    kinds = _types_at_head(b, site)
    try:
        arrivals = [_arrive(b, kinds)]
    except Unreachable:  # The loop is never entered.
        return True
    head = b.new_block()
    b.goto(head)
    b.block = head
    phi_values = [b.new_value(kind) for kind in kinds.values()]
    b.variables.update(zip(kinds, map(simplified, phi_values), strict=True))
    at_head = dict(b.variables)

    with contextlib.suppress(Unreachable):  # The body may never get to its end.
        emit_body()
        if not _widen_changed_variables(b, site, at_head, kinds):
            return False
        arrivals.append(_arrive(b, kinds))
        b.goto(head)  # This is the loop's back edge.
    head.lines = phi_nodes.instructions(b, phi_values, arrivals) + head.lines
    return True


def _arrive(b: Builder, kinds: dict[Variable, Type]) -> Arrival:
    return phi_nodes.arrive(b, [b.variables[variable] for variable in kinds], kinds.values())


def _types_at_head(b: Builder, site: Site) -> dict[Variable, Type]:
    """Return the loop-carried variables' types: those of earlier passes, joined with the entry's.

    A variable that has no common type is dropped.
    """
    for variable in site.carried.keys() & b.variables.keys():
        _update_carried_type(site, variable, b.variables[variable], b.types.join)
    kinds = {}
    for variable, kind in site.carried.items():
        if kind is None:
            b.variables.pop(variable, None)
        elif variable in b.variables:
            kinds[variable] = kind
            memory.mark_escaping(b, kind)
    return kinds


def _widen_changed_variables(
    b: Builder, site: Site, at_head: Variables, kinds: dict[Variable, Type]
) -> bool:
    """Widen the type of each variable that the body changed. Returns whether `kinds` still hold."""
    is_fixed_point = True
    for variable, before in at_head.items():
        after = b.variables.get(variable)
        if after is before:
            continue
        site.carried.setdefault(variable, before.type)
        _update_carried_type(site, variable, after, b.types.widen)
        if variable not in kinds or site.carried[variable] != kinds[variable]:
            is_fixed_point = False
    return is_fixed_point


def _update_carried_type(
    site: Site, variable: Variable, value: Value | None, combine: Callable[[Type, Type], Type]
) -> None:
    """Make a loop-carried variable's type hold this value too, or set it to None if it can't."""
    known = site.carried[variable]
    site.carried[variable] = None
    if known and value:
        with contextlib.suppress(Refusal):
            site.carried[variable] = combine(known, value.type)


def count_up(
    b: Builder, emit_limit: Callable[[], str], most: int, emit_body: Callable[[Value], object]
) -> None:
    """Emit `for index in range(limit)`, for a limit that is at most `most`.

    The limit is read again before each iteration, since a list can grow in a loop over it.
    """
    if most <= 0:
        return
    counter = b.stack_space(8)
    b.store("i64", 0, counter)
    done: Label = []

    def emit_iteration() -> None:
        index = b.load("i64", counter)
        flow.continue_if(b, b.emit(f"icmp slt i64 {index}, {emit_limit()}"), done)
        b.store("i64", b.emit(f"add nuw nsw i64 {index}, 1"), counter)
        emit_body(Value(Int(0, most - 1), index))

    if b.program.surroundings and most > _SHORT_LOOP:
        burn_fuel(b, emit_limit())
    loop(b, emit_iteration)
    flow.continue_at(b, done)


def burn_fuel(b: Builder, amount: str = "1") -> None:
    """Count work at run time, so that an endless loop ends and a search knows when to pause."""
    if b.program.is_guarded:
        address = b.context_field("fuel")
        fuel = b.load("i64", address)
        left = b.emit(f"sub i64 {fuel}, {amount}")
        b.store("i64", left, address)
        has_fuel = b.emit(f"icmp sgt i64 {left}, 0")
        if b.program.surroundings:
            _poll_unless(b, has_fuel)
        else:
            b.guard(has_fuel, NO_FUEL)


def _poll_unless(b: Builder, has_fuel: str) -> None:
    """Let Python see to Ctrl-C, and then go on with new fuel."""
    polling, done = b.new_block(), b.new_block()
    b.emit_void(f"br i1 {has_fuel}, label %{done.name}, label %{polling.name}, {LIKELY}")
    b.block = polling
    outside.call_python(b, POLL, None)
    outside.release_lock(b)
    b.store("i64", POLL_FUEL, b.context_field("fuel"))
    b.goto(done)
    b.block = done
