"""Samples the strategy of a hidden game's player, by asking it at its decisions, match by match.

A decision is an information set. A match is one line of a seat's decisions, from its first. The
player is asked them in order, and the match goes on only after a move that it has really made.
"""

import collections
import math
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Seen
from turnkit_classroom.marking.grading_run import GradingRun, Reply

Probabilities = dict[str, float]
"""Each move's probability, by the move's name."""

TRIAL_MATCHES = 40
"""Every player plays so many matches, since a random generator of its own can't be watched."""
MAX_LATE_ANSWERS = 10
"""After so many late answers, a player that draws its moves is not asked again at any decision."""
_SEED_BITS = 32


@attrs.define(eq=False)
class Decision:
    """An information set, as a node in the tree of its seat's own moves."""

    seen: Seen
    parent: "Decision | None" = None
    move: str = ""
    """The move at the `parent` that leads here."""
    children: dict[str, list["Decision"]] = attrs.Factory(dict)
    """The decisions that may come next, by the move that is made here."""
    size: int = 1
    """The number of decisions in the subtree, with this one."""

    def line(self) -> list["Decision"]:
        """Return the seat's decisions in a match, from its first to this one."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        line.reverse()
        return line


def key_of(seen: Seen) -> Any:
    """Return what identifies an information set: the seat, and all that it has seen and done."""
    return seen.seat, seen.memory


def tree_of(information_sets: Iterable[Seen]) -> dict[Any, Decision]:
    """Return the decisions by their keys. Each must be given after the one that leads to it."""
    decisions: dict[Any, Decision] = {}
    for seen in information_sets:
        decision = Decision(seen)
        decisions[key_of(seen)] = decision
        own_moves = [index for index, (kind, _) in enumerate(seen.memory) if kind == "did"]
        if not own_moves:
            continue
        # The parent is the decision at which the seat made its latest move.
        latest = own_moves[-1]
        _, move = seen.memory[latest]
        parent = decisions[seen.seat, seen.memory[:latest]]
        decision.parent = parent
        decision.move = parent.seen.names[parent.seen.moves.index(move)]
        parent.children.setdefault(decision.move, []).append(decision)
    for decision in reversed(decisions.values()):
        if decision.parent:
            decision.parent.size += decision.size
    return decisions


def mean_of(answers: Sequence[Probabilities]) -> Probabilities:
    """Return each move's mean probability in several answers. Empty if there are no answers."""
    means: Probabilities = {}
    for answer in answers:
        for move, probability in answer.items():
            means[move] = means.get(move, 0.0) + probability / len(answers)
    return means


@attrs.frozen(eq=False)
class Match:
    """The decisions that one match asked, each with the player's reply."""

    seed: int
    decisions: list[Decision] = attrs.Factory(list)
    replies: list[Reply] = attrs.Factory(list)


