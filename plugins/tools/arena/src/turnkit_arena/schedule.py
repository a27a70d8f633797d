"""Who plays whom, with which seed. Everything about a match is settled here, beforehand."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Clock, Entrant, Game, Plugins, Record, Runner, TurnkitError
from turnkit_arena.openings import Opening, random_opening

MAX_MATCHES = 1_000_000
USUAL_TIME_LIMIT = 2.0
PLIES_AT_ONCE = 200_000
"""Of the openings that one process draws."""

Draw = tuple[bool, list[tuple[int, tuple[str, ...]]]]
"""For one pair: whether the later name begins, and each match's seed and opening."""


@attrs.frozen
class Limits:
    """What each match is held to."""

    time_limit: float
    clock: Clock | None
    megabytes: int
    max_moves: int

    @classmethod
    def of(
        cls, time_limit: float | None, clock: str | Clock | None, megabytes: int, max_moves: int
    ) -> "Limits":
        if clock is not None and time_limit is not None:
            raise TurnkitError("A clock takes the place of the time limit. Give only one of them.")
        seconds = USUAL_TIME_LIMIT if time_limit is None else float(time_limit)
        clock = Clock.parse(clock) if isinstance(clock, str) else clock
        return cls(seconds, clock, megabytes, max_moves)

    def runner(self, game: Game[Any, Any], plugins: Plugins, *, observe: bool) -> Runner:
        return Runner(
            game,
            plugins,
            time_limit=self.time_limit,
            megabytes=self.megabytes,
            clock=self.clock,
            observe=observe,
        )


@attrs.frozen
class Conditions:
    """Everything but the players that can change a match's result."""

    game: Entrant
    options: dict[str, Any]
    seed: int
    limits: Limits
    openings: int


@attrs.frozen
class Fixture:
    key: str
    """A digest of all that is known beforehand of what the result depends on.

    A stored result is reused only under this key, and only if its inputs are unchanged too.
    """
    first: Entrant
    second: Entrant
    seed: int
    opening: tuple[str, ...]


@attrs.frozen
class Played:
    """A finished match, and what was read for it."""

    record: Record
    inputs: tuple[list[str], list[str]] | None
    """Those of the first entrant's processes and of the second's, if they were observed."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def identity(entrant: Entrant) -> str:
    """Changes with the entrant's name, options or own file, but not with their folder."""
    files = {name: hashlib.sha256(data).hexdigest() for name, data in entrant.files().items()}
    return digest(entrant.moved("").spec, files)


def identities(entrants: Iterable[Entrant]) -> dict[Entrant, list[str]]:
    return {entrant: [entrant.name, identity(entrant)] for entrant in entrants}


def setting(c: Conditions) -> str:
    """A digest of the conditions."""
    clock = [c.limits.clock.seconds, c.limits.clock.increment] if c.limits.clock else []
    limits = (c.limits.time_limit, c.limits.megabytes, c.limits.max_moves)
    return digest(identity(c.game), c.options, c.seed, *limits, c.openings, *map(float, clock))


def match_key(fixture_key: str, record: Record) -> str:
    """The key of one way in which a fixture went. Its start is the id that users see."""
    return digest(fixture_key, record.moves, record.payoffs, record.forfeit)


def schedule(
    runner: Runner,
    conditions: Conditions,
    meetings: Sequence[tuple[Entrant, Entrant]],
    games: int,
    book: Sequence[Opening],
    is_hidden: bool,
) -> list[Fixture]:
    """A pair's matches depend on that pair alone, so adding an entrant changes no others."""
    c, terms = conditions, setting(conditions)
    known = identities({entrant for pair in meetings for entrant in pair})
    pairs = [sorted(pair, key=lambda e: e.name) for pair in meetings]
    names = [(one.name, other.name) for one, other in pairs]
    fixtures = []
    for pair, (is_reversed, rounds) in zip(pairs, _all_draws(runner, c, names, games), strict=True):
        for number, (seed, drawn) in enumerate(rounds):
            first, second = pair[::-1] if (number + is_reversed) % 2 else pair
            opening = book[number // 2 % len(book)] if book else tuple(drawn)
            key = digest(terms, known[first], known[second], number, opening)
            if is_hidden:  # The seed is the deck, so a pair shares it, and it is long.
                deal = turnkit.stream(c.seed, "deal", *(e.name for e in pair), number // 2)
                fixtures.append(Fixture(key, first, second, deal.getrandbits(128), opening))
            else:
                fixtures.append(Fixture(key, first, second, seed, opening))
    return fixtures


def _all_draws(
    runner: Runner, conditions: Conditions, pairs: Sequence[tuple[str, str]], games: int
) -> Iterator[Draw]:
    """Openings are drawn in another process, where moves that come from a set keep their order."""
    settings = (conditions.seed, games, conditions.openings)
    if not conditions.openings:
        yield from _draws(None, None, pairs, *settings)
        return
    size = max(1, PLIES_AT_ONCE // (games * conditions.openings))
    for begin in range(0, len(pairs), size):
        yield from runner.run(_draws, pairs[begin : begin + size], *settings)


def _draws(
    game: Any, plugins: object, pairs: Sequence[tuple[str, str]], seed: int, games: int, plies: int
) -> list[Draw]:
    draws = []
    for names in pairs:
        rng = turnkit.stream(seed, "pair", *names)
        is_reversed, rounds, opening = rng.random() < 0.5, [], tuple[str, ...]()
        for number in range(games):
            if number % 2 == 0 and plies:
                opening = random_opening(game, plies, rng).names(game)
            rounds.append((rng.randrange(10**9), opening))
        draws.append((is_reversed, rounds))
    return draws


def playing_order(fixtures: Sequence[Fixture], entrants: Sequence[Entrant]) -> list[Fixture]:
    """Along a Z-order curve over the cross-table, so that few entrants need stay loaded."""
    spread = {entrant: int(f"{index:b}", 4) for index, entrant in enumerate(entrants)}

    def place(fixture: Fixture) -> int:
        row, column = sorted((spread[fixture.first], spread[fixture.second]))
        return 2 * column + row

    return sorted(fixtures, key=place)
