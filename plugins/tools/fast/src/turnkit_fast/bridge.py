"""The functions through which the kernels reach a game's rules. They are compiled with the rules.

`entries` lists them. Each takes the `Setup` as a constant, so a test such as `setup.has_chance` is
decided while compiling, and whatever a game doesn't have costs nothing.

A `ValueError` here means that the rules broke their contract. It stops the compiled code, and plain
Python then meets the same fault and explains it.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import in_any_order
from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.compiler.typesystem.packing import Packer
from turnkit_fast.positions import OVER, Array, Position, RandomGenerator

MAX_PLAYOUT = 300
"""The most moves in one random game."""
_FUEL_PER_PLAYOUT = 500


class Setup:
    """A game, and the packers that turn its states and keys into rows."""

    def __init__(self, game: Any, states: Packer, keys: Packer | None, *, has_chance: bool) -> None:
        self.game = game
        self.states = states
        self.keys = keys
        self.has_chance = has_chance


@noinline
def _read(setup: Setup, position: Position) -> Any:
    """Return the state that is packed in a position."""
    primitives.note_row(position.state)
    return primitives.read_row(setup.states, position.state, position.orders)


@noinline
def _write(setup: Setup, position: Position, state: Any) -> None:
    """Pack a state into a position."""
    primitives.write_row(setup.states, position.state, state, position.orders)


@noinline
def _ask(rule: Callable[..., Any], *arguments: Any) -> Any:
    """Call a rule without inlining it, so that it is compiled only once."""
    return rule(*arguments)


@noinline
def _ask_for_moves(rule: Callable[..., Any], state: Any) -> Any:
    """Call a rule that lists moves, and tell the compiler that their order changes no value."""
    return in_any_order(rule(state))


@noinline
def _finish(setup: Setup, position: Position, payoffs: Any) -> None:
    """Mark a position as finished, with these payoffs."""
    if not isinstance(payoffs, tuple | list) or len(payoffs) != setup.game.seats:
        raise ValueError
    position.turn = OVER
    for seat in range(setup.game.seats):
        position.payoffs[seat] = payoffs[seat]
        if not math.isfinite(position.payoffs[seat]):
            raise ValueError


@noinline
def _fill_in(setup: Setup, position: Position, keys: Packer | None) -> None:
    """Fill in a position's turn or payoffs from its state, and its key if `keys` is given."""
    game = setup.game
    state = _read(setup, position)
    payoffs = _ask(game.outcome, state)
    if payoffs is not None:
        _finish(setup, position, payoffs)
        return
    turn = operator.index(_ask(game.turn, state))
    lowest_turn = CHANCE if setup.has_chance else 0
    if not lowest_turn <= turn < game.seats:
        raise ValueError
    position.turn = turn
    if keys is not None and turn != CHANCE:
        primitives.write_row(keys, position.key, _ask(game.key, state))


@noinline
def _move(setup: Setup, source: Position, state: Any, move: Any, target: Position) -> None:
    """Make a move in `state`, which is that of `source`, and pack the result into `target`."""
    primitives.note_row(source.state)
    _write(setup, target, _ask(setup.game.apply, state, move))


def expand(
    setup: Setup,
    only_promising: bool,
    keys: Packer | None,
    source: Position,
    targets: Array,
    first: int,
) -> int:
    """Write a position's children from `targets[first]` on, and return their number.

    If they don't fit, nothing is written, and the number tells the caller how much room to make.
    """
    state = _read(setup, source)
    count = 0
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
        rule = setup.game.promising_moves if only_promising else setup.game.moves
        moves = _ask_for_moves(rule, state)
        if first + len(moves) > len(targets):
            return len(moves)
        count = len(moves)
        for index in primitives.rolled(count):
            _move(setup, source, state, moves[index], targets[first + index])
    if not count:
        raise ValueError  # An unfinished position must have a move.
    for index in primitives.rolled(count):
        _fill_in(setup, targets[first + index], keys)
    return count


def child(setup: Setup, source: Position, index: int, target: Position) -> int:
    """Write the child at this index into `target`, and return the number of all children."""
    state = _read(setup, source)
    if setup.has_chance and source.turn == CHANCE:
        chances = _ask(setup.game.chances, state)
        _move(setup, source, state, chances[index][0], target)
        count = len(chances)
    else:
        moves = _ask_for_moves(setup.game.moves, state)
        _move(setup, source, state, moves[index], target)
        count = len(moves)
    _fill_in(setup, target, None)
    return count


