"""The ctypes structures and arrays that hold the searches' tables; and calls between modules."""

import ctypes
from typing import Any, NamedTuple

from turnkit_fast.compiler.codegen import (
    calling_convention,
    conditions,
    dispatch,
    floats,
    integers,
    memory,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, is_real_number
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.layout import int_slot
from turnkit_fast.compiler.typesystem.types import BOOL, FLOAT, WORD, Array, Int, Struct

_WORD_BYTES = 8


class _Place(NamedTuple):
    """A field of a structure, or an item of an array."""

    ctype: Any
    address: str


def has_field(kind: Struct, name: str) -> bool:
    """Does the structure, or one of its bases, declare this field?"""
    return name in _field_types(kind.cls)


def get_field(b: Builder, value: Value, name: str) -> Value:
    """Emit `value.name`."""
    return _load(b, _field(b, value, name))


def set_field(b: Builder, value: Value, name: str, content: Value) -> None:
    """Emit `value.name = content`."""
    place = _field(b, value, name)
    dispatch.by_class(b, content, lambda one: _store(b, place, one))


def get_item(b: Builder, array: Value, index: Value) -> Value:
    """Emit `array[index]`."""
    return _load(b, _item(b, array, index))


def set_item(b: Builder, array: Value, index: Value, content: Value) -> None:
    """Emit `array[index] = content`."""
    place = _item(b, array, index)
    dispatch.by_class(b, content, lambda one: _store(b, place, one))


def length_operand(array: Value) -> str:
    """Return an array's length, as a literal if it is fixed."""
    return str(array.type.length) if array.type.length else array.length_register


def _field_types(cls: Any) -> dict[str, Any]:
    return dict(field for base in cls.__mro__ for field in vars(base).get("_fields_", ()))


def _field(b: Builder, value: Value, name: str) -> _Place:
    cls = value.type.cls
    return _Place(_field_types(cls)[name], b.offset(value.register, getattr(cls, name).offset))


def _item(b: Builder, array: Value, index: Value) -> _Place:
    """Return the place of an item, after a bounds check. A negative index fails it."""
    number = integers.checked_register(b, index, WORD, ERROR)
    b.guard(b.emit(f"icmp ult i64 {number}, {length_operand(array)}"), ERROR)
    ctype = array.type.item
    return _Place(ctype, b.offset(array.register, number, ctypes.sizeof(ctype)))


def _interval_of(ctype: Any) -> Int:
    """Return the ints that a ctypes integer holds."""
    bits = 8 * ctypes.sizeof(ctype)
    is_signed = ctype(-1).value < 0
    return integers.signed(bits) if is_signed else Int(0, 2**bits - 1)


def _load(b: Builder, place: _Place) -> Value:
    """Read a number. A structure or an array isn't copied, just as in ctypes."""
    ctype, address = place
    if issubclass(ctype, ctypes.Structure):
        return Value(Struct(ctype), address)
    if issubclass(ctype, ctypes.Array):
        return Value(Array(ctype._type_, ctype._length_), address, str(ctype._length_))
    if ctype is ctypes.c_float:
        single = b.load("float", address)
        return Value(FLOAT, b.emit(f"fpext float {single} to double"))
    if ctype is ctypes.c_double:
        return memory.load(b, FLOAT, address)
    if ctype is ctypes.c_bool:
        return memory.load(b, BOOL, address)
    return memory.load(b, _interval_of(ctype), address)


def _store(b: Builder, place: _Place, value: Value) -> None:
    """Write a value of one class. An int that is too large wraps around, just as in ctypes."""
    ctype, address = place
    if issubclass(ctype, ctypes.Structure | ctypes.Array):
        memory.copy(b, address, value.register, ctypes.sizeof(ctype))
    elif ctype is ctypes.c_bool:
        memory.store(b, BOOL, address, Value(BOOL, conditions.truth(b, value)))
    elif ctype is ctypes.c_double:
        b.store("double", floats.as_float(b, _as_real_number(b, value)), address)
    elif ctype is ctypes.c_float:
        double = floats.as_float(b, _as_real_number(b, value))
        b.store("float", b.emit(f"fptrunc double {double} to float"), address)
    else:
        number = _as_real_number(b, value)
        if floats.is_float(number):
            b.fail(ERROR)
        register = integers.resized(b, integers.as_int(b, number), WORD)
        slot = int_slot(_interval_of(ctype))._replace(register="i64")
        memory.store_slot(b, slot, address, register)


def _as_real_number(b: Builder, value: Value) -> Value:
    """Return the value as an int, a bool or a float. For anything else, a guard fails."""
    value = symbols.unwrap_enum(b, value)
    if record_classes.is_number(class_of(value)):
        return b.call(const(float), [value])
    if not is_real_number(value):
        b.fail(ERROR)
    return value


def call_routine(b: Builder, routine: Value, arguments: list[Value]) -> Value:
    """Call an entry point of another module. The arguments and the result go through memory."""
    signature = routine.type
    operands = []
    for argument, kind in zip(arguments, signature.parameters, strict=True):
        operands += calling_convention.typed_operands(b, b.convert(argument, kind))
    words = b.stack_space(_WORD_BYTES * (len(operands) + 1))
    for index, operand in enumerate(operands):
        b.emit_void(f"store {operand}, ptr {b.offset(words, _WORD_BYTES * index)}")
    has_succeeded = b.emit(f"call i1 {routine.register}(ptr %context, ptr {words})")
    b.guard(has_succeeded, calling_convention.PASSED_ON)
    return memory.load(b, signature.result, words)
