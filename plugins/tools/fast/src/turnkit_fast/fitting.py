"""Compiles a game's rules for the positions seen so far, and again whenever those are outgrown.

This is speculative optimization. The code assumes that positions keep the shape that they had in
random play, and guards check each assumption. When a guard fails, the assumption is widened.
"""

from typing import Any, cast

from turnkit import CHANCE, Game, Reversible, Unsupported, traits
from turnkit.toolkit import possible_moves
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
from turnkit_fast.declining import as_sentence
from turnkit_fast.rules import CompiledRules, Profile, StateDoesNotFit
from turnkit_fast.sampling import sample

MAX_MISSES = 10
"""How often the positions may outgrow their shape before the game is left to plain Python."""
_CURED_BY_WIDTHS = (OVERFLOW, LARGE_MEMBER, LONG_ORDER)


class Fitter:
    """Keeps a game's profile, and compiles rules that fit it.

    All that it does follows from the game and from what is asked, never from the cache.
    """

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.traits = traits(game)
        self.sample = sample(game)
        self.profile = Profile()
        self._learn([step.state for step in self.sample])
        if self.traits.is_reversible:
            self._learn(list(cast(Reversible[Any], game).solved_states()))

    def _learn(self, states: list[Any]) -> None:
        """Add these states to the profile, with their keys if exact search will use keys."""
        game = self.game
        self.profile.shapes = ()
        self.profile.states += states
        if game.seats == 2 and self.traits.has_key:
            for state in states:
                if game.outcome(state) is None and game.turn(state) != CHANCE:
                    self.profile.keys.append(game.key(state))

    def fit(self) -> CompiledRules:
        """Return compiled rules that have agreed with the plain ones on the sample."""
        effort = Effort()
        while True:
            try:
                rules = CompiledRules(self.game, self.profile, effort)
            except NeedsStoredOrder:
                self.profile.widths = self.profile.widths._replace(order_room=1)
                continue
            try:
                self._check(rules)
                return rules
            except (Deoptimization, StateDoesNotFit) as failure:
                self.widen(rules, failure)

    def _check(self, rules: CompiledRules) -> None:
        """Compare the rules with the plain ones, and refuse each entry that stops on the way.

        The verdict is cached like the code. Raises `Unsupported` if a required entry is refused.
        """

        def compare() -> cache.Item:
            stopped = comparison.compare(rules, self.sample)
            reasons = {name: self._reason(rules, failure) for name, failure in stopped.items()}
            return cache.Item(notes=reasons, code=b"")

        identity = f"{rules.identity} agrees" if rules.identity else None
        rules.refusals.update(cache.cached(identity, compare).notes)
        for entry in rules.entries:
            if entry.is_required:
                rules.routine(entry)

    def widen(self, rules: CompiledRules, failure: Deoptimization | StateDoesNotFit) -> None:
        """Learn from a failure, so that the next `fit` gets further, or raise `Unsupported`."""
        if isinstance(failure, StateDoesNotFit):
            self._widen_shape(failure.state)
        elif failure.cause == SHAPE_MISMATCH:
            self._widen_shape(rules.state(failure.row))
        else:
            self._widen_numbers(rules, failure)

    def _widen_shape(self, state: Any) -> None:
        """Add a state to the profile with its neighbours, since one of them did not fit."""
        if self.profile.misses >= MAX_MISSES:
            raise Unsupported(f"{as_sentence(SHAPE_MISMATCH.reason)}.")
        self._learn([state, *self._neighbours(state)])
        self.profile.misses += 1

    def _widen_numbers(self, rules: CompiledRules, failure: Deoptimization) -> None:
        """Give ints or sets more room, if that can cure the failure and the limit allows it."""
        wider = None
        if failure.cause in _CURED_BY_WIDTHS:
            wider = rules.widths.wider(failure.cause)
        if wider is None:
            raise Unsupported(f"{self._reason(rules, failure)}.")
        self.profile.widths = wider

    def _neighbours(self, state: Any) -> list[Any]:
        """Return the states that are one move before or after this one, by the plain rules."""
        game = self.game
        found: list[Any] = []
        if self.traits.is_reversible:
            found += cast(Reversible[Any], game).previous_states(state)
        if game.outcome(state) is None:
            found += [game.apply(state, move) for move in possible_moves(game, state)]
        return found

    def _reason(self, rules: CompiledRules, failure: Deoptimization) -> str:
        """Return why compiled code stopped. For an exception, the plain rules tell its class."""
        if failure.cause != ERROR or not failure.row:
            return as_sentence(failure.cause.reason)
        try:
            self._neighbours(rules.state(failure.row))
        except Exception as error:
            return f"The rules raise {type(error).__name__} in some position"
        return "The rules raise an exception at a place where compiled code can't catch it"
