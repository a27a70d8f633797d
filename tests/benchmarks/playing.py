"""MCTS against OpenSpiel's C++ bot, with its usual settings."""

import statistics
import time

import attrs
import pyspiel
from measuring import SAMPLES, Row

import turnkit

SECONDS_A_MOVE = 0.05
PEER_GAME = pyspiel.load_game("connect_four")
ORDINARY = [  # Each has about a second of the peer's simulations.
    ("Othello", "othello.py:Othello", "othello", 10_000),
    ("Kalah", "kalah.py:Kalah", "mancala", 200_000),
    ("Hex 11x11", "hex.py:Hex:size=11", "hex(board_size=11)", 30_000),
    ("Gomoku 15x15", "gomoku.py:Gomoku:size=15", "gomoku(size=15)", 30_000),
    ("Breakthrough 8x8", "breakthrough.py:Breakthrough:rows=8,columns=8", "breakthrough", 30_000),
    ("Ultimate tic-tac-toe", "ultimate.py:Ultimate", "ultimate_tic_tac_toe", 100_000),
]


def peer_bot(simulations, seed, game=PEER_GAME):
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, True, seed, False)


def our_rate(spec, simulations, seed, threads=1):
    plugins, times = turnkit.Plugins(), []
    players = [f"mcts:simulations={simulations},threads={threads}", "random"]
    game, stamp = plugins.game(spec), lambda event: times.append(time.perf_counter())
    turnkit.play(game, players, seed=seed, max_moves=1, plugins=plugins, watch=stamp)
    return simulations / (times[1] - times[0])


def peer_rate(name, simulations, seed):
    game = pyspiel.load_game(name)
    bot, began = peer_bot(simulations, seed, game), time.perf_counter()
    root = bot.mcts_search(game.new_initial_state())
    return root.explore_count / (time.perf_counter() - began)


def rates(title, spec, name, simulations, target):
    pairs = [(our_rate(spec, simulations, n), peer_rate(name, simulations, n)) for n in range(3)]
    ours, theirs = map(max, zip(*pairs, strict=True))
    work, peer = f"{title}, MCTS simulations a second", f"OpenSpiel, {theirs:,.0f}"
    return Row(work, f"{ours:,.0f}", peer, ours / theirs, target, speedup=True)


def mcts_rate(options):
    rows = [rates(title, f"{SAMPLES}/{spec}", *rest, 2) for title, spec, *rest in ORDINARY]
    yield from rows
    mean = statistics.geometric_mean(row.ratio for row in rows)
    yield Row("Those six, geometric mean", "", "OpenSpiel", mean, 3)
    yield rates("Connect Four on bitboards", "connect4", "connect_four", 200_000, 10)


def naive_rules(options):
    games = SAMPLES.parent / "naive"
    yield rates("Y by flood-filling sets", f"{games}/y_sets.py", "y(board_size=11)", 3_000, 1)
    yield rates(
        "Connect Four on a grid of characters",
        f"{games}/connect_grid.py",
        "connect_four",
        100_000,
        1,
    )


def threads(options):
    spec = f"{SAMPLES}/othello.py:Othello"
    pairs = [(our_rate(spec, 40_000, n, 2), our_rate(spec, 40_000, n)) for n in range(3)]
    two, one = map(max, zip(*pairs, strict=True))
    yield Row("Othello MCTS, two threads", f"{two:,.0f}", f"one thread, {one:,.0f}", two / one, 1.8)


@attrs.define
class Peer(turnkit.Player):
    """The bot counts simulations, so each move's count is set from the rate of the one before."""

    names: list
    seconds: list

    def start(self, seat):
        rate = 60_000

        def choose(_):
            nonlocal rate
            state = PEER_GAME.new_initial_state()
            for name in self.names:
                state.apply_action(int(name) - 1)
            bot = peer_bot(int(rate * SECONDS_A_MOVE), seat.rng.getrandbits(30))
            began = time.perf_counter()
            root = bot.mcts_search(state)
            self.seconds.append(time.perf_counter() - began)
            rate = root.explore_count / self.seconds[-1] if root.explore_count > 500 else rate
            return root.best_child().action + 1

        return choose


def mcts_match(options):
    plugins, points, their_times, our_times = turnkit.Plugins(), 0, [], []
    game = plugins.game("connect4")
    for seed in range(200):
        names, stamps, seat = [], [], seed % 2

        def watch(event, names=names, stamps=stamps, seat=seat):
            stamps.append(time.perf_counter())
            if isinstance(event, turnkit.Moved):
                names.append(event.name)
                our_times.extend([stamps[-1] - stamps[-2]] * (event.seat == seat))

        players = [f"mcts:seconds={SECONDS_A_MOVE}", Peer(names, their_times)][:: 1 - 2 * seat]
        record = turnkit.play(game, players, seed=seed, plugins=plugins, watch=watch)
        assert record.ending == "finished", record.reason
        points += (record.payoffs[seat] + 1) / 2
    ours, theirs = (1000 * sum(times) / len(times) for times in (our_times, their_times))
    peer = f"OpenSpiel, {theirs:.0f} ms a move"
    yield Row(
        "Connect Four, score in 200 games", f"{ours:.0f} ms a move", peer, points / 2, 60, unit="%"
    )
