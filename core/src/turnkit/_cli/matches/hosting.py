"""`engine play`, `engine replay` and `engine resume`."""

import contextlib
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkit._api.commands import command_for
from turnkit._api.events import Ended, Event, Moved, Record, Started
from turnkit._api.game import Game, seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._base.errors import RuleError, TurnkitError, unknown
from turnkit._base.text import command_line, count, shorten
from turnkit._cli.flags import Json, Moves
from turnkit._cli.matches import asking
from turnkit._cli.matches.commentary import Commentary
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match import controller, records
from turnkit._match.saving import Saver
from turnkit._match.seating import is_file, runs_files

_STATUS = {"finished": 0, "forfeit": 0, "unfinished": 1, "limit": 3, "interrupted": 130}

File = Annotated[Path, typer.Argument(metavar="FILE", help="A saved match.")]
MaxMoves = Annotated[int, typer.Option(min=0, metavar="N", help="Stop after this many moves.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let --save replace a file.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show the moves that bots weighed.")]
Rules = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="The rules to use; needed if they are in a file."),
]


@command_for("players")
def play(
    plugins: Plugins,
    terminal: Terminal,
    game: AnyGame | None = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a match.")] = None,
    moves: Moves = "",
    max_moves: MaxMoves = controller.MAX_MOVES,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep a record.")] = None,
    overwrite: Overwrite = False,
    verbose: Verbose = False,
    json: Json = False,
    **seats: str | None,
) -> int:
    """Play a match. It asks for whatever you leave out."""
    saver = Saver(save, overwrite=overwrite) if save else None
    if game is None:
        if not asking.can_ask():
            needed = " and ".join(["a GAME", *(f"--{k}" for k, v in seats.items() if v is None)])
            raise TurnkitError(
                f"Missing {needed}: engine play GAME --p1 PLAYER --p2 PLAYER. "
                "'engine list' shows the choices."
            )
        game = asking.ask_game(plugins, terminal)
    players = _given(game, seats)
    if missing := [seat for seat in range(game.seats) if seat not in players]:
        if not asking.can_ask():
            flags = " and ".join(f"--{seat_name(seat)}" for seat in missing)
            names = ", ".join(entry.name for entry in plugins.entries("player")) or "none installed"
            raise TurnkitError(f"Missing {flags}. Name a player for each seat ({names}).")
        players |= asking.ask_players(plugins, terminal, missing)
    specs = [players[seat] for seat in range(game.seats)]
    return _run(game, specs, plugins, terminal, saver, json, seed, moves, max_moves, verbose)


@command_for("players")
def replay(
    file: File,
    plugins: Plugins,
    terminal: Terminal,
    rules: Rules = None,
    seat: Annotated[
        str | None, typer.Option("--seat", metavar="SEAT", help="Show only what p1, or p2, saw.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter before each move.")] = False,
    pace: Annotated[
        float, typer.Option(min=0, max=3600, metavar="SECONDS", help="Wait before each move.")
    ] = 0,
    json: Json = False,
) -> None:
    """Show a saved match, checking each move against the rules."""
    record = records.read_record(file)
    game = records.game_of(record, plugins, rules)
    record = records.with_people(record, game, plugins)
    viewers = _viewers(record, None if seat is None else _seat_called(seat, game))
    if len(viewers) > 1:
        flags = " or ".join(f"--seat {seat_name(viewer)}" for viewer in viewers)
        terminal.say(
            f"Several people are in this unfinished match. For your own view, add {flags}."
        )
    own = _seat_commentary(game, terminal, viewers, [])
    if own:
        own.is_quiet = json
    show = own or ((lambda event: None) if json else Commentary(terminal))
    for event in records.replay(record, game):
        if isinstance(event, Moved) and not json and (not own or own.would_show(event)):
            sys.stdout.flush()
            time.sleep(pace)
            if step and _wants_to_stop():
                return
        show(event)
        if json and isinstance(event, Ended):
            terminal.json(own.as_json(event.record) if own else event.record.to_json())


def _viewers(record: Record, wanted: int | None) -> list[int]:
    """The seats whose views a replay may show. With none, it shows everything."""
    if not record.is_secret:
        return [] if wanted is None else [wanted]
    if wanted is None:
        return list(record.people)
    if wanted not in record.people:
        raise TurnkitError(
            f"This match is not over, so what {seat_name(wanted)} saw is still secret. "
            "Finish it first, with engine resume."
        )
    return [wanted]


def _wants_to_stop() -> bool:
    """Once the input has ended, the rest is shown without waiting."""
    with contextlib.suppress(EOFError):
        prompt = "Enter for the next move, or q: " if sys.stdin.isatty() else ""
        return input(prompt).strip().lower() in ("q", "quit")
    return False


def _seat_called(text: str, game: Game[Any, Any]) -> int:
    names = [seat_name(seat) for seat in range(game.seats)]
    if (name := f"p{text.lower().removeprefix('p')}") not in names:
        raise unknown("seat", text, names)
    return names.index(name)


def _seat_commentary(game: object, terminal: Terminal, seats: list[int], people: list[int]) -> Any:
    """None where the screen may show everything."""
    if not (seats and isinstance(game, HiddenGame)):
        return None
    from turnkit._cli.matches.seat_commentary import SeatCommentary

    return SeatCommentary(terminal, seats, people)


