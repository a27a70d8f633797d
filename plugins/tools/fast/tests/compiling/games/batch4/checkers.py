"""Checkers (English draughts)."""

import copy

from turnkit import Game


def onBoard(row, col):
    return row >= 0 and row < 8 and col >= 0 and col < 8


def getDirections(piece):
    dirs = []
    if piece == "b" or piece.isupper():
        dirs += [[1, -1], [1, 1]]
    if piece == "r" or piece.isupper():
        dirs += [[-1, -1], [-1, 1]]
    return dirs


def findJumps(board, path, allJumps):
    row, col = path[-1]
    piece = board[row][col]
    canJump = False
    for d in getDirections(piece):
        newRow = row + d[0] * 2
        newCol = col + d[1] * 2
        if onBoard(newRow, newCol) and board[newRow][newCol] == " ":
            middle = board[row + d[0]][col + d[1]]
            if middle != " " and middle.lower() != piece.lower():
                canJump = True
                newBoard = copy.deepcopy(board)
                newBoard[row][col] = " "
                newBoard[row + d[0]][col + d[1]] = " "
                newBoard[newRow][newCol] = piece
                findJumps(newBoard, path + [(newRow, newCol)], allJumps)
    if canJump == False and len(path) > 1:
        allJumps.append(tuple(path))


class Checkers(Game):
    def start(self):
        board = (
            " b b b b",
            "b b b b ",
            " b b b b",
            "        ",
            "        ",
            "r r r r ",
            " r r r r",
            "r r r r ",
        )
        return (board, 0)

    def turn(self, state):
        return state[1] % 2

    def moves(self, state):
        board = [list(row) for row in state[0]]
        color = ["b", "r"][self.turn(state)]
        jumps = []
        normalMoves = []
        for row in range(8):
            for col in range(8):
                if board[row][col].lower() == color:
                    findJumps(board, [(row, col)], jumps)
                    for d in getDirections(board[row][col]):
                        if onBoard(row + d[0], col + d[1]) and board[row + d[0]][col + d[1]] == " ":
                            normalMoves.append(((row, col), (row + d[0], col + d[1])))
        if len(jumps) > 0:  # you have to jump if you can
            return jumps
        return normalMoves

    def apply(self, state, move):
        board = [list(row) for row in state[0]]
        row, col = move[0]
        piece = board[row][col]
        board[row][col] = " "
        for newRow, newCol in move[1:]:
            if abs(newRow - row) == 2:
                board[int((row + newRow) / 2)][int((col + newCol) / 2)] = " "
            row = newRow
            col = newCol
        if (piece == "b" and row == 7) or (piece == "r" and row == 0):
            piece = piece.upper()
        board[row][col] = piece
        return (tuple(["".join(r) for r in board]), state[1] + 1)

    def outcome(self, state):
        if self.moves(state) == []:
            if self.turn(state) == 0:
                return (-1, 1)
            return (1, -1)
        if state[1] >= 150:  # call it a tie
            return (0, 0)

    def format_move(self, state, move):
        return "-".join([str(r) + str(c) for r, c in move])
