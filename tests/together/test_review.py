"""`engine review` and the analysis of single positions, against naive minimax and known facts."""

import functools
import json

import attrs
import pytest

import turnkit
from support import Countdown, write
from turnkit import Game
from turnkit.toolkit import analyst_for


def final_analysis(game, moves, plugins):
    state = turnkit.position(game, moves)
    analyst = analyst_for(game, plugins)
    *_, analysis = analyst.analyse(state)
    return {game.format_move(state, each.move): each for each in analysis.moves}, analyst.scale


def save(plugins, game, moves):
    players = ["random"] * plugins.game(game).seats
    count = len(moves.split())
    record = turnkit.play(game, players, moves=moves, max_moves=count, plugins=plugins)
    return write("m.json", json.dumps(record.to_json()))


@pytest.mark.parametrize("name", ["tictactoe", "nim:misere=yes", "kalah:houses=2,seeds=2"])
@pytest.mark.parametrize("seed", range(2))
def test_exact_values_and_mistakes_agree_with_minimax(plain, name, seed):
    game = plain.game(name)

    @functools.cache
    def payoffs(state):
        if (outcome := game.outcome(state)) is not None:
            return outcome
        children = [payoffs(game.apply(state, move)) for move in game.moves(state)]
        return max(children, key=lambda each: each[game.turn(state)])

    record = turnkit.play(game, ["random", "random"], seed=seed, plugins=plain)
    reviewed = turnkit.review(record, plugins=plain).to_json()["moves"]
    assert [(row["ply"], row["move"]) for row in reviewed] == list(enumerate(record.moves, 1))
    for row in reviewed:
        earlier = record.moves[: row["ply"] - 1]
        state = turnkit.position(game, earlier)
        seat = game.turn(state)
        before = payoffs(state)[seat]
        after, best = (
            payoffs(turnkit.position(game, [*earlier, row[key]]))[seat] for key in ("move", "best")
        )
        assert (row["seat"], row["before"], row["after"], best) == (
            f"p{seat + 1}",
            before,
            after,
            before,
        )
        assert (row["exact"], row["mistake"]) == (True, after < before)


def test_a_game_with_chance_is_reviewed_exactly_and_without_the_dice(plain, engine):
    rows = engine("review --json", save(plain, "pig:goal=2", "hold roll 1 roll 2")).json["moves"]
    # Whoever rolls wins with p = 5/6 + (1 - p)/6, so p = 6/7, which is a payoff of 5/7.
    assert [(row["ply"], row["best"], row["mistake"]) for row in rows] == [
        (1, "roll", True),
        (2, "roll", False),
        (4, "roll", False),
    ]
    assert (rows[0]["before"], rows[0]["after"]) == pytest.approx((5 / 7, -5 / 7))


def test_a_puzzles_detour_is_a_mistake(plain, engine):
    run = engine("review", save(plain, "hanoi:discs=1,pegs=3", "A-B B-C"))
    assert (
        "from A to B: 2 moves to finish. Better was to move disc 1 from A to C: 1 move to"
        in run.out
    )


def test_a_record_that_cannot_be_reviewed_says_why(plain, engine):
    for game, moves, words in [
        ("kuhn", "J K bet fold", "hidden information"),
        ("nim", "", "No player has moved"),
    ]:
        run = engine("review", save(plain, game, moves))
        assert run.status == 2 and words in run.err
    record = json.loads(save(plain, "nim", "1").read_text()) | {"moves": ["9"]}
    assert "not a legal move" in engine("review", write("bad.json", json.dumps(record))).err


def test_without_exact_values_only_the_end_is_exact(plain):
    @attrs.frozen
    class Cooperative(Countdown):
        payoff_range = None

        def outcome(self, state):
            return super().outcome(state) and ((5, 3) if state[1] == 1 else (0, 4))

    values, scale = final_analysis(Cooperative(2), "", plain)
    assert {name: scale.words(each.valuation) for name, each in values.items()} == {
        "2": "a score of +5",
        "1": "a score of about +0",
    }
    assert isinstance(Cooperative(2), Game)


@pytest.mark.slow
@pytest.mark.parametrize("fixture", ["plugins", "plain"])
def test_one_proof_leaves_no_other_move_with_noise(request, fixture):
    plugins = request.getfixturevalue(fixture)
    game = plugins.game("connect4")
    values, scale = final_analysis(game, "1 2 1 2 1 2", plugins)
    words = {name: scale.words(each.valuation) for name, each in values.items()}
    assert words["1"] == "a win at once" and {words[name] for name in "34567"} == {
        "a loss in 2 moves"
    }
    values, _ = final_analysis(game, "4 4 5 5", plugins)
    assert {name for name, each in values.items() if each.is_best} == {"3", "6"}
    values, _ = final_analysis(game, "4 3 4 3 4 3", plugins)
    assert len(values) == 7 and all(each.valuation.value is not None for each in values.values())


@pytest.mark.slow
def test_estimates_repeat_whatever_was_asked_before(plugins):
    game = plugins.game("connect4")
    analyst = analyst_for(game, plugins)
    first, _, again = (
        list(analyst.analyse(turnkit.position(game, moves)))[-1] for moves in ("", "4", "")
    )
    assert first == again and {each.valuation.kind for each in first.moves} == {"estimate"}
    assert first.moves[0].move == 4  # Only the middle column wins (Allis, 1988).


@pytest.mark.slow
def test_a_large_puzzle_gives_counts_or_says_that_it_has_none(plain):
    values, scale = final_analysis(plain.game("hanoi", discs=16), "", plain)
    # Frame and Stewart's count for four pegs, which Bousch has proven least.
    assert sorted(scale.label(each.valuation) for each in values.values()) == ["161", "?", "?"]


@pytest.mark.slow
def test_on_a_large_board_each_missed_block_and_missed_win_is_a_mistake(plugins):
    """White has an open three from move 6. Black never blocks it, and white dawdles once."""
    game = plugins.game("gomoku", size=9)
    moves = ["a1", "d5", "a9", "e5", "i1", "f5", "i9", "e9", "a3", "g5", "b2", "h5"]
    record = turnkit.play(game, ["random", "random"], moves=moves, seed=1, plugins=plugins)
    mistakes = [move.ply for move in turnkit.review(record, game, plugins=plugins).mistakes]
    assert [ply for ply in mistakes if ply >= 7] == [7, 8, 9]


def test_a_quicker_loss_is_no_mistake_and_not_the_best_move():
    """O has lost. Blocking at 9 makes X find a fork, and any other move loses at once."""
    record = turnkit.play("tictactoe", ["random"] * 2, moves="1 2 5 3", max_moves=4)
    last = turnkit.review(record).moves[-1]
    assert (last.move, last.best, last.mistake) == ("3", "9", False)
    assert (last.after.plies, last.before.plies) == (2, 4)
