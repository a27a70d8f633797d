"""The values that the compiler works with: a type, and the LLVM registers that hold the rest.

A *register* is a string: a name such as `%v7`, or a literal such as `42`. A *test* is a register of
one bit. If its outcome is known while compiling, a test is the literal `true` or `false`.
"""

from __future__ import annotations

from typing import Any

from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.typesystem.types import BOOL, Const, Int, Record, Symbol


class Value:
    """An abstract value: the type of a value of the running program, and its registers."""

    __slots__ = ("origin", "registers", "type")

    def __init__(self, kind: Any, *registers: str) -> None:
        self.type: Any = kind
        self.registers = registers
        self.origin: tuple[Value, str | None] | None = None
        """The tuple or record that the value is from, and its index there.

        The index is None if the value is a view of that whole tuple. The origin is all that is
        known of an immutable value's identity, which `is` needs.
        """

    @property
    def register(self) -> str:
        """The first register: a number, an address, or the tag of a union."""
        return self.registers[0]

    @property
    def length_register(self) -> str:
        """The register that holds the length of a `Seq` or an `Array`."""
        return self.registers[1]

    @property
    def is_const(self) -> bool:
        """Is the value known while compiling?"""
        return isinstance(self.type, Const)

    @property
    def is_const_or_symbol(self) -> bool:
        """Is the value one of a few constants, so that Python can be asked about each of them?"""
        return isinstance(self.type, (Const, Symbol))

    @property
    def constant(self) -> Any:
        """The Python value, if `is_const`."""
        return self.type.value

    def holds(self, constant: object) -> bool:
        """Is the value known to be this very object?"""
        return isinstance(self.type, Const) and self.type.value is constant


def const(value: Any) -> Value:
    """Return a value that is known while compiling. It needs no register."""
    return Value(Const(value))


NONE = const(None)


def boolean(test: str) -> Value:
    """Return a test as a value, which is a constant if the test is a literal."""
    if test in ("true", "false"):
        return const(test == "true")
    return Value(BOOL, test)


def literal_test(holds: bool) -> str:
    """Return LLVM's literal for a bool."""
    return "true" if holds else "false"


def simplified(value: Value) -> Value:
    """Return the value as a constant if its type leaves no choice, or else unchanged."""
    kind = value.type
    if isinstance(kind, Const) and type(kind.value).__hash__ is None:
        return _as_record(value)
    if isinstance(kind, Int) and kind.low == kind.high:
        return const(kind.low)
    if isinstance(kind, Symbol) and len(kind.choices) == 1:
        return Value(next(iter(kind.choices)))
    return value


def _as_record(value: Value) -> Value:
    """Return a constant array or bytearray as a record of constants, which can't be changed."""
    constant = value.constant
    if type(constant) is not bytearray and not foreign_values.is_array(constant):
        return value
    parts = tuple(map(Const, record_classes.parts(constant)))
    return Value(Record(type(constant), parts, record_classes.field_names(constant)))
