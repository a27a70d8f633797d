"""Calls a student's function, whichever way it takes its pegs and gives its moves.

This runs in the student's process. Pegs may come in any order, so the function is also asked to
move one disc: that move shows which is the source and which the target.
"""

import contextlib
import inspect
import io
import itertools
import string
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from turnkit import TurnkitError
from turnkit_hanoi import reading
from turnkit_hanoi.rules import Hanoi

__tracebackhide__ = True

MAX_MOVES = 100_000
MAX_PRINTED = 20_000_000

PEG_KINDS = ("letters", "letters and log", "from 1", "from 0", "stacks", "named stacks")


@attrs.frozen
class _Form:
    """One way to call a function."""

    peg_count: int
    peg_kind: str
    takes_list: bool
    """Are the discs a list, the largest first, and not their number?"""
    takes_discs_last: bool

    def arguments(self, discs: int, log: list[Any]) -> list[Any]:
        """The function's arguments. Its moves may be noted in `log`."""
        tower = list(range(discs, 0, -1)) if self.takes_list else discs
        pegs = self._pegs(discs, log)
        return [*pegs, tower] if self.takes_discs_last else [tower, *pegs]

    def _pegs(self, discs: int, log: list[Any]) -> list[Any]:
        count, kind = self.peg_count, self.peg_kind
        letters = list(string.ascii_uppercase[:count])
        if kind == "letters":
            return letters
        if kind == "letters and log":
            return [*letters[:-1], log]
        if kind == "from 1":
            return [1, 3] if count == 2 else list(range(1, count + 1))
        if kind == "from 0":
            return list(range(count))
        lifted: list[str] = []
        stacks = [_Stack(letter, log, lifted, discs) for letter in letters]
        return stacks if kind == "stacks" else [(stack, stack.name) for stack in stacks]

    def __str__(self) -> str:
        pegs = [repr(peg) for peg in self._pegs(0, [])]
        if "stacks" in self.peg_kind:
            pegs = [peg.replace("[]", "[...]") for peg in pegs]
        tower = "[n, ..., 1]" if self.takes_list else "n"
        return f"f({', '.join([*pegs, tower] if self.takes_discs_last else [tower, *pegs])})"


def _forms(function: Callable[..., Any]) -> dict[str, _Form]:
    parameters = inspect.signature(function).parameters.values()
    needed = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)
    count = max(needed - 1, 0)
    kinds = PEG_KINDS if count else PEG_KINDS[:1]
    every = itertools.product((False, True), kinds, (False, True))
    found = [_Form(count, kind, takes_list, is_last) for takes_list, kind, is_last in every]
    return {str(form): form for form in found}


def forms(function: Callable[..., Any], puzzle: Hanoi) -> list[str]:
    """The ways in which a function with these parameters might be called, the most usual first."""
    return list(_forms(function))


def moves(function: Callable[..., Any], puzzle: Hanoi, name: str, discs: int) -> Any:
    """Its moves, by the pegs' usual names if it has others. Or else whatever it returned."""
    form = _forms(function)[name]
    found = _run(function, form, discs)
    if not (found and isinstance(found, list)):
        return found
    pairs = list(map(reading.pegs_of, found))
    if None in pairs or (not form.peg_count and reading.are_usual(pairs[0])):
        return found
    one_disc = _run(function, form, 1)
    has_move = one_disc and isinstance(one_disc, list)
    return reading.renamed(found, reading.pegs_of(one_disc[-1]) if has_move else None, puzzle.pegs)


class _Stack(list[int]):
    """A peg that holds its discs, and notes each that arrives. The first peg has the tower."""

    def __init__(self, name: str, log: list[Any], lifted: list[str], discs: int) -> None:
        super().__init__(range(discs, 0, -1) if name == "A" else ())
        self.name, self.log, self.lifted = name, log, lifted

    def pop(self, *index: Any) -> int:
        self.lifted.append(self.name)
        return super().pop(*index)

    def append(self, disc: int) -> None:
        self.log.append((self.lifted.pop() if self.lifted else "?", self.name))
        super().append(disc)


class _Page(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MAX_PRINTED:
            raise TurnkitError(f"it printed more than {MAX_PRINTED:,} characters")
        return super().write(text)


def _run(function: Callable[..., Any], form: _Form, discs: int) -> Any:
    """What it returns or yields; else what it notes; else what it prints."""
    log: list[Any] = []
    with contextlib.redirect_stdout(_Page()) as page:
        result = function(*form.arguments(discs, log))
        if isinstance(result, Iterable) and not isinstance(result, str | Mapping | set):
            result = list(itertools.islice(result, 2 * MAX_MOVES + 1))
    returned = reading.moves_in_text(result) if isinstance(result, str) else result
    if isinstance(returned, list) and returned and reading.pegs_of(returned[0]):
        return returned
    return log or reading.moves_in_text(page.getvalue()) or result
