"""Options are declared once, as attrs fields, and give flags, help, checks and records."""

import functools
import inspect
import sys
import typing
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import attrs

from turnkit._api import values
from turnkit._base.errors import TurnkitError, describe, unknown
from turnkit._base.text import jsonable, shorten

T = TypeVar("T")


@attrs.frozen
class Option:
    """One option of a game or a player: what `option` was told, and what its field adds."""

    help: str = ""
    choices: tuple[Any, ...] = ()
    flag: str = ""
    """The option's name on the command line, without dashes before it."""
    positional: bool = False
    parser: Callable[[str], Any] | None = None
    limits: tuple[float | None, float | None] = (None, None)
    """The least and the most that a number may be."""
    field: str = ""
    """The name of the attribute that holds the value."""
    argument: str = ""
    """The name of the constructor's parameter, which lacks a private field's underscore."""
    kind: Any = Any
    """The field's annotation."""
    # To attrs, a bare NOTHING would mean that `default` is itself required.
    default: Any = attrs.Factory(lambda: attrs.NOTHING)
    takes_others: bool = False
    has_options: bool = False

    @property
    def required(self) -> bool:
        """Whether the option has no default."""
        return self.default is attrs.NOTHING

    @property
    def shown_default(self) -> str | None:
        """The default as it would be typed, unless there is none or it has to be computed."""
        if self.required or _is_factory(self.default):
            return None
        return values.write(self.default)

    def read(self, value: Any, *, stored: bool = False) -> Any:
        """Return the option's value for typed text or, if `stored`, for what a record holds."""
        try:
            if value is None and self.default is None:
                return None
            is_parsed_already = stored and values.is_known(self.kind)
            if self.parser and isinstance(value, str) and not is_parsed_already:
                return self.parser(value)
            if callable(value) and self.kind is Any:
                return value
            if self.choices:
                return values.choose(self.choices, value)
            return values.read(self.kind, value)
        except Exception as error:
            cause = as_sentence(error) if isinstance(error, ValueError) else describe(error)
            raise TurnkitError(f"Bad value for {self.flag}: {cause}") from error

    def check(self, field: str, value: Any) -> None:
        """Raise `ValueError` if a field's value is not among the choices, or not within limits."""
        if value is None:
            return
        name = self.flag or field.replace("_", "-")
        if self.choices and value not in self.choices:
            raise ValueError(str(unknown(name, values.write(value), map(str, self.choices))))
        least, most = self.limits
        items = value if isinstance(value, tuple) else [value]
        for item in items:
            if least is not None and item < least:
                raise ValueError(f"{name} must be at least {least:,}, not {shorten(str(item))}.")
            if most is not None and item > most:
                raise ValueError(f"{name} must be at most {most:,}, not {shorten(str(item))}.")


