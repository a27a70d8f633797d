"""Finds things that break no rule of the contract, but that an author should know.

Each function returns a list of notes, which is empty if there is nothing to say.
"""

import difflib
import random
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, Game, seat_name
from turnkit._api.hidden import AnyGame
from turnkit._api.moves import move_named
from turnkit._api.puzzle import Puzzle
from turnkit._api.traits import traits
from turnkit._check.sampling import Sample
from turnkit._rules.walks import Step, random_play

_PAIRS_COMPARED = 100
_GAMES_PER_PAIR = 2
_PLIES_COMPARED = 100
_PLAYOUTS = 30
_PLAYOUT_PLIES = 300
_SIMILAR_SPELLING = 0.85
"""How alike two names must be, from 0 to 1, for one to be taken for a misspelling of the other."""
_OPTIONAL_METHODS = ("promising_moves", "solved_states", "previous_states", "colors", "drawing")
"""The methods that the engine calls if a game has them, although `Game` doesn't."""


def methods_never_called(game: Game[Any, Any]) -> list[str]:
    """Return notes on methods that are misspelt, or that need another base class."""
    game_traits = traits(game)
    notes = []
    called = [name for name in (*dir(Game), *_OPTIONAL_METHODS) if not name.startswith("_")]
    if game_traits.is_informed:
        called += ["cost", "heuristic"]
    elif game_traits.is_puzzle and ("cost" in dir(game) or "heuristic" in dir(game)):
        notes.append("Turnkit uses cost and heuristic only in a subclass of InformedPuzzle.")

    for name in sorted(set(dir(game)).difference(called, dir(Puzzle))):
        similar = difflib.get_close_matches(name, called, n=1, cutoff=_SIMILAR_SPELLING)
        if similar and not name.startswith("_"):
            notes.append(f"Turnkit never calls {name}. Did you mean {similar[0]}?")

    if game.seats > 1 and callable(getattr(game, "observe", None)):
        notes.append(
            "Turnkit uses observe only in a subclass of HiddenGame. Here every seat sees it all."
        )
    return notes


def idle_seats(game: AnyGame, sample: Sample) -> list[str]:
    """Return a note for each seat that never got a turn."""
    movers = {game.turn(state) for state in sample}
    return [
        f"{seat_name(seat)} never got a turn. Does apply pass the turn on, and does turn return it?"
        for seat in range(game.seats)
        if seat not in movers
    ]


def hidden_information(game: Game[Any, Any], sample: Sample) -> list[str]:
    """Return a note if two positions look alike to the mover, but play out differently."""
    if getattr(game.view, "__func__", None) is Game.view:
        return []  # The view is the state itself, so it hides nothing.
    pairs = _pairs_with_one_view(game, sample)
    rng = random.Random(0)
    for one, other in rng.sample(pairs, min(_PAIRS_COMPARED, len(pairs))):
        if not all(_plays_alike(game, one, other, rng) for _ in range(_GAMES_PER_PAIR)):
            return [
                f"The game hides information: {show(one)} and {show(other)} have the same view, "
                "but play out differently. The solver and the players that search see the whole "
                "state, so their values are those of the game with nothing hidden. "
                "To hide it from them, inherit HiddenGame."
            ]
    return []


def _pairs_with_one_view(game: Game[Any, Any], sample: Sample) -> list[tuple[Any, Any]]:
    """Return pairs of different positions in which the same seat moves, and sees the same."""
    first_with_look: dict[tuple[int, str], Any] = {}
    pairs = []
    for state in sample:
        seat = game.turn(state)
        if seat == CHANCE:
            continue
        look = (seat, repr(game.view(state)))  # A view need not be hashable.
        if look in first_with_look:
            pairs.append((first_with_look[look], state))
        else:
            first_with_look[look] = state
    return pairs


def _plays_alike(game: Game[Any, Any], one: Any, other: Any, rng: random.Random) -> bool:
    """Return whether a random game from `one` can be played from `other`, with the same outcome."""
    for step in random_play(game, rng, _PLIES_COMPARED, Step(one)):
        if step.before:
            try:
                name = game.format_move(step.before.state, step.move)
                other = game.apply(other, move_named(game, other, name))
            except ValueError:
                return False
        if _payoffs(game, step.state) != _payoffs(game, other):
            return False
    return True


def scale_of_estimates(game: Game[Any, Any], sample: Sample) -> list[str]:
    """Return a note if `evaluate` gives numbers that are larger than any payoff that was seen."""
    if game.payoff_range or not traits(game).has_evaluation:
        return []
    rng = random.Random(0)
    payoffs: list[float] = []
    spacing = len(sample) // _PLAYOUTS + 1
    for state in list(sample)[::-spacing]:
        *_, last_step = random_play(game, rng, _PLAYOUT_PLIES, Step(state))
        payoffs += _payoffs(game, last_step.state)
    if not payoffs:
        return []

    estimates = [game.evaluate(state, seat) for state in sample for seat in range(game.seats)]
    largest_estimate = max(map(abs, estimates))
    largest_payoff = max(map(abs, payoffs))
    if largest_estimate <= largest_payoff:
        return []
    return [
        f"evaluate is on another scale than outcome: it reaches {largest_estimate:g}, and the "
        f"payoffs seen only {largest_payoff:g}. Scale it to lie between a loss and a win, and "
        "declare payoff_range."
    ]


def _payoffs(game: Game[Any, Any], state: Any) -> list[float]:
    """Return a position's payoffs, or an empty list if the game goes on."""
    return list(game.outcome(state) or ())
