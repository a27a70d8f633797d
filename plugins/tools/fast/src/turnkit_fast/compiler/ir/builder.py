"""Writes one function's LLVM instructions, and keeps track of where in the source they are from."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn

from turnkit_fast.compiler.errors import ERROR, UNFORESEEN, GuardFailure, Refusal
from turnkit_fast.compiler.ir.frames import (
    Activation,
    Block,
    Edge,
    Site,
    Variable,
)
from turnkit_fast.compiler.ir.program import Program, Specialization
from turnkit_fast.compiler.ir.values import NONE, Value
from turnkit_fast.compiler.runtime import offset_of
from turnkit_fast.compiler.typesystem.types import BOOL, NEVER, SiteTypes, Type


class Observed(NamedTuple):
    """An exception that Python was seen to raise, or that the author's own code raises."""

    cls: type[BaseException]


Failure = GuardFailure | Observed | type[BaseException]
"""What happens when a check fails: the code stops, or Python would raise this exception."""
_DOUBTFUL = (TypeError, AttributeError, NameError, RuntimeError)
"""The compiler also comes to these when it merely lacks a method or a way of calling one.

So unless one is `Observed`, no `except` gets it. The code stops, and plain Python shows the truth.
"""
LIKELY = '!prof !{!"branch_weights", i32 2000, i32 1}'
_SLIPS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
"""What the compiler itself raises when it meets a use of Python that it doesn't provide for."""


class Unreachable(Exception):
    """Control never gets past this point, so there is nothing more to write."""


class Interpreter(NamedTuple):
    """The four steps by which the compiler recurses. The driver fills them in.

    To add two values may mean to call a method, whose statements add two values. So the lower
    layers need the upper ones, and they reach them through the builder, without importing them.
    """

    convert: Callable[[Builder, Value, Type], Value]
    call: Callable[[Builder, Value, list[Value], dict[str, Value]], Value]
    call_function: Callable[[Builder, Any, list[Value], dict[str, Value]], Value]
    execute: Callable[[Builder, list[ast.stmt]], None]