@command_for("players")
def resume(
    file: File,
    plugins: Plugins,
    terminal: Terminal,
    rules: Rules = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Use another seed.")] = None,
    max_moves: MaxMoves = controller.MAX_MOVES,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here instead of to FILE.")
    ] = None,
    overwrite: Overwrite = False,
    verbose: Verbose = False,
    json: Json = False,
    **seats: str | None,
) -> int:
    """Go on with a saved match, with the same players or others."""
    is_same = save is None or os.path.realpath(save) == os.path.realpath(file)
    saver = None
    if is_same and file.is_file():  # Before reading it, so that no move can come in between.
        saver = Saver(save or file, overwrite=True)
        saver._claim()
    record = records.read_record(file)
    game = records.game_of(record, plugins, rules)
    record = records.with_people(record, game, plugins)
    for event in records.replay(record, game):
        record = event.record if isinstance(event, Ended) else record
    # A forfeit in a hidden game has shown the people all the cards.
    may_go_on = record.forfeit is not None and save is not None and not record.people
    if record.payoffs is not None and not may_go_on:
        terminal.say(f"This match is already over. {record.reason}")
        if json:
            terminal.json(record.to_json())
        return 0
    players = _given(game, seats)
    for seat, spec in enumerate(record.players):
        if seat not in players and runs_files(spec, plugins):
            raise TurnkitError(
                f"{seat_name(seat)} needs a file, and opening a record never runs a file by "
                f"itself. If you trust it, name it: "
                + command_line([f"--{seat_name(seat)}", shorten(spec, 200)])
            )
    specs = [players.get(seat, spec) for seat, spec in enumerate(record.players)]
    saver = saver or Saver(save or file, overwrite=overwrite)
    seed = record.seed if seed is None else seed
    return _run(
        game,
        specs,
        plugins,
        terminal,
        saver,
        json,
        seed,
        record.moves,
        max_moves,
        verbose,
        record.people,
    )


def _given(game: Game[Any, Any], seats: dict[str, str | None]) -> dict[int, str]:
    players = {int(flag[1:]) - 1: spec for flag, spec in seats.items() if spec is not None}
    if extra := [f"--{seat_name(seat)}" for seat in sorted(players) if seat >= game.seats]:
        raise TurnkitError(f"The game has {count(game.seats, 'seat')}. Leave out {extra[0]}.")
    return players


def _run(
    game: Game[Any, Any],
    specs: list[str],
    plugins: Plugins,
    terminal: Terminal,
    saver: Saver | None,
    json: bool,
    seed: int | None,
    moves: str | Iterable[str],
    max_moves: int,
    verbose: bool,
    earlier_people: Sequence[int] = (),
) -> int:
    """`earlier_people` are the seats that people have played, in a hidden match that is resumed."""
    waiting = contextlib.ExitStack()

    def watch(event: Event) -> None:
        waiting.close()
        if saver:
            saver(event)
        if not unwatched or isinstance(event, Started):
            show(event)
        if isinstance(event, Ended):
            if saver and event.record.payoffs is None:
                terminal.say(f"To go on: {_resuming(str(saver._shown), event.record, plugins)}")
            if json:
                is_secret = own and event.record.payoffs is None
                terminal.json(own.as_json(event.record) if is_secret else event.record.to_json())
        elif (
            not own
            and game.outcome(event.state) is None
            and (seat := game.turn(event.state)) in silent
        ):
            waiting.enter_context(terminal.progress(f"{seat_name(seat)} is thinking"))

    match = controller.Match(
        game,
        specs,
        seed=seed,
        moves=moves,
        max_moves=max_moves,
        plugins=plugins,
        watch=watch,
        verbose=verbose,
    )
    people = [seat for seat, player in enumerate(match.players) if player.interactive]
    # A bot from a file may print, and a progress bar would be drawn across that.
    silent = [
        s for s, spec in enumerate(specs) if s not in people and not runs_files(spec, plugins)
    ]
    unwatched = json and not (people or verbose)
    if set(people) - set(earlier_people) and set(earlier_people) - set(people):
        match.close()
        raise TurnkitError(
            "In a hidden match, a person who changed seats would know both hands. Keep your seat."
        )
    match._add_people(earlier_people)
    own = _seat_commentary(game, terminal, people or list(earlier_people), people)
    show = own or Commentary(terminal, range(game.seats) if unwatched else people)
    with waiting, match, _keeping_secrets() if own else contextlib.nullcontext():
        hidden = any(runs_files(spec, plugins) for spec in specs)
        waiting.enter_context(terminal.progress("getting the players ready", hidden=hidden))
        record = match.run()
    if record.cause and not own:
        terminal.debug(record.cause.traceback)
    if unwatched and record.ending != "finished":
        terminal.say(record.reason)
    return _STATUS[record.ending]


def _resuming(path: str, record: Record, plugins: Plugins) -> str:
    """A record never runs a file, so the command names each again."""
    flags = ["--game", record.game] if is_file(record.game) else []
    for seat, spec in enumerate(record.players):
        flags += [f"--{seat_name(seat)}", spec] if runs_files(spec, plugins) else []
    return command_line(["engine", "resume", path, *flags])


@contextlib.contextmanager
def _keeping_secrets() -> Iterator[None]:
    """An error in the rules may show the whole state."""
    try:
        yield
    except Exception as error:
        is_ours = isinstance(error, TurnkitError) and not isinstance(error, RuleError)
        if is_ours or isinstance(error, OSError):
            raise
        raise RuleError(
            f"The rules failed ({type(error).__name__}). 'engine check' shows where, and --debug "
            "shows this error, with whatever it gives away."
        ) from error
