"""Options are declared once, as attrs fields, and give flags, help, checks and records."""

import functools
import inspect
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs

from turnkit._api import values
from turnkit._base.errors import TurnkitError, describe, unknown
from turnkit._base.text import jsonable, shorten

T = TypeVar("T")


@attrs.frozen
class Option:
    """One option of a game or a player. `option` fills in the first six fields."""

    help: str = ""
    choices: tuple[Any, ...] = ()
    flag: str = ""
    positional: bool = False
    parser: Callable[[str], Any] | None = None
    limits: tuple[float | None, float | None] = (None, None)
    field: str = ""
    argument: str = ""
    kind: Any = Any
    default: Any = attrs.Factory(lambda: attrs.NOTHING)
    takes_others: bool = False
    has_options: bool = False

    @property
    def required(self) -> bool:
        return self.default is attrs.NOTHING

    @property
    def shown_default(self) -> str | None:
        """The default as it would be typed, unless there is none or it has to be computed."""
        computed = type(self.default) is type(attrs.Factory(list))
        return None if self.required or computed else values.write(self.default)

    def read(self, value: Any, *, stored: bool = False) -> Any:
        """The value for typed text or, if `stored`, for what a record holds."""
        try:
            if value is None and self.default is None:
                return None
            already_parsed = stored and values.is_known(self.kind)
            if self.parser and isinstance(value, str) and not already_parsed:
                return self.parser(value)
            if callable(value) and self.kind is Any:
                return value
            if self.choices:
                return values.choose(self.choices, value)
            return values.read(self.kind, value)
        except Exception as error:
            cause = _sentence(error) if isinstance(error, ValueError) else describe(error)
            raise TurnkitError(f"Bad value for {self.flag}: {cause}") from error

    def check(self, field: str, value: Any) -> None:
        name = self.flag or field.replace("_", "-")
        if self.choices and value is not None and value not in self.choices:
            raise ValueError(str(unknown(name, values.write(value), map(str, self.choices))))
        least, most = self.limits
        for item in value if isinstance(value, tuple) else [] if value is None else [value]:
            if least is not None and item < least:
                raise ValueError(f"{name} must be at least {least:,}, not {shorten(str(item))}.")
            if most is not None and item > most:
                raise ValueError(f"{name} must be at most {most:,}, not {shorten(str(item))}.")


def option(
    default: Any = attrs.NOTHING,
    *,
    help: str = "",
    min: float | None = None,
    max: float | None = None,
    choices: Iterable[Any] = (),
    flag: str = "",
    positional: bool = False,
    parser: Callable[[str], Any] | None = None,
    takes_others: bool = False,
    has_options: bool = False,
) -> Any:
    """Declare a field of a game or a player as an option. Without a default it is required.

    The field's annotation says how text is read, unless `parser` does. `min` and `max` bound a
    number, or each number in a tuple. `flag` replaces the field's name on the command line, and a
    `positional` option is typed there without any. A player's field that `takes_others` gets the
    options that no field declares, as pairs of a name and its text. If a field `has_options` and
    is given as `file.py:name`, those options are added to that text instead.
    """
    declared = Option(help, tuple(choices), flag.lstrip("-"), positional, parser, (min, max))
    return attrs.field(
        default=default,
        validator=lambda _, field, value: declared.check(field.name, value),
        metadata={
            Option: attrs.evolve(declared, takes_others=takes_others, has_options=has_options)
        },
    )


def options_class(
    name: str,
    base: type[T],
    parameters: Iterable[inspect.Parameter],
    *,
    flag: Callable[[str], str] = str,
    doc: str = "",
    module: str = "",
    **members: Any,
) -> type[T]:
    """A frozen subclass of `base` with an option for each parameter, for wrapping foreign classes.

    An instance's `arguments()` gives their values by the parameters' names. `flag` turns a
    parameter's name into its flag.
    """
    parameters = sorted(parameters, key=lambda p: p.default is not p.empty)
    # A field may not hide a method, so a parameter such as `start` is kept under another name.
    taken = {*dir(base), *members, "arguments"}
    fields = {p.name: f"{p.name}_" if p.name in taken else p.name for p in parameters}
    body: dict[str, Any] = {"__doc__": doc, "__module__": module or base.__module__, **members}
    body["arguments"] = lambda self: {key: getattr(self, field) for key, field in fields.items()}
    body["__annotations__"] = {}
    for p in parameters:
        default = attrs.NOTHING if p.default is p.empty else p.default
        body[fields[p.name]] = option(default, flag=flag(p.name))
        body["__annotations__"][fields[p.name]] = Any if p.annotation is p.empty else p.annotation
    return attrs.frozen(slots=False)(type(name, (base,), body))


def options_of(cls: type) -> tuple[Option, ...]:
    """The options of a class: every attrs field that its constructor takes."""
    return _options_of(cls)


