"""The `Builder`: the abstract interpreter's state while it emits one LLVM function.

Nearly every function of the layers above takes it as its first parameter, `b`. To the instructions
of `Emitter` it adds guards, assumptions about allocation sites, and checkpoints.
"""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn

from turnkit_fast.compiler.errors import ERROR, UNFORESEEN, GuardFailure, Refusal
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.emitter import LIKELY, Emitter
from turnkit_fast.compiler.ir.frames import Activation, Edge, Label, Site
from turnkit_fast.compiler.ir.program import Assumptions, Program, Specialization
from turnkit_fast.compiler.ir.values import NONE, Value
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.typesystem.types import BOOL, NEVER, Const, SiteTypes, Type


class Unreachable(Exception):
    """Control never gets past this point, so there is nothing more to emit on this path.

    It is raised after a `return`, a `break` or a certain failure, and caught where paths meet.
    """


class Observed(NamedTuple):
    """An exception that Python was seen to raise, or that the author's own code raises."""

    cls: type[BaseException]


Failure = GuardFailure | Observed | type[BaseException]
"""What happens when a guard fails: the code stops, or Python would raise this exception."""

RAISED = "<raised>"
"""The key, and the global site, for the classes of the exceptions that leave an LLVM function."""

_DOUBTFUL = (TypeError, AttributeError, NameError, RuntimeError)
"""The exceptions that the compiler also comes to when it merely lacks a method or an argument.

So unless one is `Observed`, no `except` gets it. The code stops, and plain Python shows the truth.
"""
_INTERNAL_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
"""What the compiler itself raises when it meets a use of Python that it doesn't provide for."""


class Interpreter(NamedTuple):
    """The four steps by which the compiler recurses. The driver fills them in.

    To add two values may mean to call a method, whose statements add two values. So the lower
    layers need the upper ones, and they reach them through the builder, without importing them.
    """

    convert: Callable[[Builder, Value, Type], Value]
    call: Callable[[Builder, Value, list[Value], dict[str, Value]], Value]
    call_function: Callable[[Builder, Any, list[Value], dict[str, Value]], Value]
    execute: Callable[[Builder, list[ast.stmt]], None]


