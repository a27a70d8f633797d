"""`perft` counts the move sequences of each length."""

import pytest

import turnkit

pytestmark = pytest.mark.usefixtures("samples")


def test_a_long_line_needs_no_recursion(plugins):
    assert turnkit.perft("nim:sticks=3000,max-take=1", 3001, plugins=plugins) == [1] * 3000 + [0]


def test_the_published_counts_of_tictactoe(engine):
    counts = [9, 72, 504, 3024, 15120, 54720]  # From the sixth move on, some games have ended.
    assert engine("perft tictactoe --depth 6 --json").json["counts"] == counts


def test_chance_outcomes_count_as_moves(plugins):
    # Three cards for p1, two for p2, two moves each, two each again, and a fifth only after "check bet".
    assert turnkit.perft("kuhn", 5, plugins=plugins) == [3, 6, 12, 24, 12]
