"""Turns a player's answers into a mark, in which the opening, the middle and the end weigh evenly.

A game has few early positions and very many late ones, yet every match goes through both. So the
plies are cut into three phases. Within a phase each ply weighs the same, however many positions it
has, and the game's first move is at least a third of the opening.

Where the choice matters, a best move earns 1 less the probability of guessing one, and any other
move loses that probability. So guessing earns nothing, and neither does a position that gets no
answer. An illegal move or an exception counts as a wrong move. Besides, the mark is never more than
the share of the game that got a legal answer.
"""

import collections
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from turnkit_classroom.results import Phase, percentage

NAMES = ("opening", "middle", "end")
FIRST_MOVE_SHARE = 1 / 3


class Answer(NamedTuple):
    """How a player did at one position."""

    ply: int
    guess: float
    """The probability that a random move is a best one. It is 1 if the choice doesn't matter."""
    right: float | None = None
    """The share of the player's answers that were best moves. None if no answer came."""
    is_illegal: bool = False
    """Did it give an illegal move, or raise an exception?"""


class Weighed(NamedTuple):
    """A mark, with the figures that it is made of."""

    mark: float
    phases: list[Phase]
    explanation: str


def weigh(answers: Sequence[Answer]) -> Weighed:
    """Return the mean of the phases' marks, but at most the share that got a legal answer."""
    phases = []
    legal_shares = []
    for name, members in _by_phase(answers).items():
        weights = _weights(members, is_opening=name == NAMES[0])
        weighted = list(zip(members, weights, strict=True))
        legal_shares.append(sum(weight for answer, weight in weighted if _is_legal(answer)))
        decisive = [answer for answer in members if answer.guess < 1]
        phase = Phase(
            name=name,
            first_move=min(answer.ply for answer in members) + 1,
            last_move=max(answer.ply for answer in members) + 1,
            decisive=len(decisive),
            correct=len([answer for answer in decisive if answer.right == 1]),
            mark=beyond_guessing(members, weights),
        )
        phases.append(phase)

    legal = percentage(sum(legal_shares), len(legal_shares))
    marks = [phase.mark for phase in phases if phase.mark is not None]
    if not marks:
        return Weighed(legal, phases, "")
    mean = percentage(statistics.fmean(marks), 100)
    explanation = f"The mean is {mean:g}" if len(marks) > 1 else ""
    if statistics.fmean(marks) < 0:
        explanation = "That is no better than guessing, which earns 0"
    if legal < mean:
        explanation = (
            f"Only {legal:g}% of the game, by these weights, got a legal answer, and the mark is "
            "never more than that"
        )
    below_zero = "Guessing earns 0, and worse play less" if min(marks) < 0 else ""
    sentences = [*map(str, phases), below_zero, explanation]
    return Weighed(min(mean, legal), phases, " ".join(f"{each}." for each in sentences if each))


def beyond_guessing(answers: Sequence[Answer], weights: Sequence[float]) -> float | None:
    """Return 100 for perfect play, 0 for guessing, and down to -100. None if no choice matters."""
    earned = 0.0
    possible = 0.0
    for answer, weight in zip(answers, weights, strict=True):
        possible += weight * (1 - answer.guess)
        if answer.right is not None and answer.guess < 1:
            earned += weight * (answer.right - answer.guess)
    if possible == 0:
        return None
    if earned < 0:
        return 0 - min(100.0, percentage(-earned, possible))
    return percentage(earned, possible)


def _is_legal(answer: Answer) -> bool:
    return answer.right is not None and not answer.is_illegal


def _by_phase(answers: Sequence[Answer]) -> dict[str, list[Answer]]:
    """Return the answers of each phase. A very short game has fewer than three."""
    plies = sorted({answer.ply for answer in answers})
    name_of = {ply: NAMES[len(NAMES) * index // len(plies)] for index, ply in enumerate(plies)}
    phases: dict[str, list[Answer]] = {}
    for answer in sorted(answers, key=lambda answer: answer.ply):
        phases.setdefault(name_of[answer.ply], []).append(answer)
    return phases


def _weights(answers: Sequence[Answer], *, is_opening: bool) -> list[float]:
    """Return the weight of each answer in one phase. The weights add up to 1."""
    positions_at = collections.Counter(answer.ply for answer in answers)
    share_of = dict.fromkeys(positions_at, 1 / len(positions_at))
    first_ply = min(positions_at)
    if is_opening and share_of[first_ply] < FIRST_MOVE_SHARE:
        share_of = dict.fromkeys(positions_at, (1 - FIRST_MOVE_SHARE) / (len(positions_at) - 1))
        share_of[first_ply] = FIRST_MOVE_SHARE
    return [share_of[answer.ply] / positions_at[answer.ply] for answer in answers]
