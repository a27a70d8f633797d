"""Watches all that a worker reads, lists, imports and starts, through Python's audit events.

An audit hook can't be removed again, which is why only a worker is ever observed.
"""

import sys
from collections.abc import Callable
from typing import Any

from turnkit._base.observing import is_observing, unobserved
from turnkit._runner.observing.file_use import FileUse
from turnkit._runner.observing.import_use import ImportUse
from turnkit._runner.observing.plugin_use import PluginUse
from turnkit._runner.observing.program_use import ProgramUse
from turnkit._runner.observing.reporting import Reporter
from turnkit._runner.replies import Sighting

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


class Observer:
    """Joins the watchers of files, imports, plugins and programs. It calls `send` for each find."""

    def __init__(self, send: Callable[[Sighting], object]) -> None:
        self.reporter = Reporter(send)
        self.plugin_use = PluginUse(self.reporter)
        self.programs = ProgramUse(self.reporter)
        self._files = FileUse(self.reporter)
        self._imports = ImportUse(self.reporter, self.plugin_use)

    def install(self) -> None:
        """Begin to observe this process."""
        self.reporter.note(Sighting("core", ""))
        sys.addaudithook(self._audit_hook())
        self.programs.install()
        self._imports.install()
        self._files.install()
        self.plugin_use.install()

    def _audit_hook(self) -> Callable[[str, tuple[Any, ...]], None]:
        """Return the function that Python is to call for each audit event."""
        handlers: dict[str, Callable[..., None]] = {
            "open": self._files.on_open,
            "exec": lambda code: None,  # It matters only inside the import system.
            "os.listdir": self._files.on_list,
            "os.scandir": self._files.on_list,
            "tempfile.mkdtemp": self._files.on_new_folder,
            "sqlite3.connect": self._files.on_database,
            "ctypes.dlopen": self._files.on_library,
            "socket.connect": self.programs.on_network,
            "socket.sendto": self.programs.on_network,
        }
        for event in _STARTS_A_PROGRAM:
            handlers[event] = self.programs.on_program

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event not in handlers or not is_observing.get():
                return
            with unobserved():
                caller = sys._getframe().f_back
                if caller and caller.f_code.co_filename in _IMPORT_SYSTEM:
                    self._on_event_of_import_system(event, arguments[0])
                else:
                    handlers[event](*arguments)

        return audit

    def _on_event_of_import_system(self, event: str, subject: Any) -> None:
        """Note only the file that is loaded, and not the folders that were searched for it."""
        if event == "open":
            self._imports.on_load(subject)
        elif event == "exec":  # With bytecode at hand, the source is never opened.
            self._imports.on_load(subject.co_filename)
