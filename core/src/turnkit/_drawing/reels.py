"""Many pictures in little space, and a script that steps through them in any page."""

import html
import itertools
import json
import operator
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from turnkit._api.events import Record
from turnkit._api.game import seat_name
from turnkit._api.hidden import SAW, Memories, Seen
from turnkit._api.moves import follow
from turnkit._base.text import printable
from turnkit._drawing.artist import Artist, Picture, as_text

MAX_FRAMES = 1_000


class Reel:
    """Each element of the SVG is kept once, and a frame lists only how it ends differently."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._films: list[list[Any]] = []
        self.size = 0
        """About how many bytes `data` has."""

    def add(self, frames: Iterable[tuple[Picture, str]]) -> int:
        """The first 1,000 pictures, each with its caption, as one film. Returns its number."""
        film, before = [], list[int]()
        for picture, caption in itertools.islice(frames, MAX_FRAMES):
            self.size += sum(len(e) + 20 for e in picture.elements if e not in self._numbers)
            numbers = [self._numbers.setdefault(e, len(self._numbers)) for e in picture.elements]
            kept = sum(itertools.takewhile(bool, map(operator.eq, before, numbers)))
            film.append([picture.width, picture.height, kept, numbers[kept:], printable(caption)])
            self.size += 5 * (len(numbers) - kept) + len(caption) + 20
            before = numbers
        self._films.append(film)
        return len(self._films) - 1

    def add_match(self, artist: Artist, record: Record) -> int:
        return self.add(frames_of(artist, record))

    @property
    def data(self) -> str:
        """JSON that is safe inside a script element."""
        data = {"elements": list(self._numbers), "films": self._films}
        return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")

    @property
    def script(self) -> str:
        """Defines `showFilm(element, data, number)`."""
        return Path(__file__).with_name("reel.js").read_text(encoding="utf-8")


def frames_of(artist: Artist, record: Record) -> Iterator[tuple[Picture, str]]:
    """A picture and a caption for each position. A secret record has only its person's views."""
    if record.is_secret:
        yield from _secret_frames(artist, record)
        return
    game, total = artist._game, len(record.moves)
    ending = f" {record.reason}" if record.reason else ""
    yield artist.position(game.start()), "The start." + ending * (not total)
    for number, (before, move, after) in enumerate(follow(game, record.moves), 1):
        seat, name = game.turn(before), record.moves[number - 1]
        who = f"{seat_name(seat)} ({record.players[seat]}) plays" if seat >= 0 else "chance gives"
        caption = f"{number} of {total}: {who} {name}." + ending * (number == total)
        yield artist.position(after, (before, move)), caption


def _secret_frames(artist: Artist, record: Record) -> Iterator[tuple[Picture, str]]:
    if len(record.people) > 1:
        yield as_text("Not shown"), "Several people are in this match, and it is not over."
        return
    game, seat = artist._game, record.people[0]
    memories, own_names = Memories(game, game.start()), []
    for before, move, after in follow(game, record.moves):
        memories.add(game.turn(before), move, after)
        if game.turn(before) == seat:
            own_names.append(game.format_move(before, move))
    names, view = iter(own_names), None
    for kind, fact in memories.of(seat):
        if kind == SAW:
            view, caption = fact, f"What {seat_name(seat)} sees. The match is not over."
        else:
            caption = f"{seat_name(seat)} ({record.players[seat]}) plays {next(names)}."
        yield artist.view(Seen(seat, view, (), (), ())), caption


def stepper(frames: Iterable[tuple[Picture, str]]) -> str:
    """HTML for one film. Where scripts don't run, it shows the last picture."""
    kept, reel, name = list(itertools.islice(frames, MAX_FRAMES)), Reel(), os.urandom(6).hex()
    reel.add(kept)
    last, caption = kept[-1]
    call = f'showFilm(document.getElementById("film-{name}"), {reel.data}, 0);'
    still = f"{last._repr_html_()}<p>{html.escape(printable(caption))}</p>"
    return f'<div id="film-{name}">{still}</div><script>{{{reel.script}{call}}}</script>'
