"""The values that the compiler works with: a type, and the LLVM registers that hold the rest."""

from __future__ import annotations

from typing import Any

from turnkit_fast.compiler.typesystem.types import BOOL, Const


class Value:
    """A value of the running program: its type, and the registers that hold it."""

    __slots__ = ("origin", "registers", "type")

    def __init__(self, kind: Any, *registers: str) -> None:
        self.type: Any = kind
        self.registers = registers
        self.origin: tuple[Value, str | None] | None = None
        """The tuple or record that it is from, and its index; or None, for a view of the whole.
        That is all that is known of an immutable value's identity."""

    @property
    def register(self) -> str:
        return self.registers[0]

    @property
    def is_const(self) -> bool:
        return isinstance(self.type, Const)

    @property
    def constant(self) -> Any:
        return self.type.value

    def holds(self, constant: object) -> bool:
        return self.is_const and self.constant is constant


def const(value: Any) -> Value:
    return Value(Const(value))


def boolean(test: str) -> Value:
    return const(test == "true") if test in ("true", "false") else Value(BOOL, test)


NONE = const(None)
