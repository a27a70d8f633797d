"""Finds rules that are not pure: whose answers depend on what they were asked before.

A search asks about positions in an order of its own, so such rules give it wrong values. A change
to a variable proves nothing, since an honest cache and a counter change too. So the rules are asked
about many positions; their variables are set back; and they are asked again in the reverse order.
Pure rules answer alike both times.

This module decides when to ask, and how much. interview.py asks, and variables.py sets back.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import Rules
from turnkit._base.objects import holds_a_set
from turnkit._rules.interview import ImpureRules, Interview
from turnkit._rules.variables import Snapshot

FEW_MOVES = 120
"""How many moves are tried in every game, before its first search."""
LEAST_MOVES = 1_500
MOST_MOVES = 100_000
"""How many moves are tried where something does change. Within these, it grows with the search."""
_MOVES_PER_POSITION = 3
"""How many moves are tried for each position that has been searched, if a variable has changed."""
_EARLY_SEARCHES = 100
"""The variables are compared after each of the first searches, however small those are."""


class RulesWatch:
    """Raises a `RuleError` before or after a search if the game's rules are not pure.

    It adds nothing to the search itself. Rules that change no variable, and whose states are
    immutable, are tried on a few moves once. Others are tried on more, as the searches grow.
    """

    def __init__(self, game: Rules[Any, Any]) -> None:
        self._game = game
        self._original = Snapshot(game)
        self._latest = self._original
        self._harmless_changes: set[str] = set()
        """The variables that have been seen to change without any effect on an answer."""
        self._has_mutable_states = False
        self._moves_tried = 0
        """The size of the largest interview so far."""
        self._searches = 0
        self._positions_searched = 0
        self._positions_since_comparing = 0
        self._fault: ImpureRules | None = None

    @contextlib.contextmanager
    def searching(self, state: Any, budget: Budget) -> Iterator[None]:
        """Watch a `with` block that searches from `state`, and reports its work to `budget`."""
        self.before(state)
        spent_before = budget.spent
        yield
        self.after(state, budget.spent - spent_before, budget)

    def before(self, state: Any) -> None:
        """Try a few moves before the first search, which impure rules might never let end."""
        if self._fault:
            raise self._fault
        if not self._moves_tried:
            self.examine(state, FEW_MOVES)

    def after(self, state: Any, positions: int, budget: Budget) -> None:
        """Try more moves if anything has changed, in proportion to the `positions` searched."""
        self._searches += 1
        self._positions_searched += positions
        self._positions_since_comparing += positions
        is_early = self._searches <= _EARLY_SEARCHES
        if not is_early and self._positions_since_comparing < self._latest.size:
            return  # Comparing the variables would take longer than the searches did.
        self._positions_since_comparing = 0

        changes = self._latest.changes()
        least = LEAST_MOVES if budget.seconds is None else FEW_MOVES  # Spare a player's clock.
        wanted = min(max(_MOVES_PER_POSITION * self._positions_searched, least), MOST_MOVES)
        if not changes:  # States that merely could change are common, and are slow to copy.
            wanted //= _MOVES_PER_POSITION

        has_new_change = not self._harmless_changes.issuperset(changes)
        is_suspect = bool(changes) or self._has_mutable_states
        has_doubled = wanted >= 2 * self._moves_tried
        if has_new_change or (is_suspect and has_doubled):
            self.examine(state, wanted, budget)
        elif self._moves_tried < least <= self._positions_searched and holds_a_set(state):
            self.examine(state, least, budget)  # Enough to reach equal states in different ways.

    def examine(self, state: Any, moves: int, budget: Budget | None = None) -> None:
        """Try about this many moves from `state`, in both orders. Raises `ImpureRules`."""
        self._moves_tried = max(self._moves_tried, moves)
        interview = Interview(self._game, budget or Budget())
        try:
            interview.explore(state, moves)
            changes = self._original.changes()
            with self._original.restored():
                interview.repeat(changes)
        except ImpureRules as fault:
            self._fault = fault
            raise
        if interview.has_mutable_states:
            self._has_mutable_states = True
        if changes:
            self._harmless_changes.update(changes, self._latest.changes())
            self._latest = Snapshot(self._game)
