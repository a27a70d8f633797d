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
    """A place in the program, after inlining. It is the same object each time that it's written."""

    def __init__(self) -> None:
        super().__init__()
        self.children: dict[object, Site] = collections.defaultdict(Site)
        self.carried: dict[Variable, Type | None] = {}
        """For a loop, the variables that change in it. None if their values have no common type."""


Variable = tuple[Site, str]


class Frame(NamedTuple):
    """The variables of one call."""

    site: Site
    code: Code
    outer: Frame | None
    repeats: bool
    """Is the call within a loop, so that the same variables serve many calls?"""

    def owner(self, name: str) -> Frame | None:
        """The frame whose local this name is."""
        frame: Frame | None = self
        while frame and name not in frame.code.locals:
            frame = None if name in frame.code.globals else frame.outer
        return frame


class Block:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.is_discarded = False


class Edge(NamedTuple):
    """A way to a point that isn't written yet. It is finished once all ways there are known."""

    block: Block
    variables: dict[Variable, Value]
    value: Value


Label = list[Edge]
Handler = tuple[tuple[type, ...], Label | None]


@attrs.define(eq=False)
class Activation:
    """A call that is being written."""

    frame: Frame
    caller: Activation | None
    handlers: list[Handler]
    on_yield: Callable[[Value], None] | None = None
    node: ast.AST | None = None
    direct_call: tuple[ast.AST, Any] | None = None
    """The latest call expression, and the function or method that it names, if that is known."""
    returns: Label = attrs.Factory(list)
    loops: list[tuple[Label, Label]] = attrs.Factory(list)
    """Where `break` and `continue` lead."""

    def chain(self) -> Iterator[Activation]:
        activation: Activation | None = self
        while activation:
            yield activation
            activation = activation.caller


Callee = tuple[Code, Frame | None]
"""A function's code, and the frame that it was defined in."""
