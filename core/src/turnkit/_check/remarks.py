"""Things that break no rule of the contract, but that an author should know."""

import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, Game, has_own, possible_moves
from turnkit._api.moves import move_named
from turnkit._check.report import Problem
from turnkit._rules.walks import Step, random_play

PAIRS, GAMES, PLIES, MOVES = 100, 5, 100, 30

Order = Sequence[tuple[Sequence[str], str]]
"""For each ply of one game, the names of the first few moves, and of the one that was played."""


def hidden_information(game: Game[Any, Any], sample: Mapping[Any, Sequence[str]]) -> list[str]:
    """Two positions may look alike to the mover only if they play alike."""
    firsts: dict[object, Any] = {}
    pairs = []
    for state in sample if has_own(game, "view") else ():
        if game.turn(state) != CHANCE:
            first = firsts.setdefault((game.turn(state), repr(game.view(state))), state)
            pairs += [(first, state)] if first is not state else []
    rng = random.Random(0)
    for one, other in rng.sample(pairs, min(PAIRS, len(pairs))):
        if not all(_plays_alike(game, one, other, rng) for _ in range(2)):
            return [
                f"The game hides information: {show(one)} and {show(other)} have the same view, "
                "but play out differently. The solver and the players that search see the whole "
                "state, so their values are those of the game with nothing hidden. "
                "To hide it from them, inherit HiddenGame."
            ]
    return []


def _plays_alike(game: Game[Any, Any], one: Any, other: Any, rng: random.Random) -> bool:
    for step in random_play(game, rng, PLIES, Step(one)):
        if step.before:
            try:
                name = game.format_move(step.before.state, step.move)
                other = game.apply(other, move_named(game, other, name))
            except ValueError:
                return False
        if list(game.outcome(step.state) or ()) != list(game.outcome(other) or ()):
            return False
    return True


def scale_of_estimates(game: Game[Any, Any], sample: Mapping[Any, Sequence[str]]) -> list[str]:
    if game.payoff_range or not has_own(game, "evaluate"):
        return []
    rng, payoffs = random.Random(0), list[float]()
    for state in itertools.islice(reversed(list(sample)), 0, None, len(sample) // 30 + 1):
        *_, last = random_play(game, rng, 3 * PLIES, Step(state))
        payoffs += game.outcome(last.state) or ()
    estimates = [game.evaluate(state, seat) for state in sample for seat in range(game.seats)]
    estimate, payoff = (max(map(abs, each), default=0) for each in (estimates, payoffs))
    if not payoffs or estimate <= payoff:
        return []
    return [
        f"evaluate is on another scale than outcome: it reaches {estimate:g}, and the payoffs seen "
        f"only {payoff:g}. Scale it to lie between a loss and a win, and declare payoff_range."
    ]


def orders(game: Game[Any, Any]) -> list[Order]:
    def plies(seed: int) -> Iterator[tuple[list[str], str]]:
        for step in random_play(game, random.Random(seed), PLIES):
            if step.before:
                yield (
                    _names(game, step.before.state),
                    game.format_move(step.before.state, step.move),
                )

    return [list(plies(seed)) for seed in range(GAMES)]


def _names(game: Game[Any, Any], state: Any) -> list[str]:
    return [
        game.format_move(state, m) for m in itertools.islice(possible_moves(game, state), MOVES)
    ]


def names_that_differ(game: Game[Any, Any], elsewhere: Sequence[Order]) -> list[Problem]:
    """Follow the games that another process played. Each of its names must be known here."""
    for order in elsewhere:
        state, moves = game.start(), list[str]()
        for _, played in order:
            try:
                state = game.apply(state, move_named(game, state, played))
            except ValueError:
                message = (
                    f"Another process has a move named '{played}' here, and this one has none. "
                    "A record or a bot could not use that name. Sort any set that format_move "
                    "or the rules go through, and leave luck to CHANCE."
                )
                return [Problem("move-names", message, tuple(moves))]
            moves.append(played)
    return []


def order_of_moves(game: Game[Any, Any], elsewhere: Sequence[Order]) -> list[str]:
    """Compare this process's order with another's, where strings have other hashes."""
    for order in elsewhere:
        state = game.start()
        with contextlib.suppress(ValueError):
            for names, played in order:
                if _names(game, state) != list(names):
                    return [
                        "The order of the moves changes from run to run, as that of a set of "
                        "strings does. A seed then repeats a match only where engine loads the "
                        "game from its file. Return them sorted."
                    ]
                state = game.apply(state, move_named(game, state, played))
    return []
