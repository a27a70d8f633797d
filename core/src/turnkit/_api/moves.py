"""Checked steps through a game's rules, for moves that come from outside."""

import math
import random
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from typing import Any

from turnkit._api.game import CHANCE, Move, Rules, State, offer, possible_moves
from turnkit._base.errors import IllegalMove, RuleError
from turnkit._base.text import shorten

_PROBABILITY_TOLERANCE = 1e-6
"""The probabilities of a chance position may sum to this much more or less than 1."""


def legal_move(game: Rules[State, Move], state: State, answer: Any) -> Move:
    """Return the legal move that `answer` is, or names. Raises `IllegalMove` if there is none."""
    moves = possible_moves(game, state)
    if isinstance(answer, str) and answer not in moves:
        return _parse(game, state, answer)
    try:
        wanted = tuple(answer) if type(answer) is list else answer
        move = moves[moves.index(wanted)]
        if isinstance(answer, bool) == isinstance(move, bool):  # True == 1, but isn't the move 1.
            return move
    except Exception:  # The move is not there, or comparing has run the answer's own faulty code.
        pass

    message = not_legal(answer)
    if _may_be_a_move_with_its_value(answer, moves):
        message += " If it holds a value too, return only the move."
    raise IllegalMove(f"{message} {offer(game, state, moves)}")


def _may_be_a_move_with_its_value(answer: Any, moves: Sequence[Any]) -> bool:
    """Return whether `answer` is a pair, as minimax often returns, although moves aren't tuples."""
    is_pair = type(answer) is tuple and len(answer) == 2
    moves_are_tuples = len(moves) > 0 and isinstance(moves[0], tuple)
    return is_pair and not moves_are_tuples


def not_legal(answer: Any) -> str:
    """Return the sentence which says that a player's answer is not a legal move."""
    shown = "None (is a return missing?)" if answer is None else reprlib.repr(answer)
    return f"{shown} is not a legal move here."


def _parse(game: Rules[State, Move], state: State, name: str) -> Move:
    """Return the legal move of that name, without trusting `parse_move` to refuse other moves."""
    try:
        move = game.parse_move(state, name)
    except IllegalMove:
        raise
    except (ValueError, LookupError) as error:
        raise IllegalMove(f"'{shorten(name)}' is not a legal move here: {error}") from error
    except Exception:
        Rules.parse_move(game, state, name)  # It is the game's fault only if the name is legal.
        raise
    if move not in possible_moves(game, state):
        return Rules.parse_move(game, state, name)
    return move


def move_named(game: Rules[State, Move], state: State, name: str) -> Move:
    """Return the move to which `format_move` gave this name, whatever `parse_move` makes of it."""
    try:
        move = game.parse_move(state, name)
        if game.format_move(state, move) == name and move in possible_moves(game, state):
            return move
    except Exception:  # The game's own parser is only a short cut.
        pass
    return Rules.parse_move(game, state, name)


def split_moves(game: Rules[State, Move], moves: str | Iterable[str]) -> list[str]:
    """Return the names of moves, from a list or from text with spaces or commas between them."""
    if not isinstance(moves, str):
        return list(moves)
    words = re.findall(r"[^\s,]+", moves)
    if len(words) == 1:
        return _split_run_of_moves(game, words[0]) or words
    return words


def _split_run_of_moves(game: Rules[State, Move], word: str) -> list[str]:
    """Return the names in a word like `4455` or `f5d6`, or an empty list if it can't be split.

    It can be split if, in each position along the way, all the names have the same length.
    """
    state = game.start()
    names: list[str] = []
    start = 0
    while start < len(word) and game.outcome(state) is None:
        lengths = {len(game.format_move(state, move)) for move in possible_moves(game, state)}
        if len(lengths) != 1 or 0 in lengths:
            return []
        [length] = lengths
        name = word[start : start + length]
        try:
            state = game.apply(state, _parse(game, state, name))
        except IllegalMove:
            break
        names.append(name)
        start += len(name)
    if not names:
        return []

    # Whatever is left is cut alike, so that the first wrong move can be named.
    length = len(names[-1])
    return names + [word[index : index + length] for index in range(start, len(word), length)]


