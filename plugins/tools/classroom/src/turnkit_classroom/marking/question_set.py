"""The question_set: all that a class is asked. Each part is worked out once, when first needed."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

import turnkit
from turnkit import Game, HiddenGame, LimitReached, Plugins, Puzzle, TurnkitError
from turnkit_classroom.exercise import Exercise, as_record
from turnkit_classroom.marking.judges import Judge, PuzzleJudge
from turnkit_classroom.marking.questions import Question, cost_questions, move_questions

T = TypeVar("T")


@attrs.frozen
class Settings:
    """All that a mark depends on, besides the game and the hand-in."""

    legal_only: bool
    time_limit: float
    megabytes: int
    sample: int
    seed: int
    form: str


class QuestionSet:
    def __init__(self, game: Game[Any, Any], plugins: Plugins, settings: Settings) -> None:
        self.game, self.settings = game, settings
        self.exercise = _offered_exercise(game, plugins)
        self.is_sampled = self.is_cancelled = False
        self.judge: Any = (PuzzleJudge if isinstance(game, Puzzle) else Judge)(
            game, plugins, self._go_on
        )
        self._lock = threading.RLock()
        self._parts: dict[str, Any] = {}

    def once(self, name: str, work: Callable[[], T]) -> T:
        with self._lock:
            try:
                if name not in self._parts:
                    self._parts[name] = work()
            except LimitReached as limit:
                advice = "--legal-only" if isinstance(self.game, Game) else "a tournament"
                raise LimitReached(
                    f"The game is too large to grade exactly. {limit} "
                    f"Use a smaller one, or {advice}."
                ) from limit
            part: T = self._parts[name]
            return part

    def moves(self) -> list[Question]:
        rng, settings = turnkit.stream(self.settings.seed, "grade"), self.settings
        questions, is_sampled = self.once(
            "moves",
            lambda: move_questions(
                self.judge, settings.sample, rng, legal_only=settings.legal_only
            ),
        )
        if not questions:
            raise TurnkitError(
                "No player ever has a move in this game, so there is nothing to mark."
            )
        self.is_sampled |= is_sampled
        return questions

    def costs(self) -> list[Question]:
        rng = turnkit.stream(self.settings.seed, "costs")
        return self.once("costs", lambda: cost_questions(self.judge, self.settings.sample, rng))

    def goals(self) -> list[Any]:
        return [question.step.state for question in self.costs()[:1]]

    @property
    def is_small_puzzle(self) -> bool:
        return bool(self.once("steps", lambda: self.judge.steps))

    def _go_on(self, positions: int) -> None:
        if self.is_cancelled:  # Ctrl-C reaches only the main thread.
            raise KeyboardInterrupt


def _offered_exercise(game: Game[Any, Any], plugins: Plugins) -> Exercise | None:
    """Return the exercise that a plugin sets for this game, if there is one."""
    if isinstance(game, HiddenGame):
        return None
    offered = plugins.call("turnkit_exercise", game=game)
    if offered is None:
        return None
    return as_record(Exercise, offered)
