"""Finds the variables in which rules could remember something from one call to the next.

They are the attributes of the game and of its classes, the globals that its functions name, their
closures and default arguments, and whatever those hold.
"""

import array
import collections
import contextlib
import functools
import operator
import sys
import types
from collections.abc import Iterator
from typing import Any, Protocol

from turnkit._base.objects import ATOMS, dict_of, slots_of

MAX_OBJECTS = 50_000
"""How many objects are looked into. The nearest to the game come first."""

_CONTAINERS = (list, set, collections.deque, bytearray, array.array)
_ABSENT = object()


class Variable(Protocol):
    """Something that can change, with the name that the author knows it by."""

    name: str

    def read(self) -> list[Any]:
        """What it holds now. This is a shallow copy."""

    def write(self, content: list[Any]) -> None:
        """Put back what `read` returned."""


class _Attribute:
    """An attribute of an object, a class or a module, which may be absent."""

    def __init__(self, name: str, owner: Any, attribute: str) -> None:
        self.name, self.owner, self.attribute = name, owner, attribute

    def read(self) -> list[Any]:
        if isinstance(self.owner, type):
            return [vars(self.owner).get(self.attribute, _ABSENT)]
        try:
            return [object.__getattribute__(self.owner, self.attribute)]
        except (AttributeError, ValueError):  # An empty cell of a closure raises ValueError.
            return [_ABSENT]

    def write(self, content: list[Any]) -> None:
        base: Any = type if isinstance(self.owner, type) else object  # The class may be frozen.
        if content[0] is _ABSENT:
            base.__delattr__(self.owner, self.attribute)
        else:
            base.__setattr__(self.owner, self.attribute, content[0])


class _Entry:
    """One name in a module's globals or an object's `__dict__`, which may be absent."""

    def __init__(self, name: str, namespace: dict[str, Any], key: str) -> None:
        self.name, self.namespace, self.key = name, namespace, key

    def read(self) -> list[Any]:
        return [self.namespace.get(self.key, _ABSENT)]

    def write(self, content: list[Any]) -> None:
        if content[0] is _ABSENT:
            del self.namespace[self.key]
        else:
            self.namespace[self.key] = content[0]


class _Dictionary:
    """The keys of a dict, followed by its values."""

    def __init__(self, name: str, dictionary: dict[Any, Any]) -> None:
        self.name, self.dictionary = name, dictionary

    def read(self) -> list[Any]:
        return [*self.dictionary.keys(), *self.dictionary.values()]

    def write(self, content: list[Any]) -> None:
        half = len(content) // 2
        self.dictionary.clear()
        for key, value in zip(content[:half], content[half:], strict=True):
            self.dictionary[key] = value


class _Attributes(_Dictionary):
    """An object's `__dict__`, to which the rules may add attributes."""


class _Items:
    """The items of a list, a set or the like."""

    def __init__(self, name: str, container: Any) -> None:
        self.name, self.container = name, container

    def read(self) -> list[Any]:
        return list(self.container)

    def write(self, content: list[Any]) -> None:
        if isinstance(self.container, set):
            self.container.clear()
            self.container.update(content)
        else:
            while self.container:
                self.container.pop()
            self.container.extend(content)


class _Array:
    """The numbers in a numpy array."""

    def __init__(self, name: str, numbers: Any) -> None:
        self.name, self.numbers = name, numbers

    def read(self) -> list[Any]:
        return [self.numbers.tobytes()]

    def write(self, content: list[Any]) -> None:
        self.numbers.flat = sys.modules["numpy"].frombuffer(content[0], self.numbers.dtype)


