"""A grading run: one hand-in's way through the question set, with its processes and its counts."""

import contextlib
import sys
import time
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Entrant, Fault, Process, Runner, Unsupported
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.results import Mistake, Result, percentage

# Reaching any of these three limits ends the asking.
MAX_TIME_OUTS_IN_A_ROW = 3
MAX_TIME_OUTS = 10
MAX_CRASHES = 20

KEPT_MISTAKES = 100
"""How many mistakes a result lists. The others are only counted."""
KEPT_ANSWER_LENGTH = 50
"""How many items or characters of a wrong answer are kept."""
PATIENCE = 5
"""An answer is awaited for this many times the time limit."""
QUICK_SECONDS = 1.0
"""A request that took less time may be repeated, to watch what the hand-in calls."""


class NotLoaded(Exception):
    """The hand-in could not be loaded. The exception's `__cause__` says why."""


@attrs.frozen
class Reply:
    """What came back from the student's process for one question."""

    value: Any = None
    fault: Fault | None = None
    """The illegal move, exception, crash or time-out, if there was one."""
    is_late: bool = False
    """Did it pass the time limit? A late answer may still have come."""

    @property
    def is_time_out(self) -> bool:
        """Did no answer come before the waiting ended?"""
        return self.fault is not None and self.fault.kind == "time"

    def is_right_at(self, question: Question) -> bool:
        """Is the reply a best move there; or, if only legality is marked, a legal one?"""
        if self.fault:
            return False
        return not question.best or self.value in question.best


