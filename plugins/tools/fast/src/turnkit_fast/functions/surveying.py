"""Finds all that a function can reach, and tells its variables from its constants.

A place is a *variable* if the function assigns to it, if it has changed between two calls, or if it
holds a list, a dict or an instance. Its value is handed in at each call. All else is a constant:
it is built into the code, it is part of the code's key in the cache, and it is watched.

What the rules themselves use stays a constant. So does an object that a constant leads to, such as
a list that is a class's attribute, since the code must not have two copies of it.
"""

import logging
import random
from collections.abc import Collection, Mapping
from types import FunctionType, ModuleType
from typing import Any

import attrs

from turnkit.toolkit import plain_function
from turnkit_fast import entries, outlines
from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import bytecode, foreign_values, record_classes
from turnkit_fast.compiler.library import outside, outsiders
from turnkit_fast.compiler.typesystem.surroundings import Group, Variables
from turnkit_fast.compiler.typesystem.types import Const
from turnkit_fast.fingerprint import Walk
from turnkit_fast.functions import values
from turnkit_fast.functions.contents import Contents
from turnkit_fast.functions.places import UNASSIGNED, Key, Place, places_of
from turnkit_fast.functions.values import Misfit, Sort
from turnkit_fast.functions.watching import Watch

SHARED_GENERATOR: Any = getattr(random.random, "__self__")  # noqa: B009
"""The `Random` behind the functions of the module `random`."""
_ALWAYS_NUMBERED = (
    *(None, Variables, SHARED_GENERATOR, *outside.OUTPUTS),
    *outsiders.CLASSES,
    *(int, bool, float, str, bytes, tuple, list, *values.DICTS),
)
"""The constants that code may hand out although the walk doesn't meet them, such as builtins."""


@attrs.define
class Findings:
    """What is known of a function's surroundings. It only grows, from one survey to the next."""

    changing: set[Key] = attrs.Factory(set)
    """The places that are given new values."""
    fixed: dict[int, Any] = attrs.Factory(dict)
    """By their `id`, the lists, dicts and instances that must stay constants."""
    fields: dict[Key, str] = attrs.Factory(dict)
    """The field of `Variables` for each place that has been a variable."""
    contents: Contents = attrs.Factory(Contents)


