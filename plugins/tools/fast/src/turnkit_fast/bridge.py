"""The entries through which the searches reach a game's rules. They are compiled with the rules.

Each takes the `Setup` as a constant, so that whatever a game doesn't have costs nothing.
"""

import math
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import in_any_order
from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.compiler.typesystem.packing import Packer
from turnkit_fast.positions import OVER, Array, Position, RandomGenerator

MAX_PLAYOUT = 300


class Setup:
    def __init__(self, game: Any, states: Packer, keys: Packer | None, *, has_chance: bool) -> None:
        self.game, self.states, self.keys, self.has_chance = game, states, keys, has_chance


@noinline
def _read(setup: Setup, position: Position) -> Any:
    primitives.note_row(position.state)
    return primitives.read_row(setup.states, position.state, position.orders)


@noinline
def _write(setup: Setup, position: Position, state: Any) -> None:
    primitives.write_row(setup.states, position.state, state, position.orders)


@noinline
def _ask(rule: Callable[..., Any], *arguments: Any) -> Any:
    """Call a rule without inlining it, so that it is compiled only once."""
    return rule(*arguments)


@noinline
def _ask_for_moves(rule: Callable[..., Any], state: Any) -> Any:
    """Like `_ask`. The order of the moves changes no value."""
    return in_any_order(rule(state))


@noinline
def _finish(setup: Setup, position: Position, payoffs: Any) -> None:
    if not isinstance(payoffs, tuple | list) or len(payoffs) != setup.game.seats:
        raise ValueError
    position.turn = OVER
    for seat in range(setup.game.seats):
        position.payoffs[seat] = payoffs[seat]
        if not math.isfinite(position.payoffs[seat]):
            raise ValueError


@noinline
def _judge(setup: Setup, position: Position, keys: Packer | None) -> None:
    """Fill in all else from the state."""
    game, state = setup.game, _read(setup, position)
    payoffs = _ask(game.outcome, state)
    if payoffs is not None:
        _finish(setup, position, payoffs)
        return
    turn = _ask(game.turn, state)
    if not (isinstance(turn, int) and (CHANCE if setup.has_chance else 0) <= turn < game.seats):
        raise ValueError
    position.turn = turn
    if keys is not None and turn != CHANCE:
        primitives.write_row(keys, position.key, _ask(game.key, state))


@noinline
def _move(setup: Setup, source: Position, state: Any, move: Any, target: Position) -> None:
    primitives.note_row(source.state)
    _write(setup, target, _ask(setup.game.apply, state, move))


def expand(
    setup: Setup, prunes: bool, keys: Packer | None, source: Position, targets: Array, first: int
) -> int:
    """Write the children from `targets[first]` on, if they fit. Returns how many there are."""
    state, count = _read(setup, source), 0
    if setup.has_chance and source.turn == CHANCE:
        chances = _ask(setup.game.chances, state)
        if first + len(chances) > len(targets):
            return len(chances)
        for index in primitives.rolled(len(chances)):
            move, probability = chances[index]
            if probability > 0:
                _move(setup, source, state, move, targets[first + count])
                targets[first + count].probability = probability
                count += 1
    else:
        moves = _ask_for_moves(setup.game.promising_moves if prunes else setup.game.moves, state)
        if first + len(moves) > len(targets):
            return len(moves)
        count = len(moves)
        for index in primitives.rolled(count):
            _move(setup, source, state, moves[index], targets[first + index])
    if not count:
        raise ValueError
    for index in primitives.rolled(count):
        _judge(setup, targets[first + index], keys)
    return count


def child(setup: Setup, source: Position, index: int, target: Position) -> int:
    """Write one child. Returns how many there are."""
    state = _read(setup, source)
    if setup.has_chance and source.turn == CHANCE:
        chances = _ask(setup.game.chances, state)
        _move(setup, source, state, chances[index][0], target)
        count = len(chances)
    else:
        moves = _ask_for_moves(setup.game.moves, state)
        _move(setup, source, state, moves[index], target)
        count = len(moves)
    _judge(setup, target, None)
    return count


