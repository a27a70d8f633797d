"""Asks a host, and turns whatever goes wrong into an exception."""

import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from turnkit._api.game import Game
from turnkit._api.player import Fault, Quit, Undo
from turnkit._base.errors import LimitReached, MachineError, Unsupported
from turnkit._rules.blame import ProvenFault, fails_near
from turnkit._runner.links import Link
from turnkit._runner.machine import check_machine, machine_error
from turnkit._runner.protocol import START_SECONDS, Reply, Terms
from turnkit._runner.systems import system

OUT_OF_TIME = "its clock ran out"


PASSED_ON = (Undo, Quit, EOFError, LimitReached, Unsupported, KeyboardInterrupt)
"""What an attended player may raise, just as in the referee's own process."""


class Interactive(Unsupported):
    """The player asks a person, and nobody attends."""


class Channel:
    def __init__(
        self,
        link: Link,
        terms: Terms,
        warn: Callable[[str], None],
        debug: Callable[[str], None] | None = None,
    ) -> None:
        self.link, self.terms, self.warn, self.debug = link, terms, warn, debug
        self.last_words = ""
        self.is_alive, self.is_muted = True, False
        self.history: Callable[[], Sequence[str]] = tuple
        self.is_stopped: Callable[[], bool] = bool
        self.sightings: list[Any] = []
        """What the host has reported that it read, if it is observed."""
        self.folder = os.curdir
        """Where the player's own files are."""

    def ask(self, request: tuple[Any, ...], seconds: float | None) -> Reply:
        self.last_words = ""
        try:
            reply = self.link.ask(request, seconds, self._serve)
        except TimeoutError:
            self.is_alive = False
            self.link.close()
            is_move = request[0] in ("move", "decide", "call")
            limit = self.terms.patience if is_move else seconds
            waited = "" if limit == seconds else f", and was stopped after {seconds:g} s"
            message = f"it passed the time limit of {limit:g} s{waited}"
            message = OUT_OF_TIME if is_move and self.terms.clock else message
            raise Fault(message + self.last_words, timed_out=True) from None
        except EOFError:
            self.is_alive = False
            code = self.link.exit_code()
            if self.link.took_too_much_memory:
                message = f"it needed more than {self.terms.megabytes:,} MB of memory"
                raise Fault(message, kind="memory") from None
            if system.was_killed_for_memory(code):
                raise machine_error("keep a player running", "it ran out of memory") from None
            raise Fault(_cause_of_death(code), kind="crash") from None
        except BaseException:
            self.is_alive = False  # Its reply is still to come.
            raise
        if "machine" in reply:
            self.is_alive = False
            raise MachineError(str(reply["machine"]))
        if "warnings" in reply:  # They tell of statements that failed while a file loaded.
            check_machine(map(str, reply["warnings"]), self.folder)
        if "fault" not in reply:
            return reply
        check_machine([str(reply["fault"])], self.folder)
        self.is_alive = not reply.get("is_fatal")
        message, raised = str(reply["fault"]), reply.get("raised")
        for passed in PASSED_ON if self.terms.is_attended or request[0] == "run" else ():
            if raised == passed.__name__:
                raise passed(message)
        if raised == "Unsupported" and request[0] in ("load", "try_start"):
            raise (Interactive if reply.get("interactive") else Unsupported)(message)
        details = {key: str(reply[key]) for key in ("answer", "kind", "traceback") if key in reply}
        raise Fault(message, timed_out=False, **details)

    def _serve(self, message: Reply) -> object:
        match message:
            case {"ask": "history"}:
                return list(self.history())
            case {"ask": "is_stopped"}:
                return self.is_stopped()
            case {"saw": [kind, subject, value, file]}:
                self.sightings.append((str(kind), str(subject), str(value), str(file)))
            case {"debug": text} if self.debug:
                self.debug(str(text))
            case {"last_words": text}:
                self.last_words = f"; {text}"
            case {"warn": text}:
                self.warn(str(text))
            case {"ask": "line"} if self.terms.is_attended:
                sys.stdout.flush()
                with contextlib.suppress(OSError, AttributeError):  # There may be no input.
                    return sys.stdin.readline()
            case {"stdout": text} if self.terms.is_attended and not self.is_muted:
                print(text, end="", flush=True)
            case {"stderr": text} if self.terms.is_attended and not self.is_muted:
                print(text, end="", file=sys.stderr, flush=True)
        return ""


def check_rules(channel: Channel, game: Game[Any, Any], state: Any) -> None:
    """Raise `RuleError` if the exception that the host has just reported was the game's fault."""
    with contextlib.suppress(Fault):
        found = channel.ask(("diagnose",), START_SECONDS)
        if "rules" in found and ("moves" not in found or fails_near(game, state, found["moves"])):
            error = ProvenFault(str(found["rules"]), game, state)
            error.add_note(str(found.get("traceback", "")))
            raise error from None


def _cause_of_death(code: int | None) -> str:
    if code is None:
        return "its process crashed"
    cause = system.cause_of_crash(code)
    return f"its process crashed ({cause})" if cause else f"its process exited with status {code}"
