"""Looks into the classes that people keep positions in: NamedTuple, attrs and dataclasses."""

import dataclasses
import enum
import functools
import sys
from types import FunctionType
from typing import Any

import attrs

ABSENT: Any = object()


def declared_fields(cls: type) -> tuple[str, ...] | None:
    if cls in (range, slice):
        return ("start", "stop", "step")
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
    """Is it `complex` or `Fraction`? The library treats them as pairs."""
    return cls is complex or (cls.__module__, cls.__name__) == ("fractions", "Fraction")


def is_record(cls: Any) -> bool:
    """Is an instance nothing more than the values of its fields, which never change?"""
    return _is_record(cls)


@functools.lru_cache(maxsize=1000)
def _is_record(cls: type) -> bool:
    names = declared_fields(cls)
    if names is None or issubclass(cls, tuple | range | slice) or is_number(cls):
        return cls is tuple or names is not None
    if not has_equality(cls):
        return False
    try:
        setattr(object.__new__(cls), names[0] if names else "field", None)
    except (attrs.exceptions.FrozenError, dataclasses.FrozenInstanceError):
        return True
    except Exception:
        return False
    return False


def has_equality(cls: type) -> bool:
    """Is `==` more than `is`? Newer Pythons give None an `__eq__` of its own, which is not."""
    return cls is not type(None) and find(cls, "__eq__") is not vars(object)["__eq__"]


def field_names(value: Any) -> tuple[str, ...]:
    if type(value) is tuple:
        return ()
    if (declared := declared_fields(type(value))) is not None:
        return declared
    slots = [name for cls in type(value).__mro__ for name in _slots(cls) if hasattr(value, name)]
    return tuple(sorted({*slots, *getattr(value, "__dict__", ())}))


def _slots(cls: type) -> list[str]:
    return [name for name, thing in vars(cls).items() if type(thing) is _SLOT]


_SLOT = type(vars(range)["start"])


def parts(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple):
        return value
    return tuple(getattr(value, name) for name in field_names(value))


def assemble(cls: Any, names: tuple[str, ...], values: list[Any]) -> Any:
    """The instance with these fields, without running its constructor again."""
    if cls in (range, slice) or is_number(cls):
        return cls(*values)
    if issubclass(cls, tuple):
        return tuple.__new__(cls, values)
    instance = object.__new__(cls)
    for name, value in zip(names, values, strict=True):
        object.__setattr__(instance, name, value)
    return instance


def compared_fields(cls: type, *, order: bool = False) -> list[str] | None:
    """The fields that a generated `==`, or `<`, looks at. None if it does more than look."""
    owner = next(base for base in cls.__mro__ if ("__lt__" if order else "__eq__") in vars(base))
    if dataclasses.is_dataclass(owner):
        return [field.name for field in dataclasses.fields(owner) if field.compare]
    if attrs.has(owner) and not any(f.eq_key or f.order_key for f in attrs.fields(owner)):
        return [f.name for f in attrs.fields(owner) if (f.order if order else f.eq)]
    return None


def compares_all(cls: type) -> bool:
    """Are two instances equal just if all their fields are?"""
    if written(cls, "__eq__"):
        return False
    is_builtin = issubclass(cls, tuple | range | slice) or is_number(cls)
    return is_builtin or tuple(compared_fields(cls) or ()) == declared_fields(cls)


def find(cls: type, name: str, after: type | None = None) -> Any:
    """What the class, or the first of its bases (beyond `after`), defines under that name."""
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    return next((vars(base)[name] for base in bases if name in vars(base)), ABSENT)


def is_standard(module: object) -> bool:
    """Is this the name of a module of Python's or attrs', whose code is not ours to compile?"""
    top = str(module).partition(".")[0]
    return top in sys.stdlib_module_names or top in ("attr", "attrs")


def is_ours(cls: type) -> bool:
    """Is it one of the compiler's own classes, which stands in for one of Python's?"""
    return cls.__module__.startswith("turnkit_fast.compiler.")


def is_written(function: Any) -> bool:
    """Did an author write this function, rather than Python or attrs?"""
    if not isinstance(function, FunctionType):
        return False
    file = function.__code__.co_filename
    generated = file == "<string>" or file.startswith("<attrs")
    return not (generated or is_standard(function.__globals__.get("__name__")))


def written(cls: type, name: str) -> Any:
    """The method of that name if an author wrote it, else None."""
    return method if is_written(method := find(cls, name)) else None


def is_flag(cls: type) -> bool:
    return issubclass(cls, enum.Flag)
