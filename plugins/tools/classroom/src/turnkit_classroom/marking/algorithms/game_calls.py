"""Calls a search for games, and reports its answer and its calls. Runs in the student's process."""

import contextlib
import inspect
import math
import numbers
from typing import Any, NamedTuple

import attrs

from turnkit import Game, IllegalMove
from turnkit_classroom.forms import pairs
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.calls import best_attempt
from turnkit_classroom.forms.players import Policy
from turnkit_classroom.marking.algorithms.random_trees import RandomTree
from turnkit_classroom.marking.algorithms.recording import RecordingGame, starting_afresh
from turnkit_classroom.wording import shown_answer

__tracebackhide__ = True

DEPTH_NAMES = ("depth", "d", "max_depth", "maxdepth", "depth_limit", "limit", "plies", "ply")
NO_LIMIT = 100
"""The depth for a function that needs one, where the search is to reach the end."""
_FAMILIES = ("turnkit", "aima", "cs221")
"""The families of forms in which a function is given the game."""


class Report(NamedTuple):
    """What came of one call."""

    shown: str
    """The answer as a message shows it."""
    move: str | None
    """The name of the legal move that the answer is, if it is one. The next two are for a pair."""
    first_move: str | None
    second_move: str | None
    value: float | None
    """The answer, if it is a number."""
    expanded_count: int
    expanded: list[str]
    """In a random tree, the paths of the positions in which it made a move, in that order."""
    valued: list[str]
    """In a random tree, the paths of the positions whose value it asked for."""


def depth_parameter(function: Any, game: object = None) -> str:
    """Return the name of the parameter that takes the depth, or "" if there is none."""
    policy = Policy(function)
    if policy.arity >= 3:
        return policy.names[2]
    later = [parameter.name for parameter in policy.parameters[2:]]
    return next((name for name in later if name.lower() in DEPTH_NAMES), "")


def call(
    function: Any,
    own_game: Game[Any, Any],
    tree: RandomTree | None,
    state: Any,
    depth: int | None,
    form: str,
) -> Report:
    """Call the function at one position of a random tree, or else of the teacher's game."""
    game: Game[Any, Any] = tree or own_game
    policy = Policy(function)
    if not 2 <= policy.arity <= 3:
        signature = f"{getattr(function, '__name__', 'f')}{inspect.signature(function)}"
        raise IllegalMove(f"{signature} must take (game, state), or (game, state, depth).")
    options = {}
    if (name := depth_parameter(function)) and (depth is not None or policy.arity == 3):
        options[name] = NO_LIMIT if depth is None else depth

    recording = RecordingGame(game)
    forms = [
        attrs.evolve(each, read=lambda state, answer: answer)
        for each in policy.forms(recording, form, {}, may_run_file=False)
        if each.family in _FAMILIES
    ]
    answer = best_attempt(
        function, starting_afresh(forms, recording.forget), state, **options
    ).result()

    def name_of(part: Any) -> str | None:
        with contextlib.suppress(IllegalMove):
            return game.format_move(state, move_for(game, state, part))
        return None

    first, second = answer if pairs.is_pair(answer) else (None, None)
    is_number = isinstance(answer, numbers.Real) and math.isfinite(answer)
    return Report(
        shown=shown_answer(answer),
        move=name_of(answer),
        first_move=name_of(first),
        second_move=name_of(second),
        value=float(answer) if is_number else None,
        expanded_count=len(recording.expanded),
        expanded=[node.path for node in recording.expanded] if tree else [],
        valued=[node.path for node in recording.valued] if tree else [],
    )