class GradingRun:
    """Asks one hand-in its questions, and counts the answers into a `Result`."""

    def __init__(
        self, question_set: QuestionSet, runner: Runner, entrant: Entrant, result: Result
    ) -> None:
        self.question_set = question_set
        self.runner = runner
        self.entrant = entrant
        self.result = result
        self.player = entrant
        """The entrant as it is loaded to play, with the option that states its form."""
        self.form = question_set.settings.form
        self.is_hand_in = True
        """False for an installed player, which is trusted to play alike in every process."""
        self.process: Process | None = None
        self.judged = 0
        """How many questions have been counted so far."""
        self.right = 0
        """How many of those were answered rightly, in time or late."""
        self.quick_requests: list[tuple[Callable[[Process], Any], bool]] = []
        """The 1st, 2nd, 4th, 8th ... request that was soon answered, each with its `as_player`."""
        self._quick_count = 0
        self._cleanup = contextlib.ExitStack()
        self._unanswered = 0
        self.time_outs = 0
        self._time_outs_in_a_row = 0
        self._crashes = 0
        self._last_fault: Fault | None = None

    @property
    def legal_only(self) -> bool:
        """Does any legal answer count as right?"""
        return self.question_set.settings.legal_only

    @property
    def grace_seconds(self) -> float:
        """How long an answer is awaited beyond the time limit."""
        return (PATIENCE - 1) * self.question_set.settings.time_limit

    # Asking

    def load(self, *, as_player: bool, reload: bool = False) -> Process:
        """End the current process, and return a fresh one. Raises `NotLoaded` if that fails."""
        self.close()
        entrant = self.player if as_player else self.entrant
        try:
            starting = self.runner.process(entrant.source, as_player=as_player, reload=reload)
            self.process = self._cleanup.enter_context(starting)
        except (Fault, Unsupported) as error:
            raise NotLoaded from error
        for warning in self.process.warnings:
            if warning not in self.result.warnings:
                self.result.warnings.append(warning)
        return self.process

    def close(self) -> None:
        """End the current process. The next question starts a fresh one."""
        self._cleanup.close()
        self.process = None

    def ask(
        self, request: Callable[[Process], Any], *, as_player: bool = False, seconds: float = 0
    ) -> Reply:
        """Return the reply to `request(process)`, which may take `seconds` more than is usual.

        After a crash or a time-out, the next request gets a new process.
        """
        process = self.process
        if process is None or not process.alive:
            process = self.load(as_player=as_player)
        process.grace = self.grace_seconds + seconds
        began = time.monotonic()
        try:
            value = request(process)
            reply = Reply(value, is_late=process.was_late)
        except Fault as fault:
            reply = Reply(fault.answer, fault, is_late=fault.kind == "time")
            if not process.alive:
                self._count_lost_process(fault)
        is_quick = process.alive and time.monotonic() - began < QUICK_SECONDS
        if is_quick and request is not Process.has_drawn:
            self._quick_count += 1
            if self._quick_count == 2 ** len(self.quick_requests):
                self.quick_requests.append((request, as_player))
        if reply.is_time_out:
            self._time_outs_in_a_row += 1
        else:
            self._time_outs_in_a_row = 0
        return reply

    def has_drawn(self) -> bool:
        """Has the player drawn from a random generator that its process can watch?"""
        if self.process is None or not self.process.alive:
            return False
        return self.ask(Process.has_drawn).value is True

    def unscored(self) -> "GradingRun":
        """Return another run of the same hand-in, in which nothing counts for the mark."""
        other = GradingRun(self.question_set, self.runner, self.entrant, Result("", ""))
        other.player = self.player
        other.form = self.form
        return other

    def inspect_function(self, inspector: Callable[..., Any], *arguments: Any) -> Any:
        """Return `inspector(function, game, *arguments)`, from a process of its own, or None."""
        with contextlib.closing(self.unscored()) as other:
            try:
                reply = other.ask(lambda process: process.call(arguments, through=inspector))
            except NotLoaded:
                return None
        return None if reply.fault else reply.value

    # Giving up

    def forget_failures(self) -> None:
        """Begin counting time-outs and crashes from 0."""
        self.time_outs = 0
        self._time_outs_in_a_row = 0
        self._crashes = 0
        self._last_fault = None

    def _count_lost_process(self, fault: Fault) -> None:
        self._last_fault = fault
        if fault.kind == "time":
            self.time_outs += 1
        else:
            self._crashes += 1

    @property
    def has_failed_too_often(self) -> bool:
        """Is it time to stop asking?"""
        return (
            self._time_outs_in_a_row >= MAX_TIME_OUTS_IN_A_ROW
            or self.time_outs >= MAX_TIME_OUTS
            or self._crashes >= MAX_CRASHES
        )

    def leave_unasked(self, count: int) -> None:
        """Count so many questions that were never asked. They earn nothing."""
        self.judged += count
        if count and self.has_failed_too_often:
            cause = "crashes" if self._crashes >= MAX_CRASHES else f"{self.time_outs} time-outs"
            rest = "1 position was" if count == 1 else f"{count:,} positions were"
            self.result.status = "gave up"
            self.result.error = (
                f"Given up after {cause}: {self._last_fault}. {rest} not asked, and earned nothing."
            )

    # Counting

    def ask_each(self, cases: list[Any], ask_and_count: Callable[[Any], None]) -> None:
        """Go through cases that all weigh the same, until the hand-in has failed too often."""
        self.result.positions = len(cases)
        self.result.decisive = 0 if self.legal_only else len(cases)
        for case in cases:
            if self.has_failed_too_often:
                break
            ask_and_count(case)
        self.leave_unasked(len(cases) - self.judged)

    def tally(self, reply: Reply, *, is_legal: bool, is_right: bool, is_decisive: bool) -> None:
        """Count one question into the result."""
        result = self.result
        self.judged += 1
        if is_legal:
            result.legal += 1
        if is_right:
            self.right += 1
            if is_decisive:
                result.correct += 1
            if not reply.is_late:
                result.passed += 1
        else:
            result.mistake_count += 1
        if reply.is_late:
            result.slow += 1
        if reply.is_time_out:
            self._unanswered += 1

    def note_mistake(
        self, template: Callable[[], Mistake], reply: Reply, reason: str = "", **fields: Any
    ) -> None:
        """List a mistake, if there is room. The reply's fault, if it has one, is the reason.

        `template` returns a mistake that describes the position. It is called only if that is
        needed, since drawing thousands of positions would take long.
        """
        if reply.is_time_out and not self.result.unanswered:
            self.result.unanswered = template().place
        if len(self.result.mistakes) >= KEPT_MISTAKES:
            return
        played = reply.value
        if isinstance(played, list | str):
            played = played[:KEPT_ANSWER_LENGTH]
        traceback = ""
        if reply.fault:
            reason, traceback = str(reply.fault), reply.fault.traceback
        # Most of a class's mistakes share their words, which interning keeps only once.
        mistake = attrs.evolve(
            template(),
            played=played,
            reason=sys.intern(reason),
            traceback=sys.intern(traceback),
            **fields,
        )
        self.result.mistakes.append(mistake)

    @property
    def was_never_legal(self) -> bool:
        """Was every answer illegal, with no time-out or giving up that explains it?"""
        result = self.result
        return bool(result.mistakes) and not (result.legal or result.error or result.slow)

    def merge_mistakes(self, message: str) -> None:
        """Replace the mistakes, which all have one cause, by the first and by this message."""
        self.result.error = message
        self.result.mistake_count = 1
        del self.result.mistakes[1:]

    def conclude(self, mark: float | None = None) -> None:
        """Set the result's mark and its status. The mark is by default the share that is right."""
        result = self.result
        result.mark = percentage(self.right, self.judged) if mark is None else mark
        if result.error and not result.legal:
            result.explanation = ""  # Its figures would add nothing to the error.
        if result.status == "ok" and (result.mistake_count or result.slow):
            has_wrong_answer = result.mistake_count > self._unanswered
            result.status = "mistakes" if has_wrong_answer or result.error else "slow"
