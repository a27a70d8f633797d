"""Games, problems and searches with aima-python's method names."""

import collections
import heapq

State = collections.namedtuple("State", "to_move board")
LINES = [[(r, c) for c in (1, 2, 3)] for r in (1, 2, 3)] + [
    [(r, c) for r in (1, 2, 3)] for c in (1, 2, 3)
]
LINES += [[(1, 1), (2, 2), (3, 3)], [(1, 3), (2, 2), (3, 1)]]


class Noughts:
    """A win is worth 1, a loss 0 and a draw a half."""

    initial = State("X", {})

    def to_move(self, state):
        return state.to_move

    def actions(self, state):
        return [square for line in LINES[:3] for square in line if square not in state.board]

    def result(self, state, move):
        return State("XO"[state.to_move == "X"], {**state.board, move: state.to_move})

    def has_won(self, state, mark):
        return any(all(state.board.get(square) == mark for square in line) for line in LINES)

    def terminal_test(self, state):
        return len(state.board) == 9 or any(self.has_won(state, mark) for mark in "XO")

    def utility(self, state, player):
        return (
            1
            if self.has_won(state, player)
            else 0
            if self.has_won(state, "XO"[player == "X"])
            else 0.5
        )


def corner_first(game, state):
    return min(game.actions(state), key=lambda square: (square in state.board, square != (3, 1)))


class Heap(collections.defaultdict):
    def __init__(self, left, to_move):
        self.left, self.to_move = left, to_move


class FourthEdition:
    def __init__(self, left=7):
        self.initial = Heap(left, "A")

    def actions(self, heap):
        return {take for take in (1, 2) if take <= heap.left}

    def result(self, heap, take):
        return Heap(heap.left - take, "AB"[heap.to_move == "A"])

    def is_terminal(self, heap):
        return not heap.left

    def utility(self, heap, player):
        return -1 if player == heap.to_move else 1


def by_threes(game, heap):
    return heap.left % 3 or 1


class Bet:
    """See a card, then keep it or take 1. It is worth 4 a quarter of the time, and else 0."""

    initial = State("A", None)

    def to_move(self, state):
        return state.to_move

    def chances(self, state):
        return [4, 0]

    def probability(self, card):
        return 0.25 if card else 0.75

    def outcome(self, state, card):
        return State("A", card)

    def actions(self, state):
        return ["keep", "take"]

    def result(self, state, move):
        return State("B", state.board if move == "keep" else 1)

    def terminal_test(self, state):
        return state.to_move == "B"

    def utility(self, state, player):
        return state.board if player == "A" else -state.board


KM = {
    "Arad": {"Sibiu": 140},
    "Sibiu": {"Fagaras": 99, "Rimnicu": 80},
    "Fagaras": {"Bucharest": 211},
    "Rimnicu": {"Pitesti": 97},
    "Pitesti": {"Bucharest": 101},
    "Bucharest": {},
}


class Romania:
    def __init__(self, initial="Arad"):
        self.initial = initial

    def actions(self, town):
        yield from KM[town]

    def result(self, town, road):
        return road

    def goal_test(self, town):
        return town == "Bucharest"

    def path_cost(self, so_far, town, road, after):
        return so_far + KM[town][road]

    def h(self, node):
        return 1000 * (node.state == "Rimnicu")


Node = collections.namedtuple("Node", "cost state parent")


def search(problem, is_cheapest):
    frontier, seen = [(0, 0, Node(0, problem.initial, None))], []
    while frontier:
        node = heapq.heappop(frontier)[2]
        if problem.goal_test(node.state):
            return node
        for action in problem.actions(node.state):
            after = problem.result(node.state, action)
            seen.append(
                child := Node(problem.path_cost(node.cost, node.state, action, after), after, node)
            )
            heapq.heappush(frontier, (child.cost * is_cheapest, len(seen), child))


def cheapest(problem):
    return search(problem, True)


def breadth_first(problem):
    return search(problem, False)
