"""Phi nodes: how a variable gets its value at a point where several paths meet.

Each register is assigned only once. So where paths meet, a `phi` instruction makes a new register,
which takes its value from whichever block control came from:

    %v9 = phi i64 [%v3, %b1], [%v7, %b2]
"""

from collections.abc import Iterable
from typing import NamedTuple

from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Block
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import Type


class Arrival(NamedTuple):
    """One path to a meeting point: the registers that it brings, and the block that it is from."""

    registers: list[str]
    block: Block


def arrive(b: Builder, values: Iterable[Value], kinds: Iterable[Type]) -> Arrival:
    """Convert the values on the current path to the types that they have at the meeting point."""
    registers: list[str] = []
    for value, kind in zip(values, kinds, strict=True):
        registers += b.convert(value, kind).registers
    return Arrival(registers, b.block)


def instructions(b: Builder, values: list[Value], arrivals: list[Arrival]) -> list[str]:
    """Return a `phi` instruction for each register of these values."""
    registers = [register for value in values for register in value.registers]
    slots = [slot for value in values for slot in b.layout.slots(value.type)]
    lines = []
    for index, (register, slot) in enumerate(zip(registers, slots, strict=True)):
        sources = [f"[{each.registers[index]}, %{each.block.name}]" for each in arrivals]
        lines.append(f"{register} = phi {slot.register} {', '.join(sources)}")
    return lines
