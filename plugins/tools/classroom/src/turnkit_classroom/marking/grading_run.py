"""One hand-in's way through the question_set: its processes, its time-outs, and its tally."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Entrant, Fault, Process, Runner, Unsupported
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.results import Mistake, Result, percentage

TIME_OUTS_IN_A_ROW, MAX_TIME_OUTS, MAX_CRASHES = 3, 10, 20
"""Any of these ends the asking."""
KEPT_MISTAKES = 100
PATIENCE = 5
"""An answer is awaited for this many times the limit."""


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

    def is_right_at(self, question: Question) -> bool:
        """Is it a best move there; or, if only legality is marked, a legal one?"""
        return not self.fault and (not question.best or self.value in question.best)


class GradingRun:
    def __init__(
        self, question_set: QuestionSet, runner: Runner, entrant: Entrant, result: Result
    ) -> None:
        self.question_set, self.runner, self.entrant, self.result = (
            question_set,
            runner,
            entrant,
            result,
        )
        self.player = entrant
        """The entrant as it is loaded to play, with the option that states its form."""
        self.form = question_set.settings.form
        self.is_hand_in = True
        self.process: Process | None = None
        self.right = self.judged = 0
        self._stack = contextlib.ExitStack()
        self._late_mistakes = 0
        self.forget_failures()

    def forget_failures(self) -> None:
        self.time_outs = self._time_outs_in_a_row = self._crashes = 0
        self._last_fault: Fault | None = None

    def close(self) -> None:
        self._stack.close()
        self.process = None

    def unscored(self) -> "GradingRun":
        """Another run of the same hand-in, in which nothing counts for the mark."""
        other = GradingRun(self.question_set, self.runner, self.entrant, Result("", ""))
        other.player, other.form = self.player, self.form
        return other

    def load(self, *, as_player: bool, reload: bool = False) -> Process:
        """A fresh process."""
        self.close()
        source = (self.player if as_player else self.entrant).source
        try:
            opening = self.runner.process(source, as_player=as_player, reload=reload)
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
        process.grace = (PATIENCE - 1) * self.question_set.settings.time_limit + seconds
        try:
            reply = Reply(request(process), None, process.was_late)
        except Fault as fault:
            reply = Reply(fault.answer, fault, fault.timed_out)
            if not process.alive:
                self._last_fault = fault
                self.time_outs += fault.timed_out
                self._crashes += not fault.timed_out
        self._time_outs_in_a_row = self._time_outs_in_a_row + 1 if reply.timed_out else 0
        return reply

    def has_drawn(self) -> bool:
        """Has the player used a random generator that can be seen?"""
        if not (self.process and self.process.alive):
            return False
        return self.ask(Process.has_drawn).value is True

    def inspect_function(self, job: Callable[..., Any], *arguments: Any) -> Any:
        """What a job finds out about the function, in a process of its own. None if it fails."""
        with contextlib.closing(self.unscored()) as other, contextlib.suppress(NotLoaded):
            reply = other.ask(lambda process: process.call(arguments, through=job))
            return None if reply.fault else reply.value
        return None

    @property
    def has_failed_too_often(self) -> bool:
        """Is it time to stop asking?"""
        return (
            self._time_outs_in_a_row >= TIME_OUTS_IN_A_ROW
            or self.time_outs >= MAX_TIME_OUTS
            or self._crashes >= MAX_CRASHES
        )

    def leave_unasked(self, count: int) -> None:
        """So many questions were never asked. They earn nothing."""
        self.judged += count
        if count and self.has_failed_too_often:
            cause = "crashes" if self._crashes >= MAX_CRASHES else f"{self.time_outs} time-outs"
            rest = "1 position was" if count == 1 else f"{count:,} positions were"
            self.result.status = "gave up"
            self.result.error = (
                f"Given up after {cause}: {self._last_fault}. {rest} not asked, and earned nothing."
            )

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

    def note(self, blank: Callable[[], Mistake], reply: Reply, reason: str, **more: Any) -> None:
        """List a mistake, if there is room. Most share their words, which are then kept once."""
        if reply.timed_out and not self.result.unanswered:
            self.result.unanswered = blank().place
        if len(self.result.mistakes) < KEPT_MISTAKES:
            texts: dict[str, Any] = {
                "reason": sys.intern(str(reply.fault or reason)),
                "traceback": sys.intern(reply.fault.traceback if reply.fault else ""),
            }
            played = reply.value[:50] if isinstance(reply.value, list | str) else reply.value
            self.result.mistakes.append(attrs.evolve(blank(), played=played, **texts, **more))

    def merge_mistakes(self, message: str) -> None:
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
