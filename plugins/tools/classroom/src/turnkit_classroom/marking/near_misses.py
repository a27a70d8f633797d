"""Finds the one cause behind a player's many illegal answers."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from turnkit import Game, Puzzle
from turnkit_classroom.forms import searches
from turnkit_classroom.forms.aima_players import StochasticGame
from turnkit_classroom.forms.calls import best_attempt
from turnkit_classroom.forms.players import Policy, function_of
from turnkit_classroom.marking.grading_run import GradingRun, Reply
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.results import brief, is_opaque, one_line

Answers = Sequence[tuple[Question, Reply]]
FEW = 3


def all_failed(answers: Answers) -> bool:
    return all(r.fault and r.fault.kind in ("illegal-move", "exception") for _, r in answers)


def explain(run: GradingRun, answers: Answers) -> str:
    if message := _off_by_one(answers):
        return message
    if len(answers) < FEW or not all_failed(answers):
        return ""
    question, reply = answers[0]
    state, form = question.step.state, run.form
    call = run.inspect_function(_look, state, form) or f"about {question.mistake_template.place}"
    problem = str(reply.fault).removeprefix("illegal move: ").removesuffix(".")
    if reply.value is None:
        problem = (
            f"it raised {problem}. Return a move, here {' or '.join([*question.move_values][:8])}"
        )
    else:
        problem = f"it returned {reply.value}. {problem}"
    path = " A path or a heuristic's number will do too." * isinstance(question.game, Puzzle)
    if "(game, " in call or call.endswith(", game)"):
        path += f" A function of one argument would be given {question.mistake_template.place}."
    return f"It never gave a legal move. Asked {call}, {problem}.{path}"


def _off_by_one(answers: Answers) -> str:
    """Would nearly all of its illegal answers go, and its play get no worse, with 1 added?"""
    numbered = [(q, int(r.value)) for q, r in answers if re.fullmatch(r"-?\d{1,9}", str(r.value))]

    def counts(shift: int) -> tuple[int, int]:
        names = [(question, str(number + shift)) for question, number in numbered]
        return sum(n not in q.move_values for q, n in names), sum(n in q.best for q, n in names)

    illegal, best = counts(0)
    for shift, theirs, ours in [(1, 0, 1), (-1, 1, 0)]:
        still_illegal, better = counts(shift)
        if illegal >= FEW and 10 * still_illegal <= illegal and better >= best:
            question, number = next((q, n) for q, n in numbered if str(n) not in q.move_values)
            return (
                f"It seems to count its moves from {theirs}, but here they count from {ours}. "
                f"Given {question.mistake_template.place}, it returned {number}. "
                f"Return {number + shift} for that move."
            )
    return ""


def _look(function: Any, game: Game[Any, Any], state: Any, form: str) -> str:
    """Runs in the student's process: how the function is called."""
    policy = Policy(function_of(function))
    tried = best_attempt(policy.function, policy.forms(game, form, {}), state)
    shown = [_shown(given) for given in tried.form.arguments(state)]
    return f"{getattr(function, '__name__', 'f')}({', '.join(shown)})"


def _shown(argument: Any) -> str:
    """An argument as its reader knows it: a position in full, and anything else by its kind."""
    if isinstance(argument, searches.Problem):
        return "problem"
    if inspect.isfunction(argument):
        return "heuristic"
    if isinstance(argument, Game | StochasticGame) or is_opaque(argument):
        return "game"
    return one_line(brief([argument])[1:-1])
