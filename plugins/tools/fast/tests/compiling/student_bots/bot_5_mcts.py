"""
Monte Carlo Tree Search (UCT), following the four steps from the lecture.
"""

import math
import random

ITERATIONS = 350
EXPLORATION = math.sqrt(2)


class Node:
    """One position in the tree. `wins` is for the player who moved into it."""

    def __init__(self, game, state, parent=None, action=None):
        self.state = state
        self.parent = parent
        self.action = action
        self.mover = game.turn(parent.state) if parent else None
        self.children = []
        self.wins = 0.0
        self.visits = 0
        self.untried = list(game.moves(state)) if game.outcome(state) is None else []
        random.shuffle(self.untried)

    @property
    def win_rate(self):
        return self.wins / self.visits

    def ucb1(self):
        return self.win_rate + EXPLORATION * math.sqrt(math.log(self.parent.visits) / self.visits)

    def expand(self, game):
        action = self.untried.pop()
        child = Node(game, game.apply(self.state, action), parent=self, action=action)
        self.children.append(child)
        return child

    def backpropagate(self, payoffs):
        self.visits += 1
        if self.parent is not None:
            self.wins += (payoffs[self.mover] + 1) / 2
            self.parent.backpropagate(payoffs)

    def __repr__(self):
        return "Node({}, {}/{})".format(self.action, self.wins, self.visits)


def rollout(game, state):
    while game.outcome(state) is None:
        state = game.apply(state, random.choice(game.moves(state)))
    return game.outcome(state)


def move(game, state):
    root = Node(game, state)

    for _ in range(ITERATIONS):
        # 1. Selection
        node = root
        while not node.untried and node.children:
            node = max(node.children, key=Node.ucb1)

        # 2. Expansion
        if node.untried:
            node = node.expand(game)

        # 3. Simulation
        payoffs = rollout(game, node.state)

        # 4. Backpropagation
        node.backpropagate(payoffs)

    return max(root.children, key=lambda child: child.visits).action
