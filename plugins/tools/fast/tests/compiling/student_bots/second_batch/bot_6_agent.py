from abc import ABC, abstractmethod
import random
import sys


class Agent(ABC):
    def __init__(self, name):
        self.name = name
        self.history = []

    @abstractmethod
    def get_action(self, game, state): ...


class AlphaBetaAgent(Agent):
    CORNERS = {0, 5, 30, 35}

    def __init__(self, depth=4, verbose=False):
        super().__init__("alphabeta")
        self.depth, self.verbose = depth, verbose
        self.game = None
        self.me = None

    def score(self, state):
        sign = {self.me: 1, 1 - self.me: -1, 2: 0}
        return sum(sign[c] * (10 if i in self.CORNERS else 1) for i, c in enumerate(state.cells))

    def search(self, state, depth, a, b):
        if self.game.outcome(state) is not None or depth == 0:
            return self.score(state)
        if self.game.turn(state) == self.me:
            v = -sys.maxsize
            for m in self.game.moves(state):
                v = max(v, self.search(self.game.apply(state, m), depth - 1, a, b))
                if v >= b:
                    return v
                a = max(a, v)
        else:
            v = sys.maxsize
            for m in self.game.moves(state):
                v = min(v, self.search(self.game.apply(state, m), depth - 1, a, b))
                if v <= a:
                    return v
                b = min(b, v)
        return v

    def get_action(self, game, state):
        self.game, self.me = game, game.turn(state)
        moves = game.moves(state)
        values = [
            self.search(game.apply(state, m), self.depth, -sys.maxsize, sys.maxsize) for m in moves
        ]
        choice = random.choice([m for m, v in zip(moves, values) if v == max(values)])
        if self.verbose:
            print(f"{self.name}: {choice} {max(values):+d}")
        self.history.append(choice)
        return choice


agent = AlphaBetaAgent()


def move(game, state):
    return agent.get_action(game, state)
