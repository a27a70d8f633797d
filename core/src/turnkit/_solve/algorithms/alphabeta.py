"""Alpha-beta search with a null window and a transposition table.

A search with a null window answers one question: can the seat to move reach a given score, the
goal? The first move that reaches the goal settles it, and the other moves are cut off. The answer
is a lower bound on the true score (yes), or an upper bound (no). `GameSolver` finds the exact score
by asking several such questions, as the algorithm MTD(f) does.

Written with recursion, for seats that take turns, the search is:

    def search(state, goal):
        if the game is over: return the mover's score
        if lower_bounds[state] >= goal: return lower_bounds[state]
        if upper_bounds[state] < goal: return upper_bounds[state]
        best = -infinity
        for move in moves(state):
            best = max(best, -search(apply(state, move), 1 - goal))
            if best >= goal:
                lower_bounds[state] = best
                return best
        upper_bounds[state] = best
        return best

Scores are integers (see scores.py). So I fall short of `goal` exactly when my opponent gets more
than `-goal`, which is at least `1 - goal`.

`AlphaBeta._search` is that function with three additions. It keeps a stack of its own in place of
recursion. It lets a seat move twice in a row. And it counts the distance to mate, so that a quick
win is better than a slow one.
"""

import math
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import stuck
from turnkit._api.search import Score
from turnkit._api.traits import moves_to_search, traits
from turnkit._solve.algorithms.common import MOVES_PER_POSITION, greatest_payoff, zero_sum_payoffs
from turnkit._solve.algorithms.memory import MOVE_BYTES, SizeEstimator
from turnkit._solve.algorithms.scores import pack, unpack

_ENTRY_BYTES = 170
"""The memory that one entry of the transposition table takes, without its key."""
_FIRST_CYCLE_CHECK = 32
"""The depth at which a search first looks whether it is going round a cycle."""
_MINUS_INFINITY = pack((-math.inf, 0))
_NO_MOVES: Iterator[Any] = iter(())
_RANGE_ITERATOR = type(iter(range(0)))


class AlphaBeta:
    """Null-window searches of one game, which share one transposition table.

    The table is two dicts, from a position's key to a proven bound on its mover's score. Every
    search goes to the end of the game, so a bound stays true for good.
    """

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.lower_bounds: dict[Any, int] = {}
        self.upper_bounds: dict[Any, int] = {}
        self.final_scores: dict[tuple[float, ...], list[int]] = {}
        """For each outcome that has been met, the packed score of each seat."""
        self.moves = moves_to_search(game)
        self.key_of = game.key if game.seats == 2 and traits(game).has_key else None
        """The game's `key` method, or None if each state is its own key."""
        # In an unfinished position, even the greatest payoff is a ply away. Knowing that cuts off
        # the lines that are too slow, which is called mate distance pruning.
        self.highest_score = max(0, pack((greatest_payoff(game), -1)))
        self.key_size = SizeEstimator()
        self.state_size = SizeEstimator()

    def table_entries(self) -> int:
        """Return the number of bounds in the transposition table."""
        return len(self.lower_bounds) + len(self.upper_bounds)

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        """Return a bound on the mover's score: a lower one if it reaches `goal`, else an upper one.

        Returns None if the search meets chance or a cycle, which alpha-beta can't deal with.
        """
        packed_goal = pack(goal)
        key = self.key_of(state) if self.key_of else state
        if self.game.turn(state) == CHANCE:
            return None
        lower_bound = self.lower_bounds.get(key, -self.highest_score)
        if lower_bound >= packed_goal:
            return unpack(lower_bound)
        upper_bound = self.upper_bounds.get(key, self.highest_score)
        if upper_bound < packed_goal:
            return unpack(upper_bound)
        score = self._search(state, key, packed_goal, _Monitor(self, budget))
        return None if score is None else unpack(score)

    def _score_outcome(self, outcome: Any) -> list[int]:
        """Return each seat's packed score at the end of play, and remember the scores."""
        payoffs = zero_sum_payoffs(self.game, outcome)
        return self.final_scores.setdefault(payoffs, [pack((payoff, 0)) for payoff in payoffs])

    def _search(self, state: Any, key: Any, goal: int, monitor: "_Monitor") -> int | None:
        """Search depth first from `state`, and return a packed bound as `bound` describes.

        Plain Python spends nearly all of its solving time in this loop. That is why it is one long
        function, which uses only local variables and makes no object for a level of the stack.
        """
        apply = self.game.apply
        outcome = self.game.outcome
        turn = self.game.turn
        moves = self.moves
        key_of = self.key_of
        lower_bounds = self.lower_bounds
        upper_bounds = self.upper_bounds
        final_scores = self.final_scores
        highest_score = self.highest_score
        lowest_score = -highest_score

        path: list[Any] = []  # The keys of the positions above `state`.
        stack: list[Any] = []  # For each of those positions: state, seat, untried_moves and best.

        # `best` and `goal` are scores of the children of `state`, as `seat` sees them. A child is
        # one ply nearer to the end than its parent, so its score is further from zero by 1.
        seat = turn(state)
        untried_moves = iter(moves(state))
        best = _MINUS_INFINITY
        goal = goal + 1 if goal > 0 else goal - 1
        until_report = monitor.begin_batch(untried_moves)

        while True:
            for move in untried_moves:
                child = apply(state, move)
                payoffs = outcome(child)
                if payoffs is not None:
                    scores = final_scores.get(tuple(payoffs)) or self._score_outcome(payoffs)
                    score = scores[seat]
                else:
                    child_seat = turn(child)
                    if child_seat == CHANCE:
                        monitor.finish(until_report)
                        return None
                    child_key = key_of(child) if key_of else child
                    child_goal = goal if child_seat == seat else 1 - goal

                    # Look the child up in the transposition table.
                    score = lower_bounds.get(child_key, lowest_score)
                    if score < child_goal:
                        score = upper_bounds.get(child_key, highest_score)
                        if score >= child_goal:
                            # Neither bound answers the question, so go down into the child.
                            path.append(key)
                            stack += (state, seat, untried_moves, best)
                            untried_moves = iter(moves(child))
                            until_report -= 1
                            if not until_report:
                                monitor.report(state, child, child_key, path, untried_moves)
                                until_report = monitor.begin_batch(untried_moves)
                            if len(path) == monitor.next_cycle_check and monitor.has_cycle(path):
                                monitor.finish(until_report)
                                return None
                            state = child
                            key = child_key
                            seat = child_seat
                            best = _MINUS_INFINITY
                            goal = child_goal + 1 if child_goal > 0 else child_goal - 1
                            break
                    if child_seat != seat:
                        score = -score

                if score > best:
                    best = score
                    if best >= goal:  # A cutoff: the other moves can't change the answer.
                        untried_moves = _NO_MOVES
                        break
            else:
                # No move is left to try. Store this position's bound, which is one ply further
                # from the end than its best child's.
                if best is _MINUS_INFINITY:
                    raise stuck(self.game, state)
                if best > 0:
                    score = best - 1
                elif best < 0:
                    score = best + 1
                else:
                    score = 0
                if best >= goal:
                    lower_bounds[key] = score
                else:
                    upper_bounds[key] = score
                if not path:
                    monitor.finish(until_report)
                    return score

                # Go back up to the parent, and undo what going down did to the goal.
                child_seat = seat
                key = path.pop()
                best = stack.pop()
                untried_moves = stack.pop()
                seat = stack.pop()
                state = stack.pop()
                goal = goal - 1 if goal > 0 else goal + 1
                if child_seat != seat:
                    goal = 1 - goal
                    score = -score

                if score > best:
                    best = score
                    if best >= goal:  # A cutoff, as above.
                        untried_moves = _NO_MOVES


