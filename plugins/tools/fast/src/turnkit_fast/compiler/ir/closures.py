"""Nested functions and generators, which are constants to the compiler while their frame lasts."""

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.frames import Callee, Frame, Site
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.inference import Transient
from turnkit_fast.compiler.typesystem.types import BOOL

RESUMABLE = "<resumable>"
OUTLIVED = "<outlived>"
"""Marks a frame whose variables a stored function may need after it has returned."""


class Closure(Transient):
    """A lambda or a nested function. Its defaults are variables of the site that defined it."""

    def __init__(self, code: Code, outer: Frame, site: Site) -> None:
        self.code, self.outer, self.site = code, outer, site

    def keep(self) -> None:
        frames = [self.outer.owner(name) for name in self.code.free]
        arguments = self.code.arguments
        has_defaults = arguments.defaults or any(arguments.kw_defaults)
        if has_defaults or any(frame and frame.repeats for frame in frames):
            raise Refusal("a function that is made in a loop can't be kept for later")
        for frame in filter(None, frames):
            frame.site.known[OUTLIVED] = BOOL


class Generator(Transient):
    """A generator that has not started. Its body is written where it is consumed, as a loop around
    the consumer. If it is used in any other way, it is made again as a resumable one."""

    def __init__(
        self, callee: Callee, arguments: dict[str, Value], site: Site, loop: Site | None
    ) -> None:
        self.callee, self.arguments, self.site, self.loop = callee, arguments, site, loop
        self.is_used = False

    def keep(self) -> None:
        self.site.known[RESUMABLE] = BOOL
        raise Refusal("this use of a generator can't be compiled")
