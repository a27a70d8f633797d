"""Games and puzzles that are hard for a search to get right. Core and plugins are tried on them."""

import random

import attrs
import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import turnkit
from turnkit import CHANCE, Game, InformedPuzzle

SIZE = 8


@attrs.frozen
class Maze(InformedPuzzle):
    """Graphs of eight places, the last of each being its goal."""

    edges: tuple
    estimates: tuple
    first: int = 0

    def start(self):
        return self.first

    def moves(self, state):
        return range(len(self.edges[state]))

    def apply(self, state, move):
        return self.edges[state][move][0]

    def is_solved(self, state):
        return state % SIZE == SIZE - 1

    def cost(self, state, move):
        return self.edges[state][move][1]

    def heuristic(self, state):
        return self.estimates[state]


def mazes(count):
    """They have free moves, parallel moves, dead ends, and heuristics that are not consistent."""
    rng, edges, estimates, truth = random.Random(0), [], [], []
    for base in range(0, count * SIZE, SIZE):
        matrix = np.full((SIZE, SIZE), np.inf)
        for place in range(SIZE):
            out = [
                (rng.randrange(SIZE), rng.choice([0.0, 0.1, 0.2, 0.3, 1.0, 7.0]))
                for _ in range(rng.randrange(5))
            ]
            edges.append(tuple((base + target, cost) for target, cost in out))
            for target, cost in out:
                matrix[target, place] = min(matrix[target, place], cost)
        costs = dijkstra(csgraph_from_dense(matrix, null_value=np.inf), indices=SIZE - 1).tolist()
        truth += costs
        estimates += [
            cost * rng.choice([0.1, 0.5, 0.99]) if rng.random() < 0.8 else 0.0 for cost in costs
        ]
    return Maze(tuple(edges), tuple(estimates)), truth


class Roads(turnkit.InformedPuzzle):
    """Part of Russell and Norvig's map. The route with the fewest roads is 450 km, the best 418."""

    KM = {  # noqa: RUF012
        "Arad": {"Sibiu": 140},
        "Sibiu": {"Fagaras": 99, "Rimnicu": 80, "Arad": 140},
        "Fagaras": {"Bucharest": 211},
        "Rimnicu": {"Pitesti": 97},
        "Pitesti": {"Bucharest": 101},
    }

    def start(self):
        return "Arad"

    def moves(self, town):
        return list(self.KM[town])

    def apply(self, town, move):
        return move

    def is_solved(self, town):
        return town == "Bucharest"

    def cost(self, town, move):
        return self.KM[town][move]


@attrs.frozen
class Bait(Game):
    """p1 can win at once, or play on for a fine estimate and lose."""

    length: int
    payoff_range: tuple | None

    def start(self):
        return 0

    def turn(self, state):
        return state % 2

    def moves(self, state):
        return ["on", "win"] if state == 0 else ["on"]

    def apply(self, state, move):
        return -1 if move == "win" else state + 1

    def outcome(self, state):
        return (1, -1) if state < 0 else (-1, 1) if state == self.length else None

    def evaluate(self, state, seat):
        return 5 if seat == 0 else -5


@attrs.frozen
class Heads(turnkit.Game):
    """Settle for a half, or toss until 70 heads come in a row, which is sure to happen."""

    seats = 1

    def start(self):
        return -1

    def turn(self, state):
        return 0 if state < 0 else CHANCE

    def moves(self, state):
        return [99, 0]

    def chances(self, state):
        return [(state + 1, 0.5), (-1, 0.5)]

    def apply(self, state, move):
        return move

    def outcome(self, state):
        return (1.0,) if state == 70 else (0.5,) if state == 99 else None


ROW = """
import functools
import turnkit
{top}

class Row(turnkit.Game):
    '''Two marks side by side win. With six cells, p1 wins in 3 plies.'''
    {members}
    def start(self): return ("......", 0)
    def turn(self, state): return state[1]
    def moves(self, state): return [i for i in range(6) if state[0][i] == "."]
    def marked(self, state, move):
        return state[0][:move] + "XO"[state[1]] + state[0][move + 1:], 1 - state[1]
    def apply(self, state, move):
        {apply}
    def outcome(self, state):
        if "XX" in state[0]: return (1, -1)
        if "OO" in state[0]: return (-1, 1)
        return None if "." in state[0] else (0, 0)
"""


SEARCH = """
def value(game, state):
    if game.outcome(state) is not None:
        return game.outcome(state)[0]
    pick = max if game.turn(state) == 0 else min
    return pick([value(game, game.apply(state, move)) for move in game.moves(state)])
def search(game, state): return max(game.moves(state), key=lambda m: value(game, game.apply(state, m)))
def misuses(game, state): return game.apply(state, None)
def mixes_up(game, state): return game.moves(None)
"""