class _Monitor:
    """The chores that one search does only now and then: reports to the budget, and cycle checks.

    The search counts its positions in batches, and reports at the end of each batch.
    """

    def __init__(self, search: AlphaBeta, budget: Budget) -> None:
        self.search = search
        self.budget = budget
        self.batch_size = 0
        self.charge_per_position = 0
        self.most_moves = 0
        self.next_cycle_check = _FIRST_CYCLE_CHECK

    def begin_batch(self, moves: Iterator[Any]) -> int:
        """Return the size of the next batch, supposing that each position has as many `moves`."""
        self.charge_per_position = 1 + length_hint(moves) // MOVES_PER_POSITION
        affordable = self.search.key_size.batch(self.budget)
        self.batch_size = max(1, affordable // self.charge_per_position)
        return self.batch_size

    def report(
        self, parent: Any, child: Any, child_key: Any, path: list[Any], moves: Iterator[Any]
    ) -> None:
        """Charge the budget for a whole batch, and tell it how much memory the search holds."""
        search = self.search
        self.budget.spend(self.batch_size * self.charge_per_position)
        if type(moves) is not _RANGE_ITERATOR:  # A range takes no memory for its moves.
            self.most_moves = max(self.most_moves, length_hint(moves))
        entry_bytes = _ENTRY_BYTES + search.key_size.measure(child_key, path[-1])
        level_bytes = entry_bytes + self.most_moves * MOVE_BYTES
        if search.key_of:  # The stack then holds a state as well as its key.
            level_bytes += search.state_size.measure(child, parent)
        self.budget.hold(search.table_entries() * entry_bytes + len(path) * level_bytes)

    def has_cycle(self, path: list[Any]) -> bool:
        """Return whether a position occurs twice on the path.

        A search that goes round a cycle gets ever deeper, so it is enough to look each time that
        the depth has doubled.
        """
        self.next_cycle_check *= 2
        return len(set(path)) < len(path)

    def finish(self, until_report: int) -> None:
        """Charge the budget for the part of the last batch that was searched."""
        self.budget.spend((self.batch_size - until_report) * self.charge_per_position)
