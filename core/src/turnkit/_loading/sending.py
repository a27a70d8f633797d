"""Pickles games, players and states for another process on this machine.

A class or a function can travel in three ways:

- *By name*, as pickle usually sends it, if the other process can import its module.
- *By path*, if a user's file defines it. The other process then loads that file.
- *By value*, with its code, if a notebook, a script or a function defines it (by cloudpickle).
"""

import contextlib
import functools
import hashlib
import io
import linecache
import operator
import pickle
import sys
import threading
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from turnkit._base.errors import Unsupported, describe

_CLOUDPICKLE_LOCK = threading.Lock()
"""cloudpickle has one list, for the whole process, of the modules that go by value."""
_CachedFunction: Any = type(functools.cache(len))
_NAMED: Any = (type, FunctionType, ModuleType, _CachedFunction)
"""The kinds of object that pickle would send by name."""


class Unsendable(Unsupported):
    """Something can't be given to another process."""


def dumps(thing: Any, *, by_value: bool = True, is_value: bool = False) -> bytes:
    """Return the bytes for `loads`, or raise `Unsendable`.

    Without `by_value`, no class or function is sent by value. With `is_value`, the bytes don't
    tell which of the thing's equal parts are the same object.
    """
    try:
        try:
            return _dumps_by_name(thing, is_value)
        except Exception:
            if not by_value:
                raise
            return _dumps_by_value(thing)
    except Exception as error:
        name = getattr(thing, "__name__", type(thing).__name__)
        cause = describe(error).removesuffix(".")
        raise Unsendable(
            f"{name} can't be sent to another process ({cause}). "
            "Define it at the top of a module or a file, with no open file or lock in it."
        ) from error


def loads(data: bytes, files: Any) -> Any:
    """Return the thing that `dumps` packed. `files` loads the users' files that it refers to."""
    stream = io.BytesIO(data)
    unpickler = _Unpickler(stream)
    unpickler.files = files
    thing = unpickler.load()
    if stream.tell() < len(data):  # The sources of what came by value follow.
        for file_name, lines in pickle.load(stream).items():
            linecache.cache[file_name] = (len(lines), None, lines, file_name)
    return thing


# By name and by path


class _Place(NamedTuple):
    """Where a user's file defines something. These are the arguments of `_from_file`."""

    file: str
    home: str
    name: str
    """The name inside the module, or "" for the module itself."""


def _dumps_by_name(thing: Any, is_value: bool) -> bytes:
    stream = io.BytesIO()
    pickler = _ByNamePickler(stream)
    pickler.fast = is_value  # A fast pickler keeps no memo of the objects that it has seen.
    pickler.dump(thing)
    return stream.getvalue()


class _ByNamePickler(pickle.Pickler):
    """A pickler that refuses what the other process couldn't find by its name or its path."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _NAMED):
            if place := _place_in_file(thing):
                return _from_file, tuple(place)
            if not _is_importable(_module_name(thing)):
                raise pickle.PicklingError(f"{thing.__name__} can't be imported")
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    """An unpickler that gives `_from_file` the `Files` to load with."""

    files: Any

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if found is _from_file:
            return functools.partial(found, files=self.files)
        return found


def _from_file(file: str, home: str, name: str, files: Any = None) -> Any:
    module = files.load(Path(file), files.home(Path(home)))
    return operator.attrgetter(name)(module) if name else module


def _module_name(thing: Any) -> str:
    return str(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__)


def _place_in_file(thing: Any) -> _Place | None:
    """Return where a user's file defines the thing, if loading that file would give it again."""
    module: Any = sys.modules.get(_module_name(thing))
    if not hasattr(module, "__dict__") or "__home__" not in vars(module):
        return None
    name = getattr(thing, "__qualname__", "")
    with contextlib.suppress(AttributeError):
        # It need not be the same object, since the file may have been loaded again.
        if not name or _outline(operator.attrgetter(name)(module)) == _outline(thing):
            return _Place(module.__file__, module.__home__, name)
    return None


