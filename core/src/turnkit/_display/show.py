"""`show`: turns a position or a result into HTML, for a notebook."""

import itertools
import sys
from collections.abc import Iterable
from typing import Any

import attrs

from turnkit._api.events import Record
from turnkit._api.game import CHANCE, Game, Rules, seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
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

_NO_STATE: Any = object()
"""Says that no state was given. `None` can't, because a game may use it as a state."""


@attrs.frozen(repr=False)
class Shown:
    """A piece of HTML, which a notebook displays when it is a cell's value."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(
    thing: Any,
    moves: str | Iterable[str] = (),
    *,
    state: Any = _NO_STATE,
    game: GameLike = None,
    plugins: Plugins | None = None,
) -> Shown:
    """Return a picture of a game's position after `moves`, or of its `state`; or of a result.

    A result, such as a record or a solution, shows itself in a notebook. It needs this function
    only if it is a record whose `game` must be named.
    """
    if isinstance(thing, Solution):
        return Shown(_solution_html(thing))
    if isinstance(thing, PuzzleSolution):
        return Shown(_puzzle_solution_html(thing, plugins or Plugins()))
    if isinstance(thing, Record):
        return Shown(_record_html(thing, game, plugins or Plugins()))
    is_a_plugins_result = hasattr(thing, "_repr_html_") and not isinstance(thing, Rules | type)
    if is_a_plugins_result:
        return Shown(thing._repr_html_())
    plugins = plugins or Plugins()
    return Shown(_position_html(plugins.game(thing), moves, state, plugins))


def _position_html(game: AnyGame, moves: str | Iterable[str], state: Any, plugins: Plugins) -> str:
    """Return the picture of `state`, or else of the position after `moves` with the last marked."""
    reached = game.start()
    last_step = None
    for before, move, after in follow(game, split_moves(game, moves)):
        last_step = (before, move)
        reached = after
    artist = Artist(game, plugins)
    picture = artist.position(reached, last_step) if state is _NO_STATE else artist.position(state)
    return picture._repr_html_()


def _record_html(record: Record, named_game: GameLike, plugins: Plugins) -> str:
    """Return a match as pictures to step through, or as a list of moves if its game is unknown."""
    seats = ", ".join(f"{seat_name(seat)} is {name}" for seat, name in enumerate(record.players))
    try:
        game = _game_for(record, named_game, plugins)
        record = with_people(record, game, plugins)
        pictures = stepper(frames_of(Artist(game, plugins), record))
        return f"<p>{escaped(record.game)}: {escaped(seats)}</p>{pictures}"
    except TurnkitError:
        if named_game is not None:
            raise

    advice = "For pictures: turnkit.show(record, game=...)"
    caption = f"{record.game}: {seats}. {record.reason} {advice}"
    moves = () if record.is_secret else record.moves
    return html_table(caption, ["", "Move"], enumerate(moves, start=1))


def _game_for(record: Record, game: GameLike, plugins: Plugins) -> AnyGame:
    """Return the game that the user named, or else the record's own, with the record's options.

    A game that the notebook defines is found by its name. A game in a file is never run unasked.
    """
    if game is None:
        in_notebook = getattr(sys.modules.get("__main__"), record.game, None)
        if not (isinstance(in_notebook, type) and issubclass(in_notebook, Rules)):
            return game_of(record, plugins)
        game = in_notebook
    if isinstance(game, Game | HiddenGame):
        return game
    return session_of(plugins).loader.game(game, record.options, stored=True)


def _solution_html(solution: Solution) -> str:
    """Return a solution's verdict and its line of best play, above a table of its moves."""
    seat = seat_name(0 if solution.turn == CHANCE else solution.turn)
    if solution.result is None:
        caption = f"The expected payoff for {seat}: {solution.value:.6g}."
    elif solution.value in (-1, 0, 1):
        caption = f"A {solution.result} for {seat}."
    else:
        caption = f"A {solution.result} for {seat}: {solution.value:.6g}."
    if solution.line:
        caption += f" Best play: {' '.join(solution.line)}"

    best_moves = solution.best_moves or ()
    rows = (
        [move.name, f"{move.value:.6g}", move.plies, "best" if move.name in best_moves else ""]
        for move in solution.moves
    )
    return html_table(caption, ["Move", "Value", "Plies", ""], rows)


def _puzzle_solution_html(solution: PuzzleSolution, plugins: Plugins) -> str:
    """Return a puzzle's solution as pictures to step through."""
    if solution.length is None or not solution._start:
        verdict = "Solved" if solution.solvable else "This puzzle has no solution"
        return f"<p>{verdict}.</p>"

    steps = list(itertools.islice(solution.steps, MAX_FRAMES))
    # `steps` can be read only once, so put back those that were read. The class is frozen.
    object.__setattr__(solution, "steps", itertools.chain(steps, solution.steps))

    puzzle, start = solution._start
    artist = Artist(puzzle, plugins)
    frames = [(artist.position(start), "The start.")]
    for number, (name, state) in enumerate(steps, start=1):
        frames.append((artist.position(state), f"{number} of {solution.length}: {name}"))
    headline = f"Solved in {count(solution.length, 'move')}, by {solution.method}."
    return f"<p>{escaped(headline)}</p>{stepper(frames)}"
