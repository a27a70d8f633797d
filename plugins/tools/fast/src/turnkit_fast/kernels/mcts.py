"""The driver of the compiled mcts player: it has `uct` grow the trees, and chooses the move.

With several threads, each grows a tree of its own, and their roots' counts are added up. This is
root parallelization, so the result doesn't depend on which thread is quicker.
"""

import contextlib
import math
import random
import sys
import threading
from collections.abc import Sequence
from ctypes import sizeof
from typing import Any, NamedTuple

from turnkit import Answer, Budget, LimitReached, Unsupported
from turnkit.toolkit import bounds
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.errors import Deoptimization, GuardFailure
from turnkit_fast.compiler.runtime import Context, array
from turnkit_fast.kernels import BATCH, UNSUITED, uct
from turnkit_fast.kernels.uct import EVERY_MOVE, ROOT, Cursor, Edge, Node, Tree, proven_score
from turnkit_fast.positions import RandomGenerator, extended
from turnkit_fast.rules import CompiledRules

TREE_SHARE = 0.25
"""The trees' share of the memory limit. A full tree goes on with playouts from its leaves."""
_MAX_INDEX = 2**31 - 1
_MIN_EDGES = 4096
_UNLIMITED = 2**62
_SECONDS_BETWEEN_REPORTS = 0.005


