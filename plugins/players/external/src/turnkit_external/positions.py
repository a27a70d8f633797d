"""Reads UGI's `position` command.

A generic tournament manager, such as cutegames, knows no rules. It takes any word after `bestmove`
for a move, and asks the engines whether the game is over. So a player that fails resigns by
sending a move that is not legal, and a position with such a move is lost for the seat that made it.
"""

from collections.abc import Sequence
from typing import Any

import attrs

from turnkit import CHANCE, Game, IllegalMove
from turnkit.toolkit import legal_move

NO_MOVE = "0000"


@attrs.frozen
class Position:
    """What a `position` command gave."""

    state: Any
    names: list[str]
    result: str | None = None
    """`p1win`, `p2win` or `draw` if the game is over, and `none` if it can't go on."""
    problem: str = ""


def split_at(keyword: str, words: list[str]) -> tuple[list[str], list[str]]:
    """Return the words before a keyword, and those after it, if it is there."""
    if keyword not in words:
        return words, []
    index = words.index(keyword)
    return words[:index], words[index + 1 :]


def read_position(game: Game[Any, Any], words: list[str]) -> Position:
    """Return the position for the words after `position`."""
    start, names = split_at("moves", words)
    state = game.start()
    if start not in (["startpos"], ["fen", "startpos"]):
        return Position(state, [], "none", "A position must be given as: startpos moves ...")
    for name in names:
        if game.outcome(state) is not None:
            break
        try:
            state = game.apply(state, legal_move(game, state, name))
        except IllegalMove as error:
            loser = game.turn(state)
            result = _win_for(1 - loser) if game.seats == 2 else "none"
            cause = "It resigned." if name == NO_MOVE else str(error)
            return Position(state, names, result, f"p{loser + 1} forfeits. {cause}")
    payoffs = game.outcome(state)
    if payoffs is not None:
        return Position(state, names, _result_of(payoffs))
    if game.turn(state) == CHANCE:
        return Position(state, names, "none", "Chance is to move, and UGI can't roll dice.")
    return Position(state, names)


def _result_of(payoffs: Sequence[float]) -> str:
    best_seats = [seat for seat, payoff in enumerate(payoffs) if payoff == max(payoffs)]
    return _win_for(best_seats[0]) if len(best_seats) == 1 else "draw"


def _win_for(seat: int) -> str:
    return f"p{seat + 1}win"
