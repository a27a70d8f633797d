"""One walk through every history of a game, which finds its information sets and payoffs.

A payoff depends only on each seat's last sequence and on chance (von Stengel 1996), so that is all
that is kept of a history. `information_sets` explains the words.
"""

import array
import dis
import inspect
import math
from collections.abc import Iterable, Sequence
from typing import Any

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, RuleError, Unsupported
from turnkit.toolkit import checked_chances, stuck
from turnkit_equilibrium.information_sets import InformationSet, Side
from turnkit_equilibrium.size import cautious_estimate

MAX_HISTORIES = 20_000_000
MAX_PLIES = 2_000
_BATCH = 1_000
"""The budget is told after this many histories."""
_ESTIMATE_AFTER = 10_000
"""A game's size is estimated once the walk has found this many histories."""
_ESTIMATE_MARGIN = 1.5
_HISTORY_BYTES, _MEMORY_BYTES = 70, 500
"""About how much memory each takes."""

Knowledge = tuple[int, Any, int]
"""What one seat knows: its memory, its latest view and its last sequence.

The walk makes millions of these, and a class with named fields would slow it down.
"""
_AT_THE_START: Knowledge = (0, object(), 0)
"""An empty memory, a view that equals no real one, and no move yet."""


def _names_may_depend_on_state(game: HiddenGame[Any, Any]) -> bool:
    """Return False if `format_move` never mentions its parameter for the state, as is usual."""
    function = type(game).format_move
    if not inspect.isfunction(function) or function.__code__.co_argcount != 3:
        return True
    state = function.__code__.co_varnames[1]
    for instruction in dis.get_instructions(function):
        operand = instruction.argval  # Some instructions load two variables at once.
        if operand == state or (isinstance(operand, tuple) and state in operand):
            return True
    return False


