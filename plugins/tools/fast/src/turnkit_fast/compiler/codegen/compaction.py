"""Stream compaction: picks the members out of a set's slots, eight at a time and without a branch.

One vector instruction compares a group of eight codes with a limit, and gives a bit for each. Those
bits choose a row of a table, which says how to shuffle the wanted codes to the group's front. The
whole group is then written, and the next group overwrites the codes that were not wanted.
"""

import functools

from turnkit_fast.compiler.codegen import constants, loops, memory, sequences
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.constant_types import CODE, TABLE_SIZE
from turnkit_fast.compiler.typesystem.types import Int, Seq

_GROUP = 8
"""The codes in one vector. The size of every table is a multiple of this."""
_CODES = f"<{_GROUP} x i16>"
_PLACES = f"<{_GROUP} x i8>"


def above(b: Builder, codes: Value, limit: int) -> Value:
    """Return a tuple of those codes of a table that are greater than the limit, in their order."""
    code_size = b.layout.size(CODE)
    total = sequences.count_of(codes)
    groups = b.emit(f"udiv i64 {total}, {_GROUP}")
    result = memory.allocate(b, memory.bytes_for(b, total, code_size))
    counter = b.stack_space(8)
    b.store("i64", 0, counter)

    def write_group(index: Value) -> None:
        source = b.offset(codes.register, index.register, _GROUP * code_size)
        group = b.emit(f"load {_CODES}, ptr {source}, align 1")
        wanted = _bits_above(b, group, limit)
        count = b.load("i64", counter)
        target = b.offset(result, count, code_size)
        b.emit_void(f"store {_CODES} {_shuffled(b, group, wanted)}, ptr {target}, align 1")
        added = b.call_external("i64", "llvm.ctpop.i64", f"i64 {wanted}")
        b.store("i64", b.emit(f"add i64 {count}, {added}"), counter)

    loops.count_up(b, lambda: groups, TABLE_SIZE.high // _GROUP, write_group)
    return Value(Seq(tuple, CODE, Int(0, TABLE_SIZE.high)), result, b.load("i64", counter))


def _bits_above(b: Builder, group: str, limit: int) -> str:
    """Return a word in which bit n says whether the group's code n is greater than the limit."""
    limits = ", ".join([f"i16 {limit}"] * _GROUP)
    tests = b.emit(f"icmp ugt {_CODES} {group}, <{limits}>")
    bits = b.emit(f"bitcast <{_GROUP} x i1> {tests} to i{_GROUP}")
    return b.emit(f"zext i{_GROUP} {bits} to i64")


def _shuffled(b: Builder, group: str, wanted: str) -> str:
    """Return the group with the wanted codes first. LLVM makes one shuffle of these steps."""
    row = b.offset(constants.raw_bytes(b, _shuffles()), wanted, _GROUP)
    narrow_places = b.emit(f"load {_PLACES}, ptr {row}, align 1")
    places = b.emit(f"zext {_PLACES} {narrow_places} to {_CODES}")
    result = "poison"  # LLVM's word for a vector with nothing in it yet.
    for lane in range(_GROUP):
        place = b.emit(f"extractelement {_CODES} {places}, i64 {lane}")
        code = b.emit(f"extractelement {_CODES} {group}, i16 {place}")
        result = b.emit(f"insertelement {_CODES} {result}, i16 {code}, i64 {lane}")
    return result


@functools.cache
def _shuffles() -> bytes:
    """Return a row for each pattern of bits: the places of its set bits, and then zeros."""
    rows = []
    for bits in range(2**_GROUP):
        places = [place for place in range(_GROUP) if bits & (1 << place)]
        rows.append(bytes(places).ljust(_GROUP, b"\0"))
    return b"".join(rows)
