"""Runs one function on many arguments, both in CPython and compiled."""

import ctypes
import warnings

from turnkit_fast.building import build
from turnkit_fast.compiler.context import Context
from turnkit_fast.compiler.errors import LARGE_MEMBER, MISFIT, OVERFLOW, Refusal, Stopped
from turnkit_fast.compiler.interface import Entry, Widths
from turnkit_fast.compiler.layout import Layout
from turnkit_fast.compiler.learning import ShapeLearner
from turnkit_fast.compiler.library.primitives import read_row, write_row
from turnkit_fast.compiler.packing import Packer
from turnkit_fast.compiler.types import WORD, Const, Struct


def entry(function, arguments, results, rows):
    write_row(results, rows.result, (function(*read_row(arguments, rows.arguments)),))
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


def compare(function, cases, most_bits=512):
    """Asserts that compiled code gives CPython's result or stops, and never gives one for an error.

    Returns the reasons for the stops where CPython has a result. Raises `Refusal` if refused.
    """
    expected = [in_python(function, arguments) for arguments in cases]
    results = [(value,) for value in expected if not isinstance(value, Exception)] or [(None,)]
    shapes = (ShapeLearner(0).of(cases), ShapeLearner(0).of(results))
    layout = Layout(shapes)
    packers = [Packer(layout, shape) for shape in shapes]

    class Rows(ctypes.Structure):
        _fields_ = [
            (n, ctypes.c_int64 * p.words)
            for n, p in zip(["arguments", "result"], packers, strict=True)
        ]

    entries = {"run": Entry(entry, (Const(function), *map(Const, packers), Struct(Rows)), WORD)}
    widths, rows, context = Widths().holding(shapes[:1]), Rows(), Context()
    todo, stops = list(zip(cases, expected, strict=True)), []
    while todo:
        routines, refusals = build(None, entries, shapes, widths)
        if refusals:
            raise Refusal(refusals["run"])
        again, wider = [], None
        for arguments, value in todo:
            ctypes.memmove(rows.arguments, packers[0].pack(arguments), 8 * packers[0].words)
            try:
                routines["run"](context, rows)
            except Stopped as stopped:
                if isinstance(value, Exception):
                    continue
                assert stopped.stop != MISFIT, f"{arguments} gives something else than {value!r}"
                widened = stopped.stop in (OVERFLOW, LARGE_MEMBER) and widths.wider(stopped.stop)
                if widened and widened.bits <= most_bits:
                    again, wider = [*again, (arguments, value)], widened
                else:
                    stops.append(f"{arguments}: {stopped}")
            else:
                (found,) = packers[1].unpack(bytes(rows.result))
                assert exactly(found) == exactly(value), f"{arguments}: {found!r} != {value!r}"
        todo, widths = again, wider
    return stops
