"""Finds the variables in which rules could remember something from one call to the next.

They are the attributes of the game and of its classes, the globals that its functions name, their
closures and default arguments, and whatever those hold.
"""

import array
import collections
import functools
import sys
import types
from typing import Any

from turnkit._base.objects import ATOMS, dict_of, slots_of
from turnkit._rules.variable_kinds import (
    Attribute,
    Dictionary,
    Global,
    Items,
    NumpyArray,
    ObjectAttributes,
    Variable,
)

MAX_OBJECTS = 50_000
"""The most objects that are looked into. The nearest to the game come first."""

_CONTAINERS = (list, set, collections.deque, bytearray, array.array)


def find_variables(root: object, name: str) -> list[Variable]:
    """Return the variables that can be reached from `root`, which the author knows as `name`."""
    finder = _Finder(root, name)
    finder.search()
    return finder.variables


class _Finder:
    """A breadth-first search along references, through the author's code but not libraries."""

    def __init__(self, root: object, name: str) -> None:
        self.variables: list[Variable] = []
        self._games_packages = {base.__module__.partition(".")[0] for base in type(root).__mro__}
        self._queue = [(name, root)]
        self._queued_ids = {id(root)}
        self._seen_classes: set[int] = set()
        self._seen_globals: set[tuple[int, str]] = set()  # The id of a namespace, and a name in it.

    def search(self) -> None:
        """Look into each object in the queue, and fill in `variables`."""
        for name, thing in self._queue:  # The list grows while it is read.
            self._look_into(name, thing)

    def _follow(self, name: str, thing: object) -> None:
        """Put an object in the queue, unless it holds nothing or has been there."""
        if type(thing) in ATOMS or id(thing) in self._queued_ids:
            return
        if len(self._queue) < MAX_OBJECTS:
            self._queued_ids.add(id(thing))
            self._queue.append((name, thing))

    def _add(self, variable: Variable) -> None:
        """Record a variable, and follow all that it holds."""
        self.variables.append(variable)
        for part in variable.read():
            self._follow(variable.name, part)

    def _is_authors(self, module_name: object) -> bool:
        """Return whether a module is the author's own, and not Turnkit's or a library's."""
        package = str(module_name).partition(".")[0]
        if package == "turnkit" or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        is_installed = "site-packages" in file or "dist-packages" in file
        return package in self._games_packages or not is_installed

    def _look_into(self, name: str, thing: Any) -> None:
        """Find the variables of one object, in the way that its class calls for."""
        cls = type(thing)  # Unlike `isinstance`, this runs none of the object's own code.
        if cls is types.FunctionType:
            self._look_into_function(thing)
        elif issubclass(cls, type):
            self._look_into_class(thing)
        elif cls is property:
            self._follow(name, thing.fget)
        elif cls is functools.cached_property:
            self._follow(name, thing.func)
        elif cls in (types.MethodType, classmethod, staticmethod):
            self._follow(name, thing.__func__)
            self._follow(name, getattr(thing, "__self__", None))
        elif cls is functools.partial:
            for part in (thing.func, *thing.args, *thing.keywords.values()):
                self._follow(name, part)
        elif cls is types.ModuleType:
            if self._is_authors(thing.__name__):
                self._look_into_module(thing)
        else:
            self._look_into_container(name, thing)
            self._look_into_object(name, thing)

    def _look_into_module(self, module: types.ModuleType) -> None:
        """Follow a module's functions, which the rules may call through the module's name."""
        for key, member in vars(module).items():
            if type(member) is types.FunctionType:
                self._follow(key, member)

    def _look_into_container(self, name: str, thing: Any) -> None:
        """Record the items of a container that can change. Follow those of one that can't."""
        cls = type(thing)
        if issubclass(cls, dict):
            self._add(Dictionary(name, thing))
        elif issubclass(cls, _CONTAINERS):
            self._add(Items(name, thing))
        elif issubclass(cls, tuple | frozenset):
            for part in thing:
                self._follow(name, part)
        elif (cls.__module__, cls.__name__) == ("numpy", "ndarray") and not thing.dtype.hasobject:
            self._add(NumpyArray(name, thing))

    def _look_into_object(self, name: str, thing: Any) -> None:
        """Record the attributes of an object of one of the author's classes."""
        cls = type(thing)
        attributes = dict_of(thing)
        if not (self._is_authors(cls.__module__) or cls is types.SimpleNamespace):
            if attributes:  # A decorator such as `@cache` keeps the author's function here.
                self._follow(name, attributes.get("__wrapped__"))
            return
        self._follow(name, cls)
        for slot in slots_of(cls):
            self._add(Attribute(f"{name}.{slot}", thing, slot))
        if attributes is not None:
            self.variables.append(ObjectAttributes(name, attributes))
            for key, part in attributes.items():
                self._follow(f"{name}.{key}", part)

    def _look_into_class(self, cls: type) -> None:
        """Record the class attributes, and follow the methods, of the author's classes."""
        for base in cls.__mro__:
            if not self._is_authors(base.__module__) or id(base) in self._seen_classes:
                continue
            self._seen_classes.add(id(base))
            for key, member in vars(base).items():
                if callable(member):
                    self._follow(key, member)
                elif not key.startswith(("__", "_abc_")):  # Those are Python's own.
                    self._add(Attribute(f"{base.__name__}.{key}", base, key))

    def _look_into_function(self, function: types.FunctionType) -> None:
        """Record a function's closure and the globals that it names, and follow its defaults."""
        self._follow(function.__name__, getattr(function, "__wrapped__", None))
        if not self._is_authors(function.__globals__.get("__name__")):
            return

        positional_defaults = function.__defaults__ or ()
        keyword_defaults = function.__kwdefaults__ or {}
        for default in (*positional_defaults, *keyword_defaults.values()):
            self._follow(f"a default argument of {function.__name__}", default)

        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(Attribute(name, cell, "cell_contents"))

        names = _names_in(code)
        self._add_globals(function.__globals__, names, prefix="the global ")
        for name in names:  # The function may also use another module's globals: `module.name`.
            module = function.__globals__.get(name)
            if type(module) is types.ModuleType and self._is_authors(module.__name__):
                self._add_globals(vars(module), names, prefix=f"{name}.")

    def _add_globals(self, namespace: dict[str, Any], names: list[str], prefix: str) -> None:
        """Record those of the `names` that a module's namespace has."""
        for name in names:
            is_new = (id(namespace), name) not in self._seen_globals
            if name in namespace and is_new and not name.startswith("__"):
                self._seen_globals.add((id(namespace), name))
                self._add(Global(prefix + name, namespace, name))


def _names_in(code: types.CodeType) -> list[str]:
    """Return the globals and attributes that `code` names, and that the functions inside it do."""
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += _names_in(constant)
    return names
