"""Harvard's CS50 AI: a module of functions on a grid, with `minimax(board)` as its player."""

from typing import Any

import attrs

from turnkit import Game, IllegalMove
from turnkit_classroom.forms.adapted import TwoSided, boxed_moves
from turnkit_classroom.forms.boxes import box, peek, snapshot, unbox
from turnkit_classroom.forms.calls import Form
from turnkit_classroom.wording import shown_answer

FUNCTIONS = ("initial_state", "player", "actions", "result", "terminal", "utility")
GAME = [(name,) for name in FUNCTIONS]
PLAYER = "minimax"


@attrs.frozen(slots=False)
class ModuleGame(TwoSided):
    """A module of this course as a game. Its utility is for whoever moves first."""

    def start(self) -> Any:
        return box(self._source.initial_state())

    def moves(self, state: Any) -> list[Any]:
        return boxed_moves(self._source.actions(peek(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.result(unbox(state), unbox(move)))

    def render(self, state: Any) -> str:
        board = peek(state)
        if not (isinstance(board, list) and all(isinstance(row, list) for row in board)):
            return str(board)
        return "\n".join(" ".join(str(cell or ".") for cell in row) for row in board)

    def _is_over(self, state: Any) -> bool:
        return bool(self._source.terminal(peek(state)))

    def _utility(self, state: Any) -> Any:
        return self._source.utility(peek(state))

    def _seat(self, state: Any) -> int:
        player = self._source.player
        return 0 if player(peek(state)) == player(self._source.initial_state()) else 1


def is_tictactoe(game: Game[Any, Any]) -> bool:
    """Does the game look like tic-tac-toe: nine empty squares, which are the moves 1 to 9?"""
    start = game.start()
    view = game.view(start)
    is_empty_board = isinstance(view, str) and view == "." * 9
    return is_empty_board and set(game.moves(start)) == set(range(1, 10))


def is_course_file(module: dict[str, Any]) -> bool:
    """Has the module all the functions that the course's file has?"""
    return all(name in module for name in FUNCTIONS)


def grid(game: Game[Any, Any], module: dict[str, Any]) -> Form:
    """Return the form that gets rows of the module's `X`, `O` and `EMPTY`, and gives a square."""
    marks = {"X": module.get("X", "X"), "O": module.get("O", "O"), ".": module.get("EMPTY")}

    def arguments(state: Any) -> tuple[Any, ...]:
        cells = [marks[mark] for mark in str(game.view(state))]
        board = [cells[0:3], cells[3:6], cells[6:9]]
        if is_course_file(module):
            own_board = module["initial_state"]()
            if hasattr(own_board, "tolist"):  # The module keeps its boards in numpy arrays.
                own_board[:] = board
                return (own_board,)
        return (board,)

    def read(state: Any, answer: Any) -> int:
        free = {divmod(square - 1, 3): square for square in sorted(game.moves(state))}
        pair = snapshot(answer)
        if pair in free and all(type(index) is int for index in pair):
            return int(free[pair])
        shown = shown_answer(answer)
        choices = ", ".join(map(str, free))
        raise IllegalMove(f"{shown} is not a free (row, column) here. Choose from: {choices}.")

    return Form("cs50", "f(rows)", arguments, read)