class Survey(Walk):
    """One walk through a function's surroundings, which stops at each variable."""

    def __init__(self, game: Any, findings: Findings | None) -> None:
        """Without `findings`, nothing is a variable."""
        super().__init__(game, set())
        self.findings = findings
        self.watch = Watch()
        self.variables: dict[Key, Place] = {}
        self.assigned: set[Key] = set()
        """The places that the code may assign to."""
        self.mutable_constants: dict[int, Any] = {}
        self.variables_objects: dict[int, Any] = {}
        self._assigned_attributes: set[str] = set()
        self._module_places: list[Place] = []

    def describe(self, value: Any) -> str:
        if isinstance(value, Group):
            return f"group({value.name} {self.describe(value.cls)})"
        if type(value) is type(self.game):
            is_same = Const(value) == Const(self.game)
            return f"#{self.number_of(self.game if is_same else value)}"
        is_mutable = values.sort_of(value) is Sort.OBJECT or type(value) is set
        if is_mutable and id(value) not in self.mutable_constants:
            self.mutable_constants[id(value)] = value
            if isinstance(value, list | set):
                self.watch.add(lambda: value)
            elif isinstance(value, dict):
                self.watch.add(lambda: [*value, *value.values()])
        return super().describe(value)

    def outline(self, thing: Any) -> list[Any]:
        if isinstance(thing, random.Random | logging.Logger):
            return [type(thing)]  # Its state is no part of the code.
        if _is_library(thing):
            return [getattr(thing, "__name__", "")]
        if record_classes.is_written(thing) and plain_function(thing) is thing:
            return self._outline_of_function(thing)
        if isinstance(thing, ModuleType):
            return super().outline(thing)
        if isinstance(thing, type) and not record_classes.is_standard(thing.__module__):
            self.watch.add(lambda: _members_of(thing))
        elif values.sort_of(thing) is Sort.OTHER or foreign_values.is_array(thing):
            self.watch.add_description(lambda: _description_of(thing))
        elif hasattr(thing, "__dict__") and not callable(thing):
            self.watch.add(lambda: vars(thing).values())
        return super().outline(thing)

    def _outline_of_function(self, function: FunctionType) -> list[Any]:
        self.watch.add(lambda: [function.__code__])
        assigned = bytecode.names_assigned(function.__code__)
        self._assigned_attributes |= bytecode.attributes_assigned(function.__code__)
        outline: list[Any] = [function.__code__]
        for place in places_of(function):
            if place.name in assigned and place.holder is not function:
                self.assigned.add(place.key)
            outline.append((place.name, *self._what_is_at(place)))
        return outline

    def attribute(self, thing: Any, name: str) -> Any:
        if isinstance(thing, random.Random | logging.Logger) or _is_library(thing):
            return None
        if isinstance(thing, ModuleType):
            self._module_places.append(Place(vars(thing), name))
            return self._what_is_at(self._module_places[-1])
        if not isinstance(thing, type):
            self.watch.add(lambda: [outlines.attribute(thing, name)])
        return super().attribute(thing, name)

    def _what_is_at(self, place: Place) -> tuple[Any, ...]:
        """Return what the code's key says of a place: its field, or its value, or nothing."""
        if self.findings and self._is_variable(place, self.findings):
            fields = self.findings.fields
            return ("variable", fields.setdefault(place.key, f"variable{len(fields)}"))
        self.watch.add_place(place)
        return () if place.read() is UNASSIGNED else ("constant", place.read())

    def _is_variable(self, place: Place, findings: Findings) -> bool:
        if place.key in self.variables:
            return True
        value = place.read()
        try:
            held = values.objects_from(value)
        except Misfit as misfit:
            if place.key in self.assigned:
                raise Refusal(f"{place.name} holds {misfit}, which can't outlast a call") from None
            return False
        is_free = not any(id(thing) in findings.fixed for thing in held)
        if not (is_free and (held or place.key in findings.changing)):
            return False
        self.variables[place.key] = place
        self.variables_objects |= {id(thing): thing for thing in held}
        return True

    def describe_all(self, function: Any, arguments: Mapping[str, Any]) -> list[str]:
        """Return a description of all that the compiled function depends on.

        `arguments` has the values that are handed in beside the variables, by their fields.
        """
        assert self.findings
        contents = self.findings.contents
        contents.forget_objects()
        parts = [self.describe(self.game), self.describe(function)]
        parts += [f"#{self.number_of(constant)}" for constant in _ALWAYS_NUMBERED]
        parts += [f"#{self.number_of(cls)}" for cls in foreign_values.numpys_classes()]
        for field, value in arguments.items():
            try:
                self.variables_objects |= {id(each): each for each in values.objects_from(value)}
            except Misfit as misfit:
                raise Refusal(f"an argument that is or holds {misfit} can't be compiled") from None
            contents.learn(field, value)

        # A variable may hold an instance, whose methods use further variables.
        learned: set[Key] = set()
        described = 0
        while True:
            for group, part, kind in contents.seen[described:]:
                parts.append(f"{self.describe(group)} {part} {self.describe_shape(kind)}")
            described = len(contents.seen)
            parts += self.describe_objects()
            for key, place in self.variables.items():
                if key not in learned and place.read() is not UNASSIGNED:
                    contents.learn(self.findings.fields[key], place.read())
                learned.add(key)
            for field, generator in self.generators().items():
                contents.learn(field, generator)
            if described == len(contents.seen):
                break
        names = self._assigned_attributes
        self.assigned |= {place.key for place in self._module_places if place.name in names}
        return parts

    def generators(self) -> dict[str, random.Random]:
        """Return the generators that are constants, by the fields that hold their states."""
        found = [thing for thing in self.objects if type(thing) is random.Random]
        return {f"generator{number}": each for number, each in enumerate(found)}


def _members_of(cls: type) -> Collection[Any]:
    """Return what a class holds, but for what `copy` and `pickle` note in it."""
    members = vars(cls).copy()
    members.pop("__slotnames__", None)
    return members.values()


def _is_library(thing: Any) -> bool:
    """Is it a class of the compiler's own, or one for which its library has all the methods?"""
    return isinstance(thing, type) and (record_classes.is_ours(thing) or thing in outsiders.CLASSES)


def _description_of(thing: Any) -> list[str]:
    walk = Walk(None, set())
    return [walk.describe(thing), *walk.describe_objects()]


def findings_for(game: Any) -> Findings:
    """Return what is known before any survey: all that the game's rules use is fixed."""
    rules = Survey(game, None)
    rules.names |= {*entries.attributes_used(list(entries.ALL)), "evaluate", "observe"}
    rules.describe(game)
    rules.describe_objects()
    return Findings(fixed=rules.mutable_constants)


def survey(
    game: Any, function: Any, arguments: Mapping[str, Any], findings: Findings, extra: list[Any]
) -> tuple[Survey, list[str]]:
    """Return a survey that agrees with its own findings, and the description that it gives.

    `extra` holds the shapes of the rows, whose classes and symbols the code depends on too.
    """
    while True:
        found = Survey(game, findings)
        parts = [found.describe_shape(shape) for shape in extra]
        parts += found.describe_all(function, arguments)
        constants = found.mutable_constants | _used_by_caches(found)
        shared = constants.keys() & found.variables_objects.keys()
        if found.assigned <= findings.changing and not shared:
            return found, parts
        if found.assigned <= findings.changing and shared <= findings.fixed.keys():
            raise Refusal("an argument that holds one of the game's own lists can't be compiled")
        findings.changing |= found.assigned
        findings.fixed |= {key: constants[key] for key in shared}


def _used_by_caches(found: Survey) -> dict[int, Any]:
    """Return the objects that functions under `functools.cache` use. Those must be pure."""
    helpers = Survey(found.game, None)
    for thing in found.objects:
        if isinstance(thing, cache_keys.CACHED):
            helpers.describe(thing)
    helpers.describe_objects()
    return helpers.mutable_constants