class Builder(Emitter):
    """Builds one pass over one specialization, with all the calls that are inlined into it."""

    def __init__(self, program: Program, activation: Activation, interpreter: Interpreter) -> None:
        super().__init__(program)
        self.interpreter = interpreter
        self.activation = activation
        """The call whose body is being emitted."""
        self.outermost = activation
        """The call of the specialization itself. All the others are inlined."""
        self.loop: Site | None = None
        """The innermost loop around the current point."""
        self.failure_labels: dict[GuardFailure, str] = {}
        self.callees: list[Specialization] = []
        self.assumed: Assumptions = {}
        """The types that the code relies on. If one of them widens, the code is emitted again."""
        self.changed: set[SiteTypes] = set()
        """The lists and objects that the code may change, with all that it calls."""
        self.allocations = 0
        """How many places that take memory from the arena have been emitted."""
        self._site = activation.frame.site
        self._visits: dict[object, int] = {}

    @property
    def code(self) -> Code:
        """The function whose body is being emitted."""
        return self.activation.frame.code

    # Calls to the upper layers.

    def convert(self, value: Value, target: Type) -> Value:
        """Return the same value, held as the type `target`. If it doesn't fit, a guard fails."""
        return self.interpreter.convert(self, value, target)

    def call(
        self, callee: Value, arguments: list[Value], keywords: dict[str, Value] | None = None
    ) -> Value:
        """Emit a call of any callable value, and return its result."""
        return self.interpreter.call(self, callee, arguments, keywords or {})

    def call_library(self, function: Any, *arguments: Value) -> Value:
        """Emit a call of a function of the compiler's `library`, and return its result."""
        return self.interpreter.call_function(self, function, list(arguments), {})

    def execute(self, statements: list[ast.stmt]) -> None:
        """Emit the code for these statements."""
        self.interpreter.execute(self, statements)

    # Guards and refusals.

    def guard(self, test: str, failure: Failure) -> None:
        """Emit a check that the test holds. One that is known to hold costs nothing."""
        if test == "true":
            return
        if test == "false":
            self.fail(failure)
        passed = self.new_block()
        failed = self._label_for(failure, is_certain=False)
        self.emit_void(f"br i1 {test}, label %{passed.name}, label %{failed}, {LIKELY}")
        self.block = passed

    def fail(self, failure: Failure) -> NoReturn:
        """Emit a failure that is certain if the program gets here, and end this path."""
        self.emit_void(f"br label %{self._label_for(failure, is_certain=True)}")
        raise Unreachable

    def _label_for(self, failure: Failure, *, is_certain: bool) -> str:
        """Return the block that a failure leads to: an author's `except`, or code that stops."""
        if isinstance(failure, GuardFailure):
            return self._stop_label(failure)
        cls = failure.cls if isinstance(failure, Observed) else failure
        if not isinstance(failure, Observed) and issubclass(cls, _DOUBTFUL):
            doubt = "or uses an operator or an argument that the compiler lacks"
            return self._stop_label(self.guard_failure(f"it raises {cls.__name__}, {doubt}"))
        handler = self._handler_for(cls)
        if handler is not None:
            block = self.new_block()
            handler.append(Edge(block, dict(self.variables), NONE))
            return block.name
        if isinstance(failure, Observed) and self.may_leave_function(cls):
            self.types.learn(self.program.global_sites[RAISED], RAISED, Const(cls))
            stop = self.guard_failure(f"it raises {cls.__name__}")
            return self._stop_label(stop._replace(raised=self.program.number_of_exception(cls)))
        if is_certain:
            return self._stop_label(self.guard_failure(f"it raises {cls.__name__}"))
        return self._stop_label(ERROR)

    def _handler_for(self, cls: type) -> Label | None:
        """Return the label of the innermost `except` that catches this class, if there is one."""
        for handler in reversed(self.activation.handlers):
            if issubclass(cls, handler.caught):
                return handler.label
        return None

    def has_handler(self, cls: type) -> bool:
        """Does an `except` in this LLVM function catch an exception of this class from here?"""
        return self._handler_for(cls) is not None

    def may_leave_function(self, cls: type) -> bool:
        """Would an exception of this class go from here to the caller of this LLVM function?"""
        if not self.program.surroundings or self.outermost.frame.code.is_generator:
            return False
        if any(issubclass(cls, handler.caught) for handler in self.activation.handlers):
            return False
        for activation in self.activation.chain():
            if activation.frame.code.function in registry.UNCATCHABLE:
                return False
            if activation is self.outermost:
                break
        return not issubclass(cls, StopIteration)  # A generator on the way would change it.

    def _stop_label(self, failure: GuardFailure) -> str:
        return self.failure_labels.setdefault(failure, f"stop{len(self.failure_labels)}")

    def refusal(self, what: str) -> Refusal:
        """Return an error to raise while compiling, which names the author's line."""
        return Refusal(what, self.place())

    def guard_failure(self, what: str) -> GuardFailure:
        """Return a reason for stopping at run time, which names the author's line."""
        return self.refusal(what).as_guard_failure()

    def place(self) -> str:
        """Return the author's file and line that are being compiled."""
        for activation in self.activation.chain():
            if activation.node and not activation.frame.code.is_ours:
                return activation.frame.code.place(activation.node)
        return ""

    # Allocation sites.

    def assume(self, site_types: SiteTypes, key: str) -> Any:
        """Return one of a site's types, and note that the emitted code relies on it."""
        kind = site_types.get(key)
        self.assumed.setdefault((site_types, key), kind)
        return kind

    def has_flag(self, site_types: SiteTypes, flag: str) -> bool:
        """Return whether a flag is set, and note that the emitted code relies on the answer."""
        return self.assume(site_types, flag) is not NEVER

    def set_flag(self, site_types: SiteTypes, flag: str) -> None:
        """Set a flag for good. Code that relied on its absence will be emitted again."""
        site_types.root.known[flag] = BOOL

    @contextlib.contextmanager
    def noting_changes(self) -> Iterator[set[SiteTypes]]:
        """Collect the lists and objects that the code emitted in this block may change."""
        earlier = self.changed
        self.changed = set()
        try:
            yield self.changed
        finally:
            earlier |= self.changed
            self.changed = earlier

    def new_site(self, purpose: object) -> Site:
        """Return the site for the current node. It is new in this pass, and the same in the next.

        One pass can visit a node several times, as in an unrolled loop. Each visit has its own.
        """
        place = (self.activation.node, purpose)
        visit = self._visits.get(place, 0) + 1
        self._visits[place] = visit
        return self._site.children[place, visit]

    @contextlib.contextmanager
    def inside(self, site: Site) -> Iterator[None]:
        """Make new sites children of this one, within the block, and count their visits afresh."""
        before = self._site, self._visits
        self._site, self._visits = site, {}
        try:
            yield
        finally:
            self._site, self._visits = before

    # Calls and checkpoints.

    @contextlib.contextmanager
    def running(self, activation: Activation) -> Iterator[None]:
        """Make this the current call, within the block. An error there names the author's line."""
        before = self.activation
        self.activation = activation
        try:
            yield
        except Refusal as refusal:
            refusal.place = refusal.place or self.place()
            raise
        except _INTERNAL_ERRORS as error:
            raise self.refusal(UNFORESEEN) from error
        finally:
            self.activation = before

    def checkpoint(self, *, keep_assumptions: bool = False) -> Callable[[], None]:
        """Return a function that discards all the code that is emitted from now on.

        The compiler uses it to try something out. What was learned about types is never discarded.
        """
        block = self.block
        variables = dict(self.variables)
        line_count = len(block.lines)
        block_count = len(self.blocks)
        callee_count = len(self.callees)
        assumption_count = len(self.assumed)

        def discard() -> None:
            for later in self.blocks[block_count:]:
                later.is_discarded = True
            del block.lines[line_count:]
            del self.blocks[block_count:]
            del self.callees[callee_count:]
            if not keep_assumptions:
                while len(self.assumed) > assumption_count:
                    self.assumed.popitem()
            self.block = block
            self.variables = variables

        # An edge is discarded with the block that it leaves from, so the trial gets a new block.
        trial = self.new_block()
        self.goto(trial)
        self.block = trial
        return discard
