from functools import cache

import pytest
import turnkit
from turnkit.testing import check

from turnkit_dots import Dots

Line = tuple[tuple[int, int], tuple[int, int]]


def naive_value(rows: int, columns: int) -> int:
    """The first player's margin, by a minimax that shares no code with the game."""
    boxes: list[set[Line]] = []
    for row in range(rows):
        for column in range(columns):
            a, b, c, d = ((row + down, column + right) for down in (0, 1) for right in (0, 1))
            boxes.append({(a, b), (c, d), (a, c), (b, d)})

    @cache
    def value(free: frozenset[Line]) -> int:
        results = []
        for line in free:
            won = sum(box & free == {line} for box in boxes)
            rest = value(free - {line})
            results.append(won + rest if won else -rest)
        return max(results, default=0)

    return value(frozenset(line for box in boxes for line in box))


def test_keeps_the_contract() -> None:
    check(Dots())


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 2), (1, 3), (3, 1), (1, 4), (2, 2)])
def test_values_match_a_naive_minimax(rows: int, columns: int) -> None:
    assert turnkit.solve(Dots(rows, columns)).value == naive_value(rows, columns)


def test_completing_a_box_gives_another_turn() -> None:
    game = Dots()
    assert game.turn(turnkit.position(game, "a1-b1 a1-a2 a2-b2")) == 1
    assert game.turn(turnkit.position(game, "a1-b1 a1-a2 a2-b2 b1-b2")) == 1


def test_one_line_can_complete_two_boxes() -> None:
    game = Dots(rows=1, columns=2)
    state = turnkit.position(game, "a1-b1 b1-c1 a2-b2 b2-c2 a1-a2 c1-c2 b1-b2")
    assert game.outcome(state) == (2, -2)
    assert game.render(state).splitlines() == [
        "   a   b   c",
        "1  +---+---+",
        "   | 1 | 1 |",
        "2  +---+---+",
        "Boxes: p1 2, p2 0",
    ]
