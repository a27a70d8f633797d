"""Differential testing: runs one function on many arguments, both in CPython and compiled.

The arguments and the result travel as rows, just as a game's positions do. Compiled code may stop,
but it must never give a result that CPython doesn't give.
"""

import ctypes
import warnings

from turnkit_fast.building import build
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import (
    LARGE_MEMBER,
    OVERFLOW,
    SHAPE_MISMATCH,
    Deoptimization,
    NeedsStoredOrder,
    Refusal,
)
from turnkit_fast.compiler.library.primitives import read_row, write_row
from turnkit_fast.compiler.runtime import Context
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer, ShapeMismatch
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.types import WORD, Const, Struct
from turnkit_fast.compiler.typesystem.widths import Widths

ORDER_CODES = 5000
"""The room for the order of the sets among the arguments."""
MOST_BITS = 512
"""A case that needs wider ints counts as a stop, since LLVM would take long over it."""


def compare(function, cases):
    """Check each tuple of arguments, and return the reasons for the stops where CPython answers.

    Raises `Refusal` if the function is refused.
    """
    comparer = Comparer(function, cases)
    for arguments in cases:
        comparer.check(arguments)
    return comparer.stops


def in_python(function, arguments):
    """Return CPython's result, or the exception that it raises."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except Exception as error:
        return error


def exactly(value):
    """Return a form of the value that tells 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, tuple):
        return (type(value), *map(exactly, value))
    if isinstance(value, frozenset):
        return frozenset(map(exactly, value))
    return repr(value)


def call_on_rows(function, argument_packer, result_packer, rows):
    """The entry point that is compiled: unpack the arguments, call, and pack the result."""
    arguments = read_row(argument_packer, rows.arguments, rows.orders)
    write_row(result_packer, rows.result, (function(*arguments),))
    return 0


class Comparer:
    """One function, compiled for arguments like these cases, and again if later ones don't fit."""

    def __init__(self, function, cases):
        self.function = function
        self.stops = []
        """The reason for each stop where CPython has a result."""
        self.answers = 0
        """How many results have agreed."""
        self._cases = []
        self._results = []
        self.widths = Widths()
        self._context = Context()
        self._learn(cases)

    def check(self, arguments):
        """Assert that compiled code gives CPython's result or stops. For an error it must stop."""
        expected = in_python(self.function, arguments)
        if not self._fits(arguments, expected):
            self._learn([arguments])
        while True:
            try:
                found = self.run(arguments)
                break
            except Deoptimization as failure:
                if isinstance(expected, Exception):
                    return
                # The expected result fits the shape, so a mismatch is a wrong result.
                assert failure.cause != SHAPE_MISMATCH, f"{arguments} doesn't give {expected!r}"
                if not self._widen(failure.cause):
                    self.stops.append(f"{arguments}: {failure}")
                    return
        assert exactly(found) == exactly(expected), f"{arguments}: {found!r} != {expected!r}"
        self.answers += 1

    def run(self, arguments):
        """Return the compiled code's result. Raises `Deoptimization` if it stops."""
        row = self._argument_packer.pack(arguments)
        ctypes.memmove(self._rows.arguments, row, len(row))
        if self.widths.order_room:
            orders = self._argument_packer.orders(arguments)
            self._rows.orders[: len(orders)] = orders
        self._routine(self._context, self._rows)
        (result,) = self._result_packer.unpack(bytes(self._rows.result))
        return result

    def _fits(self, arguments, expected):
        """Do the arguments and CPython's result have the shapes that the code was compiled for?"""
        try:
            self._argument_packer.pack(arguments)
            if not isinstance(expected, Exception):
                self._result_packer.pack((expected,))
        except ShapeMismatch:
            return False
        return True

    def _learn(self, cases):
        """Add these cases to the sample that the shapes come from, and compile."""
        self._cases += cases
        for arguments in cases:
            result = in_python(self.function, arguments)
            if not isinstance(result, Exception):
                self._results.append((result,))
        self._compile()

    def _widen(self, cause):
        """Compile again with more room, if that can cure this failure. Returns whether it did."""
        if cause not in (OVERFLOW, LARGE_MEMBER):
            return False
        wider = self.widths.wider(cause)
        if wider is None or wider.bits > MOST_BITS:
            return False
        self.widths = wider
        self._compile()
        return True

    def _compile(self):
        argument_shape = ShapeLearner(misses=0).of(self._cases)
        result_shape = ShapeLearner(misses=0).of(self._results or [(None,)])
        shapes = (argument_shape, result_shape)
        layout = Layout(shapes)
        self._argument_packer = Packer(layout, argument_shape)
        self._result_packer = Packer(layout, result_shape)
        self.widths = self.widths.holding((argument_shape,))
        try:
            self._build(shapes)
        except NeedsStoredOrder:
            self.widths = self.widths._replace(order_room=1)
            self._build(shapes)

    def _build(self, shapes):
        class Rows(ctypes.Structure):
            _fields_ = (
                ("arguments", ctypes.c_int64 * self._argument_packer.words),
                ("result", ctypes.c_int64 * self._result_packer.words),
                ("orders", ctypes.c_uint16 * (ORDER_CODES * self.widths.order_room)),
            )

        constants = (self.function, self._argument_packer, self._result_packer)
        entry_point = EntryPoint(call_on_rows, (*map(Const, constants), Struct(Rows)), WORD)
        routines, refusals = build(None, {"run": entry_point}, shapes, self.widths, Effort())
        if refusals:
            raise Refusal(refusals["run"])
        self._rows = Rows()
        self._routine = routines["run"]
