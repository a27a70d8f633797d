"""The entries through which kernels reach one game's rules.

Each is compiled with the game's methods inlined, and takes four words: the address of the game's
fields, the address of a row, and two more. So the kernels are compiled once for all games.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba import types

from turnkit import CHANCE
from turnkit_fast.machine import draw, floats, fraction, loader, scaled, storer, unwrap, words
from turnkit_fast.rows import OVER, PAYOFFS, PROBABILITY, TURN, Layout

MAX_PLAYOUT = 300


def entries(
    name: str, kind: Any, layout: Layout, *, is_tuple: bool, keyed: bool, has_chance: bool
) -> dict[str, Callable[[], Any]]:
    """Makers of each entry, for games of the numba type `kind`. `name` is unique to all this."""
    _, seats, state_at, key_at, width = layout
    load_game = loader(kind)
    load_state = loader(types.UniTuple(types.int64, key_at - state_at) if is_tuple else types.int64)
    store_state = storer(key_at - state_at, "state")
    store_key = storer(width - key_at, "key")

    def jit(function: Any, variant: str = "") -> Any:
        function.__qualname__ = f"{function.__name__}_{variant}_{name}"
        return numba.njit(function)

    @jit
    def finish(game: Any, state: Any, target: int) -> bool:
        """If the game is over, write its payoffs at `target`."""
        outcome = game.outcome(state)
        if outcome is None:
            return False
        payoffs = unwrap(outcome)
        if len(payoffs) != seats:
            raise ValueError("outcome must give one payoff for each seat")
        for seat in range(seats):
            floats(target)[seat] = payoffs[seat]
        return True

    def children(variant: str, moves_of: Any, with_keys: bool) -> Any:
        def write(game: Any, state: Any, row: int) -> None:
            store_state(row + 8 * state_at, state)
            turn = OVER if finish(game, state, row + 8 * PAYOFFS) else game.turn(state)
            if not (OVER <= turn < seats):
                raise ValueError("turn must give a seat or CHANCE")
            words(row)[TURN] = turn
            if with_keys and turn > CHANCE:
                if keyed:
                    store_key(row + 8 * key_at, game.key(state))
                else:
                    store_key(row + 8 * key_at, state)

        write, moves_of = jit(write, variant), jit(moves_of, variant)

        def expand(options: int, source: int, target: int, room: int) -> int:
            game, state, count = load_game(options), load_state(source + 8 * state_at), 0
            if has_chance:  # noqa: SIM102 (numba drops a branch only on a bare constant)
                if words(source)[TURN] == CHANCE:
                    for move, probability in game.chances(state):
                        if probability > 0:
                            if count < room:
                                row = target + 8 * width * count
                                write(game, game.apply(state, move), row)
                                floats(row)[PROBABILITY] = probability
                            count += 1
                    return count
            for move in moves_of(game, state):
                if count == room:
                    return room + 1
                write(game, game.apply(state, move), target + 8 * width * count)
                count += 1
            if not count:
                raise ValueError("an unfinished position has no moves")
            return count

        return jit(expand, variant)

    def following(options: int, source: int, target: int, room: int) -> int:
        """A puzzle's children. Their turn says only whether they are solved."""
        game, state, count = load_game(options), load_state(source + 8 * state_at), 0
        for move in game.moves(state):
            if count == room:
                return room + 1
            child, row = game.apply(state, move), target + 8 * width * count
            store_state(row + 8 * state_at, child)
            words(row)[TURN] = OVER if game.is_solved(child) else 0
            count += 1
        return count

    def previous(options: int, source: int, target: int, room: int) -> int:
        game, state, count = load_game(options), load_state(source + 8 * state_at), 0
        for parent in game.previous_states(state):
            if count == room:
                return room + 1
            store_state(target + 8 * (width * count + state_at), parent)
            count += 1
        return count

    def estimate(options: int, source: int, target: int, seat: int) -> int:
        floats(target)[0] = load_game(options).evaluate(load_state(source + 8 * state_at), seat)
        return 0

    def play_out(options: int, source: int, target: int, generator: int) -> int:
        """Write the payoffs of one random game at `target`."""
        game, state = load_game(options), load_state(source + 8 * state_at)
        for _ in range(MAX_PLAYOUT):
            if finish(game, state, target):
                return 0
            if has_chance:  # noqa: SIM102
                if game.turn(state) == CHANCE:
                    chances, left = game.chances(state), fraction(draw(generator))
                    index = 0
                    while index + 1 < len(chances) and left >= chances[index][1]:
                        left -= chances[index][1]
                        index += 1
                    state = game.apply(state, chances[index][0])
                    continue
            state = game.apply(state, pick(game.moves(state), draw(generator)))
        if not finish(game, state, target):
            for seat in range(seats):
                floats(target)[seat] = game.evaluate(state, seat)
        return 0

    return {
        "children": lambda: children("all", lambda game, state: game.moves(state), False),
        "keyed_children": lambda: children("keyed", lambda game, state: game.moves(state), True),
        "promising_children": lambda: children(
            "promising", lambda game, state: game.promising_moves(state), True
        ),
        "following": lambda: jit(following),
        "previous": lambda: jit(previous),
        "estimate": lambda: jit(estimate),
        "play_out": lambda: jit(play_out),
    }


def pick(moves: Any, bits: int) -> Any:
    """The move that these random bits choose. numba can't index a range, so that is spelled out."""
    return moves[scaled(bits, len(moves))]


@numba.extending.overload(pick, strict=False)  # type: ignore[untyped-decorator]
def _pick(moves: Any, bits: Any) -> Any:
    def from_range(moves: Any, bits: Any) -> Any:
        return moves.start + moves.step * scaled(bits, len(moves))

    def from_sequence(moves: Any, bits: Any) -> Any:
        if not len(moves):
            raise ValueError("an unfinished position has no moves")
        return moves[scaled(bits, len(moves))]

    return from_range if isinstance(moves, types.RangeType) else from_sequence
