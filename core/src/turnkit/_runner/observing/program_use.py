"""Sees what the programs that a worker starts read, and whether the worker uses the network."""

import contextlib
from collections.abc import Iterator

from turnkit._base.observing import tracers, unobserved
from turnkit._loading import facts
from turnkit._runner.observing import tracing
from turnkit._runner.observing.reporting import Reporter, absolute_path
from turnkit._runner.replies import Sighting

UNSEEN_PROGRAM = "it starts a program whose use of files can't be seen"
_FACT_OF_USE = {"read": "content", "listed": "listing", "looked": "type"}


class ProgramUse:
    """Notes the use of other programs. Each `on_` method takes the arguments of an audit event."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._traces: list[tracing.Trace] = []

    def install(self) -> None:
        """Have `observed_command` run its programs under strace."""
        tracers.append(self._tracing)

    def on_network(self, *arguments: object) -> None:
        self._reporter.note_unseen("it uses the network")

    def on_program(self, *arguments: object) -> None:
        if not any(trace.command in arguments for trace in self._traces):
            self._reporter.note_unseen(UNSEEN_PROGRAM)

    def catch_up(self) -> None:
        """Note what the programs that are being traced have done lately."""
        for trace in self._traces:
            with unobserved():
                for use in trace.new_uses():
                    self._note_use(use, trace)

    @contextlib.contextmanager
    def _tracing(self, command: list[str]) -> Iterator[list[str]]:
        """Give the command that runs this one under strace, if that is possible."""
        with unobserved():
            strace = tracing.strace()
        if strace is None:
            yield command
            return
        trace = tracing.Trace(strace, command)
        self._traces.append(trace)
        # No system call shows which of its variables a program reads.
        self._reporter.note(Sighting("environment", ""))
        try:
            yield trace.command
        finally:
            self.catch_up()
            self._traces.remove(trace)
            trace.close()

    def _note_use(self, use: tracing.Use, trace: tracing.Trace) -> None:
        if use.kind == "connected":
            self.on_network()
            return
        path = absolute_path(use.path) or ""
        if not self._reporter.is_input(path):
            return
        if use.kind == "made":
            self._reporter.made.add(path)
        elif use.kind == "missed":
            self._reporter.note(Sighting("type", path, facts.MISSING))
        elif use.kind == "read" and trace.was_written_meanwhile(path):
            self._reporter.note(Sighting("content", path, facts.UNKNOWN))
        else:
            self._reporter.note_path(_FACT_OF_USE[use.kind], path)
