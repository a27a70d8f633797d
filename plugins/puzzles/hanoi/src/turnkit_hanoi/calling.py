"""Calls a student's function, whichever way it takes its pegs and gives its moves.

This runs in the student's process. Pegs may come in any order, so the function is also asked to
move one disc: that move shows which is the source and which the target.
"""

import contextlib
import enum
import inspect
import io
import string
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

import attrs

from turnkit import TurnkitError
from turnkit_hanoi import reading
from turnkit_hanoi.rules import Hanoi

__tracebackhide__ = True

MAX_MOVES = 100_000
"""The length of the longest best solution that is graded."""
MAX_MOVES_READ = 2 * MAX_MOVES + 1
"""How many moves are taken from a generator, which may never end."""
MAX_PRINTED = 20_000_000
"""How many characters a function may print."""


class _Pegs(enum.Enum):
    """The ways in which a function may take its pegs, the most usual first."""

    LETTERS = enum.auto()
    LETTERS_AND_LOG = enum.auto()
    """Letters, and then a list to which the function appends its moves."""
    NUMBERS_FROM_1 = enum.auto()
    NUMBERS_FROM_0 = enum.auto()
    STACKS = enum.auto()
    """Lists of discs, which the function pops and appends to."""
    NAMED_STACKS = enum.auto()
    """Pairs of such a list and a letter."""


@attrs.frozen
class _Form:
    """One way to call a function."""

    peg_count: int
    """How many arguments the function takes besides the discs."""
    pegs: _Pegs
    takes_list: bool
    """Are the discs a list, the largest first, and not their number?"""
    takes_discs_last: bool

    def arguments(self, discs: int, log: list[Any]) -> list[Any]:
        """Return the function's arguments. Its moves may be noted in `log`."""
        tower = list(range(discs, 0, -1)) if self.takes_list else discs
        return self._in_order(tower, self._peg_arguments(discs, log))

    def _in_order(self, tower: Any, pegs: list[Any]) -> list[Any]:
        return [*pegs, tower] if self.takes_discs_last else [tower, *pegs]

    def _peg_arguments(self, discs: int, log: list[Any]) -> list[Any]:
        """Return the arguments that stand for the pegs."""
        letters = list(string.ascii_uppercase[: self.peg_count])
        if self.pegs is _Pegs.LETTERS:
            return letters
        if self.pegs is _Pegs.LETTERS_AND_LOG:
            return [*letters[:-1], log]
        if self.pegs is _Pegs.NUMBERS_FROM_1:
            if self.peg_count == 2:
                return [1, 3]  # Such a function works out the spare peg as 6 - source - target.
            return list(range(1, self.peg_count + 1))
        if self.pegs is _Pegs.NUMBERS_FROM_0:
            return list(range(self.peg_count))
        lifted_from: list[str] = []
        stacks = [_Stack(letter, log, lifted_from, discs) for letter in letters]
        if self.pegs is _Pegs.STACKS:
            return stacks
        return [(stack, stack.name) for stack in stacks]

    def __str__(self) -> str:
        """Return the call as a person would write it, such as `f(n, 'A', 'B', 'C')`."""
        pegs = [repr(peg) for peg in self._peg_arguments(discs=0, log=[])]
        if self.pegs in (_Pegs.STACKS, _Pegs.NAMED_STACKS):
            pegs = [peg.replace("[]", "[...]") for peg in pegs]
        tower = "[n, ..., 1]" if self.takes_list else "n"
        return f"f({', '.join(self._in_order(tower, pegs))})"


def _forms(function: Callable[..., Any]) -> dict[str, _Form]:
    """Return each form that suits the function's number of parameters, by its name."""
    required = [
        parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty
        and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    ]
    peg_count = max(len(required) - 1, 0)
    peg_kinds = list(_Pegs) if peg_count else [_Pegs.LETTERS]
    found = {}
    for takes_list in (False, True):
        for pegs in peg_kinds:
            for takes_discs_last in (False, True):
                form = _Form(peg_count, pegs, takes_list, takes_discs_last)
                found[str(form)] = form
    return found


def forms(function: Callable[..., Any], puzzle: Hanoi) -> list[str]:
    """Return the ways in which the function might be called, the most usual first."""
    return list(_forms(function))


def moves(function: Callable[..., Any], puzzle: Hanoi, form_name: str, discs: int) -> Any:
    """Return the function's moves, with the pegs' usual names; or else whatever it returned."""
    form = _forms(function)[form_name]
    given = _run(function, form, discs)
    pairs = reading.all_pairs(given) if isinstance(given, list) else None
    if not pairs:
        return given
    if form.peg_count == 0 and reading.are_usual(pairs[0]):
        return given
    for_one_disc = _run(function, form, 1)
    ends = None
    if isinstance(for_one_disc, list) and for_one_disc:
        ends = reading.pegs_of(for_one_disc[-1])
    return reading.renamed(pairs, ends, puzzle.pegs)


class _Stack(list[int]):
    """A peg that holds its discs, and logs a move for each that arrives. Peg A has the tower."""

    def __init__(self, name: str, log: list[Any], lifted_from: list[str], discs: int) -> None:
        super().__init__()
        if name == "A":
            self.extend(range(discs, 0, -1))
        self.name = name
        self._log = log
        self._lifted_from = lifted_from
        """The peg of each disc that has been popped and not yet put down. All pegs share it."""

    def pop(self, *index: Any) -> int:
        self._lifted_from.append(self.name)
        return super().pop(*index)

    def append(self, disc: int) -> None:
        source = self._lifted_from.pop() if self._lifted_from else "?"
        self._log.append((source, self.name))
        super().append(disc)


class _LimitedOutput(io.StringIO):
    """Collects what a function prints, and stops a function that prints without end."""

    def write(self, text: str) -> int:
        if self.tell() > MAX_PRINTED:
            raise TurnkitError(f"it printed more than {MAX_PRINTED:,} characters")
        return super().write(text)


def _run(function: Callable[..., Any], form: _Form, discs: int) -> Any:
    """Return the moves that the function returns or yields; else logs; else prints.

    If it gives no moves in any of these ways, return its result as it is.
    """
    log: list[Any] = []
    with contextlib.redirect_stdout(_LimitedOutput()) as output:
        result = function(*form.arguments(discs, log))
        if isinstance(result, Iterable) and not isinstance(result, str | Mapping | set):
            result = list(islice(result, MAX_MOVES_READ))
    returned = reading.moves_in_text(result) if isinstance(result, str) else result
    if isinstance(returned, list) and returned and reading.pegs_of(returned[0]):
        return returned
    return log or reading.moves_in_text(output.getvalue()) or result
