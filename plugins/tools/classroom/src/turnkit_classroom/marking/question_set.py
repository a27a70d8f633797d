"""The question set: all that a class is asked. Each part is worked out once, when first needed."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

import turnkit
from turnkit import AnyGame, Game, LimitReached, Plugins, Puzzle, TurnkitError
from turnkit_classroom.exercise import Exercise, as_record
from turnkit_classroom.marking.judges import Judge, PuzzleJudge
from turnkit_classroom.marking.questions import (
    Question,
    cost_questions,
    late_questions,
    move_questions,
)

T = TypeVar("T")


@attrs.frozen
class Settings:
    """All that a mark depends on, besides the game and the hand-in."""

    legal_only: bool = False
    time_limit: float = 2.0
    megabytes: int = 1024
    sample: int = 5000
    seed: int = 0
    form: str = ""
    algorithm: str = ""
    depth: int | None = None
    full_score: float | None = None
    any_game: bool = False
    needs_move: bool = False


class QuestionSet:
    """The questions for one game, with their right answers. All the marking threads share it."""

    def __init__(self, game: AnyGame, plugins: Plugins, settings: Settings) -> None:
        self.game = game
        self.plugins = plugins
        self.settings = settings
        self.is_sampled = False
        """Has any player been asked only a sample of the positions?"""
        self.is_late_only = False
        """Is the game too large to solve, so that `moves` has only late positions?"""
        self.exercise: Exercise | None = None
        self._judge: Judge | None = None
        if isinstance(game, Game):  # A hidden game has no exercise, and no best moves.
            self.exercise = _offered_exercise(game, plugins)
            judge_class = PuzzleJudge if isinstance(game, Puzzle) else Judge
            self._judge = judge_class(game, plugins, self.stop_if_cancelled)
        self._is_cancelled = False
        self._lock = threading.RLock()
        self._parts: dict[str, Any] = {}
        self._failures: dict[str, LimitReached] = {}

    @property
    def judge(self) -> Judge:
        """The judge of a game or a puzzle that hides nothing."""
        assert self._judge is not None
        return self._judge

    @property
    def puzzle_judge(self) -> PuzzleJudge:
        """The judge, where the game is known to be a puzzle."""
        assert isinstance(self._judge, PuzzleJudge)
        return self._judge

    @property
    def puzzle(self) -> Puzzle[Any, Any]:
        """The game, where it is known to be a puzzle."""
        assert isinstance(self.game, Puzzle)
        return self.game

    def once(self, name: str, work: Callable[[], T]) -> T:
        """Return the part with this name. The first thread to ask does the `work`; others wait."""
        with self._lock:
            if name in self._failures:  # The work may take long to fail, so it is not repeated.
                raise self._failures[name]
            if name not in self._parts:
                try:
                    self._parts[name] = work()
                except LimitReached as limit:
                    self._failures[name] = self._too_large(limit)
                    raise self._failures[name] from limit
            part: T = self._parts[name]
            return part

    def moves(self) -> list[Question]:
        """Return the positions at which a player is asked for a move, the simplest first."""

        def work() -> tuple[list[Question], bool]:
            settings = self.settings
            rng = turnkit.stream(settings.seed, "grade")
            try:
                return move_questions(
                    self.judge, settings.sample, rng, legal_only=settings.legal_only
                )
            except LimitReached:
                if settings.legal_only or isinstance(self.game, Puzzle):
                    raise
                # The first judge has spent its budget.
                judge = Judge(self.judge.game, self.plugins, self.stop_if_cancelled)
                late = late_questions(judge, settings.sample, rng)
                if not any(question.decisive for question in late):
                    raise
                self.is_late_only = True
                return late, True

        questions, is_sampled = self.once("moves", work)
        if not questions:
            raise TurnkitError(
                "No player ever has a move in this game, so there is nothing to mark."
            )
        if is_sampled:
            self.is_sampled = True
        return questions

    def costs(self) -> list[Question]:
        """Return a puzzle's solvable positions, each with its true cost, the goals first."""

        def work() -> list[Question]:
            rng = turnkit.stream(self.settings.seed, "costs")
            return cost_questions(self.puzzle_judge, self.settings.sample, rng)

        return self.once("costs", work)

    def unsolved(self) -> list[Question]:
        """Return the `costs` without the goals."""
        return [each for each in self.costs() if self.puzzle.outcome(each.state) is None]

    def goals(self) -> list[Any]:
        """Return a list of one of the puzzle's goals; or an empty list, if it has no solution."""
        return [question.state for question in self.costs()[:1]]

    @property
    def is_small_puzzle(self) -> bool:
        """Has the puzzle so few positions that all their costs can be worked out?"""
        return bool(self.once("steps", lambda: self.puzzle_judge.steps))

    def cancel(self) -> None:
        """Make any thread that is solving the game stop. Ctrl-C reaches only the main thread."""
        self._is_cancelled = True

    def stop_if_cancelled(self, positions: int) -> None:
        """Raise `KeyboardInterrupt` after `cancel`. A solver calls this as it makes progress."""
        if self._is_cancelled:
            raise KeyboardInterrupt

    def _too_large(self, limit: LimitReached) -> LimitReached:
        """Return the error for a game whose right answers can't be worked out."""
        advice = "a tournament" if turnkit.traits(self.game).is_hidden else "--legal-only"
        return LimitReached(
            f"The game is too large to grade exactly. {limit} Use a smaller one, or {advice}."
        )


def _offered_exercise(game: Game[Any, Any], plugins: Plugins) -> Exercise | None:
    """Return the exercise that a plugin sets for this game, if there is one."""
    offered = plugins.call("turnkit_exercise", game=game)
    if offered is None:
        return None
    return as_record(Exercise, offered)
