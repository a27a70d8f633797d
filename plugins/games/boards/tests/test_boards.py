"""The five board games."""

import random

import pytest

import turnkit
from support import COUNTDOWN, minimax, write
from turnkit import TurnkitError, position
from turnkit.testing import check
from turnkit_boards import Breakthrough, Gomoku, Hex, Kalah, Othello
from turnkit_boards.grid import EMPTY
from turnkit_boards.kalah import State as KalahState


def names(game, state):
    return sorted(game.format_move(state, move) for move in game.moves(state))


def sequences(game, state, plies):
    if game.outcome(state) is not None:
        return 0
    if plies == 1:
        return len(game.moves(state))
    return sum(sequences(game, game.apply(state, move), plies - 1) for move in game.moves(state))


# The counts and values come from separate implementations, which agreed with OpenSpiel's.
@pytest.mark.parametrize(
    ("game", "counts"),
    [
        (Othello(), [4, 12, 56, 244, 1396, 8200]),
        (Kalah(), [6, 35, 185, 942, 4690, 23233]),
        (Hex(7), [49, 2352, 110544]),
        (Gomoku(9), [81, 6480, 511920]),
        (Breakthrough(6, 6), [16, 256, 4308, 71478]),
    ],
    ids=repr,
)
def test_the_numbers_of_move_sequences(game, counts):
    assert [sequences(game, game.start(), n + 1) for n in range(len(counts))] == counts


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (Kalah(2, 2), -1),
        (Kalah(3, 1), 0),
        (Kalah(3, 2), 1),
        (Breakthrough(4, 2), -1),
        (Breakthrough(5, 2), -1),
    ],
    ids=repr,
)
def test_small_values(game, value):
    assert minimax(game)(game.start())[0] == value


def test_the_winning_openings_of_hex_on_three_by_three():
    game = Hex(3)
    value = minimax(game)
    wins = [name for name in names(game, game.start()) if value(position(game, [name]))[0] == 1]
    assert wins == ["a2", "a3", "b2", "c1", "c2"]


def test_othellos_shortest_game():
    game = Othello()
    state = position(game, "e6 f4 e3 f6 g5 d6 e7 f5 c5")
    assert game.outcome(state) == (1, -1)
    assert game.render(state).endswith("X (black) 13, O (white) 0")


def test_in_othello_one_passes_only_when_one_must():
    game = Othello()
    with pytest.raises(turnkit.IllegalMove):
        position(game, "pass")
    stuck = position(game, "d3 c3 b3 b2 f5 a3 a1 c1")
    assert (game.outcome(stuck), names(game, stuck)) == (None, ["pass"])
    assert game.apply(stuck, game.parse_move(stuck, "pass")) == (stuck.cells, 1)


@pytest.mark.parametrize(
    ("crosses", "won"),
    [
        ("a1 b1 c1 d1 e1", True),
        ("g3 g4 g6 g7 g5", True),
        ("c3 d4 e5 f6 g7", True),
        ("e1 d2 c3 b4 a5", True),
        ("a1 b1 c1 e1 f1 d1", True),
        ("e1 f1 g1 a2 b2", False),  # The squares' numbers run on, but the row doesn't.
        ("a1 b1 c1 d1 f1", False),
    ],
)
def test_gomokus_lines(crosses, won):
    game, noughts = Gomoku(7), ["a7", "b7", "d7", "e7", "a6", "b6"]
    moves = [move for pair in zip(crosses.split(), noughts, strict=False) for move in pair]
    assert game.outcome(position(game, moves[:-1])) == ((1, -1) if won else None)


def test_a_full_gomoku_board_is_a_draw():
    game, marks = Gomoku(5), "XXOOX OOXXO XXOOX OOXXO XXOOX".replace(" ", "")
    squares = {mark: [i for i, each in enumerate(marks) if each == mark] for mark in "XO"}
    state = game.start()
    while game.outcome(state) is None:
        state = game.apply(state, squares["XO"[state.seat]].pop())
    assert (game.outcome(state), squares) == ((0, 0), {"X": [], "O": []})