@functools.lru_cache(maxsize=256)
def _options_of(cls: Any) -> tuple[Option, ...]:
    _check_decorated(cls)
    found = []
    for field in attrs.fields(cls) if attrs.has(cls) else ():
        if field.init:
            declared = field.metadata.get(Option, Option())
            kind = _annotation(cls, field)
            found.append(
                attrs.evolve(
                    declared,
                    field=field.name,
                    argument=field.alias,
                    flag=declared.flag or field.alias.replace("_", "-"),
                    kind=kind,
                    choices=declared.choices or values.choices_of(values.without_none(kind)),
                    default=field.default,
                )
            )
    return tuple(found)


def _check_decorated(cls: type) -> None:
    """Without attrs' decorator, what `option` returns stays in the class, in place of a value."""
    for name, value in vars(cls).items():
        if type(value) is type(attrs.field()):
            raise TurnkitError(
                f"{cls.__name__}.{name} is an option, so write @attrs.frozen above the class."
            )


def settings(thing: object) -> dict[str, Any]:
    """The options that a game or player was built with, as JSON data.

    A default that JSON can't hold, such as a set, is left out. So it is the default again when
    the thing is built from these settings.
    """
    found = {}
    for each in options_of(type(thing)):
        value = getattr(thing, each.field)
        if _survives_json(each, value) or not _is_default(each, value):
            found[each.argument] = jsonable(value)
    return found


def _survives_json(option: Option, value: Any) -> bool:
    if value is None or type(value) in (bool, int, float, str):
        return True
    try:
        return bool(option.read(jsonable(value), stored=True) == value)
    except (TurnkitError, ValueError):  # An array has no single truth value.
        return False


def _is_default(option: Option, value: Any) -> bool:
    default = option.default
    if hasattr(default, "takes_self") and not default.takes_self:  # It is an attrs.Factory.
        default = default.factory()
    return value is default or (type(value) is type(default) and (value == default) is True)


def build(cls: type[T], name: str, given: Mapping[str, Any], *, stored: bool = False) -> T:
    """An instance of `cls`, which users know as `name`, from options named by field or flag."""
    options = options_of(cls)
    known = {name: o for o in options if not o.takes_others for name in (o.flag, o.argument)}
    others = next((o.argument for o in options if o.takes_others), None)
    arguments: dict[str, Any] = {}
    for key, value in _handed_on(given, known).items():
        found = known.get(key) or known.get(key.replace("_", "-"))
        if found:
            arguments[found.argument] = found.read(value, stored=stored)
        elif others:
            arguments[others] = (*arguments.get(others, ()), (key, str(value)))
        else:
            raise unknown(f"{name} option", key, (o.flag for o in options))
    if missing := [o.flag for o in options if o.required and o.argument not in arguments]:
        raise TurnkitError(f"{name} needs a value for {' and '.join(missing)}.")
    if inspect.isabstract(cls):
        absent = ", ".join(sorted(cls.__abstractmethods__))  # type: ignore[attr-defined]
        raise TurnkitError(f"{name} is not complete. Add these methods: {absent}.")
    try:
        return cls(**arguments)
    except ValueError as error:
        raise TurnkitError(f"{name}: {_sentence(error)}") from error
    except TurnkitError:
        raise
    except Exception as error:
        raise TurnkitError(f"{name} could not be set up: {describe(error)}") from error


def _handed_on(given: Mapping[str, Any], known: Mapping[str, Option]) -> Mapping[str, Any]:
    """Turn `evaluate=mine.py:f,weight=2` into `evaluate=mine.py:f:weight=2`."""
    for key, text in given.items():
        if key in known and known[key].has_options and isinstance(text, str) and ":" in text:
            kept = {}
            for name, value in given.items():
                if name in known or name.replace("_", "-") in known:
                    kept[name] = value
                else:
                    text += f"{',' if '=' in text else ':'}{name}={value}"
            return kept | {key: text}
    return given


def _sentence(error: ValueError) -> str:
    # attrs' own validators put their message first, and the attribute and value after it.
    return str(error.args[0] if error.args else "not allowed").removesuffix(".") + "."


def _annotation(cls: type, field: "attrs.Attribute[Any]") -> Any:
    kind: Any = field.type
    if isinstance(kind, str):  # resolved one at a time, so that one bad name spoils no other
        owner = next((c for c in cls.__mro__ if field.name in vars(c)), cls)
        holder = type("Holder", (), {"__annotations__": {"it": kind}})
        try:
            kind = typing.get_type_hints(holder, vars(sys.modules[owner.__module__]))["it"]
        except Exception:
            kind = None
    if kind is None and isinstance(field.default, bool | int | float | str | tuple):
        return type(field.default)
    return Any if kind is None else kind