class TreeSearch:
    """Finds moves by Monte Carlo tree search. The trees' memory is used again for each move."""

    def __init__(
        self,
        rules: CompiledRules,
        exploration: float = 1.0,
        threads: int = 1,
        candidates: bool = False,
        plays_out: bool = True,
    ) -> None:
        self.rules = rules
        self.exploration = exploration
        self.threads = threads
        self.lists_candidates = candidates
        self.plays_out = plays_out
        self.node_class = extended(Node, position=rules.Position)
        self.trees = [self._new_tree(0)]
        self.megabytes = 0
        """The memory limit for which the trees were made."""
        self.contexts = [rules.context, *(Context() for _ in range(threads - 1))]

        needed = uct.Entries(
            child=rules.routine(entries.CHILD),
            roll=rules.routine(entries.ROLL),
            play_out=rules.routine(entries.PLAY_OUT),
        )
        self.routines: tuple[Any, ...]
        if plays_out and not rules.has(entries.ESTIMATE):
            # Only a very long playout needs `evaluate`, so until then it needn't have compiled.
            self.routines = (needed,)
            self.simulate = kernel(uct.simulate_without_estimates, needed, self.trees[0], 0)
        else:
            self.routines = (needed, rules.routine(entries.ESTIMATE))
            self.simulate = kernel(uct.simulate, *self.routines, self.trees[0], 0)

    def _new_tree(self, size: int) -> Tree:
        """Return a tree of about `size` bytes, half for nodes and half for edges."""
        nodes = min(max(size // 2 // sizeof(self.node_class), 2), _MAX_INDEX)
        edges = min(max(size // 2 // sizeof(Edge), _MIN_EDGES), _MAX_INDEX)
        # Separate arrays, and two spare positions, keep threads off each other's cache lines.
        return Tree(
            nodes=array(self.node_class, nodes),
            edges=array(Edge, edges),
            pair=array(self.rules.Position, 4),
            rng=array(RandomGenerator, 1)[0],
            cursor=array(Cursor, 1)[0],
        )

    def best(
        self, state: Any, seed: int, budget: Budget, prepaid: int, only: Sequence[Any] | None
    ) -> Answer:
        """Return the best move when the budget ends, or when the value is proven.

        `prepaid` simulations were charged to the budget in an attempt that a failed guard ended.
        They are repeated free, so that compiling again doesn't change the move.
        `only` is None, or a list of the one move with which every simulation must begin.
        """
        if self.megabytes != budget.megabytes:
            self.megabytes = budget.megabytes
            size = int(TREE_SHARE * budget.megabytes * 1e6) // self.threads
            self.trees = [self._new_tree(size) for _ in range(self.threads)]
        game = self.rules.game
        only_move = EVERY_MOVE if only is None else list(game.moves(state)).index(only[0])
        self._plant_roots(state, random.Random(seed), only_move)
        with contextlib.suppress(LimitReached):
            _Growth(self, budget, prepaid).run()
        answer = self._choose(state)
        if only is not None and game.apply(state, answer.move) != game.apply(state, only[0]):
            raise Unsupported("The compiled rules list the moves in another order.")
        return answer

    def _plant_roots(self, state: Any, rng: random.Random, only_move: int) -> None:
        """Empty each tree down to a root for this state, and give the tree a seed of its own."""
        game = self.rules.game
        low, high = game.payoff_range or (0.0, 0.0)
        root = self.node_class(parent=-1)
        root.position = self.rules.position(state)
        for tree in self.trees:
            tree.nodes[ROOT] = root
            tree.rng.state = 2 * rng.getrandbits(62) + 1
            cursor = tree.cursor
            cursor.nodes = 1
            cursor.edges = cursor.simulations = cursor.estimates = 0
            cursor.least_payoff, cursor.greatest_payoff = bounds(game)
            cursor.scale = (high - low) / 2
            cursor.exploration = self.exploration
            cursor.plays_out = self.plays_out
            cursor.only_move = only_move

    def _choose(self, state: Any) -> Answer:
        """Return the answer that the grown trees give."""
        seat = self.trees[0].nodes[ROOT].position.turn
        proving = [tree for tree in self.trees if tree.nodes[ROOT].proven]
        moves = _root_moves(proving[:1] if proving else self.trees, seat)
        if not moves:
            raise Unsupported("A position has more moves than the tree has room for.")
        has_estimates = any(tree.cursor.estimates for tree in self.trees)
        chosen = _best_proven(moves) if proving else _most_promising(moves, has_estimates)
        candidates = []
        if self.lists_candidates:
            candidates = [(self._move(state, each), each.value(), each.visits()) for each in moves]
        return Answer(
            chosen.value(),
            move=self._move(state, chosen),
            exact=bool(proving),
            candidates=tuple(candidates),
        )

    def _move(self, state: Any, root_move: "_RootMove") -> Any:
        """Return the game's own move for one of the root's edges."""
        return self.rules.move_to(state, root_move.children[0].position, root_move.number)


class _Growth:
    """The growing of all trees for one move. The calling thread grows the first, and reports."""

    def __init__(self, search: TreeSearch, budget: Budget, prepaid: int) -> None:
        self.search = search
        self.budget = budget
        self.paid = prepaid
        """How many simulations the budget has been charged for."""
        left = _UNLIMITED if budget.positions is None else budget.positions - budget.spent
        self.total = max(1, min(left + prepaid, _UNLIMITED))
        self.should_stop = threading.Event()
        self.failures: dict[int, Deoptimization] = {}

    def run(self) -> None:
        """Grow all the trees. If guards fail, raise the failure of the first such tree."""
        others = range(1, self.search.threads)
        threads = [threading.Thread(target=self._grow, args=[index]) for index in others]
        try:
            for thread in threads:
                thread.start()
            self._grow(0)
            for thread in threads:
                while thread.is_alive():
                    thread.join(_SECONDS_BETWEEN_REPORTS)
                    self._report()
        finally:
            self.should_stop.set()
            for thread in threads:
                if thread.ident is not None:  # It was started.
                    thread.join()
            if self.failures and not isinstance(sys.exception(), KeyboardInterrupt):
                raise self.failures[min(self.failures)]
        self._report()

    def _grow(self, index: int) -> None:
        """Give one tree its share of the simulations, a batch at a time."""
        search = self.search
        tree = search.trees[index]
        share = len(range(index, self.total, search.threads))  # As if dealt out in turn.
        try:
            while tree.cursor.simulations < share and not tree.nodes[ROOT].proven:
                until = min(share, tree.cursor.simulations + self._batch_size())
                status = search.simulate(search.contexts[index], *search.routines, tree, until)
                if status == UNSUITED:
                    raise Deoptimization(GuardFailure(search.rules.refusals[entries.ESTIMATE.name]))
                if self.should_stop.is_set():
                    return
                if index == 0:
                    self._report()
        except Deoptimization as failure:
            self.failures[index] = failure

    def _batch_size(self) -> int:
        if self.budget.seconds is None:
            return BATCH
        return max(1, self.budget.batch(BATCH) // self.search.threads)

    def _report(self) -> None:
        """Charge the budget for all new simulations. That may raise `LimitReached`."""
        done = sum(tree.cursor.simulations for tree in self.search.trees)
        new = max(0, done - self.paid)
        self.paid += new
        self.budget.spend(new)


class _RootMove(NamedTuple):
    """One of the root's moves, with its node in each tree that has tried it."""

    number: int
    seat: int
    children: list[Node]

    def proof(self) -> Node | None:
        """Return a node that proves the move's result, if there is one."""
        return next((child for child in self.children if child.proven), None)

    def visits(self) -> int:
        return sum(child.visits for child in self.children)

    def score(self) -> tuple[float, int]:
        """Return the rank of a proven move. An open move ranks below all of those."""
        proof = self.proof()
        return (-math.inf, 0) if proof is None else proven_score(proof, self.seat)

    def value(self) -> float:
        """Return the proven payoff, or else the mean payoff of the simulations."""
        proof = self.proof()
        if proof is not None:
            return float(proof.position.payoffs[self.seat])
        return float(sum(child.total for child in self.children) / self.visits())

    def is_proven_win(self) -> bool:
        """Return whether the move surely gives its seat more than any other seat."""
        proof = self.proof()
        if proof is None:
            return False
        others = list(proof.position.payoffs)
        mine = others.pop(self.seat)
        return bool(others) and bool(mine > max(others))


def _root_moves(trees: list[Tree], seat: int) -> list[_RootMove]:
    """Return each move that one of these trees has tried from its root."""
    children: dict[int, list[Node]] = {}
    for tree in trees:
        root = tree.nodes[ROOT]
        for number in range(root.tried):
            child = tree.nodes[tree.edges[root.first + number].node]
            children.setdefault(number, []).append(child)
    return [_RootMove(number, seat, nodes) for number, nodes in children.items()]


def _best_proven(moves: list[_RootMove]) -> _RootMove:
    return max(moves, key=_RootMove.score)


def _most_promising(moves: list[_RootMove], has_estimates: bool) -> _RootMove:
    """Return the most visited open move, unless a proven move is at least as good."""
    best_proven = _best_proven(moves)
    open_moves = [move for move in moves if move.proof() is None]
    if not open_moves:
        return best_proven
    if has_estimates and best_proven.is_proven_win():
        return best_proven  # An estimate may be on any scale, so it must not outbid a sure win.
    most_visited = max(open_moves, key=_RootMove.visits)
    if best_proven.proof() is None or most_visited.value() > best_proven.value():
        return most_visited
    return best_proven
