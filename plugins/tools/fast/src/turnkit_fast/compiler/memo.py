"""`functools.cache`. Compiled code calls the helper itself, which gives the same if it is pure.

A recursive helper needs its cache to be quick, so its results are kept in a table of fixed size.
"""

from __future__ import annotations

from typing import Any

from turnkit_fast.compiler import calls, flow, folding, functions, memory, records
from turnkit_fast.compiler.builder import Builder, Value, const
from turnkit_fast.compiler.context import MEMO_HALF, MEMO_SLOTS
from turnkit_fast.compiler.library import builtins, sets
from turnkit_fast.compiler.source import code_of
from turnkit_fast.compiler.types import ITEM, NEVER, Object, is_flat, walk


def call(b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    helper, values = cached.__wrapped__, [*arguments, *keywords.values()]

    held = (part for value in values for part in walk(value.type) if isinstance(part, Object))
    if any(part.cls is not sets.FrozenSet for part in held):
        raise b.refusal("a cache on something that can change can't be compiled")
    if records.is_written(helper) and code_of(helper).is_generator:
        raise b.refusal("a cached generator can't be compiled")

    def compute() -> Value:
        return calls.call(b, const(helper), arguments, keywords)

    def ask(*given: Any) -> Any:
        count = len(arguments)
        return cached(*given[:count], **dict(zip(keywords, given[count:], strict=True)))

    is_outermost = all(a.frame.code.function is not helper for a in b.activation.chain())
    if is_outermost and all(v.is_const and not functions.transients(v) for v in values):
        discard = b.checkpoint(keep_assumptions=True)
        compute()  # That it compiles shows that it is pure, so Python's own cache may be asked.
        discard()
        if result := folding.folded(b, ask, values, picks=True):
            return result
    is_recursive = records.is_written(helper) and b.flag(
        b.program.functions[code_of(helper)], functions.RECURSIVE
    )
    result = _memoized(b, (cached, *keywords), values, compute) if is_recursive else compute()
    calls.library(b, builtins.freeze, result)  # In Python, all callers get the very same object.
    return result


def _memoized(b: Builder, name: object, values: list[Value], compute: flow.Arm) -> Value:
    """A slot holds a number for the helper, the arguments, and in its second half the result."""
    key = memory.record(values)
    kind = b.types.lift(key.type)
    facts = b.program.functions[name, kind]
    result = b.fact(facts, ITEM)

    def compute_and_learn() -> Value:
        value = compute()
        assert value
        b.types.learn(facts, ITEM, value.type)
        return value

    fits = all(is_flat(each) and b.layout.size(each) <= MEMO_HALF - 8 for each in (kind, result))
    if result is NEVER or not fits:
        return compute_and_learn()
    wanted, bits = b.stack_space(MEMO_HALF), 8 * MEMO_HALF
    memory.clear(b, wanted, MEMO_HALF)
    b.do(f"store i64 {list(b.program.functions.values()).index(facts) + 1}, ptr {wanted}")
    memory.store(b, kind, b.offset(wanted, 8), key)
    hashed = "0"
    for offset in range(0, 8 + b.layout.size(kind), 8):
        word = b.emit(f"load i64, ptr {b.offset(wanted, offset)}")
        hashed = b.emit(f"mul i64 {b.emit(f'xor i64 {hashed}, {word}')}, {-0x61C8864680B583EB}")
    index = b.emit(f"lshr i64 {hashed}, {65 - MEMO_SLOTS.bit_length()}")
    slot = b.offset(b.emit(f"load ptr, ptr {b.context('memo')}"), index, 2 * MEMO_HALF)
    keys = [b.emit(f"load i{bits}, ptr {address}, align 1") for address in (wanted, slot)]

    def miss() -> Value:
        # A result that went through a set isn't kept, or it would not be tried in other orders.
        earlier = b.emit(f"load i64, ptr {b.context('set_place')}")
        b.do(f"store i64 0, ptr {b.context('set_place')}")
        value = compute_and_learn()
        place = b.emit(f"load i64, ptr {b.context('set_place')}")

        def keep() -> None:
            b.do(f"store i64 {earlier}, ptr {b.context('set_place')}")
            memory.store(b, result, b.offset(slot, MEMO_HALF), value)
            memory.copy(b, slot, wanted, MEMO_HALF)

        flow.choose(b, b.emit(f"icmp eq i64 {place}, 0"), keep)
        return value

    is_hit = b.emit(f"icmp eq i{bits} {keys[0]}, {keys[1]}")
    return flow.choose(b, is_hit, lambda: memory.load(b, result, b.offset(slot, MEMO_HALF)), miss)
