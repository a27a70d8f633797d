"""Sees which cut-offs a search has made in a random tree, and which it has missed.

The tree is walked in the order in which the student's search went through it, so any order of the
moves is fine. Only the cut-offs that every style of alpha-beta makes are expected: a value must lie
strictly outside the window, and each move at the root may start with a fresh window.

There are two kinds of evidence, and either is enough to show that a search prunes. One is the
leaves whose values it asked for. The other is the leaves' parents in which it made a move, for a
search that looks at all its successors first, to sort them.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from turnkit_classroom.marking.algorithms.cases import Case
from turnkit_classroom.marking.algorithms.game_calls import Report
from turnkit_classroom.marking.algorithms.random_trees import Node, RandomTree

FEWEST_CHANCES = 4
"""With fewer chances to make a kind of cut-off, nothing is concluded about that kind."""
ENOUGH_SHARE = 0.8

Kind = Literal["max", "min", "deep"]
"""A cut-off at the searcher's move, at the opponent's, or by a bound from further up the tree."""

_BUGS: dict[Kind, str] = {
    "max": "it misses the cut-offs at its own moves, where it maximises",
    "min": "it misses the cut-offs at the opponent's moves, where it minimises",
    "deep": "it misses deep cut-offs, since alpha and beta are not both handed down",
}


class Cutoff(NamedTuple):
    """A place at which alpha-beta can stop."""

    kind: Kind
    case: Case
    needless: str | None
    """The path of a position that was searched all the same. None if the cut-off was made."""


def missed_pruning(reports: Sequence[tuple[Case, Report]]) -> str:
    """Return the words for the cut-offs that a search misses, with the smallest example; or ""."""
    by_leaves: list[Cutoff] = []
    by_parents: list[Cutoff] = []
    for case, report in reports:
        by_leaves += _Walk(case, report.valued, levels_up=0).cutoffs()
        by_parents += _Walk(case, report.expanded, levels_up=1).cutoffs()

    is_made = {kind: _is_made(kind, by_leaves, by_parents) for kind in _BUGS}
    missed = [kind for kind in _BUGS if is_made[kind] is False]
    if not missed:
        return ""
    bug = _BUGS[missed[0]] if True in is_made.values() else "nothing is pruned"
    kinds = missed[:1] if True in is_made.values() else missed
    examples = [each for each in by_leaves + by_parents if each.kind in kinds and each.needless]
    example = min(examples, key=lambda each: len(each.case.template().place))
    moves = ", ".join(example.needless or "")
    return (
        f"{bug}. In {example.case.template().place}, it searches the position after the moves "
        f"{moves}, which can't change the result. A list's items are the moves a, b and c."
    )


def _is_made(kind: Kind, *evidences: list[Cutoff]) -> bool | None:
    """Does the search make this kind of cut-off? None if it has had too few chances."""
    verdicts = []
    for evidence in evidences:
        chances = [each for each in evidence if each.kind == kind]
        made = [each for each in chances if each.needless is None]
        if len(chances) >= FEWEST_CHANCES:
            verdicts.append(len(made) >= ENOUGH_SHARE * len(chances))
    return any(verdicts) if verdicts else None


class _Walk:
    """Alpha-beta on one tree, in the order in which a search reached one of its last levels.

    Only one level is evidence, since iterative deepening goes through all the higher ones first.
    """

    def __init__(self, case: Case, paths: list[str], levels_up: int) -> None:
        assert isinstance(case.game, RandomTree)
        self._case = case
        self._tree = case.game
        self._depth = case.depth or self._tree.height
        self._level = self._depth - levels_up
        self._counts_only_last_level = levels_up == 0
        self._time_of: dict[str, int] = {}
        """For each position, when the search first reached the level somewhere below it."""
        for time, path in enumerate(paths):
            if len(path) == self._level:
                for length in range(len(path) + 1):
                    self._time_of.setdefault(path[:length], time)

    def cutoffs(self) -> Iterator[Cutoff]:
        for child in self._children(""):
            yield from self._walk(child, -math.inf, math.inf, parents_best=None)

    def _walk(
        self, path: str, alpha: float, beta: float, parents_best: float | None
    ) -> Iterator[Cutoff]:
        """Yield the cut-offs at and below a position. `parents_best` is the nearest bound."""
        if path not in self._time_of or len(path) >= self._level:
            return
        is_max = self._is_max(path)
        children = self._children(path)
        best = None
        for index, child in enumerate(children):
            if child not in self._time_of:  # The search has stopped here, with a better window.
                return
            nearest_bound = parents_best if self._is_max(child) == is_max else best
            yield from self._walk(child, alpha, beta, nearest_bound)
            value = self._value(child)
            best = value if best is None else max(best, value) if is_max else min(best, value)
            if (value > beta) if is_max else (value < alpha):
                rest = children[index + 1 :]
                if rest and (len(child) == self._level or not self._counts_only_last_level):
                    needless = rest[0] if rest[0] in self._time_of else None
                    yield Cutoff(_kind(value, parents_best, is_max), self._case, needless)
                return
            alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))

    def _children(self, path: str) -> list[str]:
        """Return a position's children in the search's order, with those that it skipped last."""
        children = [path + move for move in self._tree.moves(Node(path))]
        return sorted(children, key=lambda child: self._time_of.get(child, math.inf))

    def _is_max(self, path: str) -> bool:
        return self._tree.turn(Node(path)) == self._case.seat

    def _value(self, path: str) -> float:
        """Return a position's minimax value for the searcher."""
        if len(path) == self._depth:
            return self._tree.evaluate(Node(path), self._case.seat)
        values = [self._value(child) for child in self._children(path)]
        return max(values) if self._is_max(path) else min(values)


def _kind(value: float, parents_best: float | None, is_max: bool) -> Kind:
    if parents_best is not None and is_max and value > parents_best:
        return "max"
    if parents_best is not None and not is_max and value < parents_best:
        return "min"
    return "deep"
