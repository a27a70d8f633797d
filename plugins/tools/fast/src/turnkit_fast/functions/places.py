"""The places outside a function in which it finds values: globals, closures and defaults."""

from types import CellType, FunctionType
from typing import Any, NamedTuple

from turnkit_fast.compiler.frontend.bytecode import names_used

UNASSIGNED: Any = object()
"""What a place holds before it has been given a value."""

Key = tuple[int, str]


class Place(NamedTuple):
    """A name in a module's namespace, in a closure's cell, or among a function's defaults."""

    holder: Any
    name: str

    @property
    def key(self) -> Key:
        return id(self.holder), self.name

    def read(self) -> Any:
        """Return the value that is there now, or `UNASSIGNED`."""
        holder = self.holder
        if isinstance(holder, dict):
            return holder.get(self.name, UNASSIGNED)
        if isinstance(holder, FunctionType):
            return _defaults_of(holder).get(self.name, UNASSIGNED)
        try:
            return holder.cell_contents
        except ValueError:
            return UNASSIGNED

    def write(self, value: Any) -> None:
        """Put a value there. No statement can assign to a default."""
        if isinstance(self.holder, dict):
            self.holder[self.name] = value
        elif isinstance(self.holder, CellType):
            self.holder.cell_contents = value


def _defaults_of(function: FunctionType) -> dict[str, Any]:
    code = function.__code__
    last_first = reversed(code.co_varnames[: code.co_argcount])
    positional = zip(last_first, reversed(function.__defaults__ or ()), strict=False)
    return dict(positional) | (function.__kwdefaults__ or {})


def places_of(function: FunctionType) -> list[Place]:
    """Return each place that a function may read. Some of the names are only attributes."""
    code = function.__code__
    cells = zip(function.__closure__ or (), code.co_freevars, strict=True)
    return [
        *(Place(cell, name) for cell, name in cells),
        *(Place(function.__globals__, name) for name in sorted(names_used(code))),
        *(Place(function, name) for name in _defaults_of(function)),
    ]
