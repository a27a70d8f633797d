"""Checked steps through a game's rules, for moves that come from outside."""

import math
import random
import re
import reprlib
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

from turnkit._api.game import CHANCE, Move, Rules, State, offer, possible_moves
from turnkit._base.errors import IllegalMove, RuleError
from turnkit._base.text import shorten


def legal_move(game: Rules[State, Move], state: State, answer: Any) -> Move:
    """The legal move that `answer` is, or names. Raises `IllegalMove` if there is none."""
    moves = possible_moves(game, state)
    if isinstance(answer, str) and answer not in moves:
        return _parse(game, state, answer)
    try:
        move = moves[moves.index(tuple(answer) if type(answer) is list else answer)]
        if isinstance(answer, bool) == isinstance(move, bool):  # True == 1, but isn't the move 1
            return move
    except Exception:  # Comparing runs the answer's own code.
        pass
    is_pair = (
        type(answer) is tuple
        and len(answer) == 2
        and not any(isinstance(move, tuple) for move in moves[:1])
    )
    hint = "If it holds a value too, return only the move. " if is_pair else ""
    raise IllegalMove(f"{not_legal(answer)} {hint}{offer(game, state, moves)}")


def not_legal(answer: Any) -> str:
    shown = "None (is a return missing?)" if answer is None else reprlib.repr(answer)
    return f"{shown} is not a legal move here."


def _parse(game: Rules[State, Move], state: State, name: str) -> Move:
    """`parse_move`, without trusting a game's own version to refuse illegal moves."""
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
    """The move to which `format_move` gave this name, whatever the game's parser makes of it."""
    try:
        move = game.parse_move(state, name)
        if game.format_move(state, move) == name and move in possible_moves(game, state):
            return move
    except Exception:
        pass
    return Rules.parse_move(game, state, name)


def split_moves(game: Rules[State, Move], moves: str | Iterable[str]) -> list[str]:
    """Names of moves, from a list or from text with spaces or commas between them."""
    if not isinstance(moves, str):
        return list(moves)
    names = re.findall(r"[^\s,]+", moves)
    return (len(names) == 1 and _run_of_moves(game, names[0])) or names


def _run_of_moves(game: Rules[State, Move], word: str) -> list[str]:
    """The names in a word like `4455` or `f5d6`, if each position's names are of one length."""
    state, names, done = game.start(), list[str](), 0
    while done < len(word) and game.outcome(state) is None:
        lengths = {len(game.format_move(state, move)) for move in possible_moves(game, state)}
        if len(lengths) != 1 or 0 in lengths:
            return []
        name = word[done : done + lengths.pop()]
        try:
            state = game.apply(state, _parse(game, state, name))
        except IllegalMove:
            break
        names.append(name)
        done += len(name)
    if not names:
        return []
    width = len(names[-1])  # The rest is cut alike, so that the first wrong move can be named.
    return names + [word[start : start + width] for start in range(done, len(word), width)]


def follow(game: Rules[State, Move], names: Iterable[str]) -> Iterator[tuple[State, Move, State]]:
    """Each named move from the start, between the positions before and after it."""
    state = game.start()
    for number, name in enumerate(names, 1):
        if game.outcome(state) is not None:
            raise IllegalMove(
                f"Move {number} ('{shorten(name)}') comes after the end of the game. Remove it."
            )
        try:
            move = _parse(game, state, name)
        except IllegalMove as error:
            raise IllegalMove(f"Move {number}: {error}") from error
        before, state = state, game.apply(state, move)
        yield before, move, state


def position(game: Rules[State, Move], moves: str | Iterable[str] = ()) -> State:
    """The position after the named moves, such as `"4 4 5"`."""
    state = game.start()
    for _, _, after in follow(game, split_moves(game, moves)):
        state = after
    return state


def random_move(game: Rules[State, Move], state: State, rng: random.Random) -> Move:
    """A seat's moves are equally likely; chance follows its probabilities."""
    if game.turn(state) == CHANCE:
        moves, weights = zip(*game.chances(state), strict=True)
        drawn: Move = rng.choices(moves, weights)[0]
        return drawn
    legal = game.moves(state)
    if not len(legal):
        raise stuck(game, state)
    return rng.choice(legal)


def checked_payoffs(game: Rules[State, Move], payoffs: Any) -> tuple[float, ...]:
    """What `outcome` returned, as one finite float per seat."""
    if (
        isinstance(payoffs, tuple | list)
        and len(payoffs) == game.seats
        and all(isinstance(payoff, Real) and math.isfinite(payoff) for payoff in payoffs)
    ):
        return tuple(float(payoff) + 0.0 for payoff in payoffs)
    raise RuleError(
        f"{type(game).__name__}.outcome returned {reprlib.repr(payoffs)}. Return None while play "
        f"goes on, else a tuple of {game.seats} finite numbers, one for each seat."
    )


def checked_turn(game: Rules[State, Move], state: State) -> int:
    seat = game.turn(state)
    if isinstance(seat, int) and CHANCE <= seat < game.seats:
        return seat
    raise RuleError(
        f"{type(game).__name__}.turn returned {reprlib.repr(seat)}. "
        f"Return a seat from 0 to {game.seats - 1}, or CHANCE."
    )


def checked_chances(game: Rules[State, Move], state: State) -> list[tuple[Move, float]]:
    """Those that can happen. An exact value means nothing unless their probabilities sum to 1."""
    chances = [pair for pair in game.chances(state) if pair[1] > 0]
    total = sum([probability for _, probability in chances])
    if chances and abs(total - 1) > 1e-6:
        raise RuleError(
            f"The probabilities of {type(game).__name__}.chances sum to {float(total):g} in "
            f"{reprlib.repr(state)}. Make them sum to 1."
        )
    return chances


def stuck(game: Rules[State, Move], state: State) -> RuleError:
    return RuleError(
        f"{type(game).__name__} has no moves in the unfinished position {reprlib.repr(state)}. "
        "Make outcome end the game there, or offer a move that passes."
    )
