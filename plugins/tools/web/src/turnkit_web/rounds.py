"""Finds the simultaneous moves of a hidden game.

A game's rules have only one seat to move at a time, and hide the first choice until the others are
made. People should not have to wait for each other there. So the server looks ahead: if a seat
will be next, and will see and be offered the same whatever the seats before it choose, then it may
as well choose now.
"""

from typing import Any, NamedTuple

from turnkit import CHANCE, HiddenGame, Seen
from turnkit.toolkit import Memories

MAX_POSITIONS = 5_000
"""The most positions that are looked at. Seats beyond those choose in their turn."""


class Round(NamedTuple):
    """The moves of several seats that choose at once."""

    first_ply: int
    """How many moves were made before the round."""
    seen: dict[int, Seen]
    """What each of its seats knows, in the order in which the rules ask them."""

    @property
    def end(self) -> int:
        """How many moves will have been made after the round."""
        return self.first_ply + len(self.seen)


def round_at(game: HiddenGame[Any, Any], state: Any, memories: Memories, ply: int) -> Round | None:
    """Return the round that begins in this position, or None if only one seat can choose now."""
    if game.outcome(state) is not None or game.turn(state) == CHANCE:
        return None
    seen = {game.turn(state): memories.seen(state)}
    positions = [state]
    while len(seen) < game.seats:
        unaware = [seat for seat in range(game.seats) if seat not in seen]
        positions = _unseen_successors(game, positions, state, unaware)
        if not positions:
            break
        choices = [_choice_at(game, position) for position in positions]
        seat, _ = choices[0]
        if seat not in unaware or any(choice != choices[0] for choice in choices):
            break
        seen[seat] = memories.seen(positions[0])
    return Round(ply, seen) if len(seen) > 1 else None


def _unseen_successors(
    game: HiddenGame[Any, Any], positions: list[Any], start: Any, unaware: list[int]
) -> list[Any]:
    """Return the positions after every move, or none if an `unaware` seat would notice a move."""
    views = [game.observe(start, seat) for seat in unaware]
    successors: list[Any] = []
    for position in positions:
        for move in game.moves(position):
            after = game.apply(position, move)
            is_noticed = [game.observe(after, seat) for seat in unaware] != views
            if is_noticed or game.outcome(after) is not None or len(successors) >= MAX_POSITIONS:
                return []
            successors.append(after)
    return successors


def _choice_at(game: HiddenGame[Any, Any], position: Any) -> tuple[int, tuple[Any, ...]]:
    """Return who is to move, and the moves."""
    seat = game.turn(position)
    return seat, () if seat == CHANCE else tuple(game.moves(position))
