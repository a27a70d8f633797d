"""Where the compiler is: in which call of which function, and in which basic block."""

from __future__ import annotations

import ast
import collections
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import SiteTypes, Type


class Site(SiteTypes):
    """A place in the program after inlining, such as a call, a loop or the making of a list.

    Code is emitted several times on the way to a fixed point. Each pass finds the same `Site` at
    the same place, and so it finds what earlier passes have learned there.
    """

    def __init__(self) -> None:
        super().__init__()
        self.children: dict[object, Site] = collections.defaultdict(Site)
        self.carried: dict[Variable, Type | None] = {}
        """For a loop, the types of the loop-carried variables: those that an iteration changes.

        The type is None if a variable's values have no common type.
        """


Variable = tuple[Site, str]
"""A local variable: the site of the call that it belongs to, and its name."""
Variables = dict[Variable, Value]


class Frame(NamedTuple):
    """The scope of one call's variables."""

    site: Site
    code: Code
    outer: Frame | None
    """The frame in which a nested function was defined."""
    repeats: bool
    """Is the call within a loop, so that the same variables serve many calls?"""

    def owner(self, name: str) -> Frame | None:
        """Return the frame whose local variable this name is. None means that it is global."""
        frame: Frame | None = self
        while frame and name not in frame.code.locals:
            if name in frame.code.globals:
                return None
            frame = frame.outer
        return frame


class Callee(NamedTuple):
    """A function to call: its code and, if it is nested, the frame that it was defined in."""

    code: Code
    outer: Frame | None


class Block:
    """A basic block: instructions that run one after another, and end with a jump."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.is_discarded = False


class Edge(NamedTuple):
    """An edge of the control-flow graph, which leads to code that isn't emitted yet."""

    block: Block
    """The block that it leaves from. Its jump is added once all edges to that code are known."""
    variables: Variables
    value: Value
    """The value that it brings along, such as the result of a `return`."""


Label = list[Edge]
"""A point that code can jump forward to, as the list of the edges that lead there so far."""


class Handler(NamedTuple):
    """An `except` clause. If it has no label, these exceptions must not be caught at all."""

    caught: tuple[type, ...]
    label: Label | None


class LoopLabels(NamedTuple):
    """Where `break` and `continue` lead."""

    on_break: Label
    on_continue: Label


@attrs.define(eq=False)
class Activation:
    """An activation record of the abstract interpreter: a call whose body is being emitted."""

    frame: Frame
    caller: Activation | None
    handlers: list[Handler]
    """The `except` clauses that an exception can reach. The last is tried first."""
    on_yield: Callable[[Value], None] | None = None
    """In a generator, the function that emits the code for a `yield`."""
    node: ast.AST | None = None
    """The statement or expression that is being compiled."""
    direct_call: tuple[ast.AST, Any] | None = None
    """The latest call expression, and the function or method that it names, if that is known."""
    has_reserved_room: bool = False
    """In a list comprehension, whether the innermost loop has made room for all its items."""
    first_argument: Value | None = None
    returns: Label = attrs.Factory(list)
    loops: list[LoopLabels] = attrs.Factory(list)

    def chain(self) -> Iterator[Activation]:
        """Yield this activation, then its caller's, and so on."""
        activation: Activation | None = self
        while activation:
            yield activation
            activation = activation.caller
