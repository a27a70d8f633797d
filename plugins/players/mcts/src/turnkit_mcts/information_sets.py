"""Information-set MCTS, with a tree for each seat (Cowling, Powley and Whitehouse 2012).

Each simulation begins in a *determinization*: a history that fits all that the seat has seen. It
then has the four steps of plain MCTS (see search.py). But a node is an *information state*, which
is all that one seat has seen and done. So no seat's choice depends on what it can't see.

This plays well, but it is not an equilibrium, and it seldom bluffs.
"""

import contextlib
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, Seen, random_move
from turnkit_mcts.determinization import DID, SAW, Determinizer, History
from turnkit_mcts.search import Candidate, Payoffs, payoff_scale

MAX_PLIES = 299
"""A simulation that hasn't ended after this many plies is worth 0 to everybody."""
MAX_EXPANDED_NODES = 100_000
SAMPLING_STEPS_A_SIMULATION = 10
TIMED_SAMPLING_STEPS = 20_000
"""The steps for sampling determinizations, where only time limits the simulations."""
MIN_TOTAL_WEIGHT = 1e-200
"""Below this, the weights of long histories are about to round to 0, and are not used."""


class Node:
    """One seat's information state. It has statistics once that seat has moved here."""

    __slots__ = ("children", "moves", "totals", "visits")

    def __init__(self) -> None:
        self.children: dict[tuple[str, Any], Node] = {}
        """The information states that have one more entry, by that entry."""
        self.moves: Sequence[Any] = ()
        self.visits: list[int] = []
        """For each move, how often it was tried."""
        self.totals: list[float] = []
        """For each move, the sum of the seat's payoffs."""

    def after(self, kind: str, fact: Any) -> "Node":
        """Return the node for this information state with one more entry."""
        node = self.children.get((kind, fact))
        if node is None:
            node = Node()
            self.children[kind, fact] = node
        return node


class Knowledge:
    """What every seat knows at one point of a history: its node in its own tree, and its view."""

    __slots__ = ("nodes", "views")

    def __init__(self, nodes: list[Node], views: list[Any]) -> None:
        self.nodes = nodes
        self.views = views

    def copy(self) -> "Knowledge":
        return Knowledge(list(self.nodes), list(self.views))

    def advance(self, game: HiddenGame[Any, Any], mover: int, move: Any, after: Any) -> None:
        """Follow one move. The mover remembers it, and each seat remembers a change in its view."""
        nodes, views = self.nodes, self.views
        if mover != CHANCE:
            nodes[mover] = nodes[mover].after(DID, move)
        for seat, old_view in enumerate(views):
            view = game.observe(after, seat)
            if view != old_view:
                nodes[seat] = nodes[seat].after(SAW, view)
                views[seat] = view


Choice = tuple[Node, int, int]
"""A choice within the tree: the node, the index of its move, and the seat that chose."""


