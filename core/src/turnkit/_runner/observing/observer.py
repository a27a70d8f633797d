"""Watches what a host process reads, lists and imports, and tells the referee of each thing once.

Python announces most of that to an audit hook. It announces neither `os.stat`, nor a look at an
environment variable, nor an import of a module that is already loaded, so those are wrapped.
None of this can be undone, which is why it happens only in a host.
"""

import builtins
import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from typing import Any, NamedTuple

from turnkit._base.observing import is_observing, tracers, unobserved
from turnkit._loading import facts
from turnkit._runner.observing import tracing

MAX_SIGHTINGS = 20_000

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_CORE = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_KERNEL_FOLDERS = ("/proc/", "/sys/", "/dev/")
_IMPORT_SYSTEM = ("<frozen importlib._bootstrap_external>", "<frozen importlib._bootstrap>")
_STARTS_A_PROGRAM = (
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
    "_winapi.CreateProcess",
)
_STARTS_PYTHON = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")
"""These modules start a new interpreter without an audit event."""


class Sighting(NamedTuple):
    """Something that the process relied on. The referee makes a `Fact` of it."""

    kind: str
    subject: str
    value: str = ""
    """For a file's content or a module, this is only a stamp: the referee reads the file."""
    file: str = ""
    """Where a module was found."""


