"""Nested functions and generators, which are constants to the compiler while their frame lasts."""

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.frames import Callee, Frame, Site
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.inference import Transient
from turnkit_fast.compiler.typesystem.type_operations import constants_in
from turnkit_fast.compiler.typesystem.types import BOOL

RESUMABLE = "<resumable>"
"""Flags the site of a generator that must be able to pause, and so becomes a coroutine."""
OUTLIVED = "<outlived>"
"""Flags a frame whose variables a stored function may need after the call has returned."""


class Closure(Transient):
    """A lambda or a nested function. Its defaults are variables of the site that defined it."""

    def __init__(self, code: Code, outer: Frame, site: Site) -> None:
        self.code = code
        self.outer = outer
        self.site = site

    def keep(self) -> None:
        owners = [self.outer.owner(name) for name in self.code.free]
        frames = [frame for frame in owners if frame]
        arguments = self.code.arguments
        has_defaults = arguments.defaults or any(arguments.kw_defaults)
        if has_defaults or any(frame.repeats for frame in frames):
            raise Refusal("a function that is made in a loop can't be kept for later")
        for frame in frames:
            frame.site.known[OUTLIVED] = BOOL


class Generator(Transient):
    """A generator that has not started.

    Its body is emitted where it is consumed, as a loop around the consumer. If it is used in any
    other way, the next pass makes it a coroutine instead.
    """

    def __init__(
        self, callee: Callee, arguments: dict[str, Value], site: Site, loop: Site | None
    ) -> None:
        self.callee = callee
        self.arguments = arguments
        self.site = site
        self.loop = loop
        """The innermost loop around the place where it was made."""
        self.is_used = False

    def keep(self) -> None:
        # This pass has assumed that the flag isn't set. So the refusal only starts another pass.
        self.site.known[RESUMABLE] = BOOL
        raise Refusal("this use of a generator can't be compiled")


def transients_in(value: Value) -> list[Transient]:
    """Return the closures and generators that a value may be or hold."""
    return [each for each in constants_in(value.type) if isinstance(each, Transient)]
