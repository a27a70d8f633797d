"""The matches that a report holds, to step through."""

import base64
import hashlib
import itertools
import json
from pathlib import Path
from typing import Any, NamedTuple

from turnkit.drawing import Artist, Reel
from turnkit.toolkit import printable
from turnkit_arena.results import Results

MAX_MATCHES, MAX_BYTES = 2_000, 8_000_000


class Replays(NamedTuple):
    held: int
    pairs: set[tuple[int, int]]
    """The places in the standings, both ways round, of players who have a match here."""
    script: str

    @property
    def digest(self) -> str:
        """With this in its policy, the page runs no other script."""
        return base64.b64encode(hashlib.sha256(self.script.encode()).digest()).decode()


def replays(results: Results, artist: Artist) -> Replays:
    """If not all fit, every pair gets one match before any gets two, the leaders first."""
    places = {standing.player: place for place, standing in enumerate(results.standings)}
    by_pair: dict[tuple[int, ...], list[str]] = {}
    for key, record in results.matches.items():
        pair = tuple(sorted(places[name] for name in record.players[:2]))
        by_pair.setdefault(pair, []).append(key)
    rounds = itertools.zip_longest(*(by_pair[pair] for pair in sorted(by_pair)))
    reel, listed = Reel(), list[Any]()
    for key in itertools.islice(filter(None, itertools.chain(*rounds)), MAX_MATCHES):
        if reel.size > MAX_BYTES:
            break
        record = results.matches[key]
        title = printable(f"{' v '.join(record.players[:2])}: {record.reason[:100]}")
        listed.append(
            [reel.add_match(artist, record), *(places[p] for p in record.players[:2]), title]
        )
    own = Path(__file__).with_name("replays.js").read_text(encoding="utf-8")
    matches = json.dumps(listed).replace("<", "\\u003c")
    script = f"const reel = {reel.data}, matches = {matches};\n{reel.script}{own}"
    return Replays(
        len(listed), {pair for _, a, b, _ in listed for pair in [(a, b), (b, a)]}, script
    )
