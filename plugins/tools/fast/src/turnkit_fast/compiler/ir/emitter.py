"""The lower half of the `Builder`: appends LLVM instructions to the blocks of one function."""

from __future__ import annotations

from turnkit_fast.compiler.ir.frames import Block, Variables
from turnkit_fast.compiler.ir.program import Program
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.runtime import offset_of
from turnkit_fast.compiler.typesystem.types import Type

LIKELY = '!prof !{!"branch_weights", i32 2000, i32 1}'
"""Tells LLVM that a branch nearly always goes to its first label."""
_VARIABLES_PER_UNIT_OF_WORK = 8


class Emitter:
    """The basic blocks of one function, and the values of the variables at the current point."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.types = program.types
        self.layout = program.layout
        self.spend = program.effort.spend
        self.variables: Variables = {}
        self.blocks: list[Block] = []
        self.block = self.new_block()
        """The block that instructions are added to."""
        self.stack: dict[str, int] = {}
        """The bytes of stack space behind each register that `stack_space` gave."""
        self._register_count = 0

    def new_register(self) -> str:
        """Return a name that no register of this function has yet."""
        self._register_count += 1
        self.spend(1)
        return f"%v{self._register_count}"

    def new_value(self, kind: Type) -> Value:
        """Return a value in new registers, for a parameter or a phi node to fill."""
        return Value(kind, *[self.new_register() for _ in self.layout.slots(kind)])

    def new_block(self) -> Block:
        """Add an empty block. The current block stays the same."""
        # An edge to the block has a copy of the variables, which is work too.
        self.spend(1 + len(self.variables) // _VARIABLES_PER_UNIT_OF_WORK)
        block = Block(f"b{len(self.blocks)}")
        self.blocks.append(block)
        return block

    def lines_since(self, first_block: int) -> int:
        """Return the number of instructions in the blocks from this index on."""
        return sum(len(block.lines) for block in self.blocks[first_block:])

    def emit(self, instruction: str) -> str:
        """Emit an instruction, and return the register that holds its result."""
        register = self.new_register()
        self.block.lines.append(f"{register} = {instruction}")
        return register

    def emit_void(self, instruction: str) -> None:
        """Emit an instruction that has no result."""
        self.block.lines.append(instruction)

    def goto(self, target: Block) -> None:
        """End the current block with a jump."""
        self.block.lines.append(f"br label %{target.name}")

    def load(self, llvm_type: str, address: str) -> str:
        """Emit a read from memory, and return the register that holds the value."""
        return self.emit(f"load {llvm_type}, ptr {address}")

    def store(self, llvm_type: str, operand: int | str, address: str) -> None:
        """Emit a write to memory."""
        self.block.lines.append(f"store {llvm_type} {operand}, ptr {address}")

    def stack_space(self, size: int) -> str:
        """Return the address of `size` bytes in the function's stack frame."""
        register = self.new_register()
        self.stack[register] = size
        return register

    def offset(self, address: str, count: int | str, size: int = 1) -> str:
        """Return the address that lies `count` items of `size` bytes further on."""
        if count == 0:
            return address
        return self.emit(f"getelementptr [{size} x i8], ptr {address}, i64 {count}")

    def context_field(self, name: str) -> str:
        """Return the address of a field of the running thread's `Context`."""
        return self.offset("%context", offset_of(name))

    def call_external(self, result_type: str, name: str, *arguments: str) -> str:
        """Call one of LLVM's or the C library's functions. Each argument begins with its type."""
        argument_types = ", ".join(argument.split()[0] for argument in arguments)
        declaration = f"declare {result_type} @{name}({argument_types})"
        if not name.startswith("llvm."):
            declaration += " nobuiltin nounwind"  # LLVM must not put in a version of its own.
        self.program.declarations[name] = declaration
        call = f"call {result_type} @{name}({', '.join(arguments)})"
        if result_type == "void":
            self.emit_void(call)
            return ""
        return self.emit(call)
