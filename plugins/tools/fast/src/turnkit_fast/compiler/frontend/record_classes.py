"""Looks into the classes that people keep positions in: NamedTuple, attrs and dataclasses.

A *record* is a value that is nothing more than its fields, which never change. Compiled code can
hold each field of a record in a register.
"""

import dataclasses
import functools
import sys
from types import FunctionType
from typing import Any

import attrs

from turnkit_fast.compiler.frontend import foreign_values

ABSENT: Any = object()
"""What `find` returns for a name that the class lacks."""
RANGE_FIELDS = ("start", "stop", "step")
_SLOT_DESCRIPTOR = type(vars(range)["start"])
"""The class of what `__slots__` puts into a class for each name."""


# Fields.


def declared_fields(cls: type) -> tuple[str, ...] | None:
    """Return the names of the fields, or None if the class doesn't declare them."""
    if cls in (range, slice):
        return RANGE_FIELDS
    if form := foreign_values.form_of(cls):
        return form.names
    if is_number(cls):
        return ("real", "imag") if cls is complex else ("numerator", "denominator")
    if issubclass(cls, tuple):
        return getattr(cls, "_fields", None)
    if attrs.has(cls):
        return tuple(field.name for field in attrs.fields(cls))
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return None


def is_number(cls: type) -> bool:
    """Is the class `complex`, `Fraction` or one of numpy's? The library treats those as records."""
    if foreign_values.is_numpys_number(cls):
        return True
    return cls is complex or (cls.__module__, cls.__name__) == ("fractions", "Fraction")


def is_record(cls: Any) -> bool:
    """Is an instance nothing more than the values of its fields, which never change?"""
    return _is_record(cls)


@functools.lru_cache(maxsize=1000)
def _is_record(cls: type) -> bool:
    names = declared_fields(cls)
    if names is None:
        return cls is tuple
    if form := foreign_values.form_of(cls):
        return form.is_record
    if issubclass(cls, tuple | range | slice) or is_number(cls):
        return True
    return has_equality(cls) and _is_frozen(cls, names[0] if names else "field")


def _is_frozen(cls: type, field: str) -> bool:
    """Does this attrs class or dataclass forbid assigning to a field? A blank instance shows it."""
    try:
        setattr(object.__new__(cls), field, None)
    except (attrs.exceptions.FrozenError, dataclasses.FrozenInstanceError):
        return True
    except Exception:
        return False
    return False


def field_names(value: Any) -> tuple[str, ...]:
    """Return the names of an instance's fields. A plain tuple has none."""
    if type(value) is tuple:
        return ()
    declared = declared_fields(type(value))
    if declared is not None:
        return declared
    names = set(getattr(value, "__dict__", ()))
    for cls in type(value).__mro__:
        for name, attribute in vars(cls).items():
            if type(attribute) is _SLOT_DESCRIPTOR and hasattr(value, name):
                names.add(name)
    return tuple(sorted(names))


def parts(value: Any) -> tuple[Any, ...]:
    """Return the items of a tuple, or the values of an instance's fields."""
    if isinstance(value, tuple):
        return value
    if form := foreign_values.form_of(type(value)):
        return form.parts(value)
    return tuple(getattr(value, name) for name in field_names(value))


def assemble(cls: Any, names: tuple[str, ...], values: list[Any]) -> Any:
    """Return the instance with these fields, without running the author's constructor again."""
    if form := foreign_values.form_of(cls):
        return form.assemble(cls, *values)
    if cls in (range, slice) or is_number(cls):
        return cls(*values)
    if issubclass(cls, tuple):
        return tuple.__new__(cls, values)
    instance = object.__new__(cls)
    for name, value in zip(names, values, strict=True):
        object.__setattr__(instance, name, value)
    return instance


# Equality and order.


def has_equality(cls: type) -> bool:
    """Is `==` more than `is`? Newer Pythons give None an `__eq__` of its own, which is not."""
    return cls is not type(None) and find(cls, "__eq__") is not vars(object)["__eq__"]


def compared_fields(cls: type, *, order: bool = False) -> list[str] | None:
    """Return the fields that a generated `==` looks at; or with `order`, a generated `<`.

    Returns None if the method isn't generated, or does more than compare fields.
    """
    owner = defining_class(cls, "__lt__" if order else "__eq__")
    if dataclasses.is_dataclass(owner):
        return [field.name for field in dataclasses.fields(owner) if field.compare]
    if not attrs.has(owner):
        return None
    fields = attrs.fields(owner)
    if any(field.eq_key or field.order_key for field in fields):
        return None
    if order:
        return [field.name for field in fields if field.order]
    return [field.name for field in fields if field.eq]


def compares_all(cls: type) -> bool:
    """Are two instances equal if, and only if, all their fields are?"""
    if written(cls, "__eq__"):
        return False
    if issubclass(cls, tuple | range | slice) or cls is bytes or is_number(cls):
        return True
    return tuple(compared_fields(cls) or ()) == declared_fields(cls)


# Methods, and who wrote them.


def find(cls: type, name: str, after: type | None = None) -> Any:
    """Return what the class, or the first of its bases, defines under a name. Else `ABSENT`.

    With `after`, the search begins beyond that base, as it does for `super()`.
    """
    bases = cls.__mro__
    if after:
        bases = bases[bases.index(after) + 1 :]
    for base in bases:
        if name in vars(base):
            return vars(base)[name]
    return ABSENT


def defining_class(cls: type, name: str) -> type:
    """Return the class, or the first of its bases, that defines a name."""
    return next(base for base in cls.__mro__ if name in vars(base))


def is_standard(module: object) -> bool:
    """Is this the name of a module of Python's or attrs', whose code is not ours to compile?"""
    package = str(module).partition(".")[0]
    return package in sys.stdlib_module_names or package in ("attr", "attrs")


def is_numpys(thing: Any) -> bool:
    """Is this a function, a class or a value from numpy?"""
    module = getattr(thing, "__module__", None) or type(thing).__module__
    return str(module).partition(".")[0] == "numpy"


def is_ours(cls: type) -> bool:
    """Is this one of the compiler's own classes, which stands in for one of Python's?"""
    return cls.__module__.startswith("turnkit_fast.compiler.")


def is_written(function: Any) -> bool:
    """Is this a function with source to compile, and not one from Python or attrs?"""
    if not isinstance(function, FunctionType):
        return False
    file = function.__code__.co_filename
    is_generated = file == "<string>" or file.startswith("<attrs")
    return not (
        is_generated or is_numpys(function) or is_standard(function.__globals__.get("__name__"))
    )


def written(cls: type, name: str) -> Any:
    """Return the method of that name if an author wrote it, else None."""
    method = find(cls, name)
    return method if is_written(method) else None


def has_written(cls: type, *names: str) -> bool:
    """Did an author write any of these methods for the class?"""
    return any(written(cls, name) for name in names)


def is_written_property(attribute: Any) -> bool:
    """Is this attribute of a class a `property` that an author wrote?"""
    return isinstance(attribute, property) and is_written(attribute.fget)
