"""The driver of the compiled minimax player: iterative deepening around `alpha_beta`."""

import ctypes
import math
from ctypes import sizeof
from typing import Any

from turnkit import CHANCE, Answer, Budget
from turnkit.toolkit import bounds
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, alpha_beta
from turnkit_fast.kernels.alpha_beta import Cursor, Frame, Tables, Transposition
from turnkit_fast.positions import extended
from turnkit_fast.rules import CompiledRules

TABLE_SLOTS = 2**19
TABLE_BYTES = 50_000_000
"""The transposition table has as many slots as both of these limits allow."""


class AlphaBeta:
    """Finds one seat's best move to a given depth, and keeps its table from move to move."""

    def __init__(self, rules: CompiledRules, seat: int) -> None:
        self.rules = rules
        self.expand = rules.routine(entries.CHILDREN)
        self.estimate = rules.routine(entries.ESTIMATE)
        self.least_payoff, self.greatest_payoff = bounds(rules.game)
        self.latest: tuple[Any, int] | None = None
        """The state and the depth of the last search that was finished."""

        slot = extended(Transposition, state=type(rules.Position().state))
        table = array(slot, min(TABLE_SLOTS, TABLE_BYTES // sizeof(slot)))
        # Any search touches all of its pages at once, which a short first move has no time for.
        ctypes.memset(table, 0, sizeof(table))
        cursor = Cursor(me=seat, is_zero_sum=True)
        cursor.floor = cursor.next_floor = self.least_payoff
        cursor.ceiling = cursor.next_ceiling = self.greatest_payoff
        self.tables = Tables(array(rules.Position, 256), array(Frame, 1), table, cursor)
        self.search = kernel(alpha_beta.search, self.expand, self.estimate, self.tables, 0)
        self.forget_estimates = kernel(alpha_beta.forget_estimates, table)

    def best(self, state: Any, depth: int, budget: Budget) -> Answer:
        """Return the best move and its value, looking `depth` plies ahead.

        Only deepening finds the quickest win, so this deepens unless its caller is doing that.
        """
        first_depth = depth if self.latest == (state, depth - 1) else 1
        for each_depth in range(first_depth, depth + 1):
            answer = self._search_in_a_steady_range(state, each_depth, budget)
        self.latest = (state, depth)
        return answer

    def _search_in_a_steady_range(self, state: Any, depth: int, budget: Budget) -> Answer:
        """Search, and again as long as that finds a result that narrows the range of estimates."""
        cursor = self.tables.cursor
        while True:
            estimate_range = (cursor.next_floor, cursor.next_ceiling)
            if estimate_range != (cursor.floor, cursor.ceiling):
                cursor.floor, cursor.ceiling = estimate_range
                self.forget_estimates(self.rules.context, self.tables.table)
            self._search_once(state, depth, budget)
            is_steady = estimate_range == (cursor.next_floor, cursor.next_ceiling)
            if is_steady or not cursor.estimates:
                return self._answer(state)

    def _search_once(self, state: Any, depth: int, budget: Budget) -> None:
        """Run the kernel to its end. The result is left in the first frame."""
        self.tables = self.tables._replace(frames=array(Frame, depth + 1))
        self.tables.positions[0] = self.rules.position(state)
        self.tables.frames[0].enter(node=0, first=1, alpha=-math.inf, beta=math.inf)
        cursor = self.tables.cursor
        cursor.horizon = depth
        cursor.level = cursor.searched = cursor.estimates = 0
        status = PAUSED
        while status != DONE:
            before = cursor.searched
            until = before + budget.batch(BATCH)
            status = self.search(self.rules.context, self.expand, self.estimate, self.tables, until)
            budget.spend(cursor.searched - before)
            if status == FULL:
                positions = self.tables.positions
                budget.hold(3 * sizeof(positions))  # The old array and the doubled one.
                self.tables = self.tables._replace(positions=grown(positions, 2 * len(positions)))

    def _answer(self, state: Any) -> Answer:
        """Return the result of the search that has just ended."""
        positions, frames, _, cursor = self.tables
        root = frames[0]
        move = None
        if positions[0].turn != CHANCE:
            move = self.rules.move_to(state, positions[root.first + root.best_move], root.best_move)
        # Averages leave noise in the last digit. Adding 0.0 turns -0.0 into 0.0.
        value = float(f"{root.best:.15g}") + 0.0
        # Other seats that are all against this one are a fair model only in a zero-sum game.
        is_proven = cursor.is_zero_sum and (not cursor.estimates or root.best <= self.least_payoff)
        is_exact = is_proven or root.best >= self.greatest_payoff
        return Answer(
            value, move=move, exact=is_exact, estimate_range=(cursor.floor, cursor.ceiling)
        )