@pytest.mark.parametrize(
    ("before", "house", "after", "seat"),
    [
        ((1, 2, 1, 0, 1, 1, 1, 0), 2, (1, 0, 2, 1, 1, 1, 1, 0), 0),  # Another turn.
        ((1, 0, 1, 0, 1, 5, 1, 0), 1, (0, 0, 1, 6, 1, 0, 1, 0), 1),  # A capture.
        ((1, 0, 1, 0, 1, 0, 1, 0), 1, (0, 1, 1, 0, 1, 0, 1, 0), 1),  # Nothing to capture.
        ((1, 1, 7, 0, 1, 1, 1, 0), 3, (2, 2, 0, 4, 0, 2, 2, 0), 1),  # A lap, and then a capture.
    ],
)
def test_sowing(before, house, after, seat):
    assert Kalah(houses=3).apply(KalahState(before, 0), house) == (after, seat)


def test_in_kalah_the_seeds_that_are_left_go_to_their_side():
    game, state = Kalah(houses=2), KalahState((0, 0, 5, 3, 1, 2), 1)
    assert game.outcome(state) == (-1, 1)
    assert game.render(state).splitlines()[2] == "p2 [ 6]           ( 5) p1"


def test_a_pawn_captures_only_diagonally_and_wins_on_the_far_row():
    game = Breakthrough(4, 3)
    assert names(game, game.start()) == ["a2b3", "b2a3", "b2c3", "c2b3"]
    assert game.outcome(position(game, "a2b3 a3b2 b3a4")) == (1, -1)


def test_capturing_the_last_pawn_wins():
    game = Breakthrough(4, 2)
    state = game.start()._replace(cells=(EMPTY, EMPTY, 0, EMPTY, EMPTY, 1, EMPTY, EMPTY))
    assert game.outcome(game.apply(state, game.parse_move(state, "a2a3"))) is None
    assert game.outcome(game.apply(state, game.parse_move(state, "a2b3"))) == (1, -1)