def follow(game: Rules[State, Move], names: Iterable[str]) -> Iterator[tuple[State, Move, State]]:
    """Play the named moves from the start, and yield `(state before, move, state after)`."""
    state = game.start()
    for number, name in enumerate(names, start=1):
        if game.outcome(state) is not None:
            raise IllegalMove(
                f"Move {number} ('{shorten(name)}') comes after the end of the game. Remove it."
            )
        try:
            move = _parse(game, state, name)
        except IllegalMove as error:
            raise IllegalMove(f"Move {number}: {error}") from error
        after = game.apply(state, move)
        yield state, move, after
        state = after


def position(game: Rules[State, Move], moves: str | Iterable[str] = ()) -> State:
    """Return the position after the named moves, such as `"4 4 5"`."""
    state = game.start()
    for _, _, after in follow(game, split_moves(game, moves)):
        state = after
    return state


def random_move(game: Rules[State, Move], state: State, rng: random.Random) -> Move:
    """Return a random move. A seat's are equally likely, and chance follows its probabilities."""
    if game.turn(state) == CHANCE:
        moves, weights = zip(*game.chances(state), strict=True)
        drawn: Move = rng.choices(moves, weights)[0]
        return drawn
    legal = game.moves(state)
    if len(legal) == 0:
        raise stuck(game, state)
    return rng.choice(legal)


def checked_payoffs(game: Rules[State, Move], payoffs: Any) -> tuple[float, ...]:
    """Return what `outcome` gave as one finite float per seat. Raises `RuleError` if it isn't."""
    if (
        isinstance(payoffs, tuple | list)
        and len(payoffs) == game.seats
        and all(isinstance(payoff, Real) and math.isfinite(payoff) for payoff in payoffs)
    ):
        return tuple(float(payoff) + 0.0 for payoff in payoffs)  # That turns -0.0 into 0.0.
    message = (
        f"{type(game).__name__}.outcome returned {reprlib.repr(payoffs)}. Return None while play "
        f"goes on, else a tuple of {game.seats} finite numbers, one for each seat."
    )
    if isinstance(payoffs, tuple | list) and 0 < len(payoffs) != game.seats:
        message += f" If the number of seats is wrong, write `seats = {len(payoffs)}` in the class."
    raise RuleError(message)


def checked_turn(game: Rules[State, Move], state: State) -> int:
    """Return the seat to move, or `CHANCE`. Raises `RuleError` if `turn` gives anything else."""
    seat = game.turn(state)
    if isinstance(seat, int) and CHANCE <= seat < game.seats:
        return seat
    raise RuleError(
        f"{type(game).__name__}.turn returned {reprlib.repr(seat)}. "
        f"Return a seat from 0 to {game.seats - 1}, or CHANCE."
    )


def checked_chances(game: Rules[State, Move], state: State) -> list[tuple[Move, float]]:
    """Return the `(move, probability)` pairs of the chance moves that can happen.

    Raises `RuleError` unless the probabilities sum to 1, since an exact value would mean nothing.
    """
    chances = [pair for pair in game.chances(state) if pair[1] > 0]
    total = sum([probability for _, probability in chances])
    if chances and abs(total - 1) > _PROBABILITY_TOLERANCE:
        raise RuleError(
            f"The probabilities of {type(game).__name__}.chances sum to {float(total):g} in "
            f"{reprlib.repr(state)}. Make them sum to 1."
        )
    return chances


def stuck(game: Rules[State, Move], state: State) -> RuleError:
    """Return the error for a position that has no moves, although the game is not over."""
    return RuleError(
        f"{type(game).__name__} has no moves in the unfinished position {reprlib.repr(state)}. "
        "Its outcome is None there. Make outcome return the payoffs, or offer a move that passes."
    )
