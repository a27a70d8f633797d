"""Puts questions to Python, where only Python's own code gives the right answer.

Only a function under `turnkit.compiled` can do that. A question is a list of floats, with room at
its end into which one of the `functions/services.py` writes the answer.
"""

from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives
from turnkit_fast.compiler.library.registry import General, noinline

NUMPY, FORMAT = 1, 2
"""The numbers of the services that have numpy compute something, and that format a number."""

MAX_LETTERS = 40
_LARGEST_EXACT_INT = 2**53


def begun_with(number: float) -> list[float]:
    """Return a new question that begins with this number."""
    question: list[float] = []
    _append(question, number)
    return question


@noinline
def _append(question: list[float], number: General) -> None:
    """Append what could be any float. So the list holds real floats, and no shorter codes."""
    question.append(number)


@noinline
def formatted(number: Any, spec: str) -> str:
    """Return `format(number, spec)`. The question has the number, its class, and the letters."""
    if type(number) is int and abs(number) > _LARGEST_EXACT_INT:
        primitives.stop("this format of such a large int can't be compiled")
    question = begun_with(float(number))
    question += [float(type(number) is int), float(len(spec))]
    question += [float(ord(letter)) for letter in spec]
    start = len(question)
    question += [0.0] * MAX_LETTERS
    length = outside_primitives.ask_about(FORMAT, question)
    if length < 0:
        primitives.stop("this format can't be compiled; use round() and str()")
    return "".join([chr(int(code)) for code in question[start : start + length]])
