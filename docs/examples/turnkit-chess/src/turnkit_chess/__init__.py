"""Chess, with python-chess for the rules.

That library's boards change in place, and a state must not. So a state is text, from which a board
is made when one is needed. It holds all that the result can depend on, earlier positions too.
"""

import functools
from typing import NamedTuple

import chess
from turnkit import Game, hookimpl
from turnkit.drawing import Drawable, Grid, Piece

VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
ALL_MATERIAL = 40
"""A little more than one side's pieces are worth at the start."""
FIFTY_MOVES = 100
"""The fifty-move rule counts the moves of both sides, so it allows this many plies."""


class State(NamedTuple):
    position: str
    """The position as EPD: the pieces, the side to move, and rights to castle and en passant."""
    earlier: tuple[str, ...]
    """The positions since the last capture or pawn's move. No others can come again."""


@functools.lru_cache(maxsize=1000)
def board_of(position: str) -> chess.Board:
    """Return a position's board. The cache shares that board, so copy it before a move."""
    return chess.Board(f"{position} 0 1")


class Chess(Game[State, str], Drawable):
    """Checkmate wins. A third repetition, or fifty moves without progress, draws at once."""

    payoff_range = (-1, 1)

    def start(self) -> State:
        return State(chess.Board().epd(), ())

    def turn(self, state: State) -> int:
        return 0 if board_of(state.position).turn == chess.WHITE else 1

    def moves(self, state: State) -> list[str]:
        return [move.uci() for move in board_of(state.position).legal_moves]

    def apply(self, state: State, move: str) -> State:
        board = board_of(state.position).copy()
        board.push(chess.Move.from_uci(move))
        if board.halfmove_clock == 0:  # The move was a capture or a pawn's.
            return State(board.epd(), earlier=())
        return State(board.epd(), earlier=(*state.earlier, state.position))

    def outcome(self, state: State) -> tuple[int, int] | None:
        board = board_of(state.position)
        if board.is_checkmate():
            return (-1, 1) if board.turn == chess.WHITE else (1, -1)
        is_third_repetition = state.earlier.count(state.position) >= 2
        if is_third_repetition or len(state.earlier) >= FIFTY_MOVES:
            return (0, 0)
        if board.is_stalemate() or board.is_insufficient_material():
            return (0, 0)
        return None

    def evaluate(self, state: State, seat: int) -> float:
        """Return the seat's lead in material, as a share of all that a side starts with."""
        board = board_of(state.position)
        mine = chess.WHITE if seat == 0 else chess.BLACK
        theirs = chess.BLACK if seat == 0 else chess.WHITE
        lead = 0
        for kind, value in VALUES.items():
            lead += value * (len(board.pieces(kind, mine)) - len(board.pieces(kind, theirs)))
        return lead / ALL_MATERIAL

    def render(self, state: State) -> str:
        rows = str(board_of(state.position)).splitlines()
        lines = [f"{rank} {row}" for rank, row in zip("87654321", rows, strict=True)]
        lines.append("  a b c d e f g h")
        return "\n".join(lines)

    def drawing(self, state: State) -> Grid:
        rows = [row.split() for row in str(board_of(state.position)).splitlines()]
        pieces = {letter: piece_of(letter) for letter in "PNBRQKpnbrqk"}
        return Grid(rows, pieces, click=spots_of, style="checkered", labels="up")


def piece_of(letter: str) -> Piece:
    """Return the piece that python-chess writes with this letter. White's are capitals."""
    color = "white" if letter.isupper() else "black"
    symbol = chess.UNICODE_PIECE_SYMBOLS[letter.lower()]
    return Piece(color, text=symbol + "\N{VARIATION SELECTOR-15}")  # as text, and not as an emoji


def spots_of(name: str) -> list[tuple[int, int]] | None:
    """Return the two squares to click for a move, each as a row from the top and a column.

    Clicking promotes a pawn to a queen. The other promotions get buttons.
    """
    move = chess.Move.from_uci(name)
    if move.promotion not in (None, chess.QUEEN):
        return None
    squares = [move.from_square, move.to_square]
    return [(7 - chess.square_rank(square), chess.square_file(square)) for square in squares]


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"chess": Chess}