def _outline(thing: Any) -> object:
    """Return a value that is equal for two loadings of one class or function."""
    if isinstance(thing, type):
        return [cls.__name__ for cls in thing.__mro__]
    return getattr(thing, "__code__", type(thing))


@functools.lru_cache(maxsize=1000)
def _is_importable(module: str) -> bool:
    package = module.partition(".")[0]
    if package == "__main__":
        return False
    return any(finder.find_spec(package, None) for finder in sys.meta_path)


# By value


def _dumps_by_value(thing: Any) -> bytes:
    stream = io.BytesIO()
    with _CLOUDPICKLE_LOCK, contextlib.ExitStack() as cleanup:
        pickler = _by_value_pickler()(stream, cleanup)
        pickler.dump(thing)
        pickle.dump(pickler.sources, stream)
    return stream.getvalue()


@functools.cache
def _by_value_pickler() -> Any:
    """Return the pickler's class. It is made here so that cloudpickle is imported only if used."""
    import cloudpickle

    class ByValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
        def __init__(self, stream: Any, cleanup: contextlib.ExitStack) -> None:
            super().__init__(stream)
            self.cleanup = cleanup
            self.sources: dict[str, list[str]] = {}
            """The lines of each file or cell that code came from. The compiler needs them."""

        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, _NAMED):
                if place := _place_in_file(thing):
                    return _from_file, tuple(place)
                if _is_unreachable_cache(thing):
                    return _cached, (thing.__wrapped__, thing.cache_parameters())
                self.send_by_value(_module_name(thing))
            elif isinstance(thing, CodeType):
                self.sources[thing.co_filename] = linecache.getlines(thing.co_filename)
            return super().reducer_override(thing)

        def send_by_value(self, name: str) -> None:
            """Have all of this module go by value, unless the other process can import it."""
            is_listed = name in cloudpickle.list_registry_pickle_by_value()
            if name in sys.modules and not is_listed and not _is_importable(name):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.cleanup.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])

    return ByValuePickler


def _is_unreachable_cache(thing: Any) -> bool:
    """Return whether this is a `functools.cache` that cloudpickle would wrongly send by name."""
    if not isinstance(thing, _CachedFunction):
        return False
    return "<locals>" in thing.__qualname__ or not _is_importable(_module_name(thing))


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


# Fingerprints


def fingerprint(thing: Any) -> bytes:
    """Return a digest that changes with an object's data, its code, or the files it comes from.

    It is the digest of a pickle, from which all that differs from run to run is left out.
    """
    source_files = set()

    class Describer(_by_value_pickler()):  # type: ignore[misc]
        def persistent_id(self, part: Any) -> Any:
            return sorted(part, key=repr) if type(part) in (set, frozenset) else None

        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, CodeType):  # Where in which cell it stands doesn't matter.
                return tuple, ((part.co_code, part.co_consts, part.co_names),)
            if isinstance(part, _NAMED):
                module = _module_name(part)
                if _place_in_file(part) or _is_importable(module):
                    source_files.add(getattr(sys.modules.get(module), "__file__", None))
                if isinstance(part, type) and not _is_importable(module):
                    return str, (part.__qualname__,), (part.__bases__, _written_members(part))
            return super().reducer_override(part)

    dumps(thing)  # If the thing can't be pickled, this explains why.
    stream = io.BytesIO()
    with _CLOUDPICKLE_LOCK, contextlib.ExitStack() as cleanup:
        Describer(stream, cleanup).dump(thing)
    for file in sorted(filter(None, source_files)):
        with contextlib.suppress(OSError):
            stream.write(Path(file).read_bytes())
    return hashlib.sha256(stream.getvalue()).digest()


def _written_members(cls: type) -> dict[str, Any]:
    """Return the members that a class's author wrote. Generated ones differ from run to run."""

    def is_written(name: str, member: Any) -> bool:
        if isinstance(member, FunctionType):
            is_generated = member.__code__.co_filename.startswith(("<attrs", "<string>"))
            return not (is_generated and name.startswith("_"))
        return not name.startswith("__") and name != "_abc_impl"

    return {name: member for name, member in vars(cls).items() if is_written(name, member)}
