"""What the home page shows of a choice before its match begins.

That is a small picture of each game, and whether a chosen bot can really play the chosen game.
"""

import random
import threading
from typing import Any

import turnkit
from turnkit import AnyGame, Fault, HiddenGame, Plugins, Unsupported
from turnkit.drawing import Artist
from turnkit.toolkit import printable, random_play, seen_after
from turnkit_web.driver import ask_bot
from turnkit_web.errors import Stopped
from turnkit_web.line import Line
from turnkit_web.workers import Workers

SAMPLE_PLIES = 30
PICTURE_SHARE = 0.4
"""A picture shows the position after this share of a random game's first moves."""
MAX_PLIES_TO_FIRST_TURN = 200
TRIAL_SECONDS = 15
MAX_REASON_LENGTH = 300


def picture_of(game: AnyGame, plugins: Plugins) -> str:
    """Return the SVG of a position after a few random moves. It is always the same position."""
    *_, last = random_play(game, random.Random(1), SAMPLE_PLIES)
    names = last.names(game)
    line = Line(game, names[: int(len(names) * PICTURE_SHARE)])
    artist = Artist(game, plugins)
    if isinstance(game, HiddenGame) and line.memories:
        return artist.view(seen_after(0, line.memories.of(0))).svg
    return artist.position(line.state).svg


def why_bot_fails(
    workers: Workers, client: str, game: AnyGame, seat: int, name: str, bot: Any
) -> str:
    """Ask a bot for its first move, in a process of its own. Return what went wrong, or ""."""
    line = Line(game)
    rng = random.Random(1)
    while line.turn not in (seat, None) and len(line.plies) < MAX_PLIES_TO_FIRST_TURN:
        line.add(str(game.format_move(line.state, turnkit.random_move(game, line.state, rng))))
    if line.turn != seat:
        return ""

    is_late = threading.Event()

    def give_up() -> None:
        is_late.set()
        workers.stop_client("trial", client)

    timer = threading.Timer(TRIAL_SECONDS, give_up)
    timer.daemon = True
    too_slow = f"{name} found no move in time. This game is probably too large for it."
    workers.stop_client("trial", client)  # That process may hold another bot.
    timer.start()
    try:
        with workers.process("trial", client, game, bot, is_alone=True) as process:
            ask_bot(process, line, seat, seed=1)
            process.stop()
    except Stopped:
        if not is_late.is_set():
            raise
        return too_slow
    except (Fault, Unsupported) as error:
        if isinstance(error, Fault) and error.kind == "time":
            return too_slow
        reason = printable(str(error))[:MAX_REASON_LENGTH].removesuffix(".")
        return f"{name} can't play this game: {reason}."
    finally:
        timer.cancel()
    return ""
