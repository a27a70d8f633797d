"""Asks a game's rules many questions, and then asks them again to see if an answer has changed.

A search also takes equal states for each other. So equal states must get the same answers too, even
if their sets give their members in different orders.
"""

import contextlib
import copy
import random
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

_MOVES_PER_POSITION = 12
_LONGEST_LIST = 1_000
"""A longer list of moves is compared by its length alone."""
_SHARE_ASKED_TWICE = 0.25
_VARIABLES_NAMED = 4


class ImpureRules(RuleError):
    """The rules gave two answers to one question, or changed the state that they were given."""

    def __init__(self, message: str, rule: str = "deterministic", step: Step | None = None):
        super().__init__(message)
        self.rule = rule
        """The broken rule of the contract, as `engine check` names it."""
        self.step = step


class _Question(NamedTuple):
    """One call of one of the game's methods, and what it returned."""

    step: Step
    method: str
    arguments: tuple[Any, ...]
    """The arguments that follow the state."""
    answer: Any


class Interview:
    """One round of questions to the rules: first `explore`, and then `repeat`."""

    def __init__(self, game: Rules[Any, Any], budget: Budget) -> None:
        self.game = game
        self.budget = budget
        self.has_mutable_states = False
        self._questions: list[_Question] = []
        self._moves_tried = 0
        self._rng = random.Random(0)

    def explore(self, state: Any, moves: int) -> None:
        """Ask about this many moves: half in random games, and the rest as near as can be."""
        root = Step(state)
        self._explore_at_random(root, moves // 2)
        self._explore_breadth_first(root, moves)

    def repeat(self, changes: list[str]) -> None:
        """Ask each question again, the last one first. `changes` names the changed variables."""
        for question in reversed(self._questions):
            self._ask_again(question, changes)
            # A switch that flips at each call reads the same backward, unless a call is added.
            if self._rng.random() < _SHARE_ASKED_TWICE:
                self._ask_again(question, changes)
                self.budget.spend(0)  # This searches nothing, but the time may be up.

    def _explore_at_random(self, root: Step, total_moves: int) -> None:
        """Play random games from `root` until there are enough, or one leads nowhere new."""
        step = root
        reached = set()
        reached_before_this_game = 0
        while self._moves_tried < total_moves:
            self.has_mutable_states = self.has_mutable_states or can_change(step.state)
            children = self._ask_about(step, max_moves=1)
            if children:
                step = children[0]
                reached.add(step.state)
                self._compare_transpositions(step)
            elif len(reached) > reached_before_this_game:
                step = root
                reached_before_this_game = len(reached)
            else:
                return

    def _explore_breadth_first(self, root: Step, total_moves: int) -> None:
        queue = [root]
        reached = set()
        for step in queue:  # The list grows while it is read.
            if self._moves_tried >= total_moves:
                return
            for child in self._ask_about(step, _MOVES_PER_POSITION):
                if child.state not in reached:
                    reached.add(child.state)
                    queue.append(child)

    def _compare_transpositions(self, step: Step) -> None:
        if holds_a_set(step.state):
            difference = difference_from_equal_state(self.game, step)
            if difference:
                raise ImpureRules(difference, step=step)

    def _ask_about(self, step: Step, max_moves: int) -> list[Step]:
        """Ask every rule about one position. Return the positions after some of its moves."""
        self.budget.spend(0)
        try:
            return self._children(step, max_moves)
        except ImpureRules:
            raise
        except (Exception, SystemExit):  # Such a fault shows when a search gets there.
            return []

    def _children(self, step: Step, max_moves: int) -> list[Step]:
        if self._ask(step, "outcome") is not None:
            return []
        if isinstance(self.game, HiddenGame):
            for seat in range(self.game.seats):
                self._ask(step, "observe", seat)
        if self._ask(step, "turn") == CHANCE:
            moves = [move for move, probability in self._ask(step, "chances") if probability > 0]
        else:
            moves = self._ask(step, "moves")

        indices = self._rng.sample(range(len(moves)), min(max_moves, len(moves)))
        chosen_moves = [moves[index] for index in sorted(indices)]
        children = []
        for move in chosen_moves:
            self._moves_tried += 1
            if isinstance(self.game, InformedPuzzle):
                self._ask(step, "cost", move)
            child = self._ask(step, "apply", move)
            hash(child)  # A state that can't be hashed fails here, where `_ask_about` catches it.
            children.append(Step(child, move, step))
        return children

    def _ask(self, step: Step, method: str, *arguments: Any) -> Any:
        """Return what a method of the game says of a position, and keep the question."""
        hash_before = hash(step.state)
        answer = getattr(self.game, method)(step.state, *arguments)
        if hash(step.state) != hash_before:
            raise ImpureRules(
                f"{type(self.game).__name__}.{method} changes the state that it is given. "
                "Leave that state as it is, and build a new one.",
                "immutable",
                step,
            )
        self._questions.append(_Question(step, method, arguments, _for_keeping(method, answer)))
        return answer

    def _ask_again(self, question: _Question, changes: list[str]) -> None:
        """Raise `ImpureRules` unless the rules answer `question` as they did before."""
        method = getattr(self.game, question.method)
        state = question.step.state
        try:
            answer = _for_keeping(question.method, method(state, *question.arguments))
        except Exception as error:
            raise self._fault(question, f"raised {describe(error)}", changes) from error
        if not _differ(question.method, question.answer, answer):
            return
        if not changes:  # A variable may be back where it began, so watch a single call.
            snapshot = Snapshot(self.game)
            with contextlib.suppress(Exception):
                method(state, *question.arguments)
            changes = snapshot.changes()
        raise self._fault(question, f"returned {show(answer)}", changes)

    def _fault(self, question: _Question, second_time: str, changes: list[str]) -> ImpureRules:
        """Return the error for a question with two answers, naming the likeliest cause."""
        arguments = ", ".join(map(show, (question.step.state, *question.arguments)))
        call = f"{question.method}({arguments})"
        evidence = f"{call} returned {show(question.answer)}, and later {second_time}."
        name = type(self.game).__name__
        if changes:
            # An adapter keeps the author's own object in a private attribute.
            variables = [variable.replace("self._source.", "self.") for variable in changes]
            return ImpureRules(
                f"The rules of {name} change {listing(variables, _VARIABLES_NAMED)}, and their "
                f"answers depend on that: {evidence} "
                "Keep all that changes in the state, and build a new state for each move. "
                "The key of a cache must hold all that the answer depends on.",
                "immutable",
                question.step,
            )
        if self.has_mutable_states:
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


def _for_keeping(method: str, answer: Any) -> Any:
    """Return an answer in a form that is safe to compare later.

    A list is copied, since the rules may hand out the same list again with other items.
    """
    if method in ("moves", "chances"):
        return list(answer) if len(answer) <= _LONGEST_LIST else f"{len(answer):,} moves"
    if method == "outcome" and answer is not None:
        return list(answer)
    return answer


def _differ(method: str, first: Any, second: Any) -> bool:
    """Return whether two answers to one question are sure to differ in a way that matters."""
    try:
        if first == second:
            return False
        if method in ("moves", "chances") and _have_same_items(first, second):
            return False  # The order of the moves changes no value.
        # An object that is equal only to itself differs from every other, which proves nothing.
        return bool(copy.deepcopy(first) == first)
    except Exception:  # Comparing and copying run the author's own code.
        return False


def _have_same_items(one: Any, other: Any) -> bool:
    """Return whether two lists differ only in their order. Their items need not be hashable."""
    if len(one) != len(other):
        return False
    return all(item in other for item in one) and all(item in one for item in other)
