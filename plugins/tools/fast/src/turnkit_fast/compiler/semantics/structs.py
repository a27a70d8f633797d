"""The ctypes structures and arrays that hold the searches' tables; and calls between programs."""

import ctypes
from typing import Any

from turnkit_fast.compiler.codegen import (
    calling_convention,
    conditions,
    floats,
    integers,
    memory,
    symbols,
)
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.layout import int_slot
from turnkit_fast.compiler.typesystem.types import BOOL, FLOAT, WORD, Array, Int, Struct


def has_field(kind: Struct, name: str) -> bool:
    return name in _fields(kind.cls)


def _fields(cls: Any) -> dict[str, Any]:
    return dict(field for base in cls.__mro__ for field in vars(base).get("_fields_", ()))


def _field(b: Builder, value: Value, name: str) -> tuple[Any, str]:
    cls = value.type.cls
    return _fields(cls)[name], b.offset(value.register, getattr(cls, name).offset)


def _item(b: Builder, array: Value, index: Value) -> tuple[Any, str]:
    place = integers.confined(b, index, WORD, ERROR)
    b.guard(b.emit(f"icmp ult i64 {place}, {array.type.length or array.registers[1]}"), ERROR)
    return array.type.item, b.offset(array.register, place, ctypes.sizeof(array.type.item))


def get_field(b: Builder, value: Value, name: str) -> Value:
    return _load(b, *_field(b, value, name))


def set_field(b: Builder, value: Value, name: str, content: Value) -> None:
    _store(b, *_field(b, value, name), content)


def get_item(b: Builder, array: Value, index: Value) -> Value:
    return _load(b, *_item(b, array, index))


def set_item(b: Builder, array: Value, index: Value, content: Value) -> None:
    _store(b, *_item(b, array, index), content)


def _bounds(ctype: Any) -> Int:
    bits = 8 * ctypes.sizeof(ctype)
    return integers.signed(bits) if ctype(-1).value < 0 else Int(0, 2**bits - 1)


def _load(b: Builder, ctype: Any, address: str) -> Value:
    if issubclass(ctype, ctypes.Structure):
        return Value(Struct(ctype), address)
    if issubclass(ctype, ctypes.Array):
        return Value(Array(ctype._type_, ctype._length_), address, str(ctype._length_))
    if ctype is ctypes.c_float:
        return Value(FLOAT, b.emit(f"fpext float {b.emit(f'load float, ptr {address}')} to double"))
    kinds = {ctypes.c_double: FLOAT, ctypes.c_bool: BOOL}
    return memory.load(b, kinds.get(ctype) or _bounds(ctype), address)


def _store(b: Builder, ctype: Any, address: str, content: Value) -> None:
    def store(value: Value) -> None:
        if issubclass(ctype, ctypes.Structure | ctypes.Array):
            memory.copy(b, address, value.register, ctypes.sizeof(ctype))
        elif ctype is ctypes.c_bool:
            memory.store(b, BOOL, address, Value(BOOL, conditions.truth(b, value)))
        elif ctype in (ctypes.c_double, ctypes.c_float):
            operand = f"double {floats.as_float(b, _number(b, value))}"
            if ctype is ctypes.c_float:
                operand = f"float {b.emit(f'fptrunc {operand} to float')}"
            b.do(f"store {operand}, ptr {address}")
        else:
            whole = _number(b, value)
            if floats.is_float(whole):
                b.fail(ERROR)
            register = integers.resized(b, integers.as_int(b, whole), WORD)
            memory.store_slot(
                b, int_slot(_bounds(ctype))._replace(register="i64"), address, register
            )

    symbols.by_class(b, content, store)


def _number(b: Builder, value: Value) -> Value:
    value = symbols.demoted(b, value)
    if record_classes.is_number(symbols.class_of(value)):
        return b.call(const(float), [value])
    if symbols.class_of(value) not in (int, bool, float):
        b.fail(ERROR)
    return value


def call(b: Builder, routine: Value, arguments: list[Value]) -> Value:
    """Call an entry of another program. Its arguments, and then its result, go through memory."""
    signature = routine.type
    pairs = zip(arguments, signature.parameters, strict=True)
    operands = [each for pair in pairs for each in calling_convention.typed(b, b.convert(*pair))]
    words = b.stack_space(8 * len(operands) + 8)
    for index, operand in enumerate(operands):
        b.do(f"store {operand}, ptr {b.offset(words, 8 * index)}")
    b.guard(
        b.emit(f"call i1 {routine.register}(ptr %context, ptr {words})"),
        calling_convention.PASSED_ON,
    )
    return memory.load(b, signature.result, words)
