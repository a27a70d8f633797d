"""Runs one function on many arguments, both in CPython and compiled."""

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


def entry(function, arguments, results, rows):
    given = read_row(arguments, rows.arguments, rows.orders)
    write_row(results, rows.result, (function(*given),))
    return 0


def in_python(function, arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except Exception as error:
        return error


def exactly(value):
    """Tells 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, tuple):
        return (type(value), *map(exactly, value))
    return frozenset(map(exactly, value)) if isinstance(value, frozenset) else repr(value)


class Comparer:
    """One function, compiled for arguments like these cases, and again if later ones don't fit."""

    def __init__(self, function, cases, most_bits=512):
        self.function, self.most_bits = function, most_bits
        self.cases, self.results = [], []
        self.widths, self.context = Widths(), Context()
        self.stops, self.answers = [], 0
        """The reason for each stop where CPython has a result, and how many results agreed."""
        self.learn(cases)

    def learn(self, cases):
        values = [in_python(self.function, arguments) for arguments in cases]
        self.cases += cases
        self.results += [(value,) for value in values if not isinstance(value, Exception)]
        self.compile()

    def compile(self):
        shapes = (ShapeLearner(0).of(self.cases), ShapeLearner(0).of(self.results or [(None,)]))
        layout = Layout(shapes)
        self.packers = packers = [Packer(layout, shape) for shape in shapes]

        class Rows(ctypes.Structure):
            _fields_ = (
                ("arguments", ctypes.c_int64 * packers[0].words),
                ("result", ctypes.c_int64 * packers[1].words),
                ("orders", ctypes.c_uint16 * (ORDER_CODES * self.widths.order_room)),
            )

        parameters = (Const(self.function), *map(Const, packers), Struct(Rows))
        self.rows, self.widths = Rows(), self.widths.holding(shapes[:1])
        try:
            entries = {"run": EntryPoint(entry, parameters, WORD)}
            routines, refusals = build(None, entries, shapes, self.widths, Effort())
        except NeedsStoredOrder:
            self.widths = self.widths._replace(order_room=1)
            return self.compile()
        if refusals:
            raise Refusal(refusals["run"])
        self.routine = routines["run"]
        return None

    def check(self, arguments):
        """Asserts that compiled code gives CPython's result or stops, and gives none for an error."""
        value = in_python(self.function, arguments)
        try:
            self.packers[0].pack(arguments)
            if not isinstance(value, Exception):
                self.packers[1].pack((value,))
        except ShapeMismatch:
            self.learn([arguments])
        while True:
            try:
                found = self.run(arguments)
            except Deoptimization as stopped:
                if isinstance(value, Exception):
                    return
                assert stopped.cause != SHAPE_MISMATCH, (
                    f"{arguments} gives something else than {value!r}"
                )
                wider = stopped.cause in (OVERFLOW, LARGE_MEMBER) and self.widths.wider(
                    stopped.cause
                )
                if not wider or wider.bits > self.most_bits:
                    self.stops.append(f"{arguments}: {stopped}")
                    return
                self.widths = wider
                self.compile()
            else:
                assert exactly(found) == exactly(value), f"{arguments}: {found!r} != {value!r}"
                self.answers += 1
                return

    def run(self, arguments):
        row = self.packers[0].pack(arguments)
        ctypes.memmove(self.rows.arguments, row, len(row))
        if self.widths.order_room:
            orders = self.packers[0].orders(arguments)
            self.rows.orders[: len(orders)] = orders
        self.routine(self.context, self.rows)
        return self.packers[1].unpack(bytes(self.rows.result))[0]


def compare(function, cases, most_bits=512):
    """Checks each case. Returns the reasons for the stops where CPython has a result.

    Raises `Refusal` if the function is refused.
    """
    comparer = Comparer(function, cases, most_bits)
    for arguments in cases:
        comparer.check(arguments)
    return comparer.stops
