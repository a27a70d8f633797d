"""Branches and loops. Where paths meet, each variable gets a type that holds all their values."""

import contextlib
from collections.abc import Callable, Iterable
from typing import NoReturn

from turnkit_fast.compiler.codegen import memory
from turnkit_fast.compiler.errors import NO_FUEL, Refusal
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Edge, Label, Site, Variable
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.typesystem.types import Int, Type, Union

Arm = Callable[[], Value | None]


def jump(b: Builder, label: Label, value: Value | None = None) -> None:
    label.append(Edge(b.block, dict(b.variables), value or NONE))


def leave(b: Builder, label: Label, value: Value | None = None) -> NoReturn:
    jump(b, label, value)
    raise Unreachable


def branch(b: Builder, test: str, yes: Label, no: Label) -> None:
    if test in ("true", "false"):
        jump(b, yes if test == "true" else no)
        return
    for label in (yes, no):
        label.append(Edge(b.new_block(), dict(b.variables), NONE))
    b.do(f"br i1 {test}, label %{yes[-1].block.name}, label %{no[-1].block.name}")


def land(b: Builder, label: Label) -> Value:
    """Go on from the point that the edges lead to. Returns the value that they bring."""
    edges = [edge for edge in label if not edge.block.is_discarded]
    if not edges:
        raise Unreachable
    first = edges[0]
    if len(edges) == 1:
        b.block, b.variables = first.block, first.variables
        return first.value

    kept, merged = _merge_variables(b, edges)
    is_same = all(edge.value is first.value for edge in edges)
    kinds = [
        *merged.values(),
        *([] if is_same else [b.types.join_all(e.value.type for e in edges)]),
    ]
    target, arrivals = b.new_block(), []
    for edge in edges:
        b.block, b.variables = edge.block, edge.variables
        values = [*(edge.variables[variable] for variable in merged), edge.value]
        with contextlib.suppress(Unreachable):
            arrivals.append((_converted(b, values, kinds), b.block.name))
            b.do(f"br label %{target.name}")
    b.block = target
    if not arrivals:
        raise Unreachable
    values = _new_values(b, kinds)
    target.lines += _phis(b, values, arrivals)
    values = [memory.simplified(value) for value in values]
    b.variables = kept | dict(zip(merged, values, strict=False))
    return first.value if is_same else values[-1]


def _merge_variables(
    b: Builder, edges: Label
) -> tuple[dict[Variable, Value], dict[Variable, Type]]:
    """The variables that all edges agree on, and the types of those that differ.

    One that some edge lacks, or that has no common type, is dropped: it is seldom used again.
    """
    first, kept, merged = edges[0].variables, {}, {}
    if all(edge.variables == first for edge in edges):
        return dict(first), {}
    for variable, value in first.items():
        values = [edge.variables[variable] for edge in edges if variable in edge.variables]
        if values.count(value) == len(edges):
            kept[variable] = value
        elif len(values) == len(edges):
            with contextlib.suppress(Refusal):
                merged[variable] = b.types.join_all(each.type for each in values)
    return kept, merged


def _converted(b: Builder, values: Iterable[Value], kinds: Iterable[Type]) -> list[str]:
    pairs = zip(values, kinds, strict=False)
    return [r for value, kind in pairs for r in b.convert(value, kind).registers]


def _new_values(b: Builder, kinds: Iterable[Type]) -> list[Value]:
    return [Value(kind, *(b.name() for _ in b.layout.slots(kind))) for kind in kinds]


def _phis(b: Builder, values: list[Value], arrivals: list[tuple[list[str], str]]) -> list[str]:
    registers = [register for value in values for register in value.registers]
    slots = [slot for value in values for slot in b.layout.slots(value.type)]
    return [
        f"{register} = phi {slot.register} "
        + ", ".join(f"[{incoming[index]}, %{block}]" for incoming, block in arrivals)
        for index, (register, slot) in enumerate(zip(registers, slots, strict=True))
    ]


def follow(b: Builder, label: Label, arm: Arm, after: Label) -> None:
    """Write what happens at `label`, if control can get there, and go on to `after`."""
    with contextlib.suppress(Unreachable):
        land(b, label)
        jump(b, after, arm())


def choose(b: Builder, test: str, if_so: Arm, if_not: Arm = lambda: None) -> Value:
    return cases(b, [(lambda: test, if_so)], if_not, speculative=False)


