"""Views: what one browser is told about a match, as JSON data.

A view holds a *frame*, which is the picture of one position with the moves that can be clicked
there. In a hidden game, a view is made only from what one seat has seen and done.
"""

import hashlib
import json
import re
from typing import Any

from turnkit import Puzzle, Record, Seen
from turnkit.drawing import Artist, Picture
from turnkit.toolkit import in_words, printable
from turnkit_web.catalogue import kind_of
from turnkit_web.line import Line
from turnkit_web.table import Table

MAX_LISTED_MOVES = 2_000
MAX_OBSERVATION_LENGTH = 80
TAG_LENGTH = 16

Json = dict[str, Any]


def view(
    table: Table, token: str, seat: int | None, at: int | None, *, is_whole: bool = False
) -> Json:
    """Return the view for the browser with this token. Its "tag" changes whenever the rest does.

    At a screen that several people share, `seat` says who is looking. `at` is the number of steps
    into the history, or None for the present. Even after the end of a hidden game, a seat is
    shown the others' cards only with `is_whole`.
    """
    with table.lock:
        own_seats = table.seats_of(token)
        if seat not in own_seats:
            seat = own_seats[0] if len(own_seats) == 1 else None
        turn = None if table.result else table.line.turn
        to_move = turn if turn in own_seats and not table.script else None

        wants_own_side = table.line.is_hidden and seat is not None and not is_whole
        is_secret = table.has_secrets() or wants_own_side
        if is_secret:
            history, frame = _one_seats_side(table, seat, at, is_to_move=to_move == seat)
        else:
            history, frame = _whole_match(table, at, is_to_move=to_move is not None)

        data = {
            "game": table.name,
            "options": table.plugins.options_of(table.game),
            "kind": kind_of(type(table.game)),
            "seats": _seats(table, token, own_seats),
            "isSecret": is_secret,
            "seat": seat if is_secret else None,
            "turn": to_move if is_secret else turn,  # Whose turn it is can be a secret too.
            "toMove": to_move,
            "history": history,
            "frame": frame,
            "result": _result(table, table.result, is_secret) if table.result else None,
            "isOver": bool(table.result),
            "problem": printable(table.problem),
            "canUndo": table.undo_point(token) is not None,
            "mayGetHelp": table.may_get_help(token),
            "isSolving": bool(table.script),
            "canPause": _can_pause(table, is_secret),
            "isPaused": table.is_paused,
            "pace": table.pace,
        }
    tag = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:TAG_LENGTH]
    return data | {"tag": tag}


def frame_of(artist: Artist, line: Line, at: int, *, with_moves: bool) -> Json:
    """Return the frame of the position after `at` moves of a line."""
    last_move = None
    if at > 0:
        last_move = (line.state_after(at - 1), line.plies[at - 1].move)
    picture = artist.position(line.state_after(at), last_move)
    return _frame(picture, list(line.moves()) if with_moves else [], at)


def _can_pause(table: Table, is_secret: bool) -> bool:
    if table.result:
        return False
    if any(occupant.is_bot for occupant in table.occupants):
        return True
    return table.is_automatic_turn() and not is_secret


def _result(table: Table, record: Record, is_secret: bool) -> str:
    """Return the sentence that says how the match ended."""
    if is_secret and record.forfeit is not None:  # The reason may name the player's cards.
        return f"p{record.forfeit + 1} forfeits."
    game = table.game
    if isinstance(game, Puzzle) and record.ending == "finished":
        count = len(record.moves)
        if game.is_solved(table.line.state):
            return "Solved in 1 move." if count == 1 else f"Solved in {count:,} moves."
    reason = printable(record.reason)
    payoffs = record.payoffs or ()
    if set(payoffs) <= {-1, 0, 1}:  # The reason has said who won, which is all there is to know.
        return reason
    listed = ", ".join(f"{payoff:g}" for payoff in payoffs)
    return f"{reason} Payoffs: {listed}."


def _seats(table: Table, token: str, own_seats: list[int]) -> list[Json]:
    return [
        {
            "name": printable(occupant.name),
            "isMine": seat in own_seats,
            "isBot": occupant.is_bot,
            "invitation": occupant.invitation if token == table.owner else "",
        }
        for seat, occupant in enumerate(table.occupants)
    ]


def _whole_match(table: Table, at: int | None, *, is_to_move: bool) -> tuple[list[Json], Json]:
    """Return the history with every move, and the frame at one step of it."""
    history = [{"seat": ply.seat, "name": ply.name} for ply in table.line.plies]
    at = _step_within(history, at)
    with_moves = is_to_move and at == len(history)
    return history, frame_of(table.artist, table.line, at, with_moves=with_moves)


def _one_seats_side(
    table: Table, seat: int | None, at: int | None, *, is_to_move: bool
) -> tuple[list[Json], Json | None]:
    """Return the history as one seat knows it, and the frame at one step of it.

    The seat's memory begins with what it saw at the start. Each later entry, which is something
    that the seat did or saw, is one step of the history.
    """
    if seat is None or table.line.memories is None:
        return [], None
    memory = table.line.memories.of(seat)
    own_moves = (ply.name for ply in table.line.plies if ply.seat == seat)
    history: list[Json] = []
    for kind, fact in memory[1:]:
        if kind == "did":
            history.append({"seat": seat, "name": next(own_moves)})
        else:
            observation = in_words(fact)[:MAX_OBSERVATION_LENGTH]
            history.append({"seat": None, "name": f"sees {observation}"})

    at = _step_within(history, at)
    if is_to_move and at == len(history):
        seen = table.line.seen()
    else:
        memory_then = memory[: at + 1]
        observations = [fact for kind, fact in memory_then if kind == "saw"]
        seen = Seen(seat, observations[-1], (), memory_then, ())  # There are no moves to offer.
    return history, _frame(table.artist.view(seen), list(seen.names), at)


def _step_within(history: list[Json], at: int | None) -> int:
    if at is None:
        return len(history)
    return max(0, min(at, len(history)))


def _frame(picture: Picture, move_names: list[str], at: int) -> Json:
    moves = []
    for name in sorted(move_names, key=_natural_order)[:MAX_LISTED_MOVES]:
        clicks = [spot._asdict() for spot in picture.clicks.get(name, ())]
        moves.append({"name": name, "clicks": clicks})
    return {
        "at": at,
        "svg": picture.svg if picture.is_drawn else None,
        "size": [picture.width, picture.height],
        "text": picture.text,
        "moves": moves,
    }


def _natural_order(name: str) -> str:
    """Return a sort key that puts "a9" before "a10", by padding each number with zeros."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
