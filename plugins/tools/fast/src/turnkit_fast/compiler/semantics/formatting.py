"""f-strings, `%` and `format`."""

import re
import string
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import folding, methods, sequences, symbols
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import strings
from turnkit_fast.compiler.typesystem.types import Symbol

_CONVERSIONS: dict[str, Callable[[Any], str]] = {"s": str, "r": repr, "a": ascii}
_INT_FORMAT = re.compile(r"(?P<zero>0?)(?P<width>\d*)(?P<base>[dbx]?)")


def concatenated(b: Builder, pieces: list[Value]) -> Value:
    if all(piece.is_const or isinstance(piece.type, Symbol) for piece in pieces):
        if known := folding.tabulated(b, lambda *texts: "".join(texts), pieces):
            return known
    return symbols.by_classes(b, pieces, lambda *texts: sequences.joined(b, str, texts))


def field(b: Builder, value: Value, conversion: str | None, spec: Value) -> Value:
    """One `{value!conversion:spec}`."""
    if conversion:
        value = b.call(const(_CONVERSIONS[conversion]), [value])
    return b.call(const(format), [value, spec])


def formatted(b: Builder, value: Value, spec: Value | None = None) -> Value:
    """`format`, where there are too many values for a table."""

    def apply(one: Value) -> Value:
        is_known = one.is_const or isinstance(one.type, Symbol)
        if not is_known and (method := methods.special(b, one, "__format__")):
            return b.call(method, [spec or const("")])
        if spec is None or (spec.is_const and spec.constant == ""):
            if is_known:
                return folding.tabulated(b, format, [one]) or one
            return b.call(const(str), [one])
        found = _INT_FORMAT.fullmatch(spec.constant) if spec.is_const else None
        if not found or symbols.class_of(one) is not int:
            raise b.refusal("this format can't be compiled")
        base = {"b": 2, "x": 16}.get(found["base"], 10)
        details = (base, int(found["width"] or 0), bool(found["zero"]))
        return b.call_library(strings.padded_int, one, *map(const, details))

    return symbols.by_class(b, value, apply)


def percent(b: Builder, template: Value, values: Value) -> Value:
    parts = re.split(r"%(\d*d|s|%)", template.constant) if template.is_const else ["%"]
    if any("%" in text for text in parts[::2]):
        raise b.refusal("this use of % on a string can't be compiled")
    items = [values]
    count = sum(code != "%" for code in parts[1::2])
    if issubclass(symbols.class_of(values), tuple):
        items = sequences.unpack(b, values, count, TypeError)
    if len(items) != count:
        b.fail(TypeError)
    pieces = [const(parts[0])]
    for code, text in zip(parts[1::2], parts[2::2], strict=True):
        if code.endswith("d"):
            pieces.append(field(b, b.call_library(strings.whole, items.pop(0)), None, const(code)))
        else:
            pieces.append(const("%") if code == "%" else b.call(const(str), [items.pop(0)]))
        pieces.append(const(text))
    return concatenated(b, pieces)


def format_method(b: Builder, template: Value, /, *arguments: Value, **named: Value) -> Value:
    if not template.is_const:
        raise b.refusal("str.format() on a string that varies can't be compiled")
    pieces, automatic = [], 0
    for text, name, spec, conversion in string.Formatter().parse(template.constant):
        pieces.append(const(text))
        if name is not None:
            given = {str(number): value for number, value in enumerate(arguments)} | named
            value = given.get(name or str(automatic))
            automatic += not name
            if value is None or "{" in (spec or ""):
                raise b.refusal("this use of str.format() can't be compiled")
            pieces.append(field(b, value, conversion, const(spec)))
    return concatenated(b, pieces)
