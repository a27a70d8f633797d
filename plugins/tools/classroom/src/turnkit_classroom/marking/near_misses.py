"""Finds the one cause behind a player's many illegal answers, so that one message can say it."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from turnkit import Game, traits
from turnkit_classroom.forms import searches
from turnkit_classroom.forms.aima_players import StochasticGame
from turnkit_classroom.forms.calls import best_attempt
from turnkit_classroom.forms.players import Policy, function_of
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.results import MAX_MOVES_NAMED
from turnkit_classroom.wording import brief, is_opaque, one_line

Answers = Sequence[tuple[Question, Reply]]
MIN_FAILURES = 3
"""Fewer failures than this show no pattern."""
CURE_FACTOR = 10
"""A shift by one is the cause if it leaves at most one in so many of the illegal answers."""


def is_failure(reply: Reply) -> bool:
    """Is the reply an illegal move or an exception? A time-out or a crash is neither."""
    return reply.fault is not None and reply.fault.kind in ("illegal-move", "exception")


def explain(run: GradingRun, answers: Answers) -> str:
    """Return a message that explains all the player's failures, or nothing if none does."""
    if message := _off_by_one(answers):
        return message
    if len(answers) >= MIN_FAILURES and all(is_failure(reply) for _, reply in answers):
        return _never_legal(run, *answers[0])
    return ""


def _never_legal(run: GradingRun, question: Question, reply: Reply) -> str:
    """Return the message for a player that always failed, which shows how it was called."""
    call = run.inspect_function(_show_call, question.state, run.form) or f"about {question.place}"
    fault = str(reply.fault).removeprefix("illegal move: ").removesuffix(".")
    if reply.value is None:
        moves = " or ".join(list(question.move_values)[:MAX_MOVES_NAMED])
        problem = f"it raised {fault}. Return a move, here {moves}"
    else:
        problem = f"it returned {reply.value}. {fault}"
    message = f"It never gave a legal move. Asked {call}, {problem}."
    if traits(question.game).is_puzzle:
        message += " A path or a heuristic's number will do too."
    if "(game, " in call or call.endswith(", game)"):
        message += f" A function of one argument would be given {question.place}."
    return message


def _off_by_one(answers: Answers) -> str:
    """Return a message if the player seems to count its moves from the wrong number.

    It does if a shift by one cures nearly all its illegal answers, and makes its play no worse.
    """
    numbers = [
        (question, int(reply.value))
        for question, reply in answers
        if re.fullmatch(r"-?\d{1,9}", str(reply.value))
    ]

    def illegal_answers(shift: int) -> list[tuple[Question, int]]:
        return [
            (question, number)
            for question, number in numbers
            if str(number + shift) not in question.move_values
        ]

    def best_count(shift: int) -> int:
        return len([number for question, number in numbers if str(number + shift) in question.best])

    illegal = illegal_answers(0)
    if len(illegal) < MIN_FAILURES:
        return ""
    for players_first, games_first in [(0, 1), (1, 0)]:
        shift = games_first - players_first
        is_cured = CURE_FACTOR * len(illegal_answers(shift)) <= len(illegal)
        if is_cured and best_count(shift) >= best_count(0):
            question, number = illegal[0]
            return (
                f"It seems to count its moves from {players_first}, but here they count from "
                f"{games_first}. Given {question.place}, it returned {number}. "
                f"Return {number + shift} for that move."
            )
    return ""


def _show_call(function: Any, game: Game[Any, Any], state: Any, form: str) -> str:
    """Return the call as text, such as `best(game, 7)`. Runs in the student's process."""
    policy = Policy(function_of(function))
    tried = best_attempt(policy.function, policy.forms(game, form, {}), state)
    arguments = [_show_argument(argument) for argument in tried.form.arguments(state)]
    name = getattr(function, "__name__", "f")
    return f"{name}({', '.join(arguments)})"


def _show_argument(argument: Any) -> str:
    """Return an argument as a student knows it: a position in full, anything else by its kind."""
    if isinstance(argument, searches.Problem):
        return "problem"
    if inspect.isfunction(argument):
        return "heuristic"
    if isinstance(argument, Game | StochasticGame) or is_opaque(argument):
        return "game"
    in_a_list = brief([argument])  # In a list, a string is shown with its quotes.
    return one_line(in_a_list.removeprefix("[").removesuffix("]"))
