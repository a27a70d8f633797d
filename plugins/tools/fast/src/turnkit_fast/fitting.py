"""Compiles a game's rules for the positions seen so far, and again whenever those are outgrown."""

from typing import Any, cast

from turnkit import CHANCE, Game, Reversible, Unsupported
from turnkit.toolkit import has_own, implements, possible_moves
from turnkit_fast import cache, comparison
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import (
    ERROR,
    LARGE_MEMBER,
    LONG_ORDER,
    OVERFLOW,
    SHAPE_MISMATCH,
    Deoptimization,
    NeedsStoredOrder,
)
from turnkit_fast.compiler.typesystem.widths import Widths
from turnkit_fast.rules import CompiledRules, StateDoesNotFit
from turnkit_fast.sampling import sample

MAX_MISSES = 10
_NEEDED_BY_ALL = ("child", "children", "play_out", "play_many")


class Fitter:
    """All that it does follows from the game and from what is asked, never from the cache."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.sample = sample(game)
        self.states: list[Any] = []
        self.keys: list[Any] = []
        self.misses, self.widths = 0, Widths()
        self._learn([step.state for step in self.sample])
        if implements(game, Reversible):
            self._learn(list(cast(Any, game).solved_states()))

    def _learn(self, states: list[Any]) -> None:
        game = self.game
        self.states += states
        if game.seats == 2 and has_own(game, "key"):
            unfinished = (state for state in states if game.outcome(state) is None)
            self.keys += [game.key(state) for state in unfinished if game.turn(state) != CHANCE]

    def fit(self) -> CompiledRules:
        """Rules that have agreed with the plain ones."""
        effort = Effort()
        while True:
            try:
                rules = CompiledRules(
                    self.game, self.states, self.keys, self.misses, self.widths, effort
                )
            except NeedsStoredOrder:
                self.widths = self.widths._replace(order_room=1)
                continue
            try:
                self._check(rules)
                return rules
            except (Deoptimization, StateDoesNotFit) as failure:
                self.widen(rules, failure)

    def _check(self, rules: CompiledRules) -> None:
        def compare() -> cache.Item:
            stopped = comparison.compare(rules, self.sample)
            return {name: self._reason(rules, error) for name, error in stopped.items()}, b""

        rules.refusals |= cache.cached(rules.identity and f"{rules.identity} agrees", compare)[0]
        for name in _NEEDED_BY_ALL:
            rules.routine(name)

    def widen(self, rules: CompiledRules, failure: Deoptimization | StateDoesNotFit) -> None:
        """Learn from a failure, so that the next `fit` gets further. Else raise `Unsupported`."""
        if isinstance(failure, Deoptimization) and failure.cause in (
            OVERFLOW,
            LARGE_MEMBER,
            LONG_ORDER,
        ):
            if wider := rules.widths.wider(failure.cause):
                self.widths = wider
                return
        elif (
            isinstance(failure, StateDoesNotFit) or failure.cause == SHAPE_MISMATCH
        ) and self.misses < MAX_MISSES:
            state = (
                failure.state if isinstance(failure, StateDoesNotFit) else rules.state(failure.row)
            )
            self._learn([state, *self._around(state)])
            self.misses += 1
            return
        reason = (
            self._reason(rules, failure)
            if isinstance(failure, Deoptimization)
            else SHAPE_MISMATCH.reason
        )
        raise Unsupported(f"{as_sentence(reason)}.")

    def _around(self, state: Any) -> list[Any]:
        game: Any = self.game
        found = list(game.previous_states(state)) if implements(game, Reversible) else []
        if game.outcome(state) is not None:
            return found
        return found + [game.apply(state, move) for move in possible_moves(game, state)]

    def _reason(self, rules: CompiledRules, stopped: Deoptimization) -> str:
        if stopped.cause == ERROR and stopped.row:
            try:
                self._around(rules.state(stopped.row))
            except Exception as error:
                return f"The rules raise {type(error).__name__} in some position"
            return "The rules raise an exception at a place where compiled code can't catch it"
        return as_sentence(stopped.cause.reason)


def as_sentence(reason: str) -> str:
    return reason if ", line " in reason else reason[0].upper() + reason[1:]
