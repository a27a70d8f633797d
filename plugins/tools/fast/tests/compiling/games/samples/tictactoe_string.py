"""Tic-tac-toe on a string of nine characters."""

import attrs
from turnkit import Game


@attrs.frozen
class TicTacToe(Game):
    """Three in a row."""

    def start(self):
        return "." * 9

    def turn(self, state):
        return state.count("X") - state.count("O")

    def moves(self, state):
        return [i for i, ch in enumerate(state) if ch == "."]

    def apply(self, state, move):
        return state[:move] + "XO"[self.turn(state)] + state[move + 1 :]

    def outcome(self, state):
        lines = [
            state[0:3],
            state[3:6],
            state[6:9],
            state[0::3],
            state[1::3],
            state[2::3],
            state[0::4],
            state[2:7:2],
        ]
        if "XXX" in lines:
            return (1, -1)
        if "OOO" in lines:
            return (-1, 1)
        if "." not in state:
            return (0, 0)