def _is_factory(default: Any) -> bool:
    """Return whether a default is an `attrs.Factory`, which computes the value when needed."""
    return isinstance(default, attrs.Factory)  # type: ignore[arg-type]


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
    declared = Option(
        help=help,
        choices=tuple(choices),
        flag=flag.lstrip("-"),
        positional=positional,
        parser=parser,
        limits=(min, max),
        takes_others=takes_others,
        has_options=has_options,
    )

    def validate(instance: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        declared.check(field.name, value)

    return attrs.field(default=default, validator=validate, metadata={Option: declared})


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
    """Return a frozen subclass of `base` with an option for each parameter, and these `members`.

    It is for wrapping a foreign class. An instance's `arguments()` gives the options' values by
    the parameters' names. `flag` turns a parameter's name into its flag.
    """
    taken_names = {*dir(base), *members, "arguments"}
    field_names = {}  # by parameter
    fields = {}
    annotations = {}
    # attrs wants the fields without a default first.
    for parameter in sorted(parameters, key=_has_default):
        field_name = parameter.name
        if field_name in taken_names:  # A field such as `start` would hide a method.
            field_name += "_"
        field_names[parameter.name] = field_name
        default = parameter.default if _has_default(parameter) else attrs.NOTHING
        fields[field_name] = option(default, flag=flag(parameter.name))
        is_annotated = parameter.annotation is not parameter.empty
        annotations[field_name] = parameter.annotation if is_annotated else Any

    def arguments(self: object) -> dict[str, Any]:
        return {parameter: getattr(self, field) for parameter, field in field_names.items()}

    body = {
        "__doc__": doc,
        "__module__": module or base.__module__,
        **members,
        "arguments": arguments,
        "__annotations__": annotations,
        **fields,
    }
    return attrs.frozen(slots=False)(type(name, (base,), body))


def _has_default(parameter: inspect.Parameter) -> bool:
    return parameter.default is not parameter.empty


def options_of(cls: type) -> tuple[Option, ...]:
    """Return the options of a class: every attrs field that its constructor takes."""
    return _cached_options_of(cls)


@functools.lru_cache(maxsize=256)
def _cached_options_of(cls: Any) -> tuple[Option, ...]:
    _check_decorated(cls)
    if not attrs.has(cls):
        return ()
    return tuple(_option_for(cls, field) for field in attrs.fields(cls) if field.init)


def _option_for(cls: type, field: "attrs.Attribute[Any]") -> Option:
    """Return the option for one field, whether or not it was declared with `option`."""
    declared: Option = field.metadata.get(Option, Option())
    kind = _kind_of(cls, field)
    argument = field.alias or field.name
    return attrs.evolve(
        declared,
        field=field.name,
        argument=argument,
        flag=declared.flag or argument.replace("_", "-"),
        kind=kind,
        choices=declared.choices or values.choices_of(values.without_none(kind)),
        default=field.default,
    )


def _kind_of(cls: type, field: "attrs.Attribute[Any]") -> Any:
    """Return a field's annotation; or else the type of its default; or else `Any`."""
    kind: Any = field.type
    if isinstance(kind, str):
        owner = next((base for base in cls.__mro__ if field.name in vars(base)), cls)
        kind = _resolved(kind, owner.__module__)
    if kind is not None:
        return kind
    if isinstance(field.default, bool | int | float | str | tuple):
        return type(field.default)
    return Any


def _resolved(annotation: str, module: str) -> Any:
    """Return the type that an annotation in quotes means in a module, or None if it means none.

    Annotations are resolved one at a time, so that one bad name spoils no other.
    """
    holder = type("Holder", (), {"__annotations__": {"value": annotation}})
    try:
        return typing.get_type_hints(holder, vars(sys.modules[module]))["value"]
    except Exception:
        return None


def _check_decorated(cls: type) -> None:
    """Refuse a class that has options but lacks the decorator from attrs.

    Without the decorator, what `option` returns stays in the class in place of a value.
    """
    for name, value in vars(cls).items():
        if type(value) is type(attrs.field()):
            raise TurnkitError(
                f"{cls.__name__}.{name} is an option, so write @attrs.frozen above the class."
            )


def settings(thing: object) -> dict[str, Any]:
    """Return the options that a game or player was built with, as JSON data.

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
    """Return whether `value` comes back unchanged from being saved as JSON and read again."""
    if value is None or type(value) in (bool, int, float, str):
        return True
    try:
        return bool(option.read(jsonable(value), stored=True) == value)
    except (TurnkitError, ValueError):  # An array has no single truth value.
        return False


def _is_default(option: Option, value: Any) -> bool:
    """Return whether `value` is the option's default."""
    default = option.default
    if _is_factory(default) and not default.takes_self:
        default = default.factory()
    if value is default:
        return True
    # Comparing two arrays gives an array, and not True.
    return type(value) is type(default) and (value == default) is True


def as_sentence(error: ValueError) -> str:
    """Return an error's message, ending in one full stop."""
    # attrs' own validators put their message first, and the attribute and value after it.
    message = str(error.args[0]) if error.args else "not allowed"
    return message.removesuffix(".") + "."
