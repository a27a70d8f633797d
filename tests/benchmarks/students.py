"""Two batches of eight bots in students' styles, as they stand and under `turnkit.compiled`."""

import random
import runpy
import time
import warnings

from measuring import SAMPLES, Row

import turnkit
from turnkit.toolkit import random_play

BOTS = sorted((SAMPLES.parents[1] / "student_bots").rglob("bot_*.py"))
LATE_EMPTY_SQUARES = 9


def positions(game):
    """The positions of one random game in which the first seat is to move."""
    steps = random_play(game, random.Random(1), 100)
    states = [step.state for step in steps if game.outcome(step.state) is None]
    return [state for state in states if game.turn(state) == 0]


def timed(path, game, states, *, is_compiled):
    """The bot's moves at these positions, and the seconds that it took."""
    move = runpy.run_path(str(path), run_name=path.stem)["move"]
    move.__globals__["TIME_LIMIT"] = 1000.0  # A bot with a deadline then searches to the end.
    if is_compiled:
        move = turnkit.compiled(move)
        move.prepare(game, states[0])
    random.seed(1)
    began = time.perf_counter()
    return [move(game, state) for state in states], time.perf_counter() - began


def students(options):
    warnings.simplefilter("ignore")  # That a bot runs plain shows in its row.
    game = turnkit.Plugins().game("othello:size=6")
    for path in BOTS:
        states = positions(game)
        if "deadline" in path.stem:
            states = [state for state in states if state.cells.count(2) <= LATE_EMPTY_SQUARES]
        plain_moves, plain = timed(path, game, states, is_compiled=False)
        moves, seconds = timed(path, game, states, is_compiled=True)
        assert moves == plain_moves
        style = path.stem.split("_", 2)[2].replace("_", " ")
        batch = 2 if path.parent.name == "second_batch" else 1
        work = f"A student's bot under `turnkit.compiled`, batch {batch}: {style}"
        peer = f"plain Python, {1000 * plain:,.0f} ms"
        yield Row(work, f"{1000 * seconds:,.0f} ms", peer, plain / seconds, low=10)
