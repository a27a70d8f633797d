"""The library call behind `engine grade`."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, Exercise, Fault, Game, Player, Plugins, Runner, Unsupported
from turnkit_classroom.questions import Question, questions

MAX_TIME_OUTS = 3
MAX_CRASHES = 20
KEPT_MISTAKES = 100


@attrs.frozen
class Mistake:
    position: Any
    """The game's view of the position, or an exercise's arguments."""
    moves: tuple[str, ...]
    played: Any
    best: Any
    reason: str
    traceback: str = ""
    """If the player raised an exception."""


@attrs.define
class Result:
    """One player's marks. `correct` counts among the `decisive` positions."""

    player: str
    spec: str
    status: str = "ok"
    """`ok`, `mistakes`, `gave up` or `not loaded`."""
    positions: int = 0
    legal: int = 0
    decisive: int = 0
    correct: int = 0
    passed: int = 0
    """Positions without a mistake."""
    mistake_count: int = 0
    mistakes: list[Mistake] = attrs.Factory(list)
    """The first 100, simplest first."""
    error: str = ""
    remark: str = ""
    warnings: list[str] = attrs.Factory(list)


@attrs.frozen
class Grades:
    results: tuple[Result, ...]
    sampled: bool
    """Were the positions a sample of those that can be reached?"""
    seed: int


def grade(
    game: Any,
    players: Iterable[Any],
    *,
    plugins: Plugins | None = None,
    legal_only: bool = False,
    time_limit: float = 2.0,
    megabytes: int = 1024,
    sample: int = 5000,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda amount, total: None,
) -> Grades:
    """Ask each player, in a process of its own, at every position or a sample of them.

    The game and the players are given as to `turnkit.play`, or by patterns. A function that no
    plugin registered is set the game's exercise instead, if a plugin offers one.
    """
    plugins = plugins or Plugins()
    game, entrants = plugins.game(game), turnkit.entrants(players)
    for entrant in entrants:
        if not _is_hand_in(entrant):
            plugins.player(entrant.spec)  # A misspelled name is the caller's error, not a mark.
    exercise = plugins.exercise(game)
    asked: list[Question] = []
    sampled = False
    with Runner(game, plugins, time_limit=time_limit, megabytes=megabytes) as runner:
        if not (exercise and all(map(_takes_exercise, entrants))):
            asked, sampled = questions(game, plugins, sample, seed, legal_only=legal_only)

        def mark(entrant: Entrant) -> Result:
            sitting = Sitting(game, runner, entrant, seed, legal_only)
            result = sitting.run(exercise if exercise and _takes_exercise(entrant) else asked)
            progress(1, len(entrants))
            return result

        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            return Grades(tuple(pool.map(mark, entrants)), sampled, seed)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _is_hand_in(entrant: Entrant) -> bool:
    return bool(entrant.file) or entrant.thing is not None


def _takes_exercise(entrant: Entrant) -> bool:
    cls = entrant.thing if isinstance(entrant.thing, type) else type(entrant.thing)
    return _is_hand_in(entrant) and not issubclass(cls, Player)


class Sitting:
    """One player's way through the questions. After a crash it goes on in a new process."""

    def __init__(
        self, game: Game[Any, Any], runner: Runner, entrant: Entrant, seed: int, legal_only: bool
    ) -> None:
        self.game, self.runner, self.entrant = game, runner, entrant
        self.seed, self.legal_only = seed, legal_only
        self.result = Result(entrant.name, entrant.spec)

    def run(self, task: Exercise | Sequence[Question]) -> Result:
        result = self.result
        exercise = task if isinstance(task, Exercise) else None
        items: Sequence[Any] = task.cases if isinstance(task, Exercise) else task
        result.positions = len(items)
        if not self.legal_only:
            result.decisive = len(items) if exercise else sum(item.decisive for item in items)
        time_outs = crashes = 0
        process = None
        with contextlib.ExitStack() as stack:
            for asked, item in enumerate(items or [None], 1):
                try:
                    if exercise or not (process and process.alive):  # Each call starts afresh.
                        stack.close()
                        opening = self.runner.process(self.entrant.source, as_player=not exercise)
                        process = stack.enter_context(opening)
                        result.warnings = process.warnings
                except (Fault, Unsupported) as error:
                    if isinstance(error, Unsupported) and not _is_hand_in(self.entrant):
                        raise Unsupported(
                            f"{self.entrant.name} can't be graded. {error}"
                        ) from error
                    result.status, result.error = "not loaded", str(error)
                    break
                if item is None:
                    break
                fault = self.call(process, exercise, item) if exercise else self.ask(process, item)
                time_outs += bool(fault and fault.timed_out)
                crashes += not process.alive
                if time_outs >= MAX_TIME_OUTS or crashes >= MAX_CRASHES:
                    cause = f"{time_outs} time-outs" if time_outs >= MAX_TIME_OUTS else "crashes"
                    result.status = "gave up"
                    result.error = (
                        f"Given up after {cause}: {fault}. "
                        f"The {len(items) - asked:,} positions not asked count as wrong."
                    )
                    break
        return result

    def ask(self, process: Any, question: Question) -> Fault | None:
        fault, state = None, question.step.state
        history = functools.partial(question.step.names, self.game)
        try:
            played = process.move(state, self.game.turn(state), self.seed, history)
        except Fault as error:
            fault, played = error, error.answer
        self.result.legal += not fault
        self.result.correct += not fault and question.decisive and played in question.best
        if not fault and (played in question.best or not question.decisive):
            self.result.passed += 1
        elif self.has_room():
            view, reason = self.game.view(state), str(fault or "not a best move")
            self.result.mistakes.append(
                Mistake(
                    view, history(), played, question.best, reason, fault.traceback if fault else ""
                )
            )
        return fault

    def call(self, process: Any, exercise: Exercise, arguments: tuple[Any, ...]) -> Fault | None:
        fault = returned = None
        try:
            returned = process.call(arguments, exercise.forbidden)
        except Fault as error:
            fault = error
        verdict = exercise.judge(arguments, returned)
        legal, correct = not fault and verdict.legal, not fault and verdict.correct
        self.result.legal += legal
        self.result.correct += correct and not self.legal_only
        self.result.remark = verdict.remark if legal and correct else ""
        if legal if self.legal_only else correct:
            self.result.passed += 1
        elif self.has_room():
            returned = returned[:50] if isinstance(returned, list | str) else returned
            reason = str(fault or verdict.remark)
            self.result.mistakes.append(
                Mistake(
                    arguments,
                    (),
                    returned,
                    verdict.expected,
                    reason,
                    fault.traceback if fault else "",
                )
            )
        return fault

    def has_room(self) -> bool:
        """Count one more mistake, and say whether it is to be listed."""
        self.result.status = "mistakes"
        self.result.mistake_count += 1
        return self.result.mistake_count <= KEPT_MISTAKES
