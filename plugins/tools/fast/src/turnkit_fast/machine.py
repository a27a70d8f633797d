"""The few machine-level operations that numba's Python lacks. Addresses are plain integers."""

# mypy: disable-error-code="untyped-decorator"

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.cpython import listobj
from numba.extending import intrinsic, overload_method

F = TypeVar("F", bound=Callable[..., Any])

word: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""Widens a number to 64 bits."""

WORD = types.int64
RULE = WORD(WORD, WORD, WORD, WORD)
"""The signature of every compiled entry into a game's rules."""


def inlined(function: F) -> F:
    """A helper for kernels. It may not allocate, and so need not count references to arrays."""
    helper: F = numba.njit(function, error_model="numpy", forceinline=True, _nrt=False)
    return helper


def _pointer_to(kind: Any) -> Any:
    @intrinsic
    def pointer(_: Any, address: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return types.CPointer(kind)(WORD), build

    return pointer


words = _pointer_to(WORD)
floats = _pointer_to(types.float64)


@intrinsic
def call(_: Any, rule: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """Call the compiled rule at an address. An exception in it is passed on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(WORD, RULE.args).as_pointer()
        target = builder.inttoptr(arguments[0], kind)
        status, result = convention.call_function(builder, target, WORD, RULE.args, arguments[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return WORD(WORD, *RULE.args), build


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start fetching memory that will be read soon."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        builder.call(function, [pointer, flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.none(WORD), build


@intrinsic
def unwrap(_: Any, optional: Any) -> Any:
    """The value of an optional that is known not to be None."""
    kind = getattr(optional, "type", optional)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = context.cast(builder, arguments[0], optional, kind)
        context.nrt.incref(builder, kind, value)
        return value

    return kind(optional), build


@contextlib.contextmanager
def roomy_lists() -> Iterator[None]:
    """While this holds, numba compiles `[]` with room for a few items.

    Most calls of `moves` then allocate once instead of twice. With more room than seven, numba
    would shrink the list again at the first append.
    """
    original = listobj.build_list

    def build(context: Any, builder: Any, kind: Any, items: Any) -> Any:
        if items:
            return original(context, builder, kind, items)
        return listobj.ListInstance.allocate(context, builder, kind, 7).value

    listobj.build_list = build
    try:
        yield
    finally:
        listobj.build_list = original


def loader(kind: Any) -> Any:
    """An intrinsic that reads a number, tuple or struct from consecutive words."""

    @intrinsic
    def load(_: Any, address: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def read(kind: Any, offset: int) -> tuple[Any, int]:
                if isinstance(kind, types.Number | types.Boolean):
                    stored = types.float64 if isinstance(kind, types.Float) else WORD
                    where = builder.add(arguments[0], ir.IntType(64)(8 * offset))
                    pointer = builder.inttoptr(where, context.get_value_type(stored).as_pointer())
                    return context.cast(builder, builder.load(pointer), stored, kind), offset + 1
                value = context.get_constant_undef(kind)
                for index, member in enumerate(kind.types):
                    item, offset = read(member, offset)
                    value = builder.insert_value(value, item, index)
                return value, offset

            return read(kind, 0)[0]

        return kind(WORD), build

    return load


def storer(width: int, what: str) -> Any:
    """An intrinsic that writes an int, or a flat tuple of exactly `width` ints."""

    @intrinsic
    def store(_: Any, address: Any, value: Any) -> Any:
        kinds = list(value.types) if isinstance(value, types.BaseTuple) else [value]
        whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds)
        if len(kinds) != width or not whole:
            raise TypingError(f"every {what} must be {width} int(s), as at the start, not {value}")

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            is_tuple = isinstance(value, types.BaseTuple)
            items = cgutils.unpack_tuple(builder, arguments[1]) if is_tuple else [arguments[1]]
            base = builder.inttoptr(arguments[0], ir.IntType(64).as_pointer())
            for index, (item, kind) in enumerate(zip(items, kinds, strict=True)):
                builder.store(
                    context.cast(builder, item, kind, WORD), cgutils.gep(builder, base, index)
                )
            return context.get_dummy_value()

        return types.none(WORD, value), build

    return store


@intrinsic
def _ones(_: Any, number: Any) -> Any:
    return WORD(WORD), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@intrinsic
def leading_zeros(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], cgutils.false_bit)

    return WORD(WORD), build


@overload_method(types.Integer, "bit_count", strict=False)
def _bit_count(number: Any) -> Any:
    return lambda number: _ones(abs(number))


@overload_method(types.Integer, "bit_length", strict=False)
def _bit_length(number: Any) -> Any:
    return lambda number: 64 - leading_zeros(abs(number))


@inlined
def mix(hashed: int, more: int) -> int:
    """Fold one more word into a hash. Its high bits depend on every bit so far."""
    hashed = (hashed ^ more) * -0x61C8864680B583EB
    return (hashed ^ (hashed >> 32 & 0xFFFFFFFF)) * -0x40A7B892E31B1A47


@inlined
def scaled(hashed: int, size: int) -> int:
    """A hash as an index below `size`, which is less than 2**31."""
    return (hashed >> 32 & 0xFFFFFFFF) * size >> 32


@inlined
def draw(generator: int) -> int:
    """The next 64 random bits from the one-word generator at that address."""
    counter = words(generator)
    counter[0] += 0x2545F4914F6CDD1D
    return mix(counter[0] >> 29, counter[0])


@inlined
def fraction(bits: int) -> float:
    """Random bits as a number from 0 up to 1."""
    return (bits >> 11 & (1 << 53) - 1) / (1 << 53)
