"""Dynamic dispatch: branches on what a value turns out to be, if its type allows several things.

Each function takes `then`, which emits the code for one case. It is called once for each case,
with the value narrowed to that case. So `then` always knows the class that it is dealing with.
"""

from collections.abc import Callable, Iterable

from turnkit_fast.compiler.codegen import flow, records, symbols
from turnkit_fast.compiler.codegen.flow import Case
from turnkit_fast.compiler.codegen.value_classes import is_mixed
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, simplified
from turnkit_fast.compiler.typesystem.type_operations import union_of
from turnkit_fast.compiler.typesystem.types import Const, Symbol, Type, Union

Then = Callable[[Value], Value | None]


def by_variant(b: Builder, value: Value, then: Then) -> Value:
    """Branch on a union's tag, and go on with the variant that it holds."""
    tag, *registers = value.registers
    kinds = value.type.variants

    def case(kind: Type, variant: Value) -> Case:
        return Case(
            test=lambda: b.emit(f"icmp eq i64 {tag}, {b.layout.tag(kind)}"),
            arm=lambda: then(variant),
        )

    *cases, last = map(case, kinds, records.split(b, kinds, registers))
    return flow.speculative_switch(b, cases, last.arm)


def by_class(b: Builder, value: Value, then: Then) -> Value:
    """Branch on the value's class, and go on with a value of one class in each branch."""
    if not is_mixed(value):
        return then(value) or NONE
    if isinstance(value.type, Union):
        return by_variant(b, value, lambda variant: by_class(b, variant, then))
    groups: dict[type, set[Const]] = {}
    for choice in b.layout.choices(value.type):
        groups.setdefault(type(choice.value), set()).add(choice)
    return by_group(b, value, map(frozenset, groups.values()), then)


def by_classes(b: Builder, values: list[Value], then: Callable[..., Value | None]) -> Value:
    """Branch on the classes of several values, and call `then` with each combination."""
    for index, value in enumerate(values):
        if is_mixed(value):
            before, after = values[:index], values[index + 1 :]
            break
    else:
        return then(*values) or NONE
    return by_class(b, value, lambda one: by_classes(b, [*before, one, *after], then))


def by_constant(b: Builder, symbol: Value, then: Then) -> Value:
    """Branch on which constant a symbol is."""
    if simplified(symbol).is_const:
        return then(simplified(symbol)) or NONE
    groups = [frozenset([choice]) for choice in b.layout.choices(symbol.type)]
    return by_group(b, symbol, groups, then)


def by_group(b: Builder, symbol: Value, groups: Iterable[frozenset[Const]], then: Then) -> Value:
    """Branch on which group of choices a symbol is in. Together they must hold all its choices."""

    def case(group: frozenset[Const]) -> Case:
        narrowed = simplified(Value(Symbol(group), symbol.register))
        return Case(test=lambda: symbols.is_among(b, symbol, group), arm=lambda: then(narrowed))

    *cases, last = [case(group) for group in groups if group]
    if not cases:
        return last.arm() or NONE
    return flow.speculative_switch(b, cases, last.arm)


def without(value: Value, constant: object) -> Value:
    """Type narrowing: return the value, which is known not to be this constant."""
    kind = value.type
    ruled_out = frozenset([Const(constant)])
    if isinstance(kind, Symbol) and ruled_out < kind.choices:
        return simplified(Value(Symbol(kind.choices - ruled_out), value.register))
    if isinstance(kind, Union) and Symbol(ruled_out) in kind.variants:
        # A symbol with one choice has no register. So at most the tag goes.
        rest = union_of([variant for variant in kind.variants if variant != Symbol(ruled_out)])
        registers = value.registers if isinstance(rest, Union) else value.registers[1:]
        return simplified(Value(rest, *registers))
    return value
