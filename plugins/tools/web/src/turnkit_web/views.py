"""Views: what one browser is told about a match, as JSON data.

In a hidden game, a view is made only from what one seat has seen and done.
"""

import hashlib
import json
from typing import Any, NamedTuple

from turnkit.toolkit import Voice, options_of, printable, seen_after
from turnkit_web.catalogue import kind_of
from turnkit_web.fields import as_text
from turnkit_web.frames import position_frame, view_frame
from turnkit_web.line import Line
from turnkit_web.table import Table
from turnkit_web.wording import Teller, side_of

TAG_LENGTH = 16

Json = dict[str, Any]


class Gaze(NamedTuple):
    """What a browser wants to look at."""

    seat: int | None = None
    """In a hidden game at a screen that several people share, the seat that is looking."""
    at: int | None = None
    """The number of steps into the history, or None for the present."""
    is_whole: bool = False
    """After the end of a hidden game, whether to show the others' cards."""


def view(table: Table, token: str, gaze: Gaze) -> Json:
    """Return the view for the browser with this token. Its "tag" changes whenever the rest does."""
    with table.lock:
        own_seats = table.seats_of(token)
        seat = own_seats[0] if len(own_seats) == 1 else None
        if table.line.is_hidden and gaze.seat in own_seats:
            seat = gaze.seat
        to_move = next((each for each in table.choosers() if each in own_seats), None)
        wants_own_side = table.line.is_hidden and seat is not None and not gaze.is_whole
        is_secret = table.has_secrets() or wants_own_side
        teller = Teller(table, own_seats, you=seat)

        history: list[Json] = []
        frame = None
        if not is_secret:
            history, frame = _whole_match(table, teller, gaze.at, to_move is not None)
        elif seat is not None and to_move in (seat, None):  # Otherwise the screen changes hands.
            history, frame = _one_seats_side(table, teller, seat, gaze.at, to_move == seat)

        data = {
            "seats": _seats(table, token, teller, [to_move] if is_secret else table.choosers()),
            "introduction": teller.introduction(),
            "isSecret": is_secret,
            "seat": seat,
            "toMove": to_move,
            "step": table.step_of(token),
            "history": history,
            "frame": frame,
            **_about_game(table),
            **_how_it_stands(table, teller, to_move, frame, is_secret),
            **_what_may_be_done(table, token, is_secret),
        }
    tag = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:TAG_LENGTH]
    return data | {"tag": tag}


def trial_view(table: Table, line: Line, at: int) -> Json:
    """Return the view of a line that is only being tried, after `at` of its moves."""
    sides = Voice([side_of(table.narrator, seat) for seat in range(table.game.seats)])
    history = [
        {"name": ply.name, "text": printable(sentence.told(sides))}
        for ply, sentence in zip(line.plies, line.sentences(table.narrator), strict=True)
    ]
    shown = Line(table.game, line.names[:at])
    movers = shown.choosers()
    if shown.turn is None:
        reason = table.narrator.outcome(shown.state).told(sides)
        prompt = f"The game ends here. {reason}"
    elif table.game.seats == 1 and movers:
        prompt = "Try a move."
    else:
        prompt = f"Try a move for {sides.names[movers[0]] if movers else 'chance'}."
    return {
        "history": history,
        "frame": position_frame(table, shown, len(shown.plies), with_moves=True),
        "prompt": printable(prompt),
        "hasValues": bool(movers),
    }


def _about_game(table: Table) -> Json:
    values = table.sheet.options
    options = [
        {"label": each.flag, "value": as_text(values[each.argument]), "help": each.help}
        for each in options_of(type(table.game))
        if values.get(each.argument) is not None
    ]
    return {
        "game": table.sheet.game,
        "kind": kind_of(type(table.game)),
        "rules": table.narrator.rules(),
        "options": options,
    }


def _how_it_stands(
    table: Table, teller: Teller, to_move: int | None, frame: Json | None, is_secret: bool
) -> Json:
    if table.result:
        prompt, why = teller.headline(table.result), teller.why(table.result, is_secret)
    else:
        prompt, why = teller.prompt(to_move, has_chosen=bool(frame and frame["chosen"])), ""
    return {
        "isOver": bool(table.result),
        "isSolved": table.is_solved_puzzle(),
        "prompt": printable(prompt),
        "why": printable(why),
    }


def _what_may_be_done(table: Table, token: str, is_secret: bool) -> Json:
    has_automatic_moves = bool(table.bots) or (table.is_automatic_turn() and not is_secret)
    return {
        "canUndo": table.undo_point(token) is not None,
        "mayGetHelp": table.may_get_help(token),
        "isSolving": bool(table.script),
        "canPause": has_automatic_moves and not table.result,
        "isPaused": table.sheet.is_paused or bool(table.problem),
        "pace": table.sheet.pace,
        "canPlayAgain": table.can_play_again(),
        "hasRematch": bool(table.sheet.rematch) and not table.has_everyone(token),
    }


def _seats(table: Table, token: str, teller: Teller, choosers: list[Any]) -> list[Json]:
    return [
        {
            "side": printable(side_of(table.narrator, seat)),
            "who": printable(teller.occupant(seat)),
            "isMine": occupant.token == token,
            "isBot": occupant.is_bot,
            "isToMove": seat in choosers,
            "invitation": occupant.invitation if token == table.sheet.host else "",
        }
        for seat, occupant in enumerate(table.sheet.occupants)
    ]


def _whole_match(
    table: Table, teller: Teller, at: int | None, is_to_move: bool
) -> tuple[list[Json], Json]:
    """Return the history with every move, and the frame at one step of it."""
    line = table.line
    history = [
        {"name": ply.name, "text": printable(text)}
        for ply, text in zip(line.plies, teller.history(), strict=True)
    ]
    at = _step_within(history, at)
    with_moves = is_to_move and at == len(history)
    return history, position_frame(table, line, at, with_moves=with_moves)


def _one_seats_side(
    table: Table, teller: Teller, seat: int, at: int | None, is_to_move: bool
) -> tuple[list[Json], Json]:
    """Return the history as one seat knows it, and the frame at one step of it.

    During a simultaneous move, a seat is shown the position in which it chooses, with its choice.
    """
    line = table.line
    assert line.memories
    seen = None
    if (line.round and seat in line.round.seen and not table.result) or is_to_move:
        seen = line.seen(seat)
    memory = seen.memory if seen else line.memories.of(seat)
    own_plies = [ply for ply in line.plies if ply.seat == seat]
    episodes = table.narrator.story(seat, memory, [ply.name for ply in own_plies])
    sentences = [episode.sentence for episode in episodes]
    chosen = None
    if seen and not is_to_move:
        chosen = table.sheet.held_moves.get(str(seat)) or own_plies[-1].name
        move = seen.moves[seen.names.index(chosen)]
        sentences.append(table.narrator.choice(seat, seen.view, move, chosen))
    history = [{"text": printable(sentence.told(teller.voice))} for sentence in sentences]

    at = _step_within(history, at)
    if at < len(history):
        length = episodes[at - 1].memory_length if at > 0 else 1
        return history, view_frame(table, seen_after(seat, memory[:length]), at)
    return history, view_frame(table, seen or seen_after(seat, memory), at, chosen)


def _step_within(history: list[Json], at: int | None) -> int:
    if at is None:
        return len(history)
    return max(0, min(at, len(history)))