class Observer:
    def __init__(self, report: Callable[[Sighting], object]) -> None:
        self._report = report
        self._seen: set[tuple[str, str]] = set()
        self._written: set[str] = set()
        self._made: set[str] = set()
        """Files and folders whose whole content this process made, so that they are no inputs."""
        self._usual_path = set(sys.path)
        self._installed: set[str] = set()
        """The packages that were found on the usual path."""
        self._module_files: set[str] = set()
        self._loading: str | None = None
        self._held: dict[str, list[Sighting]] = {}
        """What each plugin read while it loaded. That counts only once the plugin is used."""
        self._importers: dict[str, set[str]] = {}
        """For each package, the plugins whose loading imported it."""
        self._traces: list[tracing.Trace] = []

    def install(self) -> None:
        self.note(Sighting("core", ""))
        tracers.append(self._tracing)
        handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "exec": lambda code: None,  # It matters only inside the import system.
            "os.listdir": self._on_list,
            "os.scandir": self._on_list,
            "tempfile.mkdtemp": self._on_new_folder,
            "sqlite3.connect": self._on_database,
            "ctypes.dlopen": self._on_library,
            "socket.connect": self._on_network,
            "socket.sendto": self._on_network,
        }
        handlers |= dict.fromkeys(_STARTS_A_PROGRAM, self._on_program)

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and is_observing.get():
                with unobserved():
                    caller = sys._getframe().f_back
                    if not (caller and caller.f_code.co_filename in _IMPORT_SYSTEM):
                        handlers[event](*arguments)
                    elif event == "open":
                        self._on_loader(arguments[0])
                    elif event == "exec":  # With bytecode at hand, the source is never opened.
                        self._on_loader(arguments[0].co_filename)

        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat"):
            self._wrap_lookup(os, name, "size")
        self._wrap_lookup(os, "access", "type")
        for name in ("exists", "lexists", "isfile", "isdir"):
            self._wrap_lookup(os.path, name, "type")
        self._wrap_import(builtins, "__import__")
        self._wrap_import(importlib, "import_module")
        self._wrap_environment()

    def note(self, sighting: Sighting) -> None:
        """Report it, unless it has been reported, or belongs to a plugin that may not be used."""
        if self._loading is not None:
            self._held[self._loading].append(sighting)
        elif sighting[:2] not in self._seen and len(self._seen) <= MAX_SIGHTINGS:
            self._seen.add(sighting[:2])
            if len(self._seen) > MAX_SIGHTINGS:
                sighting = Sighting("unseen", f"it looks at more than {MAX_SIGHTINGS:,} files")
            self._report(sighting)

    def note_path(self, kind: str, given: Any) -> None:
        """Note the `content`, `listing`, `size` or `type` of what the path names."""
        path = _absolute(given)
        if path is None or _is_part_of_the_system(path) or self._has_made(path):
            return
        if kind == "size" and path in self._written:
            return  # It is a log, which grows.
        if (kind, path) not in self._seen:
            look = {
                "content": facts.stamp_of,
                "listing": facts.listing_of,
                "size": facts.size_of,
                "type": facts.type_of,
            }[kind]
            with unobserved():
                self.note(Sighting(kind, path, look(path)))

    # Plugins

    @contextlib.contextmanager
    def loading(self, plugin: str) -> Iterator[None]:
        """Hold back what is seen in this block, until `uses` is called for the plugin."""
        self._loading, self._held[plugin] = plugin, []
        try:
            yield
        finally:
            self._loading = None

    @contextlib.contextmanager
    def registering(self) -> Iterator[None]:
        """In this block, importing a plugin that has been loaded doesn't count as using it."""
        importers, self._importers = self._importers, {}
        try:
            yield
        finally:
            self._importers = importers

    def uses(self, plugin: str) -> None:
        if self._loading is None:
            sightings = self._held.pop(plugin, [])
        else:  # One plugin imports another, and neither may ever be used.
            sightings = list(self._held.get(plugin, [])) if plugin != self._loading else []
        for sighting in dict.fromkeys(sightings):
            self.note(sighting)

    # Imports

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """As the first finder on `sys.meta_path`, ask the others and note what they answer."""
        package = name.partition(".")[0]
        if package == "turnkit" or target or not is_observing.get():
            return None  # All of core's code counts anyway.
        with unobserved():
            spec = facts.ask_finders((f for f in sys.meta_path if f is not self), name, path)
            self._note_module(name, path, facts.file_of(spec))
        if self._loading is not None and package not in sys.stdlib_module_names:
            self._importers.setdefault(package, set()).add(self._loading)
        return spec

    def _note_module(self, name: str, path: Sequence[str] | None, file: str) -> None:
        package, last = name.partition(".")[0], name.rpartition(".")[2]
        if name in _STARTS_PYTHON:
            self._on_program()
        if path is None:
            own_folders = [folder for folder in sys.path if folder not in self._usual_path]
        else:
            own_folders = [] if package in self._installed else list(path)
        # The referee doesn't have the bot's own folders on its path, so it checks those as files.
        folders = list(filter(None, map(_absolute, own_folders)))
        for folder in folders:
            self.note_path("content" if os.path.isfile(folder) else "type", folder)  # a zip
            self.note_path("type", os.path.join(folder, last))
            self.note_path("type", os.path.join(folder, f"{last}.py"))
        is_own = any(_holds_module(folder, last, file) for folder in folders)
        if is_own and os.path.isabs(file):
            self.note_path("content", file)
        elif not is_own and (path is None or package in self._installed):
            self._installed.add(package)
            self._module_files.add(file)
            is_standard = package in sys.stdlib_module_names
            if not (is_standard and (_is_part_of_the_system(file) or not os.path.isabs(file))):
                self.note(Sighting("module", name, facts.stamp_of(file), file))

    def _wrap_import(self, owner: Any, name: str) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def importing(name: str, *arguments: Any, **keywords: Any) -> Any:
            for plugin in list(self._importers.get(str(name).partition(".")[0], ())):
                self.uses(plugin)
            return original(name, *arguments, **keywords)

        setattr(owner, name, importing)

    # Files that are only looked for, and the environment

    def _wrap_lookup(self, owner: Any, name: str, kind: str) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def looking(path: Any, *arguments: Any, **keywords: Any) -> Any:
            if not is_observing.get():
                return original(path, *arguments, **keywords)
            with unobserved():
                if keywords.get("dir_fd") is None:
                    self.note_path(kind, path)
                return original(path, *arguments, **keywords)

        looking.__module__ = owner.__name__  # Pickle finds a function by its module and name.
        setattr(owner, name, looking)
        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in abilities:
                abilities.add(looking)

    def _wrap_environment(self) -> None:
        note = self.note

        class Environment(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                if is_observing.get() and not str(name).startswith("TURNKIT_"):
                    note(Sighting("variable", str(name)))
                return super().__getitem__(name)

        os.environ.__class__ = Environment

    # Other programs

    @contextlib.contextmanager
    def _tracing(self, command: list[str]) -> Iterator[list[str]]:
        with unobserved():
            strace = tracing.strace()
        if strace is None:
            yield command
            return
        trace = tracing.Trace(strace, command)
        self._traces.append(trace)
        self.note(Sighting("environment", ""))  # No call shows which of its variables it reads.
        try:
            yield trace.command
        finally:
            self.catch_up()
            self._traces.remove(trace)
            trace.close()

    def catch_up(self) -> None:
        """Note what the programs that are being traced have done lately."""
        for trace in self._traces:
            with unobserved():
                for use in trace.news():
                    self._note_use(use, trace)

    def _note_use(self, use: tracing.Use, trace: tracing.Trace) -> None:
        path = _absolute(use.path) or ""
        if use.kind == "connected":
            self._on_network()
        elif _is_part_of_the_system(path) or self._has_made(path):
            return
        elif use.kind == "made":
            self._made.add(path)
        elif use.kind == "missed":
            self.note(Sighting("type", path, facts.MISSING))
        elif use.kind == "read" and trace.has_outdated(path):
            self.note(Sighting("content", path, facts.UNKNOWN))
        else:
            kinds = {"read": "content", "listed": "listing", "looked": "type"}
            self.note_path(kinds[use.kind], path)

    # Audit events

    def _on_open(self, given: Any, mode: str | None, flags: int) -> None:
        path = _absolute(given)
        if path is None:
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(path)
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._made.add(path)
        elif not flags & os.O_WRONLY:
            self.note_path("content", path)

    def _on_loader(self, file: Any) -> None:
        """A loader may be used without a finder, as by `spec_from_file_location` and `pkgutil`."""
        if file not in self._module_files and not str(file).startswith((_CORE, "<")):
            self.note_path("content", file)

    def _on_list(self, given: Any) -> None:
        self.note_path("listing", os.curdir if given is None else given)

    def _on_new_folder(self, given: Any) -> None:
        self._made.update(filter(None, [_absolute(given)]))

    def _on_database(self, given: Any) -> None:
        from urllib.parse import unquote, urlsplit

        name = os.fsdecode(given)
        if name.startswith("file:"):
            name = unquote(urlsplit(name).path)
        if name not in ("", ":memory:"):
            self.note_path("content", name)
            self.note_path("content", f"{name}-wal")

    def _on_library(self, given: Any) -> None:
        if given and os.path.dirname(given):  # A bare name means one of the system's libraries.
            self.note_path("content", given)

    def _on_network(self, *_: object) -> None:
        self.note(Sighting("unseen", "it uses the network"))

    def _on_program(self, *arguments: object) -> None:
        if not any(trace.command in arguments for trace in self._traces):
            self.note(Sighting("unseen", "it starts a program whose use of files can't be seen"))

    def _has_made(self, path: str) -> bool:
        while self._made and path not in self._made:
            path, name = os.path.split(path)
            if not name:
                break
        return path in self._made


def _absolute(given: Any) -> str | None:
    """The absolute path. None for anything that is no path, such as an open file's number."""
    try:
        path = os.fsdecode(given)
        # After a symbolic link, ".." doesn't lead back to where the path came from.
        return os.path.realpath(path) if ".." in path else os.path.abspath(path)
    except (TypeError, ValueError, OSError):
        return None


def _is_part_of_the_system(path: str) -> bool:
    """Python's version stands for its own files. Bytecode and devices are no bot's data."""
    is_standard = path.startswith(_STANDARD_LIBRARY) and "site-packages" not in path
    is_the_kernels = path.startswith(_KERNEL_FOLDERS) and not path.startswith("/dev/shm/")
    return is_standard or is_the_kernels or "__pycache__" in path


def _holds_module(folder: str, name: str, file: str) -> bool:
    """Was the module found in this folder? One without a file is a folder of other modules."""
    place = os.path.join(folder, name)
    if not os.path.isabs(file):
        return file != facts.MISSING and os.path.isdir(place)
    return (_absolute(file) or "").startswith((f"{place}.", f"{place}{os.sep}"))
