"""Asks a player of a hidden game at its decisions, one match at a time.

A match is one line of a seat's decisions, from its first. The player is asked them in order, and
the match goes on only after a move that the player has really made.
"""

import collections
import math
import random
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Seen
from turnkit_classroom.marking.grading_run import GradingRun, Reply

Probabilities = dict[str, float]
"""Each move's probability, by name."""

TRIAL_MATCHES = 40
"""Anyone plays so many, since a generator of its own can't be seen."""
MAX_LATE_ANSWERS = 10
"""After so many, a player that draws its moves is not asked again at any decision."""


@attrs.define(eq=False)
class Decision:
    """An information set, in the tree of its seat's own moves."""

    seen: Seen
    parent: "Decision | None" = None
    move: str = ""
    """The move at the `parent` that leads here."""
    children: dict[str, list["Decision"]] = attrs.Factory(dict)
    """The decisions that may come next, by the move that is made here."""
    size: int = 1
    """The number of decisions from here on."""

    def line(self) -> list["Decision"]:
        """The seat's decisions in a match, from its first to this one."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]


def key_of(seen: Seen) -> Any:
    return seen.seat, seen.memory


def tree_of(information_sets: Iterable[Seen]) -> dict[Any, Decision]:
    """The decisions by their keys. Each must come after the one that leads to it."""
    decisions: dict[Any, Decision] = {}
    for seen in information_sets:
        decision = decisions[key_of(seen)] = Decision(seen)
        own_moves = [index for index, (kind, _) in enumerate(seen.memory) if kind == "did"]
        if own_moves:
            last = own_moves[-1]
            parent = decision.parent = decisions[seen.seat, seen.memory[:last]]
            decision.move = parent.seen.names[parent.seen.moves.index(seen.memory[last][1])]
            parent.children.setdefault(decision.move, []).append(decision)
    for decision in reversed(decisions.values()):
        if decision.parent:
            decision.parent.size += decision.size
    return decisions


@attrs.frozen(eq=False)
class Match:
    seed: int
    replies: list[tuple[Decision, Reply]] = attrs.Factory(list)


class Interview:
    """One player's answers.

    With `afresh`, each match has a fresh process, as real matches have. With `reload`, the file is
    also loaded again for each. Otherwise one process plays them all, which is far quicker.
    """

    def __init__(
        self,
        run: GradingRun,
        decisions: Sequence[Decision],
        *,
        afresh: bool = False,
        reload: bool = False,
    ) -> None:
        self.run, self.decisions = run, decisions
        self.afresh, self.reload = afresh, reload
        self.matches: list[Match] = []
        self.answers: dict[Decision, list[Probabilities]] = collections.defaultdict(list)
        self.bad_replies: dict[Decision, Reply] = {}
        """A decision's first fault, or else a late answer."""
        self.has_drawn = self.has_varied = False
        self._answer_count = self._late_count = 0
        self._visits = collections.Counter[Decision]()
        self._seeds_of_moves: dict[tuple[Decision, str], int] = {}
        self._roots = [decision for decision in decisions if not decision.parent]
        self._rng: random.Random = turnkit.stream(run.question_set.settings.seed, "matches")

    def explore(self) -> None:
        """Ask wherever its own play can lead, and at some decisions again."""
        self._cover()
        self._sample(TRIAL_MATCHES, math.inf)

    def finish(self, most_answers: int) -> None:
        """If it draws its moves, play until it has given so many answers in all."""
        if self.has_drawn or self.has_varied:
            self._sample(most_answers, most_answers)
        self._cover()

    def repeat(self, match: Match) -> list[Reply]:
        """The replies when the same decisions are asked with the same seed. None is kept."""
        self._begin_match()
        return [self._reply(decision, match.seed) for decision, _ in match.replies]

    def mean(self, decision: Decision) -> Probabilities:
        return mean_of(self.answers[decision])

    def _cover(self) -> None:
        """Play a match through each decision that it can reach, and that has not been asked."""
        for decision in self.decisions:
            if self._visits[decision] or self.run.has_failed_too_often:
                continue
            if decision.parent is None:
                self._play([decision], self._rng.getrandbits(32), watch=True)
            elif (decision.parent, decision.move) in self._seeds_of_moves:
                seed = self._seeds_of_moves[decision.parent, decision.move]
                self._play(decision.line(), seed, watch=True)

    def _sample(self, most_matches: int, most_answers: float) -> None:
        for _ in range(most_matches):
            is_enough = self._answer_count >= most_answers or self._late_count >= MAX_LATE_ANSWERS
            first = self._least_asked(self._roots)
            if is_enough or first is None or self.run.has_failed_too_often:
                return
            self._play([first], self._rng.getrandbits(32), watch=False)

    def _play(self, line: list[Decision], seed: int, *, watch: bool) -> None:
        """Play to the end of `line` with a seed that led there before, and go on from there."""
        self._begin_match()
        match = Match(seed, [(earlier, self._reply(earlier, seed)) for earlier in line[:-1]])
        self.matches.append(match)
        decision: Decision | None = line[-1]
        while decision:
            reply = self._reply(decision, seed)
            match.replies.append((decision, reply))
            self._keep(decision, reply, seed)
            if reply.fault:
                return
            if watch and not self.has_drawn:
                self.has_drawn = self.run.has_drawn()
            (move,) = self._rng.choices(list(reply.value), list(reply.value.values()))
            decision = self._least_asked(decision.children.get(move, []))

    def _keep(self, decision: Decision, reply: Reply, seed: int) -> None:
        self._visits[decision] += 1
        self._late_count += reply.is_late
        if reply.fault or reply.is_late:
            self.bad_replies[decision] = reply
        if reply.fault:
            return
        answers = self.answers[decision]
        answers.append(reply.value)
        self._answer_count += 1
        self.has_varied |= reply.value != answers[0]
        for move in reply.value:
            self._seeds_of_moves.setdefault((decision, move), seed)

    def _least_asked(self, decisions: Sequence[Decision]) -> Decision | None:
        """A decision with more after it gets more matches. One that has failed gets no more."""
        usable = [decision for decision in decisions if not self.has_failed_at(decision)]
        return min(usable, key=lambda d: self._visits[d] / math.sqrt(d.size), default=None)

    def has_failed_at(self, decision: Decision) -> bool:
        return decision in self.bad_replies and self.bad_replies[decision].fault is not None

    def _begin_match(self) -> None:
        process = self.run.process
        if self.afresh or not (process and process.alive):
            self.run.load(as_player=True, reload=self.reload)
        else:
            self.run.ask(turnkit.Process.restart, as_player=True)

    def _reply(self, decision: Decision, seed: int) -> Reply:
        return self.run.ask(lambda process: process.odds(decision.seen, seed), as_player=True)


def mean_of(answers: Sequence[Probabilities]) -> Probabilities:
    totals: Probabilities = collections.defaultdict(float)
    for answer in answers:
        for move, probability in answer.items():
            totals[move] += probability / len(answers)
    return dict(totals)
