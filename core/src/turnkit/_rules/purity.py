"""Finds rules whose answers depend on what they were asked before.

A search asks about positions in an order of its own, so such rules give it wrong values. A change
to a variable proves nothing, since an honest cache and a counter change too. So the rules are asked
about many positions; their variables are set back; and they are asked again in the reverse order.
Pure rules answer alike both times.

A search also takes equal states for each other. So they must get the same answers too, even if
their sets give their members in different orders.
"""

import contextlib
import copy
import itertools
import random
from collections.abc import Iterator
from reprlib import repr as show
from typing import Any, NamedTuple

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Rules
from turnkit._api.hidden import HiddenGame
from turnkit._api.puzzle import InformedPuzzle
from turnkit._base.errors import RuleError, describe
from turnkit._base.objects import can_change, holds_a_set
from turnkit._base.text import listing
from turnkit._rules.transpositions import difference_from_equal_state
from turnkit._rules.variables import Snapshot
from turnkit._rules.walks import Step

FEW_MOVES = 120
"""How many moves are tried in every game, before its first search."""
LEAST_MOVES, MOST_MOVES = 1_500, 100_000
"""How many are tried where something does change. Within these, it grows with the search."""
_EARLY_SEARCHES = 100
"""The variables are compared after each of the first searches, however small those are."""
_WIDTH = 12
"""How many of one position's moves are tried."""
_LISTED = 1_000
"""A longer list of moves is compared by its length alone."""


class ImpureRules(RuleError):
    """The rules gave two answers to one question, or changed the state that they were given."""

    def __init__(self, message: str, rule: str = "deterministic", step: Step | None = None):
        super().__init__(message)
        self.rule = rule
        """As `engine check` names it."""
        self.step = step


class RulesWatch:
    """Raises a `RuleError` around a search if the game's rules are not pure.

    It adds nothing to the search itself. Rules that change no variable, and whose states can't
    change, are tried on a few moves once. Others are tried on more, as the searches grow.
    """

    def __init__(self, game: Rules[Any, Any]) -> None:
        self._game = game
        self._original = Snapshot(game)
        self._latest = self._original
        self._has_loose_states = False
        self._harmless: set[str] = set()
        """The variables that have been seen to change without any effect on an answer."""
        self._tried = 0
        self._searches = 0
        self._searched = 0
        self._unwatched = 0
        """Positions that have been searched since the variables were last compared."""
        self._fault: ImpureRules | None = None

    @contextlib.contextmanager
    def searching(self, state: Any, budget: Budget) -> Iterator[None]:
        """Put this around a search from `state` that reports its work to `budget`."""
        self.before(state)
        spent = budget.spent
        yield
        self.after(state, budget.spent - spent, budget)

    def before(self, state: Any) -> None:
        """Try a few moves before the first search, which impure rules might never end."""
        if self._fault:
            raise self._fault
        if not self._tried:
            self.examine(state, FEW_MOVES)

    def after(self, state: Any, positions: int, budget: Budget) -> None:
        """Try more moves if anything has changed, in proportion to the `positions` searched."""
        self._searches += 1
        self._searched += positions
        self._unwatched += positions
        if self._searches > _EARLY_SEARCHES and self._unwatched < self._latest.size:
            return
        self._unwatched = 0
        changes = self._latest.changes()
        least = LEAST_MOVES if budget.seconds is None else FEW_MOVES  # Spare a player's clock.
        wanted = min(max(3 * self._searched, least), MOST_MOVES)
        if not changes:  # States that merely could change are common, and are slow to copy.
            wanted //= 3
        has_grown = wanted >= 2 * self._tried and bool(changes or self._has_loose_states)
        if has_grown or not self._harmless.issuperset(changes):
            self.examine(state, wanted, budget)
        elif self._tried < least <= self._searched and holds_a_set(state):
            self.examine(state, least, budget)  # Enough to reach equal states in different ways.

    def examine(self, state: Any, moves: int, budget: Budget | None = None) -> None:
        """Try about this many moves from `state`, in both orders."""
        self._tried = max(self._tried, moves)
        interview = _Interview(self._game, budget or Budget())
        try:
            interview.explore(state, moves)
            changes = self._original.changes()
            with self._original.restored():
                interview.repeat(changes)
        except ImpureRules as fault:
            self._fault = fault
            raise
        self._has_loose_states |= interview.has_loose_states
        if changes:
            self._harmless.update(changes, self._latest.changes())
            self._latest = Snapshot(self._game)


class _Question(NamedTuple):
    step: Step
    rule: str
    arguments: tuple[Any, ...]
    """Those that follow the state."""
    answer: Any