class StrategySampler:
    """Collects one player's answers at its decisions.

    With `afresh`, each match has a fresh process, as real matches have. With `reload`, the file is
    also run again for each. Otherwise one process plays them all, which is far quicker.
    """

    def __init__(
        self,
        run: GradingRun,
        decisions: Sequence[Decision],
        *,
        afresh: bool = False,
        reload: bool = False,
    ) -> None:
        self.run = run
        self.decisions = decisions
        self.afresh = afresh
        self.reload = reload
        self.matches: list[Match] = []
        self.answers: dict[Decision, list[Probabilities]] = collections.defaultdict(list)
        self.bad_replies: dict[Decision, Reply] = {}
        """A decision's fault, or else a late answer."""
        self.has_drawn = False
        """Is the player known to have used a random generator?"""
        self.has_varied = False
        """Has the player given two different answers at one decision?"""
        self._answer_count = 0
        self._late_count = 0
        self._visits = collections.Counter[Decision]()
        self._seed_for_move: dict[tuple[Decision, str], int] = {}
        """For a decision and a move, a seed with which the player made that move there."""
        self._roots = [decision for decision in decisions if decision.parent is None]
        self._rng = turnkit.stream(run.question_set.settings.seed, "matches")

    def explore(self) -> None:
        """Ask wherever the player's own moves can lead, and at some decisions again."""
        self._visit_unasked()
        self._play_more(most_matches=TRIAL_MATCHES, most_answers=math.inf)

    def finish(self, most_answers: int) -> None:
        """If the player draws its moves, play until it has given so many answers in all."""
        if self.has_drawn or self.has_varied:
            self._play_more(most_matches=most_answers, most_answers=most_answers)
        self._visit_unasked()

    def repeat(self, decisions: Sequence[Decision], seed: int) -> list[Reply]:
        """Return the replies in a new match with these decisions and this seed. None is kept."""
        self._begin_match()
        return [self._ask(decision, seed) for decision in decisions]

    def mean(self, decision: Decision) -> Probabilities:
        """Return the player's strategy at a decision, as its answers there estimate it."""
        return mean_of(self.answers[decision])

    def _new_seed(self) -> int:
        return self._rng.getrandbits(_SEED_BITS)

    def _visit_unasked(self) -> None:
        """Play a match through each decision that the player can reach, and has not been asked."""
        for decision in self.decisions:
            if self._visits[decision] or self.run.has_failed_too_often:
                continue
            if decision.parent is None:
                self._play(decision, self._new_seed(), watch_generator=True)
            elif (decision.parent, decision.move) in self._seed_for_move:
                seed = self._seed_for_move[decision.parent, decision.move]
                self._play(decision, seed, watch_generator=True)

    def _play_more(self, most_matches: int, most_answers: float) -> None:
        """Play matches with new seeds, until either limit is reached."""
        for _ in range(most_matches):
            is_enough = self._answer_count >= most_answers or self._late_count >= MAX_LATE_ANSWERS
            root = self._least_asked(self._roots)
            if is_enough or root is None or self.run.has_failed_too_often:
                return
            self._play(root, self._new_seed(), watch_generator=False)

    def _play(self, first_kept: Decision, seed: int, *, watch_generator: bool) -> None:
        """Play to a decision with a seed that led there before, and keep the answers from there."""
        lead_up = first_kept.line()[:-1]
        match = Match(seed, lead_up, self.repeat(lead_up, seed))
        self.matches.append(match)
        decision: Decision | None = first_kept
        while decision:
            reply = self._ask(decision, seed)
            match.decisions.append(decision)
            match.replies.append(reply)
            self._keep(decision, reply, seed)
            if reply.fault:
                return
            if watch_generator and not self.has_drawn:
                self.has_drawn = self.run.has_drawn()
            probabilities: Probabilities = reply.value
            (move,) = self._rng.choices(list(probabilities), weights=list(probabilities.values()))
            decision = self._least_asked(decision.children.get(move, []))

    def _keep(self, decision: Decision, reply: Reply, seed: int) -> None:
        """Add a reply to the sample."""
        self._visits[decision] += 1
        if reply.is_late:
            self._late_count += 1
        if reply.fault or reply.is_late:
            self.bad_replies[decision] = reply
        if reply.fault:
            return
        answers = self.answers[decision]
        answers.append(reply.value)
        self._answer_count += 1
        if reply.value != answers[0]:
            self.has_varied = True
        for move in reply.value:
            self._seed_for_move.setdefault((decision, move), seed)

    def _least_asked(self, decisions: Sequence[Decision]) -> Decision | None:
        """Return the decision that most needs another visit. One that has failed gets no more."""

        def visits_for_its_size(decision: Decision) -> float:
            return self._visits[decision] / math.sqrt(decision.size)

        usable = [decision for decision in decisions if not self._has_failed_at(decision)]
        return min(usable, key=visits_for_its_size, default=None)

    def _has_failed_at(self, decision: Decision) -> bool:
        return decision in self.bad_replies and self.bad_replies[decision].fault is not None

    def _begin_match(self) -> None:
        """Start a fresh process, or else tell the player in this one that a new match begins."""
        process = self.run.process
        if self.afresh or process is None or not process.alive:
            self.run.load(as_player=True, reload=self.reload)
        else:
            self.run.ask(turnkit.Process.restart, as_player=True)

    def _ask(self, decision: Decision, seed: int) -> Reply:
        return self.run.ask(lambda process: process.odds(decision.seen, seed), as_player=True)
