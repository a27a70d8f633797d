"""OpenSpiel's games as Turnkit's, and our games and equilibria against OpenSpiel's."""

import random

import pytest

import turnkit
from turnkit import CHANCE
from turnkit.testing import check

pytestmark = pytest.mark.openspiel


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("tictactoe", "tic_tac_toe"),
        ("connect4", "connect_four"),
        ("pig:goal=30", "pig(winscore=30)"),
    ],
)
def test_our_games_equal_openspiels_move_by_move(plugins, ours, theirs):
    import pyspiel

    game, peer, rng = plugins.game(ours), pyspiel.load_game(theirs), random.Random(0)

    def action(state, move):
        name = game.format_move(state, move)
        return ["roll", "hold"].index(name) if name.isalpha() else int(name) - 1

    for _ in range(300):
        state, other = game.start(), peer.new_initial_state()
        while game.outcome(state) is None:
            assert game.turn(state) == other.current_player()
            if game.turn(state) == CHANCE:
                odds = {action(state, move): p for move, p in game.chances(state)}
                assert odds == pytest.approx(dict(other.chance_outcomes()))
            else:
                assert (
                    sorted(action(state, move) for move in game.moves(state))
                    == other.legal_actions()
                )
            move = turnkit.random_move(game, state, rng)
            other.apply_action(action(state, move))
            state = game.apply(state, move)
        if not other.is_terminal():  # In OpenSpiel's Pig the winner must still hold.
            assert other.legal_actions() == [1]
            other.apply_action(1)
        assert list(game.outcome(state)) == other.returns()


@pytest.mark.parametrize(
    "name", ["tic_tac_toe", "othello", "pig:winscore=10,players=3", "breakthrough:rows=5", "chess"]
)
def test_wrapped_games_keep_the_contract(plugins, name):
    check(f"spiel.{name}", plugins=plugins)


def test_playing_saving_solving_and_a_tournament(engine):
    played = engine(
        "play spiel.pig --winscore 10 --p1 mcts:simulations=20 --p2 random --save m.json --json"
    ).json
    assert played["options"]["winscore"] == 10
    assert engine("replay m.json --json").json == played
    assert (
        "plays d3"
        in engine("play spiel.othello --p1 human --p2 mcts:simulations=5", typed="d3\n").out
    )
    assert engine("solve spiel.tic_tac_toe --json").json["result"] == "draw"
    found = engine("tournament spiel.tic_tac_toe random minimax:depth=2 --json").json
    assert [match["ending"] for match in found["matches"]] == ["finished"] * 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mfg_crowd_modelling", "mean-field"),
        ("negotiation", "hides its probabilities"),
        ("matrix_pd", "constant sum"),
        ("othelo", "spiel.othello"),
        ("go --board-size 99", "OpenSpiel says"),
    ],
)
def test_refusals(engine, name, message):
    run = engine(f"solve spiel.{name}")
    assert run.status == 2
    assert message in run.err


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("kuhn", "kuhn_poker"),
        ("leduc", "leduc_poker"),
        ("liars_dice:sides=4", "liars_dice(dice_sides=4)"),
        (
            "goofspiel:cards=4",
            "turn_based_simultaneous_game(game=goofspiel(num_cards=4,imp_info=True,points_order=descending))",
        ),
        ("spiel.leduc_poker", "leduc_poker"),
    ],
)
@pytest.mark.parametrize("target", [None, 0.01])
def test_openspiel_finds_our_strategies_as_exploitable_as_we_do(plugins, ours, theirs, target):
    """Both list their moves in the same order, so the two trees are walked side by side."""
    import pyspiel

    game, peer, table = plugins.game(ours), pyspiel.load_game(theirs), {}
    found = turnkit.solver(game, plugins).solve(turnkit.Budget(), target)

    def walk(line, state, other):
        if other.is_terminal():
            assert list(game.outcome(state)) == other.returns()
            return
        moves = turnkit.toolkit.possible_moves(game, state)
        if not other.is_chance_node():
            memories = turnkit.toolkit.Memories(game, game.start())
            for step in line:
                memories.add(*step)
            odds = list(
                zip(
                    other.legal_actions(),
                    found.strategy(memories.seen(state)).values(),
                    strict=True,
                )
            )
            assert table.setdefault(other.information_state_string(), odds) == odds
        for move, action in zip(moves, other.legal_actions(), strict=True):
            after = game.apply(state, move)
            walk([*line, (game.turn(state), move, after)], after, other.child(action))

    walk([], game.start(), peer.new_initial_state())
    assert len(table) == sum(found.information_sets)
    assert pyspiel.exploitability(peer, table) == pytest.approx(found.exploitability, abs=1e-9)


@pytest.mark.parametrize("name", ["kuhn_poker", "matrix_rps", "kriegspiel", "kuhn_poker:players=3"])
def test_wrapped_hidden_games_play(plugins, name):
    game = plugins.game(f"spiel.{name}")
    players = ["mcts:simulations=3"] + ["random"] * (game.seats - 1)
    assert turnkit.play(game, players, max_moves=4, plugins=plugins).cause is None


def test_a_value_that_equals_its_default_is_passed_on(engine, plugins):
    def cells(game):
        return len(game.moves(game.start()))

    assert cells(plugins.game("spiel.hex", board_size=5)) == 25
    tall = plugins.game("spiel.hex", board_size=5, num_rows=11)
    assert cells(tall) == 55
    for game in (tall, plugins.game("spiel.hex:board_size=5")):
        assert cells(plugins.restore("spiel.hex", plugins.options_of(game))) == cells(game)
    assert plugins.options_of(plugins.game("spiel.hex:board_size=5"))["num_rows"] == 11


def test_names_that_differ_only_in_case(plugins):
    chess, opening = plugins.game("spiel.chess"), "Nc3 Nf6 d3 Nd5 Bd2 Nxc3"
    state = turnkit.position(chess, opening)
    pawn, bishop = (chess.parse_move(state, name) for name in ("bxc3", "Bxc3"))
    assert [chess.format_move(state, move) for move in (pawn, bishop)] == ["bxc3", "Bxc3"]
    assert chess.parse_move(state, f"Bxc3#{bishop}") == bishop


def test_a_record_in_which_such_a_name_is_numbered(plugins):
    chess, opening = plugins.game("spiel.chess"), ["Nc3", "Nf6", "d3", "Nd5", "Bd2", "Nxc3"]
    bishop = chess.parse_move(turnkit.position(chess, opening), "Bxc3")
    moves = [*opening, f"Bxc3#{bishop}"]
    data = {"format": 1, "game": "spiel.chess", "players": ["a", "b"], "seed": 1, "moves": moves}
    events = turnkit.replay(turnkit.read_record(data), plugins=plugins)
    assert len([event for event in events if isinstance(event, turnkit.Moved)]) == 7