class _Interview:
    """Asks the rules about many positions, and keeps their answers."""

    def __init__(self, game: Any, budget: Budget) -> None:
        self.game, self.budget = game, budget
        self.questions: list[_Question] = []
        self.has_loose_states = False
        self._moves = 0
        self._rng = random.Random(0)

    def explore(self, state: Any, moves: int) -> None:
        """Half of the moves are in random games. The rest are the nearest to `state`."""
        root = Step(state)
        self._play_at_random(root, moves // 2)
        todo = [root]
        seen = set()
        for step in todo:
            if self._moves >= moves:
                break
            for child in self._ask_about(step, _WIDTH):
                if child.state not in seen:
                    seen.add(child.state)
                    todo.append(child)

    def _play_at_random(self, root: Step, moves: int) -> None:
        """It ends early once a game leads nowhere new."""
        step, seen, known = root, set(), 0
        while self._moves < moves:
            self.has_loose_states = self.has_loose_states or can_change(step.state)
            if children := self._ask_about(step, 1):
                step = children[0]
                seen.add(step.state)
                self._compare_transpositions(step)
            elif len(seen) > known:
                step, known = root, len(seen)
            else:
                return

    def _compare_transpositions(self, step: Step) -> None:
        if not holds_a_set(step.state):
            return
        if difference := difference_from_equal_state(self.game, step):
            raise ImpureRules(difference, step=step)

    def _ask_about(self, step: Step, width: int) -> list[Step]:
        """Ask every rule about one position. Returns the positions after some of its moves."""
        self.budget.spend(0)
        try:
            return self._children(step, width)
        except ImpureRules:
            raise
        except (Exception, SystemExit):  # Such a fault shows when a search gets there.
            return []

    def _children(self, step: Step, width: int) -> list[Step]:
        game = self.game
        if self._ask(step, "outcome") is not None:
            return []
        if isinstance(game, HiddenGame):
            for seat in range(game.seats):
                self._ask(step, "observe", seat)
        if self._ask(step, "turn") == CHANCE:
            moves = [move for move, probability in self._ask(step, "chances") if probability > 0]
        else:
            moves = self._ask(step, "moves")
        indices = self._rng.sample(range(len(moves)), min(width, len(moves)))
        children = []
        for move in [moves[index] for index in sorted(indices)]:
            self._moves += 1
            if isinstance(game, InformedPuzzle):
                self._ask(step, "cost", move)
            children.append(Step(self._ask(step, "apply", move), move, step))
            hash(children[-1].state)
        return children

    def _ask(self, step: Step, rule: str, *arguments: Any) -> Any:
        before = hash(step.state)
        answer = getattr(self.game, rule)(step.state, *arguments)
        if hash(step.state) != before:
            raise ImpureRules(
                f"{type(self.game).__name__}.{rule} changes the state that it is given. "
                "Leave that state as it is, and build a new one.",
                "immutable",
                step,
            )
        self.questions.append(_Question(step, rule, arguments, _kept(rule, answer)))
        return answer

    def repeat(self, changes: list[str]) -> None:
        """Ask each question again, the last one first."""
        for question in reversed(self.questions):
            self._ask_again(question, changes)
            if self._rng.random() < 0.25:  # A switch that flips each time reads the same backward.
                self._ask_again(question, changes)
                self.budget.spend(0)

    def _ask_again(self, question: _Question, changes: list[str]) -> None:
        rule = getattr(self.game, question.rule)
        try:
            again = _kept(question.rule, rule(question.step.state, *question.arguments))
        except Exception as error:
            raise self._fault(question, f"raised {describe(error)}", changes) from error
        if _differ(question.rule, question.answer, again):
            if not changes:  # A variable may be back where it began, so watch a single call.
                snapshot = Snapshot(self.game)
                with contextlib.suppress(Exception):
                    rule(question.step.state, *question.arguments)
                changes = snapshot.changes()
            raise self._fault(question, f"returned {show(again)}", changes)

    def _fault(self, question: _Question, second: str, changes: list[str]) -> ImpureRules:
        arguments = ", ".join(map(show, (question.step.state, *question.arguments)))
        call = f"{question.rule}({arguments})"
        evidence = f"{call} returned {show(question.answer)}, and later {second}."
        name = type(self.game).__name__
        if changes:
            # An adapter keeps the author's own object in a private attribute.
            names = listing((each.replace("self._source.", "self.") for each in changes), 4)
            return ImpureRules(
                f"The rules of {name} change {names}, and their answers depend on that: {evidence} "
                "Keep all that changes in the state, and build a new state for each move. "
                "The key of a cache must hold all that the answer depends on.",
                "immutable",
                question.step,
            )
        if self.has_loose_states:
            return ImpureRules(
                f"The rules of {name} change a state after it is made, or use luck: {evidence} "
                "Build a new state for each move, and leave luck to CHANCE.",
                "immutable",
                question.step,
            )
        return ImpureRules(
            f"The rules of {name} give two answers to one question: {evidence} "
            "Keep nothing outside the state, and leave luck to CHANCE.",
            step=question.step,
        )


def _kept(rule: str, answer: Any) -> Any:
    """A list is copied, since the rules may hand out the same one again with other items."""
    if rule in ("moves", "chances"):
        return list(answer) if len(answer) <= _LISTED else f"{len(answer):,} moves"
    return list(answer) if rule == "outcome" and answer is not None else answer


def _differ(rule: str, first: Any, second: Any) -> bool:
    try:
        if first == second:
            return False
        if rule in ("moves", "chances") and len(first) == len(second):
            pairs = itertools.chain(((m, second) for m in first), ((m, first) for m in second))
            if all(move in others for move, others in pairs):
                return False  # The order of the moves changes no value.
        # Objects that are equal only to themselves prove nothing.
        return bool(copy.deepcopy(first) == first)
    except Exception:
        return False