class Snapshot:
    """What each variable that can be reached from `root` held when this was made."""

    def __init__(self, root: object, name: str = "self") -> None:
        self._held = [(variable, variable.read()) for variable in _Finder(root, name).variables]
        self.size = sum(1 + len(content) // 10 for _, content in self._held)
        """About how much work it is to compare it."""

    def changes(self) -> list[str]:
        """The names of the variables that have changed since."""
        names = []
        for variable, content in self._changed():
            if isinstance(variable, _Attributes):
                names += [f"{variable.name}.{key}" for key in _changed_keys(variable, content)]
            else:
                names.append(variable.name)
        return list(dict.fromkeys(names))

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        """Within this block, the variables that have changed start from their old values."""
        changed = self._changed()
        latest = [(variable, variable.read()) for variable, _ in changed]
        try:
            _write_all(changed)
            yield
        finally:
            _write_all(latest)

    def _changed(self) -> list[tuple[Variable, list[Any]]]:
        return [(each, old) for each, old in self._held if not _is_same(each.read(), old)]


def _write_all(contents: list[tuple[Variable, list[Any]]]) -> None:
    for variable, content in contents:
        if not _is_same(variable.read(), content):
            variable.write(content)


def _is_same(now: list[Any], before: list[Any]) -> bool:
    """Objects are compared by identity, so that none of the author's code runs."""
    if len(now) != len(before):
        return False
    if all(map(operator.is_, now, before)):
        return True
    pairs = zip(now, before, strict=True)
    return all(a is b or (type(a) is type(b) and type(a) in ATOMS and a == b) for a, b in pairs)


def _changed_keys(attributes: _Attributes, content: list[Any]) -> list[str]:
    half = len(content) // 2
    before, now = dict(zip(content[:half], content[half:], strict=True)), attributes.dictionary
    keys = before | now
    return [k for k in keys if not _is_same([now.get(k, _ABSENT)], [before.get(k, _ABSENT)])]


class _Finder:
    """Follows references breadth first, through the author's code but not through libraries."""

    def __init__(self, root: object, name: str) -> None:
        self.variables: list[Variable] = []
        self._packages = {base.__module__.partition(".")[0] for base in type(root).__mro__}
        self._todo = [(name, root)]
        self._seen: set[object] = {id(root)}
        for each_name, thing in self._todo:
            self._look_into(each_name, thing)

    def _follow(self, name: str, thing: object) -> None:
        is_new = type(thing) not in ATOMS and id(thing) not in self._seen
        if is_new and len(self._todo) < MAX_OBJECTS:
            self._seen.add(id(thing))
            self._todo.append((name, thing))

    def _add(self, variable: Variable) -> None:
        self.variables.append(variable)
        for part in variable.read():
            self._follow(variable.name, part)

    def _is_authors(self, module: object) -> bool:
        package = str(module).partition(".")[0]
        if package == "turnkit" or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        is_library = "site-packages" in file or "dist-packages" in file
        return package in self._packages or not is_library

    def _look_into(self, name: str, thing: Any) -> None:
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
        for key, member in vars(module).items():
            if type(member) is types.FunctionType:
                self._follow(key, member)

    def _look_into_container(self, name: str, thing: Any) -> None:
        cls = type(thing)
        if issubclass(cls, dict):
            self._add(_Dictionary(name, thing))
        elif issubclass(cls, _CONTAINERS):
            self._add(_Items(name, thing))
        elif issubclass(cls, tuple | frozenset):
            for part in thing:
                self._follow(name, part)
        elif (cls.__module__, cls.__name__) == ("numpy", "ndarray") and not thing.dtype.hasobject:
            self._add(_Array(name, thing))

    def _look_into_object(self, name: str, thing: Any) -> None:
        cls, attributes = type(thing), dict_of(thing)
        if not (self._is_authors(cls.__module__) or cls is types.SimpleNamespace):
            self._follow(name, (attributes or {}).get("__wrapped__"))  # as @cache leaves it
            return
        self._follow(name, cls)
        for slot in slots_of(cls):
            self._add(_Attribute(f"{name}.{slot}", thing, slot))
        if attributes is not None:
            self.variables.append(_Attributes(name, attributes))
            for key, part in attributes.items():
                self._follow(f"{name}.{key}", part)

    def _look_into_class(self, cls: type) -> None:
        for base in cls.__mro__:
            if self._is_authors(base.__module__) and (id(base), "members") not in self._seen:
                self._seen.add((id(base), "members"))
                for key, member in vars(base).items():
                    if callable(member):
                        self._follow(key, member)
                    elif not key.startswith(("__", "_abc_")):
                        self._add(_Attribute(f"{base.__name__}.{key}", base, key))

    def _look_into_function(self, function: types.FunctionType) -> None:
        self._follow(function.__name__, getattr(function, "__wrapped__", None))
        if not self._is_authors(function.__globals__.get("__name__")):
            return
        code = function.__code__
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self._follow(f"a default argument of {function.__name__}", default)
        for free, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(_Attribute(free, cell, "cell_contents"))
        names = _names_in(code)
        self._add_globals(function.__globals__, names, "the global ")
        for name in names:
            module = function.__globals__.get(name)
            if type(module) is types.ModuleType and self._is_authors(module.__name__):
                self._add_globals(vars(module), names, f"{name}.")

    def _add_globals(self, namespace: dict[str, Any], names: list[str], prefix: str) -> None:
        for name in names:
            if name in namespace and (id(namespace), name) not in self._seen:
                self._seen.add((id(namespace), name))
                if not name.startswith("__"):
                    self._add(_Entry(prefix + name, namespace, name))


def _names_in(code: types.CodeType) -> list[str]:
    """The globals and attributes that this code names, with those of the functions inside it."""
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += _names_in(constant)
    return names
