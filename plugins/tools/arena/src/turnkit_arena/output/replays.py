"""The matches that a report holds, so that a reader can step through them."""

import itertools
from collections.abc import Iterator

import attrs

from turnkit import Record
from turnkit.drawing import Artist, Reel
from turnkit.toolkit import printable
from turnkit_arena.results import Results

MAX_MATCHES = 2_000
MAX_BYTES = 8_000_000
MAX_REASON_LENGTH = 100


@attrs.frozen
class Replay:
    """One match in the report. The page's script gets these fields under the same names."""

    film: int
    """The number of the match's pictures on the reel."""
    places: tuple[int, int]
    """The places of its two players in the standings, counted from 0, the better one first."""
    title: str


def film_matches(results: Results, artist: Artist) -> tuple[Reel, list[Replay]]:
    """Draw as many matches as fit in a report, and return their pictures and their list."""
    place_of = {standing.player: place for place, standing in enumerate(results.standings)}
    reel = Reel()
    replays = []
    for record in itertools.islice(_most_wanted_first(results, place_of), MAX_MATCHES):
        if reel.size > MAX_BYTES:
            break
        first, second = record.players[:2]
        title = printable(f"{first} v {second}: {record.reason[:MAX_REASON_LENGTH]}")
        replays.append(Replay(reel.add_match(artist, record), _places(record, place_of), title))
    return reel, replays


def _most_wanted_first(results: Results, place_of: dict[str, int]) -> Iterator[Record]:
    """Yield one match of every pairing before any pairing gets two, with the leaders first."""
    by_places: dict[tuple[int, int], list[Record]] = {}
    for record in results.matches.values():
        by_places.setdefault(_places(record, place_of), []).append(record)
    by_pairing = [by_places[places] for places in sorted(by_places)]
    for one_of_each in itertools.zip_longest(*by_pairing):
        for record in one_of_each:
            if record is not None:
                yield record


def _places(record: Record, place_of: dict[str, int]) -> tuple[int, int]:
    better, worse = sorted(place_of[name] for name in record.players[:2])
    return better, worse
