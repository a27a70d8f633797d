"""Six Men's Morris."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import NamedTuple, Optional

from turnkit import Game

MAX_PLIES = 120
# Points 0-7 go round the outer square and 8-15 round the inner. Odd points are mid-side.
MILLS = [
    tuple(ring + (corner + k) % 8 for k in range(3)) for ring in (0, 8) for corner in (0, 2, 4, 6)
]


class Colour(IntEnum):
    WHITE = 0
    BLACK = 1

    @property
    def opponent(self) -> Colour:
        return Colour(1 - self)


class Action(Enum):
    PLACE = auto()
    SLIDE = auto()
    REMOVE = auto()


class Move(NamedTuple):
    action: Action
    point: int
    origin: Optional[int] = None


class State(NamedTuple):
    points: tuple[Optional[Colour], ...] = (None,) * 16
    in_hand: tuple[int, ...] = (6, 6)
    to_move: Colour = Colour.WHITE
    must_remove: bool = False
    ply: int = 0

    def men(self, colour: Optional[Colour]) -> list[int]:
        return [i for i, owner in enumerate(self.points) if owner is colour]


def neighbours(point: int) -> list[int]:
    ring, index = divmod(point, 8)
    result = [ring * 8 + (index + 1) % 8, ring * 8 + (index - 1) % 8]
    if index % 2:
        result.append((point + 8) % 16)
    return result


def in_mill(points, point: int) -> bool:
    return any(all(points[p] is points[point] for p in mill) for mill in MILLS if point in mill)


class SixMensMorris(Game):
    def start(self) -> State:
        return State()

    def turn(self, state: State) -> int:
        return state.to_move.value

    def moves(self, state: State) -> list[Move]:
        if state.must_remove:
            targets = state.men(state.to_move.opponent)
            loose = [p for p in targets if not in_mill(state.points, p)]
            return [Move(Action.REMOVE, p) for p in loose or targets]
        if state.in_hand[state.to_move]:
            return [Move(Action.PLACE, p) for p in state.men(None)]
        return [
            Move(Action.SLIDE, q, origin=p)
            for p in state.men(state.to_move)
            for q in neighbours(p)
            if state.points[q] is None
        ]

    def apply(self, state: State, move: Move) -> State:
        points, hand, me = list(state.points), list(state.in_hand), state.to_move
        match move.action:
            case Action.PLACE:
                points[move.point] = me
                hand[me] -= 1
            case Action.SLIDE:
                points[move.origin], points[move.point] = None, me
            case Action.REMOVE:
                points[move.point] = None
        mill = move.action is not Action.REMOVE and in_mill(points, move.point)
        return State(tuple(points), tuple(hand), me if mill else me.opponent, mill, state.ply + 1)

    def outcome(self, state: State) -> Optional[tuple[int, int]]:
        me = state.to_move
        if len(state.men(me)) + state.in_hand[me] < 3 or not self.moves(state):
            return (-1, 1) if me is Colour.WHITE else (1, -1)
        return (0, 0) if state.ply >= MAX_PLIES else None

    def format_move(self, state: State, move: Move) -> str:
        if move.action is Action.SLIDE:
            return f"{move.origin}-{move.point}"
        return f"{move.action.name.lower()}{move.point}"
