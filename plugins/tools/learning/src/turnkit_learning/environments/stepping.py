"""Advances many matches by one move each. This is compiled."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit import CHANCE, Parcel, Unsupported, random_move
from turnkit.toolkit import stuck
from turnkit_learning.environments.observations import Write, visible

EVERY_SEAT = -1
MAX_TRIES = 1_000

GOES_ON, TERMINATED, TRUNCATED, ILLEGAL = range(4)
"""What a step did to a match."""


class Setup(NamedTuple):
    """What is the same for all matches and all steps."""

    number_of: Callable[[Any], int]
    """It returns a move's action. For a move that has none, it raises an error."""
    actions: int
    write: Write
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
    game: Any,
    start: Any,
    setup: Setup,
    before: Parcel,
    actions: tuple[int, ...],
    rng: random.Random,
) -> Stepped:
    """Take an action in each match, and replace any that ends. Missing matches are begun."""
    old = before.contents()
    episodes: list[Episode] = []
    seats: list[int] = []
    endings: list[int] = []
    observations: list[int] = []
    masks = [0] * (len(actions) * setup.actions)
    last_observations: list[int] = []
    payoffs: list[float] = []

    for index, action in enumerate(actions):
        ending = GOES_ON
        if index < len(old):
            episode, ending = _take(game, setup, old[index], action, rng)
            if ending != GOES_ON:
                for seat in range(game.seats):
                    setup.write(game, visible(game, episode.state, seat), seat, last_observations)
                    if ending == TERMINATED:
                        payoffs.append(float(game.outcome(episode.state)[seat]))
                episode = begin(game, start, setup, rng)
        else:
            episode = begin(game, start, setup, rng)

        seat = game.turn(episode.state)
        episodes.append(episode)
        endings.append(ending)
        seats.append(min(max(seat, 0), 127))  # The compiler then knows that a byte holds it.
        setup.write(game, visible(game, episode.state, seat), seat, observations)
        moves = game.moves(episode.state)
        if len(moves) == 0:
            raise stuck(game, episode.state)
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


def _take(
    game: Any, setup: Setup, episode: Episode, action: int, rng: random.Random
) -> tuple[Episode, int]:
    for move in game.moves(episode.state):
        if setup.number_of(move) == action:
            return after_move(game, setup, episode, move, rng)
    return episode, ILLEGAL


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
