"""Asks a worker, and turns whatever goes wrong into an exception."""

import contextlib
import os
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from turnkit._api.hidden import AnyGame
from turnkit._api.player import Fault
from turnkit._base.errors import MachineError, Unsupported
from turnkit._rules.blame import ProvenFault, fails_near
from turnkit._runner import replies, requests
from turnkit._runner.links import Link
from turnkit._runner.machine import check_machine, machine_error
from turnkit._runner.protocol import PASSED_ON, START_SECONDS, Terms
from turnkit._runner.replies import Notice, Question, Reply, Sighting
from turnkit._runner.requests import Request
from turnkit._runner.systems import system

OUT_OF_TIME = "its clock ran out"
EXIT_SECONDS = 5.0

R = TypeVar("R", bound=Reply)


class Interactive(Unsupported):
    """The player asks a person for its moves, and nobody attends."""


class Console(Protocol):
    """The place where an attended player's `input` reads, and where its `print` writes."""

    def read_line(self) -> str:
        """Return a line of input, or "" at the end of the input."""

    def write(self, stream: str, text: str) -> None:
        """Show text that the player has written to `"stdout"` or to `"stderr"`."""


class Channel:
    """A conversation with one worker. It answers the worker's questions while it waits."""

    def __init__(
        self,
        link: Link,
        terms: Terms,
        *,
        warn: Callable[[str], None] | None = None,
        debug: Callable[[str], None] | None = None,
        console: Console | None = None,
        folder: str = os.curdir,
    ) -> None:
        """`folder` is where the player's own files are. Text that has no receiver is dropped."""
        self.link = link
        self.terms = terms
        self.is_alive = True
        self.history: Callable[[], Sequence[str]] = tuple
        """A function that returns the names of the moves so far."""
        self.is_stopped: Callable[[], bool] = bool
        """A function that says whether the move is wanted at once."""
        self.sightings: list[Sighting] = []
        """What the worker has read, if it is observed."""
        self._warn = warn
        self._debug = debug
        self._console = console
        self._folder = folder
        self._last_words = ""

    def ask(self, request: Request, seconds: float | None) -> Reply:
        """Return the reply to a request. If the player fails, raise `Fault` instead."""
        self._last_words = ""
        try:
            reply = self.link.ask(request, seconds, self._listen)
        except TimeoutError:
            self.stop()
            raise self._timed_out(request, seconds) from None
        except EOFError:
            self.is_alive = False
            raise self._died() from None
        except BaseException:
            self.is_alive = False  # Its reply is still to come, and would be taken for the next.
            raise
        match reply:
            case replies.Chosen():
                pass  # This is the usual reply, so it is tested for first.
            case replies.Failed():
                check_machine([reply.message], self._folder)
                self.is_alive = not reply.is_fatal
                raise self._exception_for(reply, request)
            case replies.MachineFailed():
                self.is_alive = False
                raise MachineError(reply.message)
            case replies.NeedsPerson():
                raise Interactive("It asks a person for its moves.")
            case replies.Loaded():
                # A statement may have been skipped only because the disk was full.
                check_machine(reply.warnings, self._folder)
        return reply

    def expect(self, kind: type[R], reply: Reply) -> R:
        """Return the reply, which must be of that kind. Otherwise the worker is out of step."""
        if isinstance(reply, kind):
            return reply
        self.stop()
        raise Fault("its process sent a reply that fits no request", kind="crash")

    def stop(self) -> None:
        """End the worker at once."""
        self.is_alive = False
        self.link.close()

    def let_exit(self) -> None:
        """Let the worker exit as a program does, so that the player's files are flushed."""
        if self.is_alive:
            with contextlib.suppress(Fault, OSError):
                self.ask(requests.Exit(), EXIT_SECONDS)

    def check_rules(self, game: AnyGame, state: Any) -> None:
        """Raise `RuleError` if the exception that the worker just reported was the game's fault."""
        try:
            found = self.ask(requests.Diagnose(), START_SECONDS)
        except Fault:
            return
        if not isinstance(found, replies.RulesFailed):
            return
        # The bot may have spoiled its own copy of the rules, so the referee's must fail too.
        if found.moves is None or fails_near(game, state, found.moves):
            error = ProvenFault(found.message, game, state)
            error.add_note(found.traceback)
            raise error from None

    def _listen(self, message: Notice | Question) -> object:
        """Act on a notice, or return the answer to a question."""
        match message:
            case replies.AskHistory():
                return list(self.history())
            case replies.AskIsStopped():
                return self.is_stopped()
            case replies.AskLine():
                return self._console.read_line() if self._console else ""
            case replies.Sighting():
                self.sightings.append(message)
            case replies.LastWords():
                self._last_words = message.text
            case replies.Printed() if self._console:
                self._console.write(message.stream, message.text)
            case replies.Warned() if self._warn:
                self._warn(message.text)
            case replies.Logged() if self._debug:
                self._debug(message.text)
        return None

    def _exception_for(self, failure: replies.Failed, request: Request) -> BaseException:
        """Return the exception to raise for a player's failure."""
        if self.terms.is_attended or isinstance(request, requests.Run):
            for exception_class in PASSED_ON:
                if failure.raised == exception_class.__name__:
                    return exception_class(failure.message)
        is_refusal = failure.raised == Unsupported.__name__
        if is_refusal and isinstance(request, requests.Load | requests.TryStart):
            return Unsupported(failure.message)
        return Fault(
            failure.message, kind=failure.kind, traceback=failure.traceback, answer=failure.answer
        )

    def _timed_out(self, request: Request, seconds: float | None) -> Fault:
        """Return the fault of a worker that has not replied within `seconds`."""
        is_move = isinstance(request, requests.ChooseMove | requests.Decide | requests.Call)
        if is_move and self.terms.clock:
            message = OUT_OF_TIME
        else:
            limit = self.terms.patience if is_move else seconds
            message = f"it passed the time limit of {limit:g} s"
            if seconds != limit:
                message += f", and was stopped after {seconds:g} s"
        if self._last_words:
            message += f"; {self._last_words}"
        return Fault(message, kind="time")

    def _died(self) -> Fault | MachineError:
        """Return the exception for a worker that has ended without a reply."""
        code = self.link.exit_code()
        if self.link.took_too_much_memory:
            message = f"it needed more than {self.terms.megabytes:,} MB of memory"
            return Fault(message, kind="memory")
        if system.was_killed_for_memory(code):
            return machine_error("keep a player running", "it ran out of memory")
        if code is None:
            return Fault("its process crashed", kind="crash")
        if cause := system.cause_of_crash(code):
            return Fault(f"its process crashed ({cause})", kind="crash")
        return Fault(f"its process exited with status {code}", kind="crash")
