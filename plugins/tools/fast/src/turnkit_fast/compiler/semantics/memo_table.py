"""Memoization at run time: a direct-mapped hash table for the results of recursive helpers.

Each key has just one slot, where it replaces whatever was there. The first half of a slot is the
key: a word that numbers the helper, and then the arguments. The second half is the result.
"""

from collections.abc import Callable

from turnkit_fast.compiler.codegen import flow, memory, records
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.runtime import MEMO_HALF, MEMO_SLOTS
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.type_operations import is_flat
from turnkit_fast.compiler.typesystem.types import NEVER, Type

_NUMBER_BYTES = 8
_FIBONACCI_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64
"""2**64 divided by the golden ratio, as a signed word."""
_INDEX_BITS = MEMO_SLOTS.bit_length() - 1


def memoized(
    b: Builder, helper: object, arguments: list[Value], compute: Callable[[], Value]
) -> Value:
    """Emit a lookup of these arguments, and on a miss the code of `compute`. Returns the result."""
    key = records.make(arguments)
    key_type = b.types.lift(key.type)
    site_types = b.program.global_sites[helper, key_type]
    result_type = b.assume(site_types, ITEM)

    def compute_and_learn() -> Value:
        value = compute()
        b.types.learn(site_types, ITEM, value.type)
        return value

    fits = _fits_in_slot(b, key_type) and _fits_in_slot(b, result_type)
    if result_type is NEVER or not fits:  # The first pass only learns the result's type.
        return compute_and_learn()

    wanted = b.stack_space(MEMO_HALF)
    memory.clear(b, wanted, MEMO_HALF)
    helper_number = 1 + list(b.program.global_sites.values()).index(site_types)  # 0 means empty.
    b.store("i64", helper_number, wanted)
    memory.store(b, key_type, b.offset(wanted, _NUMBER_BYTES), key)
    slot = _slot_for(b, wanted, _NUMBER_BYTES + b.layout.size(key_type))

    def on_hit() -> Value:
        return memory.load(b, result_type, b.offset(slot, MEMO_HALF))

    def on_miss() -> Value:
        value = compute_and_learn()
        memory.store(b, result_type, b.offset(slot, MEMO_HALF), value)
        memory.copy(b, slot, wanted, MEMO_HALF)
        return value

    return flow.if_else(b, _have_same_key(b, wanted, slot), on_hit, on_miss)


def _fits_in_slot(b: Builder, kind: Type) -> bool:
    return is_flat(kind) and b.layout.size(kind) <= MEMO_HALF - _NUMBER_BYTES


def _slot_for(b: Builder, key: str, size: int) -> str:
    """Return the address of the slot for the `size` bytes at `key`, by Fibonacci hashing."""
    hashed = "0"
    for offset in range(0, size, 8):
        word = b.load("i64", b.offset(key, offset))
        mixed = b.emit(f"xor i64 {hashed}, {word}")
        hashed = b.emit(f"mul i64 {mixed}, {_FIBONACCI_MULTIPLIER}")
    index = b.emit(f"lshr i64 {hashed}, {64 - _INDEX_BITS}")
    table = b.load("ptr", b.context_field("memo"))
    return b.offset(table, index, 2 * MEMO_HALF)


def _have_same_key(b: Builder, one: str, other: str) -> str:
    """Return the test that two keys are equal. Each is read as one very wide int."""
    bits = 8 * MEMO_HALF
    x = b.emit(f"load i{bits}, ptr {one}, align 1")
    y = b.emit(f"load i{bits}, ptr {other}, align 1")
    return b.emit(f"icmp eq i{bits} {x}, {y}")
