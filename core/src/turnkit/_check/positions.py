"""The rules of the contract that can be checked at a single position.

Each check raises `Broken` at the first problem that it finds.
"""

import copy
import math
import random
import re
from collections.abc import Callable, Sequence
from numbers import Real
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, CopiesStates, Game, possible_moves
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import checked_payoffs, checked_turn, stuck
from turnkit._api.traits import moves_to_search, traits
from turnkit._base.errors import TurnkitError
from turnkit._check.report import Broken

MOVES_TRIED = 12
"""The most moves of one position that are applied."""
MOVES_NAMED = 500
"""The most moves of one position whose names are compared."""
GOALS_TRIED = 50
"""The most of a puzzle's `solved_states` that are tested."""
_SEQUENCE_WANTED = {"moves": "list, tuple or range", "chances": "list of (move, probability)"}
"""The methods that must return a sequence, and what to advise if they don't."""


def check_hashable(value: Any, what: str) -> None:
    """Check that `value` can be a key of a dict. `what` says what it is, such as "state"."""
    try:
        hash(value)
    except TypeError:
        raise Broken(
            "hashable",
            f"The {what} {show(value)} can't be hashed.",
            "Use tuples for lists, frozensets for sets, and frozen classes.",
        ) from None


def call_twice(state: Any, name: str, method: Callable[..., Any], *arguments: Any) -> Any:
    """Return `method(state, *arguments)`, after checking that it is a pure function.

    It must leave the state alone, and give the same answer twice. `name` is the method's name.
    """
    before = copy.deepcopy(state)
    if before != state:
        raise Broken(
            "hashable",
            f"A copy of the state {show(state)} does not equal it.",
            "Use a tuple or a frozen class.",
        )

    def call() -> Any:
        result = method(state, *arguments)
        if state != before:
            raise Broken(
                "immutable",
                f"{name} changed the state {show(before)} in place, to {show(state)}.",
                "Build and return a new state.",
            )
        if name in _SEQUENCE_WANTED and not isinstance(result, Sequence):
            kind = type(result).__name__
            raise Broken(name, f"{name} returned a {kind}.", f"Return a {_SEQUENCE_WANTED[name]}.")
        return result

    first = call()
    second = call()
    if first != second:
        raise Broken(
            "deterministic",
            f"{name} returned {show(first)} and then {show(second)} for the same state.",
            "Keep nothing outside the state, and leave luck to CHANCE.",
        )
    return first


def check_start(game: AnyGame) -> None:
    """Check that `start` returns a hashable state, and an equal one each time."""
    check_hashable(game.start(), "state")
    call_twice(game.start(), "start", lambda _: game.start())


def check_outcome(game: AnyGame, state: Any) -> bool:
    """Check `render` and `outcome`, which every position needs. Return whether the game is over."""
    if not isinstance(call_twice(state, "render", game.render), str):
        raise Broken(
            "render", "render must return a string.", "Return the text, and don't print it."
        )
    outcome = call_twice(state, "outcome", game.outcome)
    if outcome is None:
        return False
    try:
        payoffs = checked_payoffs(game, outcome)
    except TurnkitError as error:
        raise Broken("payoff", str(error)) from None
    least, most = game.payoff_range or (-math.inf, math.inf)
    if not all(least <= payoff <= most for payoff in payoffs):
        raise Broken("payoff", f"The payoffs {payoffs} are outside payoff_range.", "Widen it.")
    return True


def check_moves(game: AnyGame, state: Any, rng: random.Random) -> list[Any]:
    """Check an unfinished position's turn and moves. Return the moves that were applied."""
    call_twice(state, "turn", game.turn)
    try:
        seat = checked_turn(game, state)
    except TurnkitError as error:
        raise Broken("seat", str(error)) from None
    if seat == CHANCE:
        _check_chances(game, state)
    elif len(call_twice(state, "moves", game.moves)) == 0:
        raise Broken("no-moves", str(stuck(game, state)))

    moves = possible_moves(game, state)
    indices = rng.sample(range(len(moves)), min(len(moves), MOVES_TRIED))
    tried_moves = [moves[index] for index in indices]
    for move in tried_moves:
        _check_apply(game, state, move)
    return tried_moves


def _check_apply(game: AnyGame, state: Any, move: Any) -> None:
    """Check that making a move builds a new state, and leaves the old one alone."""
    check_hashable(move, "move")
    child = call_twice(state, "apply", game.apply, move)
    if child is None and state is not None:
        raise Broken("immutable", "apply returned None.", "Build and return a new state.")
    if isinstance(game, CopiesStates) and game.changes_state(state, move):
        raise Broken(
            "immutable",
            f"The move {game.format_move(state, move)} changes the state that the rules are "
            "given, in place. Turnkit gives them a copy, but any other search would go wrong.",
            "Build and return a new state.",
        )


