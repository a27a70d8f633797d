"""Makes sure that Python's cache could not answer a call with the result of a different one.

`cache_analysis.cache_keys` says how that could happen. Here the same check is made on types.
"""

from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.cache_analysis.cache_keys import Part
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import caches
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.type_operations import constants_in
from turnkit_fast.compiler.typesystem.types import (
    NEVER,
    Const,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)

_COMPARISONS_PER_UNIT_OF_WORK = 20


def require_distinct_keys(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> None:
    """Refuse the call if its key might equal that of another call whose arguments differ."""
    key = list(arguments)
    if keywords:  # Python's key has a mark at this place, and then each name and its value.
        key.append(NONE)
    for name, value in keywords.items():
        key += [const(name), value]
    parts = set(_parts_of(b, Record(tuple, tuple(value.type for value in key))))
    if cached.cache_parameters()["typed"]:  # It tells apart the arguments, but not their items.
        parts = {part for part in parts if len(part.path) > 1}

    if cached not in b.program.cache_keys:
        b.program.cache_keys[cached] = cache_keys.parts_in_cache(cached)
    known = b.program.cache_keys[cached]
    b.spend(len(parts) * len(known) // _COMPARISONS_PER_UNIT_OF_WORK)
    if confused := cache_keys.confusable(known | parts, parts):
        one, other = sorted(cls.__name__ for cls in confused)
        raise b.refusal(
            f"the cached {cached.__name__}() is given values of the classes {one} and {other}, "
            "and its cache takes equal ones for each other; pass values of one class"
        )
    known.update(parts)

    for value in key:  # Equal floats or ranges can differ too, which needs a guard at run time.
        if any(part.cls in (float, range) for part in _parts_of(b, value.type)):
            b.call_library(caches.stop_unless_in_usual_form, value)


def _parts_of(b: Builder, kind: Type, path: tuple[int, ...] = ()) -> Iterator[Part]:
    """Yield what `cache_keys.parts_of` would, for all the values of a type."""
    if isinstance(kind, Const | Symbol):
        for constant in constants_in(kind):
            yield from cache_keys.parts_of(constant, path)
    elif isinstance(kind, Union):
        for variant in kind.variants:
            yield from _parts_of(b, variant, path)
    elif isinstance(kind, Record):
        if not record_classes.compares_all(kind.cls):
            raise b.refusal(
                f"a cache takes equal {kind.cls.__name__}s for each other, though they may differ "
                "in a field; pass the fields that the function needs"
            )
        yield Part(path, kind.cls)
        for index, item in enumerate(kind.items):
            yield from _parts_of(b, item, (*path, index))
    elif isinstance(kind, Seq | Object):
        yield Part(path, kind.cls)
        item = kind.item if isinstance(kind, Seq) else b.assume(kind.site_types, ITEM)
        yield from _parts_of(b, item, (*path, cache_keys.ANY_PLACE))
    elif kind is not NEVER:
        yield Part(path, class_of(Value(kind)))
