"""The five hidden games: their sizes, their payoffs, and what each seat sees."""

import itertools

import pytest

from turnkit import CHANCE, position
from turnkit.toolkit import possible_moves
from turnkit_cards import Goofspiel, Kuhn, Leduc, LiarsDice, RockPaperScissors


def tree_size(game):
    """Return the number of finished histories, and the number of information sets."""
    endings, information_sets = 0, set()
    stack = [(game.start(), ((), ()))]
    while stack:
        state, memories = stack.pop()
        if game.outcome(state) is not None:
            endings += 1
            continue
        memories = tuple((*memories[seat], game.observe(state, seat)) for seat in (0, 1))
        mover = game.turn(state)
        if mover != CHANCE:
            information_sets.add((mover, memories[mover]))
        stack += [(game.apply(state, move), memories) for move in possible_moves(game, state)]
    return endings, len(information_sets)


@pytest.mark.parametrize(
    ("game", "size"),
    [
        # Six deals, each with five endings; three cards, each with four decisions.
        (Kuhn(), (6 * 5, 3 * 4)),
        # Of 30 deals, a round has 4 folds and 5 ways to go on, and 4 cards may be shared.
        # A round has 6 decisions, which a seat meets with any of 6 cards, and then 5 shared ones.
        (Leduc(), (30 * (4 + 5 * 4 * 9), 6 * 6 + 6 * 5 * 5 * 6)),
        # The bids so far are any subset of the six bids. Only the empty one can't be challenged.
        (LiarsDice(sides=3), (3 * 3 * (2**6 - 1), 3 * 2**6)),
        (RockPaperScissors(), (3 * 3, 2)),
    ],
    ids=["kuhn", "leduc", "liars_dice", "rps"],
)
def test_the_size_of_the_tree(game, size):
    assert tree_size(game) == size


@pytest.mark.parametrize(
    ("game", "moves", "payoff"),
    [
        (Kuhn(), "K J check check", 1),
        (Kuhn(), "J Q bet call", -2),
        (Kuhn(), "J K bet fold", 1),
        (Kuhn(), "K J check bet fold", -1),
        (Leduc(), "Ks Jh bet raise fold", -3),
        (Leduc(), "Js Kh check check Qs bet fold", 1),
        (Leduc(), "Js Kh bet raise call Jh bet raise call", 13),  # A pair beats a king.
        (Leduc(), "Qs Kh bet call Js check check", -3),
        (Leduc(), "Qs Qh bet call Js bet call", 0),
        (LiarsDice(), "3 3 2x3 liar", 1),
        (LiarsDice(), "3 6 2x3 liar", 1),  # The six is wild.
        (LiarsDice(), "3 4 2x3 liar", -1),
        (LiarsDice(), "6 1 2x6 liar", -1),  # A wild six isn't counted twice.
        (LiarsDice(), "1 5 1x1 1x5 liar", -1),
        (RockPaperScissors(), "rock scissors", 1),
        (RockPaperScissors(), "rock paper", -1),
        (RockPaperScissors(), "scissors paper", 1),
        (RockPaperScissors(), "paper paper", 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_payoffs(game, moves, payoff):
    assert game.outcome(position(game, moves)) == (payoff, -payoff)


def test_every_game_of_goofspiel_ends_as_if_the_last_round_were_played():
    game, prizes = Goofspiel(cards=4), (4, 3, 2, 1)
    for first, second in itertools.product(itertools.permutations(prizes), repeat=2):
        rounds = list(zip(prizes, first, second, strict=True))
        state = game.start()
        for _, one, other in rounds[:-1]:
            state = game.apply(game.apply(state, one), other)
        won = sum(prize for prize, one, other in rounds if one > other)
        lost = sum(prize for prize, one, other in rounds if one < other)
        expected = max(-1, min(1, won - lost))
        assert game.outcome(state) == (expected, -expected)


@pytest.mark.parametrize(
    ("game", "one", "other"),
    [
        (Kuhn(), "J Q bet fold", "K Q bet fold"),
        (Leduc(), "Js Qh bet call Ks bet fold", "Kh Qh bet call Ks bet fold"),
        (LiarsDice(), "1 4 1x3", "5 4 1x3"),
        (Goofspiel(), "4 1 2", "5 1 3"),
        (RockPaperScissors(), "rock", "paper"),
    ],
    ids=["kuhn", "leduc", "liars_dice", "goofspiel", "rps"],
)
def test_p2_does_not_see_p1s_secret(game, one, other):
    assert game.observe(position(game, one), 1) == game.observe(position(game, other), 1)


def test_a_showdown_or_a_challenge_shows_the_secret():
    assert Kuhn().observe(position(Kuhn(), "J Q bet call"), 1).shown == "J"
    assert Leduc().observe(position(Leduc(), "Js Qh bet call Ks bet call"), 1).shown == "Js"
    assert LiarsDice().observe(position(LiarsDice(), "1 4 1x3 liar"), 1).shown == 1


def test_a_view_as_text():
    game = Kuhn()
    assert game.render_view(game.observe(position(game, "J K bet"), 1), 1).splitlines() == [
        "You      p1",
        ".----.   .----.   Pot: 3",
        "| K  |   | ## |   p1 bet",
        "'----'   '----'",
    ]