class Builder:
    def __init__(
        self,
        program: Program,
        specialization: Specialization,
        activation: Activation,
        interpreter: Interpreter,
    ) -> None:
        self.interpreter = interpreter
        self.program, self.types, self.layout = program, program.types, program.layout
        self.spend = program.effort.spend
        self.activation = self.outermost = activation
        self.variables: dict[Variable, Value] = {}
        self.loop: Site | None = None
        self.blocks: list[Block] = []
        self.block = self.new_block()
        self.stack: dict[str, int] = {}
        self.stops: dict[GuardFailure, str] = {}
        self.callees: list[Specialization] = []
        self.assumed: dict[tuple[SiteTypes, str], Type] = {}
        """The facts that the code relies on. If one of them grows, the code is written again."""
        self.changed: set[SiteTypes] = set()
        """The lists and objects that the code may change, with all that it calls."""
        self.count = 0
        self._site, self._visits = specialization.site, dict[object, int]()

    def name(self) -> str:
        self.count += 1
        self.spend(1)
        return f"%v{self.count}"

    def emit(self, instruction: str) -> str:
        """Write an instruction, and return the register that holds its result."""
        register = self.name()
        self.block.lines.append(f"{register} = {instruction}")
        return register

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def new_block(self) -> Block:
        self.spend(1 + len(self.variables) // 8)  # An edge to it has a copy of the variables.
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def stack_space(self, size: int) -> str:
        register = self.name()
        self.stack[register] = size
        return register

    def offset(self, address: str, count: int | str, size: int = 1) -> str:
        if not count:
            return address
        return self.emit(f"getelementptr [{size} x i8], ptr {address}, i64 {count}")

    def context(self, field: str) -> str:
        """The address of a field of the running thread's `Context`."""
        return self.offset("%context", offset_of(field))

    def external(self, result: str, name: str, *arguments: str) -> str:
        """Call one of LLVM's or the C library's functions. Each argument begins with its type."""
        kinds = ", ".join(argument.split()[0] for argument in arguments)
        marks = "" if name.startswith("llvm.") else " nobuiltin nounwind"
        self.program.support[name] = f"declare {result} @{name}({kinds}){marks}"
        call = f"call {result} @{name}({', '.join(arguments)})"
        if result == "void":
            self.do(call)
            return ""
        return self.emit(call)

    # Calls to the upper layers.

    def convert(self, value: Value, target: Type) -> Value:
        """Return the same value, held as the type `target`. If it doesn't fit, a guard fails."""
        return self.interpreter.convert(self, value, target)

    def call(
        self, callee: Value, arguments: list[Value], keywords: dict[str, Value] | None = None
    ) -> Value:
        """Write a call of any callable value, and return its result."""
        return self.interpreter.call(self, callee, arguments, keywords or {})

    def call_library(self, function: Any, *arguments: Value) -> Value:
        """Write a call of a function of the compiler's `library`, and return its result."""
        return self.interpreter.call_function(self, function, list(arguments), {})

    def execute(self, statements: list[ast.stmt]) -> None:
        """Write the code for these statements."""
        self.interpreter.execute(self, statements)

    # Giving up.

    def guard(self, holds: str, failure: Failure) -> None:
        if holds == "false":
            self.fail(failure)
        if holds != "true":
            passed = self.new_block()
            self.do(f"br i1 {holds}, label %{passed.name}, label %{self._exit(failure)}, {LIKELY}")
            self.block = passed

    def fail(self, failure: Failure) -> NoReturn:
        self.do(f"br label %{self._exit(failure, is_certain=True)}")
        raise Unreachable

    def _exit(self, failure: Failure, *, is_certain: bool = False) -> str:
        """The label to jump to: an `except` of the author's, or code that stops."""
        if not isinstance(failure, GuardFailure):
            cls = failure.cls if isinstance(failure, Observed) else failure
            handlers = reversed(self.activation.handlers)
            label = next((to for caught, to in handlers if issubclass(cls, caught)), None)
            if cls is failure and issubclass(cls, _DOUBTFUL):
                lack = "or uses an operator or an argument that the compiler lacks"
                failure = self.guard_failure(f"it raises {cls.__name__}, {lack}")
            elif label is not None:
                label.append(Edge(self.new_block(), dict(self.variables), NONE))
                return label[-1].block.name
            else:
                failure = self.guard_failure(f"it raises {cls.__name__}") if is_certain else ERROR
        return self.stops.setdefault(failure, f"stop{len(self.stops)}")

    def refusal(self, what: str) -> Refusal:
        return Refusal(what, self.place())

    def guard_failure(self, what: str) -> GuardFailure:
        return self.refusal(what).as_guard_failure()

    def place(self) -> str:
        """The line of the author's that is being compiled."""
        for activation in self.activation.chain():
            if activation.node and not activation.frame.code.is_ours:
                return activation.frame.code.place(activation.node)
        return ""

    # Facts.

    def fact(self, site_types: SiteTypes, name: str) -> Any:
        kind = site_types.get(name)
        self.assumed.setdefault((site_types, name), kind)
        return kind

    def flag(self, site_types: SiteTypes, name: str) -> bool:
        return self.fact(site_types, name) is not NEVER

    def set_flag(self, site_types: SiteTypes, name: str) -> None:
        site_types.root.known[name] = BOOL

    @contextlib.contextmanager
    def noting_changes(self) -> Iterator[set[SiteTypes]]:
        """Gives the set of the lists and objects that the code written in this block may change."""
        earlier, self.changed = self.changed, set()
        try:
            yield self.changed
        finally:
            earlier |= self.changed
            self.changed = earlier

    def new_site(self, purpose: object) -> Site:
        place = (self.activation.node, purpose)
        self._visits[place] = visit = self._visits.get(place, 0) + 1
        return self._site.children[place, visit]

    @contextlib.contextmanager
    def inside(self, site: Site) -> Iterator[None]:
        before = self._site, self._visits
        self._site, self._visits = site, {}
        try:
            yield
        finally:
            self._site, self._visits = before

    @contextlib.contextmanager
    def running(self, activation: Activation) -> Iterator[None]:
        before, self.activation = self.activation, activation
        try:
            yield
        except Refusal as refusal:
            refusal.place = refusal.place or self.place()
            raise
        except _SLIPS as slip:
            raise self.refusal(UNFORESEEN) from slip
        finally:
            self.activation = before

    def lines_since(self, block: int) -> int:
        return sum(len(each.lines) for each in self.blocks[block:])

    def checkpoint(self, *, keep_assumptions: bool = False) -> Callable[[], None]:
        """Returns a function that discards all that is written from now on."""
        block, variables = self.block, dict(self.variables)
        lines, blocks = len(block.lines), len(self.blocks)
        assumed, callees = len(self.assumed), len(self.callees)

        def discard() -> None:
            for later in self.blocks[blocks:]:
                later.is_discarded = True
            del block.lines[lines:], self.blocks[blocks:], self.callees[callees:]
            while len(self.assumed) > assumed and not keep_assumptions:
                self.assumed.popitem()
            self.block, self.variables = block, variables

        # An edge that leaves from the present block could not be told from an earlier one.
        self.block = self.new_block()
        block.lines.append(f"br label %{self.block.name}")
        return discard
