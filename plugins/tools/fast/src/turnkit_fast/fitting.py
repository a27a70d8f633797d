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
    MISFIT,
    OVERFLOW,
    NeedsStoredOrder,
    Stopped,
)
from turnkit_fast.compiler.typesystem.interface import Widths
from turnkit_fast.rules import Outgrown, Rules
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

    def fit(self) -> Rules:
        """Rules that have agreed with the plain ones."""
        effort = Effort()
        while True:
            try:
                rules = Rules(self.game, self.states, self.keys, self.misses, self.widths, effort)
            except NeedsStoredOrder:
                self.widths = self.widths._replace(order_room=1)
                continue
            try:
                self._check(rules)
                return rules
            except (Stopped, Outgrown) as failure:
                self.widen(rules, failure)

    def _check(self, rules: Rules) -> None:
        def compare() -> cache.Item:
            stopped = comparison.compare(rules, self.sample)
            return {name: self._reason(rules, error) for name, error in stopped.items()}, b""

        rules.refusals |= cache.cached(rules.identity and f"{rules.identity} agrees", compare)[0]
        for name in _NEEDED_BY_ALL:
            rules.routine(name)

    def widen(self, rules: Rules, failure: Stopped | Outgrown) -> None:
        """Learn from a failure, so that the next `fit` gets further. Else raise `Unsupported`."""
        if isinstance(failure, Stopped) and failure.stop in (OVERFLOW, LARGE_MEMBER, LONG_ORDER):
            if wider := rules.widths.wider(failure.stop):
                self.widths = wider
                return
        elif (isinstance(failure, Outgrown) or failure.stop == MISFIT) and self.misses < MAX_MISSES:
            state = failure.state if isinstance(failure, Outgrown) else rules.state(failure.row)
            self._learn([state, *self._around(state)])
            self.misses += 1
            return
        reason = self._reason(rules, failure) if isinstance(failure, Stopped) else MISFIT.reason
        raise Unsupported(f"{as_sentence(reason)}.")

    def _around(self, state: Any) -> list[Any]:
        game: Any = self.game
        found = list(game.previous_states(state)) if implements(game, Reversible) else []
        if game.outcome(state) is not None:
            return found
        return found + [game.apply(state, move) for move in possible_moves(game, state)]

    def _reason(self, rules: Rules, stopped: Stopped) -> str:
        if stopped.stop == ERROR and stopped.row:
            try:
                self._around(rules.state(stopped.row))
            except Exception as error:
                return f"The rules raise {type(error).__name__} in some position"
            return "The rules raise an exception at a place where compiled code can't catch it"
        return as_sentence(stopped.stop.reason)


def as_sentence(reason: str) -> str:
    return reason if ", line " in reason else reason[0].upper() + reason[1:]
