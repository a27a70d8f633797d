"""A tournament's schedule: who plays whom, with which seed and from which opening.

Everything about a match is settled here, before any match is played. A pairing's matches depend
on that pairing alone, so adding an entrant changes no other match.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import turnkit
from turnkit import AnyGame, Entrant, Runner
from turnkit_arena.conditions import Conditions
from turnkit_arena.fixtures import Fixture, FixtureKeys
from turnkit_arena.openings import Opening, random_opening

Pairing = tuple[Entrant, Entrant]
Names = tuple[str, str]

SEEDS = 10**9
"""A match's seed is below this number."""
DEAL_BITS = 128
"""In a hidden game the seed fixes the deal, so it must be too long for a bot to guess."""
PLIES_PER_PROCESS = 200_000
"""How many plies of random openings one process draws."""


class Lots(NamedTuple):
    """What is drawn at random for the matches of one pairing."""

    later_name_begins: bool
    """Whether the entrant whose name comes later in the alphabet has the first match's seat 1."""
    seeds: list[int]
    openings: list[Sequence[str]]


def schedule(
    game: AnyGame,
    runner: Runner,
    conditions: Conditions,
    pairings: Sequence[Pairing],
    games: int,
    book: Sequence[Opening],
) -> list[Fixture]:
    """Return the fixtures of a tournament in which each pairing meets `games` times.

    The matches come in twos, which have the same opening and opposite seats.
    """
    is_hidden = turnkit.traits(game).is_hidden
    keys = FixtureKeys(conditions, {entrant for pairing in pairings for entrant in pairing})
    pairings = [_in_alphabetical_order(pairing) for pairing in pairings]
    all_names = [(one.name, other.name) for one, other in pairings]
    all_lots = _draw_all_lots(game, runner, conditions, all_names, games)

    fixtures = []
    for pairing, names, lots in zip(pairings, all_names, all_lots, strict=True):
        first, second = pairing
        if lots.later_name_begins:
            first, second = second, first
        for number in range(games):
            pair_number = number // 2
            opening = book[pair_number % len(book)] if book else tuple(lots.openings[number])
            seed = lots.seeds[number]
            if is_hidden:  # Both matches of a pair get the same deal.
                deal_rng = turnkit.stream(conditions.seed, "deal", *names, pair_number)
                seed = deal_rng.getrandbits(DEAL_BITS)
            key = keys.key("tournament", first, second, number, opening)
            fixtures.append(Fixture(key, first, second, seed, opening))
            first, second = second, first
    return fixtures


def _in_alphabetical_order(pairing: Pairing) -> Pairing:
    one, other = sorted(pairing, key=lambda entrant: entrant.name)
    return one, other


def _draw_all_lots(
    game: AnyGame, runner: Runner, conditions: Conditions, all_names: Sequence[Names], games: int
) -> Iterator[Lots]:
    """Yield the lots of each pairing.

    Random openings are drawn in one of the runner's processes. There, moves that come from a set
    have the same order in every run, so the seed repeats the openings.
    """
    seed, plies = conditions.seed, conditions.opening_plies
    if not plies:
        yield from _draw_lots(game, None, all_names, seed, games, plies)
        return
    pairings_per_process = max(1, PLIES_PER_PROCESS // (games * plies))
    for begin in range(0, len(all_names), pairings_per_process):
        some_names = all_names[begin : begin + pairings_per_process]
        for fields in runner.run(_draw_lots, some_names, seed, games, plies):
            yield Lots(*fields)  # The answer comes as JSON, in which a tuple is a plain list.


def _draw_lots(
    game: AnyGame, plugins: object, all_names: Sequence[Names], seed: int, games: int, plies: int
) -> list[Lots]:
    """Return the lots of some pairings. `Runner.run` passes the `plugins`, which aren't needed."""
    all_lots = []
    for names in all_names:
        rng = turnkit.stream(seed, "pair", *names)
        lots = Lots(later_name_begins=rng.random() < 0.5, seeds=[], openings=[])
        opening: Opening = ()
        for number in range(games):
            if plies and number % 2 == 0:
                opening = random_opening(game, plies, rng).names(game)
            lots.openings.append(opening)
            lots.seeds.append(rng.randrange(SEEDS))
        all_lots.append(lots)
    return all_lots


def playing_order(fixtures: Sequence[Fixture], entrants: Sequence[Entrant]) -> list[Fixture]:
    """Return the fixtures in an order that needs only a few entrants to stay loaded at a time.

    The order is a Z-order (Morton) curve over the cross-table, which finishes one small square of
    the table before it goes on to the next. A cell's place on the curve is the number that results
    from interleaving the bits of its column and its row.
    """
    # Reading a binary number in base 4 puts a zero between its bits: 0b111 becomes 0b10101.
    spread_bits = {entrant: int(f"{index:b}", base=4) for index, entrant in enumerate(entrants)}

    def place_on_curve(fixture: Fixture) -> int:
        row, column = sorted((spread_bits[fixture.first], spread_bits[fixture.second]))
        return (column << 1) | row

    return sorted(fixtures, key=place_on_curve)
