"""String formatting: f-strings, `%` and `format`."""

import itertools
import re
import string
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import dispatch, folding, methods, sequences
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import questions, strings

_CONVERSIONS: dict[str, Callable[[Any], str]] = {"s": str, "r": repr, "a": ascii}
_INT_FORMAT = re.compile(r"(?P<zero>0?)(?P<width>\d*)(?P<base>[dbx]?)")
_BASES = {"": 10, "d": 10, "b": 2, "x": 16}
_PERCENT_CODE = re.compile(r"%(\d*d|\d*(?:\.\d+)?f|s|%)")


def concatenated(b: Builder, pieces: list[Value]) -> Value:
    """Return these strings, joined into one."""
    if all(piece.is_const_or_symbol for piece in pieces):
        if known := folding.tabulated(b, lambda *texts: "".join(texts), pieces):
            return known
    return dispatch.by_classes(b, pieces, lambda *texts: sequences.joined(b, str, texts))


def field(b: Builder, value: Value, conversion: str | None, spec: Value) -> Value:
    """Emit one `{value!conversion:spec}`."""
    if conversion:
        value = b.call(const(_CONVERSIONS[conversion]), [value])
    return b.call(const(format), [value, spec])


def formatted(b: Builder, value: Value, spec: Value | None = None) -> Value:
    """Emit `format(value, spec)`, where there are too many values for a table."""
    return dispatch.by_class(b, value, lambda one: _formatted(b, one, spec or const("")))


def _formatted(b: Builder, value: Value, spec: Value) -> Value:
    """Emit `format(value, spec)`, for a value of one class."""
    if not value.is_const_or_symbol:
        if method := methods.special(value, "__format__"):
            return b.call(method, [spec])
    if spec.is_const and spec.constant == "":
        if value.is_const_or_symbol:
            return folding.tabulated(b, format, [value]) or value
        return b.call(const(str), [value])
    found = _INT_FORMAT.fullmatch(spec.constant) if spec.is_const else None
    if not found or class_of(value) is not int:
        if b.program.surroundings and class_of(value) in (int, float):
            return b.call_library(questions.formatted, value, spec)
        raise b.refusal("this format can't be compiled; use str(), or a format such as 3d")
    base = const(_BASES[found["base"]])
    width = const(int(found["width"] or 0))
    pads_with_zeros = const(found["zero"] == "0")
    return b.call_library(strings.padded_int, value, base, width, pads_with_zeros)


def percent(b: Builder, template: Value, values: Value) -> Value:
    """Emit `template % values`."""
    unsupported = "this use of % on a string can't be compiled"
    if not template.is_const:
        raise b.refusal(unsupported)
    parts = _PERCENT_CODE.split(template.constant)  # Plain texts and codes take turns.
    texts, codes = parts[::2], parts[1::2]
    if any("%" in text for text in texts):
        raise b.refusal(unsupported)

    count = len(codes) - codes.count("%")
    items = [values]
    if issubclass(class_of(values), tuple):
        items = sequences.unpack(b, values, count, TypeError)
    if len(items) != count:
        b.fail(TypeError)

    pieces = [const(texts[0])]
    for code, text in zip(codes, texts[1:], strict=True):
        if code == "%":
            pieces.append(const("%"))
        elif code == "s":
            pieces.append(b.call(const(str), [items.pop(0)]))
        elif code.endswith("f"):
            pieces.append(field(b, b.call_library(strings.real, items.pop(0)), None, const(code)))
        else:
            pieces.append(field(b, b.call_library(strings.whole, items.pop(0)), None, const(code)))
        pieces.append(const(text))
    return concatenated(b, pieces)


def format_method(b: Builder, template: Value, /, *arguments: Value, **named: Value) -> Value:
    """Emit `template.format(...)`."""
    if not template.is_const:
        raise b.refusal("str.format() on a string that varies can't be compiled")
    given = {str(number): value for number, value in enumerate(arguments)} | named
    automatic_numbers = itertools.count()
    pieces = []
    for text, name, spec, conversion in string.Formatter().parse(template.constant):
        pieces.append(const(text))
        if name is None:
            continue
        if name == "":
            name = str(next(automatic_numbers))
        if name not in given or "{" in (spec or ""):
            raise b.refusal("this use of str.format() can't be compiled")
        pieces.append(field(b, given[name], conversion, const(spec)))
    return concatenated(b, pieces)
