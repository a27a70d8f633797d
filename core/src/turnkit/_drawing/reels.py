"""Many pictures in little space, and a script that steps through them in any page.

A *frame* is a picture with its caption, a *film* is the frames of one match or solution, and a
*reel* holds many films. reel.js unpacks what `Reel` packs.
"""

import html
import itertools
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from turnkit._api.events import Record
from turnkit._api.game import seat_name
from turnkit._api.hidden import HiddenGame, Memories, seen_after
from turnkit._api.moves import follow
from turnkit._base.text import printable
from turnkit._drawing.artist import Artist, Picture, as_text
from turnkit._narration.credits import voice_of

MAX_FRAMES = 5_000
"""The most pictures in one film. The last one says so, if the match goes on after it."""

# Estimates for `Reel.size`, in bytes of JSON.
_ENTRY_OVERHEAD = 20
_NUMBER_SIZE = 5

Frame = tuple[Picture, str]


class _PackedFrame(NamedTuple):
    """A frame whose SVG elements are replaced by their numbers. In JSON it is a list."""

    width: float
    height: float
    kept: int
    """How many of its first elements are those of the frame before."""
    added: list[int]
    """The numbers of its other elements."""
    caption: str


class Reel:
    """Films, packed to be small.

    Each SVG element is stored once. A frame lists only how it ends differently from the last one.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        """Each element's number."""
        self._films: list[list[_PackedFrame]] = []
        self.size = 0
        """About how many bytes `data` has."""

    def add(self, frames: Iterable[Frame]) -> int:
        """Add some pictures, each with its caption, as one film. Return its number."""
        film = []
        previous: list[int] = []
        for picture, caption in _first_frames(frames):
            numbers = [self._number_of(element) for element in picture.elements]
            kept = _common_prefix_length(previous, numbers)
            added = numbers[kept:]
            film.append(
                _PackedFrame(picture.width, picture.height, kept, added, printable(caption))
            )
            self.size += _NUMBER_SIZE * len(added) + len(caption) + _ENTRY_OVERHEAD
            previous = numbers
        self._films.append(film)
        return len(self._films) - 1

    def add_match(self, artist: Artist, record: Record) -> int:
        """Add the film of a match. Return its number."""
        return self.add(frames_of(artist, record))

    @property
    def data(self) -> str:
        """The reel as JSON that is safe inside a script element."""
        data = {"elements": list(self._numbers), "films": self._films}
        # Only a `<` could end the script element early.
        return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")

    @property
    def script(self) -> str:
        """The JavaScript that defines `showFilm(element, data, number)`."""
        return Path(__file__).with_name("reel.js").read_text(encoding="utf-8")

    def _number_of(self, element: str) -> int:
        """Return an element's number. A new element is stored, and gets the next number."""
        if element not in self._numbers:
            self._numbers[element] = len(self._numbers)
            self.size += len(element) + _ENTRY_OVERHEAD
        return self._numbers[element]


def _first_frames(frames: Iterable[Frame]) -> list[Frame]:
    """Return as many frames as a film holds. If there are more, the last caption says so."""
    first = list(itertools.islice(frames, MAX_FRAMES + 1))
    if len(first) > MAX_FRAMES:
        del first[MAX_FRAMES:]
        picture, caption = first[-1]
        first[-1] = (picture, f"{caption} The pictures end here. 'engine replay' shows the rest.")
    return first


def _common_prefix_length(one: list[int], other: list[int]) -> int:
    """Return how many first items two lists share."""
    length = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            break
        length += 1
    return length


def frames_of(artist: Artist, record: Record) -> Iterator[Frame]:
    """Return a frame for each position of a match. A secret record has only its person's views."""
    if record.is_secret:
        return _secret_frames(artist, record)
    return _open_frames(artist, record)


def _open_frames(artist: Artist, record: Record) -> Iterator[Frame]:
    """Yield the start, and the position after each move."""
    game, narrator = artist._game, artist._narrator
    total = len(record.moves)

    def with_ending(caption: str, moves_made: int, state: Any) -> str:
        if moves_made < total:
            return caption
        why = narrator.outcome(state).told(voice_of(record)) if record.ending == "finished" else ""
        return " ".join(words for words in (caption, why, record.reason) if words)

    yield artist.position(game.start()), with_ending("The start.", 0, game.start())
    for number, (before, move, after) in enumerate(follow(game, record.moves), start=1):
        action = narrator.move(before, move).told(voice_of(record, number))
        caption = with_ending(f"{number} of {total}: {action}", number, after)
        yield artist.position(after, (before, move)), caption


def _secret_frames(artist: Artist, record: Record) -> Iterator[Frame]:
    """Yield what the one person in an unfinished hidden match has seen and done."""
    if len(record.people) > 1:
        yield as_text("Not shown"), "Several people are in this match, and it is not over."
        return
    game = artist._game
    assert isinstance(game, HiddenGame)
    seat = record.people[0]
    memories = Memories(game, game.start())
    own_moves = []
    for before, move, after in follow(game, record.moves):
        mover = game.turn(before)
        memories.add(mover, move, after)
        if mover == seat:
            own_moves.append(game.format_move(before, move))

    memory = memories.of(seat)
    opening = f"What {seat_name(seat)} sees. The match is not over."
    yield artist.view(seen_after(seat, memory[:1])), opening
    for sentence, length in artist._narrator.story(seat, memory, own_moves):
        yield artist.view(seen_after(seat, memory[:length])), sentence.told(voice_of(record))


def stepper(frames: Iterable[Frame]) -> str:
    """Return HTML that steps through one film. Where scripts don't run, it shows the last frame."""
    film = _first_frames(frames)
    reel = Reel()
    reel.add(film)
    last_picture, last_caption = film[-1]
    still = f"{last_picture._repr_html_()}<p>{html.escape(printable(last_caption))}</p>"
    element_id = f"film-{os.urandom(6).hex()}"  # A notebook may show many films on one page.
    call = f'showFilm(document.getElementById("{element_id}"), {reel.data}, 0);'
    # The braces make a block, so that each film's copy of `showFilm` is its own.
    return f'<div id="{element_id}">{still}</div><script>{{{reel.script}{call}}}</script>'