class InformationSetSearch:
    """The search of one seat in one match. It grows new trees for each move."""

    def __init__(
        self, game: HiddenGame[Any, Any], seat: int, rng: random.Random, exploration: float
    ) -> None:
        self.game = game
        self.rng = rng
        self.exploration = exploration
        self.determinizer = Determinizer(game, seat, rng)
        self.scale = payoff_scale(game.payoff_range)
        self.expanded_nodes = 0

    def search(self, seen: Seen, budget: Budget) -> list[Candidate]:
        """Return the moves that were tried. The list is empty if no determinization was found."""
        histories = self.determinizations(seen, budget)
        if not histories:
            return []
        cumulative_weights: list[float] | None = None
        running_totals = list(itertools.accumulate(history.weight for history in histories))
        if running_totals[-1] >= MIN_TOTAL_WEIGHT:
            cumulative_weights = running_totals

        self.expanded_nodes = 0
        roots = [Node() for _ in range(self.game.seats)]
        indices = range(len(histories))
        knowledge_by_index: dict[int, Knowledge] = {}
        own_node = Node()
        with contextlib.suppress(LimitReached):
            while True:
                [index] = self.rng.choices(indices, cum_weights=cumulative_weights)
                history = histories[index]
                if index not in knowledge_by_index:
                    knowledge_by_index[index] = self.knowledge_after(history, roots)
                    # The seat can't tell the histories apart, so this node is the same for all.
                    own_node = knowledge_by_index[index].nodes[seen.seat]
                self.simulate(history.step.state, knowledge_by_index[index].copy())
                budget.spend(1)

        statistics = zip(own_node.moves, own_node.totals, own_node.visits, strict=True)
        return [
            Candidate(move, total / visits, visits)
            for move, total, visits in statistics
            if visits > 0
        ]

    def determinizations(self, seen: Seen, budget: Budget) -> list[History]:
        """Return histories that fit what the seat has seen. They may take half the time."""
        clock = Budget()
        if budget.seconds is not None:
            clock.seconds = budget.seconds / 2
        max_steps = TIMED_SAMPLING_STEPS
        if budget.positions:
            max_steps = SAMPLING_STEPS_A_SIMULATION * budget.positions
        return self.determinizer.update(seen, max_steps, clock)

    def knowledge_after(self, history: History, roots: list[Node]) -> Knowledge:
        """Return what every seat knows at the end of a history."""
        game = self.game
        steps = history.steps()
        first_views = [game.observe(steps[0].state, seat) for seat in range(len(roots))]
        knowledge = Knowledge(list(roots), first_views)
        for before, step in itertools.pairwise(steps):
            knowledge.advance(game, game.turn(before.state), step.move, step.state)
        return knowledge

    def simulate(self, state: Any, knowledge: Knowledge) -> None:
        """Run one simulation from the last position of a determinization."""
        game = self.game
        path: list[Choice] = []
        plies = 0

        # Selection, up to and including the expansion of one node.
        has_expanded = False
        while not has_expanded and plies < MAX_PLIES and game.outcome(state) is None:
            seat = game.turn(state)
            if seat == CHANCE:
                move = random_move(game, state, self.rng)
            else:
                node = knowledge.nodes[seat]
                if not node.moves:
                    has_expanded = self.try_to_expand(node, state)
                    if not has_expanded:
                        break
                index = self.select(node)
                path.append((node, index, seat))
                move = node.moves[index]
            state = game.apply(state, move)
            plies += 1
            if not has_expanded:  # A rollout needs no nodes.
                knowledge.advance(game, seat, move, state)

        payoffs = self.rollout(state, MAX_PLIES - plies)
        self.backpropagate(path, payoffs)

    def select(self, node: Node) -> int:
        """Return the index of an untried move, or else of the move with the highest UCB1 bound."""
        if node.visits[-1] == 0:  # Moves are first tried in order, so the last shows if all were.
            return node.visits.index(0)
        spread = self.exploration * self.scale * math.sqrt(math.log(sum(node.visits)))
        upper_bounds = [
            total / visits + spread / math.sqrt(visits)
            for total, visits in zip(node.totals, node.visits, strict=True)
        ]
        return upper_bounds.index(max(upper_bounds))

    def try_to_expand(self, node: Node, state: Any) -> bool:
        """Give a node its moves, in random order, if there is room. Return whether it has any."""
        if self.expanded_nodes >= MAX_EXPANDED_NODES:
            return False
        self.expanded_nodes += 1
        moves = list(self.game.moves(state))
        self.rng.shuffle(moves)
        node.moves = moves
        node.visits = [0] * len(moves)
        node.totals = [0.0] * len(moves)
        return len(moves) > 0

    def rollout(self, state: Any, max_plies: int) -> Payoffs:
        """Return the payoffs of one random game from this position."""
        game = self.game
        for _ in range(max_plies):
            payoffs = game.outcome(state)
            if payoffs is not None:
                return payoffs
            state = game.apply(state, random_move(game, state, self.rng))
        return game.outcome(state) or [0.0] * game.seats

    def backpropagate(self, path: list[Choice], payoffs: Payoffs) -> None:
        """Add a result to each choice that was made within the trees."""
        if self.game.payoff_range is None:
            self.scale = max(self.scale, *map(abs, payoffs))
        for node, index, seat in path:
            node.visits[index] += 1
            node.totals[index] += payoffs[seat]
