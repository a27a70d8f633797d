from __future__ import annotations
import math
import random
from dataclasses import dataclass, field


@dataclass
class Node:
    state: object
    parent: Node | None = None
    action: object = None
    untried: list = field(default_factory=list)
    children: list[Node] = field(default_factory=list)
    wins: float = 0
    visits: int = 0

    @property
    def mean(self):
        return self.wins / self.visits

    def ucb(self, c=math.sqrt(2)):
        return self.mean + c * math.sqrt(math.log(self.parent.visits) / self.visits)


def make(game, state, parent=None, action=None):
    node = Node(state, parent, action)
    if game.outcome(state) is None:
        node.untried = list(game.moves(state))
        random.shuffle(node.untried)
    return node


def move(game, state):
    root = make(game, state)
    for _ in range(120):
        node = root
        while not node.untried and node.children:
            node = max(node.children, key=Node.ucb)
        if node.untried:
            a = node.untried.pop()
            node.children.append(make(game, game.apply(node.state, a), node, a))
            node = node.children[-1]
        s = node.state
        while (result := game.outcome(s)) is None:
            s = game.apply(s, random.choice(game.moves(s)))
        while node:
            node.visits += 1
            if node.parent:
                node.wins += (result[game.turn(node.parent.state)] + 1) / 2
            node = node.parent
    return max(root.children, key=lambda n: n.visits).action
