"""What one browser is told of a match. In a hidden game, it is made from one seat's memory."""

import hashlib
import json
import re
from typing import Any

from turnkit import CHANCE, Puzzle, Seen
from turnkit.drawing import Artist, Picture
from turnkit.toolkit import in_words, printable
from turnkit_web.catalogue import kind_of
from turnkit_web.line import Line
from turnkit_web.table import Forbidden, Table

MAX_LISTED = 2_000
Json = dict[str, Any]


def view(
    table: Table, token: str, seat: int | None, at: int | None, *, is_whole: bool = False
) -> Json:
    """`seat` says whose turn it is at a shared screen. `at` is a place in the history.

    Even after the end, a seat is shown the others' cards only if it asks for the whole.
    """
    with table.lock:
        mine, turn = table.seats_of(token), None if table.result else table.line.turn
        if seat not in mine:
            seat = mine[0] if len(mine) == 1 else None
        is_secret = not may_see_all(table) or bool(
            table.line.memories and seat is not None and not is_whole
        )
        to_move = turn if turn in mine and not table.script else None
        if is_secret:
            history, frame = _seats_side(table, seat, at, is_to_move=to_move == seat)
        else:
            history, frame = _whole(table, at, is_to_move=to_move is not None)
        is_automatic = (
            turn is not None
            and to_move is None
            and (turn == CHANCE or bool(table.script) or table.occupants[turn].bot is not None)
        )
        data = {
            "game": table.name,
            "options": table.plugins.options_of(table.game),
            "kind": kind_of(type(table.game)),
            "seats": _seats(table, token, mine),
            "isSecret": is_secret,
            "seat": seat if is_secret else None,
            "turn": to_move if is_secret else turn,
            "toMove": to_move,
            "history": history,
            "frame": frame,
            "result": table.result and _result(table, is_secret),
            "isOver": bool(table.result),
            "problem": printable(table.problem),
            "canUndo": table.undo_point(token) is not None,
            "mayGetHelp": table.may_get_help(token),
            "isSolving": bool(table.script),
            "canPause": not table.result and ((is_automatic and not is_secret) or _has_bots(table)),
            "isPaused": table.is_paused,
            "pace": table.pace,
        }
    return data | {"tag": hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]}


def may_see_all(table: Table) -> bool:
    """When nothing is hidden, when the match is over, and when only bots play."""
    return (
        not table.line.memories
        or bool(table.result)
        or all(s.bot is not None for s in table.occupants)
    )


def _has_bots(table: Table) -> bool:
    return any(occupant.bot is not None for occupant in table.occupants)


def _result(table: Table, is_secret: bool) -> str:
    assert table.result
    if is_secret and table.result.forfeit is not None:  # The reason may name its cards.
        return f"p{table.result.forfeit + 1} forfeits."
    if isinstance(table.game, Puzzle) and table.result.ending == "finished":
        moves = len(table.result.moves)
        if table.game.is_solved(table.line.state):
            return f"Solved in {moves:,} move{'s' * (moves != 1)}."
    payoffs = table.result.payoffs or ()
    scores = (
        "" if set(payoffs) <= {-1, 0, 1} else f" Payoffs: {', '.join(f'{p:g}' for p in payoffs)}."
    )
    return printable(table.result.reason) + scores


def _seats(table: Table, token: str, mine: list[int]) -> list[Json]:
    return [
        {
            "name": printable(occupant.name),
            "isMine": seat in mine,
            "isBot": occupant.bot is not None,
            "invitation": occupant.invitation if token == table.owner else "",
        }
        for seat, occupant in enumerate(table.occupants)
    ]


def _whole(table: Table, at: int | None, *, is_to_move: bool) -> tuple[list[Json], Json]:
    plies = table.line.plies
    at = len(plies) if at is None else max(0, min(at, len(plies)))
    history = [{"seat": ply.seat, "name": ply.name} for ply in plies]
    return history, frame_of(table.artist, table.line, at, is_open=is_to_move and at == len(plies))


def frame_of(artist: Artist, line: Line, at: int, *, is_open: bool) -> Json:
    last = (line.state_after(at - 1), line.plies[at - 1].move) if at else None
    picture = artist.position(line.state_after(at), last)
    return _frame(picture, list(line.moves()) if is_open else [], at)


def _seats_side(
    table: Table, seat: int | None, at: int | None, *, is_to_move: bool
) -> tuple[list[Json], Json | None]:
    """Each entry of the memory is one step of the history."""
    if seat is None or table.line.memories is None:
        return [], None
    memory, names = (
        table.line.memories.of(seat),
        (p.name for p in table.line.plies if p.seat == seat),
    )
    history = [
        {"seat": seat, "name": next(names)}
        if kind == "did"
        else {"seat": None, "name": f"sees {in_words(fact)[:80]}"}
        for kind, fact in memory[1:]
    ]
    at = len(history) if at is None else max(0, min(at, len(history)))
    if is_to_move and at == len(history):
        seen = table.line.seen()
    else:
        latest = next(fact for kind, fact in reversed(memory[: at + 1]) if kind == "saw")
        seen = Seen(seat, latest, (), memory[: at + 1], ())
    return history, _frame(table.artist.view(seen), list(seen.names), at)


def _frame(picture: Picture, names: list[str], at: int) -> Json:
    names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    return {
        "at": at,
        "svg": picture.svg if picture.is_drawn else None,
        "size": [picture.width, picture.height],
        "text": picture.text,
        "moves": [
            {"name": name, "clicks": [spot._asdict() for spot in picture.clicks.get(name, ())]}
            for name in names[:MAX_LISTED]
        ],
    }


def tried(table: Table, token: str, names: list[str]) -> Line:
    """A line that is only being looked at."""
    table.seats_of(token)
    if not may_see_all(table):
        raise Forbidden("Other lines can be tried once the match is over.")
    return Line(table.game, names)