class Walk:
    """The information sets and the payoffs of a game. Making one does the walk."""

    def __init__(self, game: HiddenGame[Any, Any], budget: Budget) -> None:
        self.game, self.sides = game, (Side(0), Side(1))
        """In a game of one seat, the second side sees nothing and never moves."""
        self.rows, self.columns, self.payoffs = array.array("q"), array.array("q"), array.array("d")
        """For each end: p1's sequence, p2's, and p1's payoff times the chance of that deal."""
        self.histories = 0
        self.least, self.most = math.inf, -math.inf
        self._sum: float | None = None
        self._is_estimated = False
        self._names: dict[tuple[int, int], list[str]] = {}
        self._compares_names = _names_may_depend_on_state(game)
        try:
            self._walk(budget)
        except TypeError as error:
            if "unhashable" not in str(error):
                raise
            raise RuleError(f"A view can't be hashed ({error}). Make it of tuples.") from error

    def _walk(self, budget: Budget) -> None:
        """Visit every history, depth first.

        This loop is most of the time that solving takes, so it is written out for each seat.
        """
        game, (side1, side2) = self.game, self.sides
        outcome, observe, apply = game.outcome, game.observe, game.apply
        has_two_seats = game.seats == 2
        memories1, memories2 = side1.memories, side2.memories
        state, ply, probability = game.start(), 0, 1.0  # That of chance's moves so far.
        stack = [(state, ply, probability, _AT_THE_START, _AT_THE_START)]
        count, next_report = 0, budget.batch(_BATCH)
        while stack:
            state, ply, probability, knowledge1, knowledge2 = stack.pop()
            memory1, view1, sequence1 = knowledge1
            memory2, view2, sequence2 = knowledge2
            count += 1
            if count >= next_report:
                next_report = count + self._spend(budget, count, ply)
            payoffs = outcome(state)
            if payoffs is not None:
                self._add_end(payoffs, probability, sequence1, sequence2)
                continue

            # Each seat adds its view to its memory, if the view has changed.
            view = observe(state, 0)
            if view != view1:
                view1, memory1 = view, memories1.setdefault((memory1, view), len(memories1) + 1)
                knowledge1 = memory1, view1, sequence1
            view = observe(state, 1) if has_two_seats else view2
            if view != view2:
                view2, memory2 = view, memories2.setdefault((memory2, view), len(memories2) + 1)
                knowledge2 = memory2, view2, sequence2

            seat, ply = game.turn(state), ply + 1
            if seat == CHANCE:
                for move, share in reversed(checked_chances(game, state)):
                    child = apply(state, move)
                    stack.append((child, ply, probability * share, knowledge1, knowledge2))
            elif seat == 0:
                for move, sequence in self._sequences(side1, memory1, sequence1, state):
                    after_move = -sequence, view1, sequence
                    stack.append((apply(state, move), ply, probability, after_move, knowledge2))
            else:
                for move, sequence in self._sequences(side2, memory2, sequence2, state):
                    after_move = -sequence, view2, sequence
                    stack.append((apply(state, move), ply, probability, knowledge1, after_move))
        self._spend(budget, count, 0)

    def _sequences(
        self, side: Side, memory: int, parent: int, state: Any
    ) -> Iterable[tuple[Any, int]]:
        """Return each move with its sequence, and add the information set if it is new.

        The last move comes first, so that the first ends up on top of the stack.
        """
        moves, known = self.game.moves(state), side.sets.get(memory)
        if known is None:
            if not len(moves):
                raise stuck(self.game, state)
            known = side.sets[memory] = InformationSet(memory, parent, side.size, moves, state)
            side.size += len(moves)
        elif moves != known.moves and set(moves) != set(known.moves):
            raise RuleError(
                f"p{side.seat + 1} can't tell two positions apart, but its moves are "
                f"{list(known.moves)} in one and {list(moves)} in the other. Make observe show "
                "what they depend on; 'engine check' gives the positions."
            )
        if self._compares_names and state is not known.state:
            self._compare_names(side, known, state)
        last = known.first + len(moves) - 1
        return zip(reversed(known.moves), range(last, known.first - 1, -1), strict=True)

    def _compare_names(self, side: Side, known: InformationSet, state: Any) -> None:
        """Refuse names of moves that differ within an information set: they give a secret away."""
        names = self._names.get((side.seat, known.memory))
        if names is None:
            names = [self.game.format_move(known.state, move) for move in known.moves]
            self._names[side.seat, known.memory] = names
        here = [self.game.format_move(state, move) for move in known.moves]
        if here != names:
            raise RuleError(
                f"p{side.seat + 1} can't tell two positions apart, but its moves are named {names} "
                f"in one and {here} in the other. Name a move by what the seat sees; "
                "'engine check' gives the positions."
            )

    def _add_end(self, payoffs: Sequence[float], probability: float, row: int, column: int) -> None:
        """Note a finished game. A payoff of 0 adds nothing to any sum, so it is left out."""
        own, other = payoffs if self.game.seats == 2 else (payoffs[0], -payoffs[0])
        if own + other != self._sum or not self.least <= own <= self.most:
            self._check(own, other)
        if own != 0:
            self.rows.append(row)
            self.columns.append(column)
            self.payoffs.append(probability * own)

    def _check(self, own: float, other: float) -> None:
        """Widen the range of payoffs, and refuse payoffs whose sum differs from earlier ones."""
        if not math.isfinite(own + other):
            raise RuleError(f"outcome returned {(own, other)}. Return two finite numbers.")
        self._sum = own + other if self._sum is None else self._sum
        self.least, self.most = min(self.least, own), max(self.most, own)
        if not math.isclose(own + other, self._sum, abs_tol=1e-9 * max(1, abs(own))):
            raise Unsupported(
                f"An equilibrium is found only where the payoffs have a constant sum, and here it "
                f"is {self._sum:g} at one end and {own + other:g} at another. "
                "It can still be played."
            )

    def _spend(self, budget: Budget, count: int, ply: int) -> int:
        """Check every limit, and return how many histories may come before the next check."""
        budget.spend(count - self.histories)
        self.histories = count
        memories = sum(len(side.memories) + side.size for side in self.sides)
        budget.hold(_HISTORY_BYTES * len(self.payoffs) + _MEMORY_BYTES * memories)
        if budget.positions is None and count > MAX_HISTORIES:
            raise LimitReached(f"The limit of {MAX_HISTORIES:,} histories was reached.")
        if count >= _ESTIMATE_AFTER and not self._is_estimated:
            self._refuse_if_far_too_large(budget.positions or MAX_HISTORIES)
        if ply > MAX_PLIES:
            raise Unsupported(
                f"A match can last over {MAX_PLIES:,} plies, and perhaps for ever. To solve the "
                "game, end it after some number of moves."
            )
        return budget.batch(_BATCH)

    def _refuse_if_far_too_large(self, limit: int) -> None:
        self._is_estimated = True
        estimate = cautious_estimate(self.game)
        if estimate > _ESTIMATE_MARGIN * limit:
            raise LimitReached(
                f"Random games show that it has about {estimate:.2g} histories, and the limit is "
                f"{limit:,}."
            )