def roll(setup: Setup, source: Position, dice: RandomGenerator) -> int:
    """The index of a chance move, drawn by its probability."""
    return _drawn(_ask(setup.game.chances, _read(setup, source)), dice) if setup.has_chance else 0


@noinline
def _drawn(chances: Any, dice: RandomGenerator) -> int:
    left, last = dice.bits() / 2**32, -1
    for index in primitives.rolled(len(chances)):
        if (probability := chances[index][1]) > 0:
            left, last = left - probability, index
            if left < 0:
                break
    if last < 0:
        raise ValueError
    return last


def play_many(setup: Setup, start: Position, pair: Array, dice: RandomGenerator) -> int:
    """Play a batch of random games. Returns how many."""
    games = 0
    while not primitives.should_pause(500):
        pair[0] = start
        play_out(setup, pair, dice)
        games += 1
    return games


@noinline
def play_out(setup: Setup, pair: Array, dice: RandomGenerator) -> int:
    """Play at random from `pair[0]`, to and fro between the two. Returns which holds the end."""
    for ply in range(MAX_PLAYOUT):
        if not _random_move(setup, pair[ply & 1], pair[~ply & 1], dice):
            return ply & 1
    _judge(setup, pair[MAX_PLAYOUT & 1], None)
    return MAX_PLAYOUT & 1


@noinline
def _random_move(setup: Setup, source: Position, target: Position, dice: RandomGenerator) -> bool:
    game, state = setup.game, _read(setup, source)
    payoffs = _ask(game.outcome, state)
    if payoffs is not None:
        _finish(setup, source, payoffs)
        return False
    if setup.has_chance and _ask(game.turn, state) == CHANCE:
        chances = _ask(game.chances, state)
        _write(setup, target, _ask(game.apply, state, chances[_drawn(chances, dice)][0]))
    else:
        moves = _ask_for_moves(game.moves, state)
        _write(setup, target, _ask(game.apply, state, moves[dice.bits() * len(moves) >> 32]))
    return True


def estimate(setup: Setup, position: Position, seat: int) -> float:
    seat = primitives.within(seat, 0, setup.game.seats - 1)
    return float(_ask(setup.game.evaluate, _read(setup, position), seat))


def following(setup: Setup, source: Position, targets: Array, first: int) -> int:
    """A puzzle's children, as in `expand`. Their turn says only whether they are solved."""
    state = _read(setup, source)
    moves = _ask_for_moves(setup.game.moves, state)
    if first + len(moves) <= len(targets):
        for index in primitives.rolled(len(moves)):
            target = targets[first + index]
            _move(setup, source, state, moves[index], target)
            target.turn = OVER if _ask(setup.game.is_solved, _read(setup, target)) else 0
    return len(moves)


def priced(setup: Setup, is_informed: bool, source: Position, targets: Array, first: int) -> int:
    """An informed puzzle's children, each with the move's cost and, if wanted, the heuristic."""
    game, state = setup.game, _read(setup, source)
    moves = _ask_for_moves(game.moves, state)
    if first + len(moves) <= len(targets):
        for index in primitives.rolled(len(moves)):
            target = targets[first + index]
            _move(setup, source, state, moves[index], target)
            target.probability = _ask(game.cost, state, moves[index])
            if not 0 <= target.probability < math.inf:
                raise ValueError
            after = _read(setup, target)
            target.turn = OVER if _ask(game.is_solved, after) else 0
            target.payoffs[0] = 0.0
            if is_informed and target.turn != OVER:
                target.payoffs[0] = max(0.0, float(_ask(game.heuristic, after)))
    return len(moves)


def previous(setup: Setup, source: Position, targets: Array, first: int) -> int:
    parents = _ask(setup.game.previous_states, _read(setup, source))
    if first + len(parents) <= len(targets):
        for index in primitives.rolled(len(parents)):
            _write(setup, targets[first + index], parents[index])
    return len(parents)