def _check_chances(game: AnyGame, state: Any) -> None:
    """Check that the probabilities of a chance position are not negative, and sum to 1."""
    try:
        chances = call_twice(state, "chances", game.chances)
    except TurnkitError as error:
        raise Broken("chances", str(error)) from None
    probabilities = [probability for _, probability in chances]
    total = sum(probabilities)
    if min(probabilities, default=0) < 0 or not math.isclose(total, 1, abs_tol=1e-9):
        raise Broken(
            "chances",
            f"The probabilities {show(probabilities)} sum to {total:g}.",
            "Make them positive, with sum 1.",
        )


def check_names(game: AnyGame, state: Any, tried_moves: list[Any]) -> None:
    """Check that each move has a name of its own, which parses back to that move."""
    moves = possible_moves(game, state)
    move_by_name: dict[str, Any] = {}
    for index in range(min(len(moves), MOVES_NAMED)):
        move = moves[index]
        name = game.format_move(state, move)
        if not isinstance(name, str) or not re.fullmatch(r"[^\s,]+", name):
            raise Broken(
                "move-names",
                f"The move {show(move)} is named {show(name)}.",
                "Use text without spaces or commas.",
            )
        if name in move_by_name:
            raise Broken(
                "move-names",
                f"The moves {show(move_by_name[name])} and {show(move)} are both named '{name}'.",
                "List each move once, with its own name.",
            )
        move_by_name[name] = move

    if len(moves) > MOVES_NAMED:  # Parsing may go through all the moves before the right one.
        tried_moves = [moves[0]]
    for move in tried_moves:
        _check_parsing(game, state, move)


def _check_parsing(game: AnyGame, state: Any, move: Any) -> None:
    name = game.format_move(state, move)
    try:
        parsed = game.parse_move(state, name)
    except ValueError as error:
        parsed = error
    if parsed != move:
        raise Broken(
            "move-names",
            f"'{name}' parses to {show(parsed)}, not to {show(move)}.",
            "Make parse_move undo format_move.",
        )


def check_optional_methods(game: AnyGame, state: Any, tried_moves: list[Any]) -> None:
    """Check the methods that only help searches, as far as that can be done without a search."""
    if isinstance(game, HiddenGame):
        return
    for seat in range(game.seats):
        _check_estimate(game, call_twice(state, "evaluate", game.evaluate, seat))
    if game.turn(state) == CHANCE:
        return
    check_hashable(call_twice(state, "key", game.key), "key")
    game_traits = traits(game)
    if game_traits.has_promising_moves:
        _check_promising_moves(game, state)
    if game_traits.is_puzzle and game_traits.is_reversible:
        _check_reversible(game, state, game.apply(state, tried_moves[0]))


def _check_estimate(game: Game[Any, Any], estimate: Any) -> None:
    """Check that `evaluate` returned a number that could be a payoff, or else its default, 0."""
    least, most = game.payoff_range or (-math.inf, math.inf)
    is_finite_number = isinstance(estimate, Real) and math.isfinite(estimate)
    if is_finite_number and (least <= float(estimate) <= most or estimate == 0):
        return
    raise Broken(
        "evaluate",
        f"evaluate returned {show(estimate)}.",
        "Return a finite number within the payoffs.",
    )


def _check_promising_moves(game: Game[Any, Any], state: Any) -> None:
    promising = call_twice(state, "promising_moves", moves_to_search(game))
    if not promising or any(move not in game.moves(state) for move in promising):
        raise Broken(
            "promising-moves",
            f"promising_moves returned {show(promising)}.",
            "Return one or more legal moves.",
        )


def _check_reversible(puzzle: Any, state: Any, child: Any) -> None:
    """Check that `previous_states` and `solved_states` agree with the forward rules."""
    parents = list(puzzle.previous_states(child))
    if state not in parents:
        raise Broken(
            "reversible", f"previous_states({show(child)}) lacks {show(state)}.", "Add it."
        )
    for parent in parents[:MOVES_TRIED]:
        if all(puzzle.apply(parent, move) != child for move in puzzle.moves(parent)):
            raise Broken(
                "reversible",
                f"previous_states({show(child)}) has {show(parent)}, which can't lead there.",
                "Remove it.",
            )

    goals = puzzle.solved_states()
    lacks_a_goal = puzzle.is_solved(child) and child not in goals
    if lacks_a_goal or not all(puzzle.is_solved(goal) for goal in goals[:GOALS_TRIED]):
        raise Broken(
            "reversible", "solved_states and is_solved disagree.", "List every solved state."
        )
