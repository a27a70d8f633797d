"""Information-set MCTS."""

import random

import pytest

import turnkit
from turnkit import CHANCE, Budget, HiddenGame, toolkit
from turnkit_mcts.determinization import Determinizer


def seen_after(game, moves):
    state = game.start()
    memories = toolkit.Memories(game, state)
    for name in moves.split():
        mover, move = game.turn(state), game.parse_move(state, name)
        memories.add(mover, move, state := game.apply(state, move))
    return memories.seen(state)


def test_the_histories_are_those_that_fit(plugins):
    game = plugins.game("leduc")
    seen = seen_after(game, "Js Qh bet call Kh")
    histories = Determinizer(game, 0, random.Random(0)).update(seen, 1000, Budget())
    assert sorted(each.state[0][1] for each in histories) == ["Jh", "Ks", "Qh", "Qs"]
    assert len({round(each.weight, 12) for each in histories}) == 1


def test_it_calls_with_the_king_and_folds_the_jack(plugins):
    for deal, move in [("J K", "call"), ("K J", "fold")]:
        record = turnkit.play(
            "kuhn", ["random", "mcts"], moves=f"{deal} bet", seed=1, plugins=plugins
        )
        assert record.moves[-1] == move


class Tricks(HiddenGame):
    """Eight cards each of 32, and the higher card takes a trick. Too many deals to list."""

    def start(self):
        return (), ()

    def turn(self, state):
        return CHANCE if len(state[0]) < 16 else len(state[1]) % 2

    def chances(self, state):
        return [(card, 1 / (32 - len(state[0]))) for card in range(32) if card not in state[0]]

    def moves(self, state):
        return sorted(set(state[0][self.turn(state) :: 2]) - set(state[1]))

    def apply(self, state, move):
        return ((*state[0], move), ()) if len(state[0]) < 16 else (state[0], (*state[1], move))

    def outcome(self, state):
        if len(played := state[1]) == 16:
            won = sum(a > b for a, b in zip(played[::2], played[1::2], strict=True))
            return won - 4, 4 - won
        return None

    def observe(self, state, seat):
        return frozenset(state[0][seat::2]), state[1]


class FourHands(Tricks):
    seats = 4

    def turn(self, state):
        return CHANCE if len(state[0]) < 16 else len(state[1]) % 4

    def moves(self, state):
        return sorted(set(state[0][self.turn(state) :: 4]) - set(state[1]))

    def outcome(self, state):
        return (ends := super().outcome(state)) and ends * 2

    def observe(self, state, seat):
        return frozenset(state[0][seat::4]), state[1]


def test_it_keeps_track_of_three_other_hands(plugins):
    events, players = [], ["random"] * 3 + ["mcts:simulations=20"]
    turnkit.play(FourHands(), players, seed=1, plugins=plugins, watch=events.append)
    assert [e.notes["simulations"] for e in events if getattr(e, "seat", 0) == 3] == [20] * 4


@pytest.mark.slow
def test_it_keeps_track_where_the_deals_are_too_many_to_list(plugins):
    events, lead = [], 0
    for seed in range(3):
        for players, sign in [(["random", "mcts:simulations=150"], 1), (["random", "random"], -1)]:
            record = turnkit.play(
                Tricks(), players, seed=seed, plugins=plugins, watch=events.append
            )
            lead += sign * record.payoffs[1]
    assert lead > 0
    assert not any(getattr(event, "notes", {}).get("guessing") for event in events)


def test_a_turn_that_does_not_follow_the_last_starts_afresh(plugins):
    game = plugins.game("kuhn")
    determinizer = Determinizer(game, 0, random.Random(0))
    for deal, others in [("J Q", ["K", "Q"]), ("K Q", ["J", "Q"])]:
        histories = determinizer.update(seen_after(game, deal), 1000, Budget())
        assert sorted(history.moves()[1] for history in histories) == others


def test_an_evaluation_is_refused(plugins):
    player = plugins.player("mcts", evaluate=lambda game, state, seat: 0)
    with pytest.raises(turnkit.TurnkitError, match="which is secret"):
        turnkit.play("kuhn", [player, "random"], plugins=plugins)
