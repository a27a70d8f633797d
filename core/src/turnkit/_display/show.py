"""`show`: a position or a result, for a notebook."""

import itertools
import sys
from collections.abc import Iterable
from typing import Any

import attrs

from turnkit._api.events import Record
from turnkit._api.game import CHANCE, Rules, seat_name
from turnkit._api.moves import follow, split_moves
from turnkit._base.errors import TurnkitError
from turnkit._base.html import escaped, html_table
from turnkit._base.text import count
from turnkit._drawing.artist import Artist
from turnkit._drawing.reels import MAX_FRAMES, frames_of, stepper
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins, session_of
from turnkit._match.records import game_of, with_people
from turnkit._solve.solutions import PuzzleSolution, Solution

_NOTHING: Any = object()


@attrs.frozen(repr=False)
class Shown:
    """A notebook displays this."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(
    thing: Any,
    moves: str | Iterable[str] = (),
    *,
    state: Any = _NOTHING,
    game: GameLike = None,
    plugins: Plugins | None = None,
) -> Shown:
    """A game's position after `moves`, or its `state`; or a record, a solution or a tree.

    Results show themselves, so they need this only for a record whose `game` must be named.
    """
    match thing:
        case Solution():
            return Shown(_solution(thing))
        case PuzzleSolution():
            return Shown(_puzzle_solution(thing, plugins or Plugins()))
        case Record():
            return Shown(_record(thing, game, plugins or Plugins()))
    if hasattr(thing, "_repr_html_") and not isinstance(thing, Rules | type):  # A plugin's result
        return Shown(thing._repr_html_())
    rules = (plugins := plugins or Plugins()).game(thing)
    last, after = None, rules.start()
    for before, move, after in follow(rules, split_moves(rules, moves)):  # noqa: B007
        last = before, move
    artist = Artist(rules, plugins)
    picture = artist.position(after, last) if state is _NOTHING else artist.position(state)
    return Shown(picture._repr_html_())


def _record(record: Record, game: GameLike, plugins: Plugins) -> str:
    """A game that the notebook defines is found by its name. One in a file is never run."""
    seats = ", ".join(f"{seat_name(seat)} is {name}" for seat, name in enumerate(record.players))
    own = getattr(sys.modules.get("__main__"), record.game, None)
    is_named = game is not None
    try:
        if game is None and isinstance(own, type) and issubclass(own, Rules):
            game = own
        if game is None:
            game = game_of(record, plugins)
        elif not isinstance(game, Rules):
            game = session_of(plugins).loader.game(game, record.options, stored=True)
        record = with_people(record, game, plugins)
        film = stepper(frames_of(Artist(game, plugins), record))
        return f"<p>{escaped(record.game)}: {escaped(seats)}</p>{film}"
    except TurnkitError:
        if is_named:
            raise
    caption = (
        f"{record.game}: {seats}. {record.reason} For pictures: turnkit.show(record, game=...)"
    )
    return html_table(caption, ["", "Move"], enumerate(() if record.is_secret else record.moves, 1))


def _solution(found: Solution) -> str:
    who = seat_name(0 if found.turn == CHANCE else found.turn)
    verdict = f"A {found.result} for {who}" if found.result else f"The expected payoff for {who}"
    line = f" Best play: {' '.join(found.line)}" if found.line else ""
    best = found.best_moves or ()
    rows = ([m.name, f"{m.value:.6g}", m.plies, "best" * (m.name in best)] for m in found.moves)
    value = "" if found.result and found.value in (-1, 0, 1) else f": {found.value:.6g}"
    return html_table(f"{verdict}{value}.{line}", ["Move", "Value", "Plies", ""], rows)


def _puzzle_solution(found: PuzzleSolution, plugins: Plugins) -> str:
    if found.length is None or not found._start:
        return f"<p>{'Solved' if found.solvable else 'This puzzle has no solution'}.</p>"
    steps = list(itertools.islice(found.steps, MAX_FRAMES - 1))
    object.__setattr__(found, "steps", itertools.chain(steps, found.steps))  # It is read only once.
    puzzle, start = found._start
    artist, total = Artist(puzzle, plugins), found.length
    frames = [
        (artist.position(s), f"{n} of {total}: {name}") for n, (name, s) in enumerate(steps, 1)
    ]
    headline = f"Solved in {count(total, 'move')}, by {found.method}."
    return f"<p>{escaped(headline)}</p>{stepper([(artist.position(start), 'The start.'), *frames])}"
