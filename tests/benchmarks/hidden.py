"""Hidden information, against OpenSpiel's C++."""

import json
import time

import pyspiel
from measuring import ENGINE, Row, best, faster

import turnkit

TARGET = 1e-3
GOOFSPIEL = "goofspiel(num_cards=5,imp_info=True,points_order=descending)"
GAMES = [
    ("Leduc", "leduc", "leduc_poker", 8),
    ("Goofspiel with 5 cards", "goofspiel", f"turn_based_simultaneous_game(game={GOOFSPIEL})", 20),
    ("Liar's dice", "liars_dice", "liars_dice", 20),
]


def peer_seconds(name):
    """Its iterations alone: neither building its tables nor measuring is counted."""
    game = pyspiel.load_game(name)
    solver, seconds = pyspiel.CFRPlusSolver(game), 0
    while True:
        began = time.perf_counter()
        for _ in range(5):
            solver.evaluate_and_update_policy()
        seconds += time.perf_counter() - began
        if pyspiel.exploitability(game, solver.average_policy()) <= TARGET:
            return seconds


def equilibria(options):
    runs = [
        best(*ENGINE, "solve", g[1], "--exploitability", TARGET, "--json", times=5) for g in GAMES
    ]
    for (title, _, theirs, target), ours in zip(GAMES, runs, strict=True):
        assert json.loads(ours.output)["exploitability"] <= TARGET
        work = f"{title} to exploitability 0.001, our whole process ({ours.megabytes:.0f} MB)"
        yield faster(work, "OpenSpiel's CFR+", ours.seconds, peer_seconds(theirs), target)


def information_sets(options, simulations=30_000):
    plugins, game, ours, theirs = turnkit.Plugins(), pyspiel.load_game("leduc_poker"), [], []
    for seed in range(3):
        times = []
        players = [f"mcts:simulations={simulations}", "random"]
        turnkit.play(
            "leduc",
            players,
            moves="Js Qs",
            max_moves=3,
            plugins=plugins,
            watch=lambda _, t=times: t.append(time.perf_counter()),
        )
        ours.append(simulations / (times[1] - times[0]))
        policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(
            seed,
            pyspiel.RandomRolloutEvaluator(1, seed),
            2.0,
            simulations,
            -1,
            policy,
            False,
            False,
        )
        state, began = game.new_initial_state().child(0).child(2), time.perf_counter()
        bot.step(state)
        theirs.append(simulations / (time.perf_counter() - began))
    work = "Leduc, information-set MCTS simulations a second"
    yield Row(
        work, f"{max(ours):,.0f}", f"OpenSpiel, {max(theirs):,.0f}", max(ours) / max(theirs), 1
    )
