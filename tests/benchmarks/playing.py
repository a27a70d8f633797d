"""Connect Four MCTS against OpenSpiel's C++ bot, with its usual settings."""

import time

import attrs
import pyspiel
from measuring import Row

import turnkit

SECONDS_A_MOVE = 0.05
PEER_GAME = pyspiel.load_game("connect_four")


def peer_bot(simulations, seed):
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(PEER_GAME, evaluator, 2.0, simulations, 1000, True, seed, False)


def mcts_rate(options):
    plugins, simulations = turnkit.Plugins(), 200_000
    game = plugins.game("connect4")
    ours, theirs = [], []
    for seed in range(3):
        times = []
        players = [f"mcts:simulations={simulations}", "random"]
        stamp = lambda event, times=times: times.append(time.perf_counter())  # noqa: E731
        turnkit.play(game, players, seed=seed, max_moves=1, plugins=plugins, watch=stamp)
        ours.append(simulations / (times[1] - times[0]))
        began = time.perf_counter()
        root = peer_bot(simulations, seed).mcts_search(PEER_GAME.new_initial_state())
        theirs.append(root.explore_count / (time.perf_counter() - began))
    peer = f"OpenSpiel, {max(theirs):,.0f}"
    work = "Connect Four MCTS, simulations a second"
    yield Row(work, f"{max(ours):,.0f}", peer, max(ours) / max(theirs), 5, speedup=True)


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
