"""Pickles games, players and states for another process on this machine.

What a user's file defines goes by the file's path. What a notebook, a script or a function defines
can't be imported, so it goes by value, which needs cloudpickle.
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
from typing import Any

from turnkit._base.errors import Unsupported, describe

_BY_VALUE = threading.Lock()
_Cached: Any = type(functools.cache(len))
_NAMED: Any = (type, FunctionType, ModuleType, _Cached)
"""What pickle would send as its module's name and its own."""


class Unsendable(Unsupported):
    """Something can't be given to another process."""


class _ByName(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _NAMED):
            if place := _place_in_file(thing):
                return _from_file, place
            if not _is_importable(_module_name(thing)):
                raise pickle.PicklingError(f"{thing.__name__} can't be imported")
        return NotImplemented


@functools.cache
def _by_value() -> Any:
    import cloudpickle

    class ByValue(cloudpickle.Pickler):  # type: ignore[misc]
        def __init__(self, file: Any, undo: contextlib.ExitStack) -> None:
            super().__init__(file)
            self.undo = undo
            self.sources: dict[str, Any] = {}

        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, _NAMED):
                if place := _place_in_file(thing):
                    return _from_file, place
                name = _module_name(thing)
                if isinstance(thing, _Cached) and (
                    "<locals>" in thing.__qualname__ or not _is_importable(name)
                ):
                    return _cached, (thing.__wrapped__, thing.cache_parameters())
                is_new = (
                    name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value()
                )
                if is_new and not _is_importable(name):
                    cloudpickle.register_pickle_by_value(sys.modules[name])
                    self.undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
            elif isinstance(thing, CodeType):  # The compiler needs a notebook's cells.
                self.sources[thing.co_filename] = linecache.getlines(thing.co_filename)
            return super().reducer_override(thing)

    return ByValue


def dumps(thing: Any, *, by_value: bool = True, is_value: bool = False) -> bytes:
    """With `is_value`, the bytes don't tell which of its equal parts are the same object."""
    file = io.BytesIO()
    try:
        try:
            plain = _ByName(file)
            plain.fast = is_value
            plain.dump(thing)
        except Exception:
            if not by_value:
                raise
            file = io.BytesIO()
            with _BY_VALUE, contextlib.ExitStack() as undo:
                pickler = _by_value()(file, undo)
                pickler.dump(thing)
                pickle.dump(pickler.sources, file)
    except Exception as error:
        advice = "Define it at the top of a module or a file, with no open file or lock in it."
        advice = "Run: pip install cloudpickle" if isinstance(error, ImportError) else advice
        name = getattr(thing, "__name__", type(thing).__name__)
        cause = describe(error).removesuffix(".")
        raise Unsendable(f"{name} can't be sent to another process ({cause}). {advice}") from error
    return file.getvalue()


def loads(data: bytes, files: Any) -> Any:
    """`files` loads the users' files that the data refers to."""
    file = io.BytesIO(data)
    unpickler = _Unpickler(file)
    unpickler.files = files
    thing = unpickler.load()
    for name, lines in pickle.load(file).items() if file.tell() < len(data) else ():
        linecache.cache[name] = (len(lines), None, lines, name)
    return thing


class _Unpickler(pickle.Unpickler):
    files: Any

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return functools.partial(found, files=self.files) if found is _from_file else found


def _from_file(file: str, home: str, name: str, files: Any = None) -> Any:
    module = files.load(Path(file), files.home(Path(home)))
    return operator.attrgetter(name)(module) if name else module


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _module_name(thing: Any) -> str:
    return str(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__)


def _place_in_file(thing: Any) -> tuple[str, str, str] | None:
    module: Any = sys.modules.get(_module_name(thing))
    if not hasattr(module, "__dict__") or "__home__" not in vars(module):
        return None
    name = getattr(thing, "__qualname__", "")
    with contextlib.suppress(AttributeError):
        # It need not be the same object, since the file may have been loaded again.
        if not name or _outline(operator.attrgetter(name)(module)) == _outline(thing):
            return module.__file__, module.__home__, name
    return None


def _outline(thing: Any) -> object:
    is_class = isinstance(thing, type)
    return (
        [cls.__name__ for cls in thing.__mro__]
        if is_class
        else getattr(thing, "__code__", type(thing))
    )


@functools.lru_cache(maxsize=1000)
def _is_importable(module: str) -> bool:
    package = module.partition(".")[0]
    return package != "__main__" and any(f.find_spec(package, None) for f in sys.meta_path)


def fingerprint(thing: Any) -> bytes:
    """Changes with an object's data, or with the code or the file that it comes from."""
    files = set()

    class Describer(_by_value()):  # type: ignore[misc]
        def persistent_id(self, part: Any) -> Any:
            return sorted(part, key=repr) if type(part) in (set, frozenset) else None

        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, CodeType):  # Where in which cell it stands doesn't matter.
                return tuple, ((part.co_code, part.co_consts, part.co_names),)
            if isinstance(part, _NAMED):
                name = _module_name(part)
                if _place_in_file(part) or _is_importable(name):
                    files.add(getattr(sys.modules.get(name), "__file__", None))
                if isinstance(part, type) and not _is_importable(name):
                    return str, (part.__qualname__,), (part.__bases__, _written_in(part))
            return super().reducer_override(part)

    dumps(thing)  # It explains a failure.
    file = io.BytesIO()
    with _BY_VALUE, contextlib.ExitStack() as undo:
        Describer(file, undo).dump(thing)
    for name in sorted(filter(None, files)):
        with contextlib.suppress(OSError):
            file.write(Path(name).read_bytes())
    return hashlib.sha256(file.getvalue()).digest()


def _written_in(cls: type) -> dict[str, Any]:
    """A class's members, without those that Python or attrs made, which differ from run to run."""

    def is_written(name: str, member: Any) -> bool:
        if isinstance(member, FunctionType):
            return (
                not member.__code__.co_filename.startswith(("<attrs", "<string>")) or name[0] != "_"
            )
        return not name.startswith("__") and name != "_abc_impl"

    return {name: member for name, member in vars(cls).items() if is_written(name, member)}
