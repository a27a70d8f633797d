"""One walk through every history of a game, which finds its information sets and payoffs.

A *sequence* is an information set with one of its moves; sequence 0 stands for no move yet.
A payoff depends only on each seat's last sequence and on chance (von Stengel 1996).
"""

import array
import dis
import functools
import inspect
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, RuleError, Seen, Unsupported
from turnkit.toolkit import checked_chances, stuck
from turnkit_equilibrium.size import cautious_estimate

MAX_HISTORIES = 20_000_000
MAX_PLIES = 2_000
_BATCH = 1_000
_ESTIMATE_AFTER = 10_000
"""A game's size is estimated once the walk has found this many histories."""
_ESTIMATE_MARGIN = 1.5
_HISTORY_BYTES, _MEMORY_BYTES = 70, 500
_NOTHING = object()


class InformationSet(NamedTuple):
    memory: int
    parent: int
    """The sequence that leads here."""
    first: int
    """Its own sequences follow from this one, in the order of its moves."""
    moves: Sequence[Any]
    state: Any
    """One of its positions."""


class Side:
    """One seat's share. A memory is a number: after a move, it is minus that move's sequence."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.memories: dict[tuple[int, Any], int] = {}
        """From a memory and a new view, to the memory with that view added."""
        self.sets: dict[int, InformationSet] = {}
        self.size = 1
        """How many sequences there are."""

    def find(self, seen: Seen) -> InformationSet | None:
        memory = 0
        try:
            for kind, fact in seen.memory:
                if kind == "saw":
                    memory = self.memories[memory, fact]
                else:
                    memory = -self.sets[memory].first - self.sets[memory].moves.index(fact)
        except (KeyError, ValueError):
            return None
        return self.sets.get(memory)

    @functools.cached_property
    def _earlier(self) -> dict[int, tuple[int, tuple[str, Any]]]:
        """Each memory's last entry, and the memory before it."""
        earlier = {new: (old, ("saw", view)) for (old, view), new in self.memories.items()}
        for each in self.sets.values():
            for sequence, move in enumerate(each.moves, each.first):
                earlier[-sequence] = each.memory, ("did", move)
        return earlier

    def seen(self, game: HiddenGame[Any, Any], at: InformationSet) -> Seen:
        entries, memory = [], at.memory
        while memory:
            memory, entry = self._earlier[memory]
            entries.append(entry)
        names = tuple(str(game.format_move(at.state, move)) for move in at.moves)
        view = game.observe(at.state, self.seat)
        return Seen(self.seat, view, tuple(at.moves), tuple(reversed(entries)), names)


def _names_may_depend_on_state(game: HiddenGame[Any, Any]) -> bool:
    """False if `format_move` never mentions its parameter for the state, as is usual."""
    function = type(game).format_move
    if not inspect.isfunction(function) or function.__code__.co_argcount != 3:
        return True
    state = function.__code__.co_varnames[1]
    operands = (instruction.argval for instruction in dis.get_instructions(function))
    return any(state in (each if isinstance(each, tuple) else (each,)) for each in operands)


class Walk:
    def __init__(self, game: HiddenGame[Any, Any], budget: Budget) -> None:
        self.game, self.sides = game, (Side(0), Side(1))
        self.rows, self.columns, self.payoffs = array.array("q"), array.array("q"), array.array("d")
        """For each end: p1's sequence, p2's, and p1's payoff times the odds of its chance moves."""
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
        """This loop is most of the time that solving takes, so each seat has its own variables."""
        game, (first, second) = self.game, self.sides
        outcome, observe, apply = game.outcome, game.observe, game.apply
        memories1, memories2 = first.memories, second.memories
        stack: list[Any] = [(game.start(), 0, 1.0, 0, _NOTHING, 0, 0, _NOTHING, 0)]
        count, due = 0, budget.batch(_BATCH)
        while stack:
            state, ply, odds, memory1, view1, sequence1, memory2, view2, sequence2 = stack.pop()
            if (count := count + 1) >= due:
                due = count + self._spend(budget, count, ply)
            if (payoffs := outcome(state)) is not None:
                self._end(payoffs, odds, sequence1, sequence2)
                continue
            if (view := observe(state, 0)) != view1:
                view1, memory1 = view, memories1.setdefault((memory1, view), len(memories1) + 1)
            if (view := observe(state, 1)) != view2:
                view2, memory2 = view, memories2.setdefault((memory2, view), len(memories2) + 1)
            seat, ply = game.turn(state), ply + 1
            if seat == CHANCE:
                rest = (memory1, view1, sequence1, memory2, view2, sequence2)
                for move, share in reversed(checked_chances(game, state)):
                    stack.append((apply(state, move), ply, odds * share, *rest))
            elif seat == 0:
                for move, own in self._sequences(first, memory1, sequence1, state):
                    after = apply(state, move)
                    stack.append((after, ply, odds, -own, view1, own, memory2, view2, sequence2))
            else:
                for move, own in self._sequences(second, memory2, sequence2, state):
                    after = apply(state, move)
                    stack.append((after, ply, odds, memory1, view1, sequence1, -own, view2, own))
        self._spend(budget, count, 0)

    def _sequences(self, side: Side, memory: int, parent: int, state: Any) -> Any:
        """Each move with its sequence, the last first."""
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
        """A player is told the names, so they would show what the equilibrium takes for hidden."""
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

    def _end(self, payoffs: Sequence[float], odds: float, row: int, column: int) -> None:
        own, other = payoffs
        if own + other != self._sum or not self.least <= own <= self.most:
            self._check(own, other)
        if own:
            self.rows.append(row)
            self.columns.append(column)
            self.payoffs.append(odds * own)

    def _check(self, own: float, other: float) -> None:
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