@noinline
def _draw(chances: Any, rng: RandomGenerator) -> int:
    """Return the index of one of these `(move, probability)` pairs, by roulette-wheel selection."""
    left = rng.bits() / 2**32
    drawn = -1
    for index in primitives.rolled(len(chances)):
        probability = chances[index][1]
        if probability > 0:
            drawn = index
            left -= probability
            if left < 0:
                break
    if drawn < 0:
        raise ValueError  # No move has any probability.
    return drawn


def play_many(setup: Setup, start: Position, pair: Array, rng: RandomGenerator) -> int:
    """Play random games from `start` until it is time to pause, and return their number."""
    games = 0
    while not primitives.should_pause(_FUEL_PER_PLAYOUT):
        pair[0] = start
        _play_out(setup, pair, rng)
        games += 1
    return games


@noinline
def _play_out(setup: Setup, pair: Array, rng: RandomGenerator) -> int:
    """Play one random game from `pair[0]`, and return the index in `pair` of its last position.

    Each move reads one of the two positions and writes the other, so nothing is copied.
    """
    for ply in range(MAX_PLAYOUT):
        current = ply & 1
        if not _random_move(setup, pair[current], pair[1 - current], rng):
            return current
    last = MAX_PLAYOUT % 2
    _fill_in(setup, pair[last], None)
    return last


@noinline
def _random_move(setup: Setup, source: Position, target: Position, rng: RandomGenerator) -> bool:
    """Write a random child into `target`. At the game's end, finish `source` and return False."""
    game = setup.game
    state = _read(setup, source)
    payoffs = _ask(game.outcome, state)
    if payoffs is not None:
        _finish(setup, source, payoffs)
        return False
    if setup.has_chance and _ask(game.turn, state) == CHANCE:
        chances = _ask(game.chances, state)
        index = _draw(chances, rng)
        _write(setup, target, _ask(game.apply, state, chances[index][0]))
    else:
        moves = _ask_for_moves(game.moves, state)
        index = (rng.bits() * len(moves)) >> 32
        _write(setup, target, _ask(game.apply, state, moves[index]))
    return True


def estimate(setup: Setup, position: Position, seat: int) -> float:
    """Return the game's evaluation of an unfinished position for one seat."""
    seat = primitives.within(seat, 0, setup.game.seats - 1)
    return float(_ask(setup.game.evaluate, _read(setup, position), seat))


def successors(setup: Setup, source: Position, targets: Array, first: int) -> int:
    """Write a puzzle's children, as `expand` does. A child's turn is `OVER` if it is solved."""
    state = _read(setup, source)
    moves = _ask_for_moves(setup.game.moves, state)
    if first + len(moves) <= len(targets):
        for index in primitives.rolled(len(moves)):
            target = targets[first + index]
            _move(setup, source, state, moves[index], target)
            target.turn = OVER if _ask(setup.game.is_solved, _read(setup, target)) else 0
    return len(moves)


def successors_with_costs(
    setup: Setup, asks_heuristic: bool, source: Position, targets: Array, first: int
) -> int:
    """Write an informed puzzle's children, each with its move's cost and a heuristic.

    The heuristic is 0 for a solved child, and for all children unless `asks_heuristic`.
    """
    game = setup.game
    state = _read(setup, source)
    moves = _ask_for_moves(game.moves, state)
    if first + len(moves) <= len(targets):
        for index in primitives.rolled(len(moves)):
            target = targets[first + index]
            _move(setup, source, state, moves[index], target)
            target.cost = _ask(game.cost, state, moves[index])
            if not 0 <= target.cost < math.inf:
                raise ValueError
            after = _read(setup, target)
            target.turn = OVER if _ask(game.is_solved, after) else 0
            target.heuristic = 0.0
            if asks_heuristic and target.turn != OVER:
                target.heuristic = max(0.0, float(_ask(game.heuristic, after)))
    return len(moves)


def predecessors(setup: Setup, source: Position, targets: Array, first: int) -> int:
    """Write the states from which one move leads to `source`, and return their number."""
    parents = _ask(setup.game.previous_states, _read(setup, source))
    if first + len(parents) <= len(targets):
        for index in primitives.rolled(len(parents)):
            _write(setup, targets[first + index], parents[index])
    return len(parents)
