"""Advances many matches by one move each. This is compiled."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit import CHANCE, Parcel, Unsupported, random_move
from turnkit.toolkit import stuck
from turnkit_learning.environments.observations import Write, visible

EVERY_SEAT = -1
FORBIDDEN = -1
"""It stands for an action that the mask forbids."""
MAX_TRIES = 1_000

GOES_ON, TERMINATED, TRUNCATED, ILLEGAL = range(4)
"""What a step did to a match."""


class Setup(NamedTuple):
    """What is the same for all matches and all steps."""

    actions: int
    number_of: Callable[[Any], int]
    move_of: Callable[[Any, Any, int], Any]
    """A function of the game, a position and a legal action, which returns the move."""
    write: Write
    width: int
    """How many numbers an observation has."""
    max_moves: int
    agents: tuple[int, ...]
    """Each match draws its `agent` from these."""


class Episode(NamedTuple):
    """One match under way."""

    state: Any
    moves_made: int
    agent: int
    """The seat whose actions are given, or `EVERY_SEAT`. Any other seat plays at random."""


class Stepped(NamedTuple):
    """The result of a step. A `Parcel` spares it from being turned into Python's objects."""

    episodes: Parcel
    seats: Parcel
    """For each match, the seat to move."""
    endings: Parcel
    """For each match, `GOES_ON` or how it ended."""
    observations: Parcel
    masks: Parcel
    last_observations: Parcel
    """For each match that ended, each seat's observation of its last position."""
    payoffs: tuple[float, ...]
    """For each match that ended as `TERMINATED`, each seat's payoff."""


def step(
    game: Any, start: Any, setup: Setup, before: Parcel, actions: tuple[int, ...], seed: int
) -> Stepped:
    """Take an action in each match, and replace any that ends. Missing matches are begun."""
    old, rng = before.contents(), random.Random(seed)
    episodes: list[Episode] = []
    seats = [0] * len(actions)
    endings = [GOES_ON] * len(actions)
    observations = [0] * (len(actions) * setup.width)
    masks = [0] * (len(actions) * setup.actions)
    last_observations: list[int] = []
    payoffs: list[float] = []

    for index, action in enumerate(actions):
        if index >= len(old):
            episode = begin(game, start, setup, rng)
        else:
            episode, ending = old[index], ILLEGAL
            if action != FORBIDDEN:
                move = setup.move_of(game, episode.state, action)
                episode, ending = after_move(game, setup, episode, move, rng)
            if ending != GOES_ON:
                endings[index] = ending
                _note_the_end(game, setup, episode.state, ending, last_observations, payoffs)
                episode = begin(game, start, setup, rng)

        episodes.append(episode)
        state, seat = episode.state, game.turn(episode.state)
        seats[index] = min(max(seat, 0), 127)  # The compiler then knows that a byte holds it.
        setup.write(game, visible(game, state, seat), seat, observations, index * setup.width)
        moves = game.moves(state)
        if len(moves) == 0:
            raise stuck(game, state)
        for move in moves:
            masks[index * setup.actions + setup.number_of(move)] = 1

    return Stepped(
        Parcel(tuple(episodes)),
        Parcel(tuple(seats)),
        Parcel(tuple(endings)),
        Parcel(tuple(observations)),
        Parcel(tuple(masks)),
        Parcel(tuple(last_observations)),
        tuple(payoffs),
    )


def _note_the_end(
    game: Any, setup: Setup, state: Any, ending: int, observations: list[int], payoffs: list[float]
) -> None:
    for seat in range(game.seats):
        first = len(observations)
        observations.extend([0] * setup.width)
        setup.write(game, visible(game, state, seat), seat, observations, first)
    if ending == TERMINATED:
        for payoff in game.outcome(state):
            payoffs.append(float(payoff))


def after_move(
    game: Any, setup: Setup, episode: Episode, move: Any, rng: random.Random
) -> tuple[Episode, int]:
    """Make a legal move, and go on until an action is needed. Also return how the match stands."""
    moved = Episode(game.apply(episode.state, move), episode.moves_made + 1, episode.agent)
    return _until_an_action(game, setup, moved, rng)


def begin(game: Any, start: Any, setup: Setup, rng: random.Random) -> Episode:
    """Return a new match, at its first action. One that ends before that is drawn again."""
    for _ in range(MAX_TRIES):
        agent = setup.agents[0] if len(setup.agents) == 1 else rng.choice(setup.agents)
        episode, ending = _until_an_action(game, setup, Episode(start, 0, agent), rng)
        if ending == GOES_ON:
            return episode
    raise nothing_to_decide()


def nothing_to_decide() -> Unsupported:
    return Unsupported(
        f"{MAX_TRIES:,} matches in a row ended before the first action. Choose options with which "
        "the game lasts longer, or raise max_moves."
    )


def _until_an_action(
    game: Any, setup: Setup, episode: Episode, rng: random.Random
) -> tuple[Episode, int]:
    """Make the moves of chance, and of the seats that play at random."""
    state, moves_made, agent = episode
    while game.outcome(state) is None:
        if moves_made >= setup.max_moves:
            return Episode(state, moves_made, agent), TRUNCATED
        seat = game.turn(state)
        if seat != CHANCE and agent in (EVERY_SEAT, seat):
            return Episode(state, moves_made, agent), GOES_ON
        state = game.apply(state, random_move(game, state, rng))
        moves_made += 1
    return Episode(state, moves_made, agent), TERMINATED