@pytest.mark.parametrize(
    "game",
    [
        Hex(2),
        Kalah(2, 2),
        Breakthrough(4, 2),
        pytest.param(Othello(4), marks=pytest.mark.slow),
        pytest.param(Gomoku(5), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_the_checks_pass_on_small_boards(plain, game):
    check(game, plugins=plain)


@pytest.mark.parametrize("game", [Othello(), Hex(), Kalah(), Gomoku(), Breakthrough()], ids=repr)
def test_estimates_are_opposite_and_never_as_good_as_a_win(game):
    state, rng = game.start(), random.Random(0)
    while game.outcome(state) is None:
        state = game.apply(state, turnkit.random_move(game, state, rng))
        assert -1 < game.evaluate(state, 0) == -game.evaluate(state, 1) < 1


@pytest.mark.parametrize(
    "game", [Othello(6), Hex(5), Kalah(), Gomoku(7), Breakthrough(6, 4)], ids=repr
)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_shallow_search_beats_random_play(plain, game, seat):
    players = ["random", "random"]
    players[seat] = "minimax:depth=2"
    assert turnkit.play(game, players, seed=1, plugins=plain).payoffs[seat] == 1


@pytest.mark.parametrize(
    ("game", "moves", "drawing"),
    [
        (
            Othello(4),
            "b1",
            r"""
   a b c d
1  + X + .  1
2  . X X .  2
3  + X O .  3
4  . . . .  4
   a b c d
X (black) 4, O (white) 1; O may play at +""",
        ),
        (
            Hex(3),
            "c1 a2",
            r"""
   a b c
    -----
 1 \ . . X \ 1
  2 \ O . . \ 2
   3 \ . . . \ 3
        -----
         a b c
X (red) joins top and bottom, O (blue) left and right""",
        ),
        (
            Kalah(3, 2),
            "3",
            r"""
          3    2    1
        [ 2] [ 2] [ 3]
p2 [ 0]                ( 1) p1
        ( 2) ( 2) ( 0)
          1    2    3""",
        ),
        (
            Breakthrough(5, 3),
            "a2b3",
            r"""
   a b c
5  O O O  5
4  O O O  4
3  . X .  3
2  . X X  2
1  X X X  1
   a b c
X (white) 6 going up, O (black) 6 going down""",
        ),
    ],
    ids=["othello", "hex", "kalah", "breakthrough"],
)
def test_the_drawings(game, moves, drawing):
    assert "\n" + game.render(position(game, moves)) == drawing


def test_the_views():
    view = Othello(4).view(position(Othello(4), "b1"))
    assert (view.rows, view.mark) == ((".X..", ".XX.", ".XO.", "...."), "O")
    assert sorted(view.moves) == ["a1", "a3", "c1"]
    assert Kalah(3, 2).view(position(Kalah(3, 2), "3")) == ((3, 2, 2), 0, (2, 2, 0), 1)


@pytest.mark.parametrize("game", ["othello:size=4", "hex:size=3", "gomoku:size=5", "breakthrough"])
def test_a_bot_needs_only_the_view(engine, game):
    write("bot.py", "def first(view): return view.moves[0]")
    run = engine(f"play {game} --p1 bot.py:first --p2 bot.py:first --json")
    assert run.json["ending"] == "finished"


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ("othello:size=7", "must be even"),
        ("othello:size=10^9", "at most 26"),
        ("hex:size=27", "at most 26"),
        ("gomoku:size=4", "at least 5"),
        ("kalah:houses=0", "at least 1"),
        ("breakthrough:columns=1", "at least 2"),
    ],
)
def test_options_out_of_range(plugins, spec, problem):
    with pytest.raises(TurnkitError, match=problem):
        plugins.game(spec)


def test_somebody_elses_othello_keeps_its_name(engine, install):
    install("mine", COUNTDOWN + "@hookimpl\ndef turnkit_games(): return {'othello': Countdown}")
    run = engine("solve othello --size 3 --json")
    assert (run.json["result"], run.err) == ("loss", "")
    run = engine("play othello@turnkit-boards --moves d3 --p1 random --p2 random --json")
    assert (run.json["game"], run.json["ending"]) == ("othello@turnkit-boards", "finished")


def openspiels_name(game, state, move):
    name = game.format_move(state, move)
    match game:
        case Kalah():  # It numbers the pits of both sides in one run.
            return str(move + 7 * game.turn(state))
        case Gomoku():
            return "{},{}".format(*divmod(move, game.size))
        case Breakthrough():  # Its first player starts at the top.
            squares = [divmod(square, game.columns) for square in move]
            return "".join(f"{'abcdefghij'[column]}{game.rows - row}" for row, column in squares)
    return name


@pytest.mark.openspiel
@pytest.mark.parametrize(
    ("game", "theirs"),
    [
        (Othello(), "othello"),
        (Kalah(), "mancala"),
        *((Hex(n), f"hex(board_size={n})") for n in (2, 3, 6, 11)),
        *((Gomoku(n), f"gomoku(size={n})") for n in (5, 6, 9, 15)),
        *(  # With fewer than six rows, OpenSpiel gives each seat only one row of pawns.
            (Breakthrough(rows, columns), f"breakthrough(rows={rows},columns={columns})")
            for rows, columns in ((6, 2), (6, 5), (7, 3), (8, 8), (9, 10))
        ),
    ],
    ids=str,
)
def test_the_games_equal_openspiels_move_by_move(game, theirs):
    import pyspiel

    peer, rng = pyspiel.load_game(theirs), random.Random(0)
    for _ in range(50):
        state, other = game.start(), peer.new_initial_state()
        while game.outcome(state) is None:
            assert game.turn(state) == other.current_player()
            actions = {other.action_to_string(a).rstrip("*"): a for a in other.legal_actions()}
            ours = [openspiels_name(game, state, move) for move in game.moves(state)]
            assert sorted(ours) == sorted(actions)
            move = turnkit.random_move(game, state, rng)
            other.apply_action(actions[openspiels_name(game, state, move)])
            state = game.apply(state, move)
        assert other.is_terminal()
        assert list(game.outcome(state)) == other.returns()
