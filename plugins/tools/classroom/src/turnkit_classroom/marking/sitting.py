"""One hand-in's way through the paper: its processes, its time-outs, and its tally."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from turnkit import Entrant, Fault, Process, Runner, Unsupported
from turnkit_classroom.marking.paper import Paper
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.results import Mistake, Result, percentage

MAX_TIME_OUTS = 3
MAX_CRASHES = 20
KEPT_MISTAKES = 100
PATIENCE = 5
"""An answer is awaited for this many times the limit, until one has failed to come."""


class NotLoaded(Exception):
    """Its cause says why."""


@attrs.frozen
class Reply:
    value: Any = None
    fault: Fault | None = None
    is_late: bool = False

    @property
    def timed_out(self) -> bool:
        return bool(self.fault and self.fault.timed_out)


class Sitting:
    def __init__(self, paper: Paper, runner: Runner, entrant: Entrant, result: Result) -> None:
        self.paper, self.runner, self.entrant, self.result = paper, runner, entrant, result
        self.process: Process | None = None
        self.right = self.judged = 0
        self._stack = contextlib.ExitStack()
        self._time_outs = self._crashes = self._late_mistakes = 0
        self._has_been_late = False
        self._last_fault: Fault | None = None

    def close(self) -> None:
        self._stack.close()
        self.process = None

    def load(self, *, as_player: bool) -> Process:
        """A fresh process."""
        self.close()
        try:
            opening = self.runner.process(self.entrant.source, as_player=as_player)
            self.process = self._stack.enter_context(opening)
        except (Fault, Unsupported) as error:
            raise NotLoaded from error
        warnings = self.result.warnings
        warnings += [warning for warning in self.process.warnings if warning not in warnings]
        return self.process

    def ask(
        self, request: Callable[[Process], Any], *, as_player: bool = False, seconds: float = 0
    ) -> Reply:
        """After a crash it goes on in a new process. `seconds` are allowed on top of the rest."""
        process = self.process
        if not (process and process.alive):
            process = self.load(as_player=as_player)
        patience = 1 if self._time_outs else PATIENCE
        process.grace = (patience - 1) * self.paper.settings.time_limit + seconds
        try:
            return Reply(request(process), None, process.was_late)
        except Fault as fault:
            self._time_outs += fault.timed_out
            self._crashes += not process.alive
            self._last_fault = fault
            return Reply(fault.answer, fault, fault.timed_out)

    def aside(self, job: Callable[..., Any], *arguments: Any) -> Any:
        """What a job finds out about the function, in a process of its own. None if it fails."""
        try:
            with self.runner.process(self.entrant.source, as_player=False) as process:
                return process.call(arguments, through=job)
        except (Fault, Unsupported):
            return None

    def gives_up(self, rest: Sequence[Any] | None) -> bool:
        """Is it time to stop asking? Then the `rest`, if they are known, are dealt with."""
        is_slow = self._time_outs >= MAX_TIME_OUTS
        if not (is_slow or self._crashes >= MAX_CRASHES):
            return False
        if is_slow and rest is not None and all(map(self._is_beyond_it, rest)):
            self.result.slow += len(rest)
            return True
        self.judged += len(rest or ())
        count = "" if rest is None else f"{len(rest):,} "
        self.result.status = "gave up"
        self.result.error = (
            f"Given up after {f'{self._time_outs} time-outs' if is_slow else 'crashes'}: "
            f"{self._last_fault}. The {count}positions not asked count as wrong."
        )
        return True

    def excuses(self, question: Question, reply: Reply) -> bool:
        """To be slow at a hard position is not to be wrong, so the mark leaves it out."""
        is_excused = reply.timed_out and self._is_beyond_it(question)
        self.result.slow += is_excused
        if is_excused and not self.result.unanswered:
            self.result.unanswered = question.blank.place
        return is_excused

    def _is_beyond_it(self, item: Any) -> bool:
        """A search that is slow grows late before it stops answering. An endless loop doesn't."""
        return isinstance(item, Question) and (item.is_hard or self._has_been_late)

    def tally(self, reply: Reply, *, is_legal: bool, is_right: bool, is_decisive: bool) -> None:
        result = self.result
        self.judged += 1
        self.right += is_right
        result.legal += is_legal
        result.correct += is_right and is_decisive
        result.passed += is_right and not reply.is_late
        result.slow += reply.is_late
        result.mistake_count += not is_right
        self._late_mistakes += reply.timed_out
        self._has_been_late |= reply.is_late and is_right

    def note(self, blank: Callable[[], Mistake], reply: Reply, reason: str, **more: Any) -> None:
        """List a mistake, if there is room. Most share their words, which are then kept once."""
        if len(self.result.mistakes) < KEPT_MISTAKES:
            texts: dict[str, Any] = {
                "reason": sys.intern(str(reply.fault or reason)),
                "traceback": sys.intern(reply.fault.traceback if reply.fault else ""),
            }
            played = reply.value[:50] if isinstance(reply.value, list | str) else reply.value
            self.result.mistakes.append(attrs.evolve(blank(), played=played, **texts, **more))

    def say_once(self, message: str) -> None:
        """All its mistakes have one cause."""
        result = self.result
        result.error, result.mistake_count = message, 1
        del result.mistakes[1:]

    def conclude(self, mark: float | None = None) -> None:
        """Without a `mark`, it is the share that is right."""
        result = self.result
        result.mark = percentage(self.right, self.judged) if mark is None else mark
        if result.status == "ok" and (result.mistake_count or result.slow):
            is_wrong = result.mistake_count > self._late_mistakes or result.error
            result.status = "mistakes" if is_wrong else "slow"
