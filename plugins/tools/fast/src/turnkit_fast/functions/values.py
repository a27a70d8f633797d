"""Which values a variable may hold, and what each of them consists of."""

import collections
import enum
import functools
import re
from typing import Any

from turnkit import Parcel, Rules
from turnkit_fast import outlines
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.library import outsiders
from turnkit_fast.compiler.typesystem.site_keys import ITEM

DICTS = (dict, collections.defaultdict, collections.Counter)
KEYS, VALUES, FACTORY = "_keys", "_values", "_factory"
"""The parts of a dict, under the names that the compiler's library has for them."""
_UNUSUAL_METHODS = ("__del__", "__getattribute__")


class Sort(enum.Enum):
    """How a value passes between Python and compiled code."""

    ATOM = enum.auto()
    """A number or a string, which is copied."""
    RECORD = enum.auto()
    """A tuple or an instance of a frozen class, which is copied field by field."""
    FROZENSET = enum.auto()
    OBJECT = enum.auto()
    """A list, a dict or an ordinary instance. It can change, so it keeps its identity."""
    CONSTANT = enum.auto()
    """A function, a game or the like, which is built into the code and known by a number."""
    OTHER = enum.auto()


class Misfit(Exception):
    """A value can't be handed to the compiled code as it stands."""


@functools.lru_cache(maxsize=1000)
def _sort_of_class(cls: type) -> Sort:
    is_authors = not record_classes.is_standard(cls.__module__)
    if cls in (int, bool, float, str):
        return Sort.ATOM
    if cls in outsiders.CLASSES:
        return Sort.OBJECT
    if cls is frozenset:
        return Sort.FROZENSET
    if issubclass(cls, Rules | enum.Enum | re.Pattern):
        return Sort.CONSTANT
    if foreign_values.is_array_class(cls):
        return Sort.OTHER
    if cls in (tuple, bytes) or (is_authors and record_classes.is_record(cls)):
        return Sort.RECORD
    is_ordinary = is_authors and not record_classes.is_numpys(cls)
    is_ordinary = is_ordinary and record_classes.find(cls, "__new__") is object.__new__
    if cls in (list, *DICTS) or (
        is_ordinary and not record_classes.has_written(cls, *_UNUSUAL_METHODS)
    ):
        return Sort.OBJECT
    is_callable = record_classes.find(cls, "__call__") is not record_classes.ABSENT
    return Sort.CONSTANT if is_callable or not record_classes.has_equality(cls) else Sort.OTHER


def sort_of(value: Any) -> Sort:
    """Return how this value is passed."""
    sort = _sort_of_class(type(value))  # type: ignore[arg-type]
    if sort is Sort.OTHER and foreign_values.is_array(value):
        return Sort.OBJECT
    if sort is Sort.RECORD and hasattr(value, "__dict__") and outlines.beyond_fields(value):
        return Sort.OTHER
    is_nan = isinstance(value, float) and value != value
    return Sort.OTHER if is_nan else sort


def fields_of(thing: Any) -> dict[str, Any]:
    """Return an instance's attributes, in the order of their names; or a defaultdict's factory."""
    if foreign_values.is_array_class(type(thing)):
        names = record_classes.field_names(thing)
        fields = dict(sorted(zip(names, record_classes.parts(thing), strict=True)))
        return fields | {"_lies_as_in_numpy": thing.flags.c_contiguous and thing.flags.aligned}
    if type(thing) is Parcel:
        return {"opened": thing.contents(), "seal": None}
    if isinstance(thing, collections.defaultdict):
        return {FACTORY: thing.default_factory}
    if isinstance(thing, list | dict) or type(thing) in outsiders.CLASSES:
        return {}
    known = {*getattr(thing, "__dict__", ()), *record_classes.field_names(thing)}
    return {name: getattr(thing, name) for name in sorted(known) if hasattr(thing, name)}


def parts_of(thing: Any) -> dict[str, list[Any]]:
    """Return all that an `OBJECT` holds, by the part of it in which each value lies."""
    parts = {name: [value] for name, value in fields_of(thing).items()}
    if isinstance(thing, list):
        parts[ITEM] = thing
    elif isinstance(thing, dict):
        parts |= {KEYS: list(thing), VALUES: list(thing.values())}
    return parts


def objects_from(start: Any) -> list[Any]:
    """Return each `OBJECT` that a value is or leads to. Raises `Misfit` if it can't be passed."""
    found: dict[int, Any] = {}
    waiting = [(start, False)]
    while waiting:
        value, is_key = waiting.pop()
        sort = sort_of(value)
        if sort is Sort.OTHER or (sort is Sort.FROZENSET and not is_key):
            raise Misfit(f"a {type(value).__name__}")
        if sort is Sort.RECORD or sort is Sort.FROZENSET:
            members = value if sort is Sort.FROZENSET else record_classes.parts(value)
            waiting += [(each, is_key) for each in members if type(each) is not int]
        elif sort is Sort.OBJECT and id(value) not in found:
            found[id(value)] = value
            for part, members in parts_of(value).items():
                waiting += [(each, part == KEYS) for each in members]
    return list(found.values())