def cases(
    b: Builder, arms: list[tuple[Callable[[], str], Arm]], last: Arm, *, speculative: bool = True
) -> Value:
    """Take the first arm whose test holds.

    The types may suggest cases that never happen. So if `speculative`, an arm that can't be
    compiled stops the program instead, provided that some other arm can be.
    """
    after: Label = []
    refusals = []

    def attempt(arm: Arm) -> Value | None:
        if not speculative:
            return arm()
        discard = b.checkpoint(keep_assumptions=True)
        try:
            return arm()
        except Refusal as refusal:
            refusal.place = refusal.place or b.place()
            refusals.append(refusal)
            discard()
            b.fail(refusal.as_guard_failure())

    with contextlib.suppress(Unreachable):
        for test, arm in arms:
            yes: Label = []
            no: Label = []
            branch(b, test(), yes, no)
            follow(b, yes, lambda arm=arm: attempt(arm), after)  # type: ignore[misc]
            land(b, no)
        jump(b, after, attempt(last))
    if len(refusals) > len(arms):
        raise refusals[0]
    return land(b, after)


def loop(b: Builder, turn: Callable[[], object]) -> None:
    """Repeat `turn` until it jumps out. It is written again until its variables' types settle."""
    site, outer = b.new_site("loop"), b.loop
    try:
        b.loop = site
        while True:
            discard = b.checkpoint()
            with b.inside(site), contextlib.suppress(Unreachable):
                if not _write_loop(b, site, turn):
                    discard()
                    continue
            return
    finally:
        b.loop = outer


def _write_loop(b: Builder, site: Site, turn: Callable[[], object]) -> bool:
    kinds: dict[Variable, Type] = {}
    for variable in site.carried.keys() & b.variables.keys():
        _carry(b, site, variable, b.variables[variable].type, b.types.join)
    for variable, kind in site.carried.items():
        if kind is None:
            b.variables.pop(variable, None)
        elif variable in b.variables:
            kinds[variable] = kind
            memory.escape(b, kind)
    arrivals = [(_converted(b, map(b.variables.__getitem__, kinds), kinds.values()), b.block.name)]
    head = b.new_block()
    b.do(f"br label %{head.name}")
    b.block, values = head, _new_values(b, kinds.values())
    b.variables.update(zip(kinds, map(memory.simplified, values), strict=True))
    before = dict(b.variables)
    with contextlib.suppress(Unreachable):
        turn()
        is_settled = True
        for variable, value in before.items():
            if (now := b.variables.get(variable)) is not value:
                site.carried.setdefault(variable, value.type)
                _carry(b, site, variable, now.type if now else None, b.types.widen)
                is_settled &= variable in kinds and site.carried[variable] == kinds[variable]
        if not is_settled:
            return False
        again = _converted(b, [b.variables[variable] for variable in kinds], kinds.values())
        arrivals.append((again, b.block.name))
        b.do(f"br label %{head.name}")
    head.lines[:0] = _phis(b, values, arrivals)
    return True


def _carry(
    b: Builder, site: Site, variable: Variable, kind: Type | None, join: Callable[..., Type]
) -> None:
    known, site.carried[variable] = site.carried[variable], None
    if known and kind:
        with contextlib.suppress(Refusal):
            site.carried[variable] = join(known, kind)


def count_up(
    b: Builder, limit: Callable[[], str], most: int, body: Callable[[Value], object]
) -> None:
    """Run `body` on 0, 1, 2... while that is below `limit`, which is at most `most`."""
    if most <= 0:
        return
    counter = b.stack_space(8)
    b.do(f"store i64 0, ptr {counter}")
    done: Label = []

    def turn() -> None:
        index = b.emit(f"load i64, ptr {counter}")
        more: Label = []
        branch(b, b.emit(f"icmp slt i64 {index}, {limit()}"), more, done)
        land(b, more)
        b.do(f"store i64 {b.emit(f'add nuw nsw i64 {index}, 1')}, ptr {counter}")
        body(Value(Int(0, most - 1), index))

    loop(b, turn)
    land(b, done)


def burn_fuel(b: Builder, amount: str = "1") -> None:
    """Count work, so that an endless loop ends and a search knows when to pause."""
    if b.program.is_guarded:
        address = b.context("fuel")
        left = b.emit(f"sub i64 {b.emit(f'load i64, ptr {address}')}, {amount}")
        b.do(f"store i64 {left}, ptr {address}")
        b.guard(b.emit(f"icmp sgt i64 {left}, 0"), NO_FUEL)


def by_variant(b: Builder, value: Value, then: Callable[[Value], Value | None]) -> Value:
    """Branch on a union's tag, and go on with the variant that it holds."""
    if not isinstance(value.type, Union):
        return then(value) or const(None)
    kinds, tag = value.type.variants, value.register

    def arm(kind: Type, variant: Value) -> tuple[Callable[[], str], Arm]:
        return lambda: b.emit(f"icmp eq i64 {tag}, {b.layout.tag(kind)}"), lambda: then(variant)

    arms = list(map(arm, kinds, memory.pieces_of(b, kinds, value.registers[1:])))
    return cases(b, arms[:-1], arms[-1][1])
