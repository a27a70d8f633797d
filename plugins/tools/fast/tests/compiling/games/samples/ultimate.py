"""Ultimate tic-tac-toe: a frozen attrs state with nested tuples, and (board, cell) moves."""

import attrs
from turnkit import Game

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
OPEN, X, O, DRAWN = range(4)
PAYOFFS = {X: (1, -1), O: (-1, 1), DRAWN: (0, 0)}


def status(cells):
    for mark in (X, O):
        if any(all(cells[i] == mark for i in line) for line in LINES):
            return mark
    return DRAWN if all(cells) else OPEN


def replace(items, index, value):
    return (*items[:index], value, *items[index + 1 :])


@attrs.frozen
class State:
    boards: tuple = ((OPEN,) * 9,) * 9
    won: tuple = (OPEN,) * 9
    forced: int | None = None
    mark: int = X


@attrs.frozen
class Ultimate(Game):
    """Your cell picks the board your opponent plays in. A finished board frees the choice."""

    def start(self):
        return State()

    def turn(self, state):
        return state.mark - 1

    def moves(self, state):
        boards = range(9) if state.forced is None else [state.forced]
        return [
            (b, c)
            for b in boards
            if state.won[b] == OPEN
            for c in range(9)
            if not state.boards[b][c]
        ]

    def apply(self, state, move):
        b, c = move
        small = replace(state.boards[b], c, state.mark)
        won = replace(state.won, b, status(small))
        return State(
            replace(state.boards, b, small), won, c if won[c] == OPEN else None, X + O - state.mark
        )

    def outcome(self, state):
        return PAYOFFS.get(status(state.won))

    def format_move(self, state, move):
        return "%d-%d" % move
