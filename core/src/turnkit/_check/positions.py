"""The rules of the contract that can be checked at a single position."""

import copy
import math
import random
import re
from collections.abc import Callable, Sequence
from numbers import Real
from reprlib import repr as show
from typing import Any

from turnkit._api.game import (
    CHANCE,
    CopiesStates,
    Game,
    Prunable,
    implements,
    moves_to_search,
    possible_moves,
)
from turnkit._api.hidden import HiddenGame
from turnkit._api.moves import checked_payoffs, checked_turn, stuck
from turnkit._api.puzzle import Puzzle, Reversible
from turnkit._base.errors import TurnkitError
from turnkit._check.report import Broken

MOVES_TRIED = 12
MOVES_NAMED = 500


def check_hashable(value: Any, what: str) -> None:
    try:
        hash(value)
    except TypeError:
        raise Broken(
            "hashable",
            f"The {what} {show(value)} can't be hashed. Use tuples for lists, frozensets for "
            "sets, and frozen classes.",
        ) from None


def steady(state: Any, name: str, method: Callable[..., Any], *arguments: Any) -> Any:
    """Call a method twice. It must leave the state alone, and answer alike."""
    before = copy.deepcopy(state)
    if before != state:
        raise Broken(
            "hashable",
            f"A copy of the state {show(state)} does not equal it. Use a tuple or a frozen class.",
        )
    results = []
    for _ in range(2):
        results.append(method(state, *arguments))
        if state != before:
            raise Broken(
                "immutable",
                f"{name} changed the state {show(before)} in place, to {show(state)}. "
                "Build and return a new state.",
            )
        if name in ("moves", "chances") and not isinstance(results[-1], Sequence):
            kind = type(results[-1]).__name__
            wanted = "list, tuple or range" if name == "moves" else "list of (move, probability)"
            raise Broken(name, f"{name} returned a {kind}. Return a {wanted}.")
    if results[0] != results[1]:
        raise Broken(
            "deterministic",
            f"{name} returned {show(results[0])} and then {show(results[1])} for the same "
            "state. Keep nothing outside the state, and leave luck to CHANCE.",
        )
    return results[0]


def check_end(game: Game[Any, Any], state: Any) -> bool:
    """Check what holds for every position. Returns whether the game is over."""
    check_hashable(state, "state")
    if not isinstance(steady(state, "render", game.render), str):
        raise Broken("render", "render must return a string. Return the drawing; don't print it.")
    outcome = steady(state, "outcome", game.outcome)
    if outcome is None:
        return False
    try:
        payoffs = checked_payoffs(game, outcome)
    except TurnkitError as error:
        raise Broken("payoff", str(error)) from None
    least, most = game.payoff_range or (-math.inf, math.inf)
    if not all(least <= payoff <= most for payoff in payoffs):
        raise Broken("payoff", f"The payoffs {payoffs} are outside payoff_range. Widen it.")
    return True


def check_moves(game: Game[Any, Any], state: Any, rng: random.Random) -> list[Any]:
    """Check an unfinished position. Returns some of its moves, each of which has been applied."""
    steady(state, "turn", game.turn)
    try:
        seat = checked_turn(game, state)
    except TurnkitError as error:
        raise Broken("seat", str(error)) from None
    if seat == CHANCE:
        _check_chances(game, state)
    elif not len(steady(state, "moves", game.moves)):
        raise Broken("no-moves", str(stuck(game, state)))
    moves = possible_moves(game, state)
    tried = [moves[i] for i in rng.sample(range(len(moves)), min(len(moves), MOVES_TRIED))]
    for move in tried:
        check_hashable(move, "move")
        if steady(state, "apply", game.apply, move) is None and state is not None:
            raise Broken("immutable", "apply returned None. Build and return a new state.")
        if isinstance(game, CopiesStates) and game.changes_state(state, move):
            raise Broken(
                "immutable",
                f"The move {game.format_move(state, move)} changes the state that the rules are "
                "given, in place. Turnkit gives them a copy, but any other search would go wrong. "
                "Build and return a new state.",
            )
    return tried


def _check_chances(game: Game[Any, Any], state: Any) -> None:
    try:
        odds = [probability for _, probability in steady(state, "chances", game.chances)]
    except TurnkitError as error:
        raise Broken("chances", str(error)) from None
    if min(odds, default=0) < 0 or not math.isclose(sum(odds), 1, abs_tol=1e-9):
        raise Broken(
            "chances",
            f"The probabilities {show(odds)} sum to {sum(odds):g}. Make them positive, with sum 1.",
        )


def check_names(game: Game[Any, Any], state: Any, tried: list[Any]) -> None:
    moves = possible_moves(game, state)
    named: dict[str, Any] = {}
    for move in (moves[i] for i in range(min(len(moves), MOVES_NAMED))):
        name = game.format_move(state, move)
        if not isinstance(name, str) or not re.fullmatch(r"[^\s,]+", name):
            problem = f"The move {show(move)} is named {show(name)}"
            raise Broken("move-names", f"{problem}. Use text without spaces or commas.")
        if name in named:
            problem = f"The moves {show(named[name])} and {show(move)} are both named '{name}'"
            raise Broken("move-names", f"{problem}. List each move once, with its own name.")
        named[name] = move
    for move in tried if len(moves) <= MOVES_NAMED else [moves[0]]:
        name = game.format_move(state, move)
        try:
            parsed = game.parse_move(state, name)
        except ValueError as error:
            parsed = error
        if parsed != move:
            problem = f"'{name}' parses to {show(parsed)}, not to {show(move)}"
            raise Broken("move-names", f"{problem}. Make parse_move undo format_move.")


def check_advice(game: Game[Any, Any], state: Any, tried: list[Any]) -> None:
    """The optional methods, as far as they can be checked without search."""
    if isinstance(game, HiddenGame):
        return
    least, most = game.payoff_range or (-math.inf, math.inf)
    for seat in range(game.seats):
        estimate = steady(state, "evaluate", game.evaluate, seat)
        if not (isinstance(estimate, Real) and math.isfinite(estimate)) or not (
            least <= float(estimate) <= most or estimate == 0
        ):
            problem = f"evaluate returned {show(estimate)}"
            raise Broken("evaluate", f"{problem}. Return a finite number within the payoffs.")
    if game.turn(state) == CHANCE:
        return
    check_hashable(steady(state, "key", game.key), "key")
    if implements(game, Prunable):
        promising = steady(state, "promising_moves", moves_to_search(game))
        if not promising or any(move not in game.moves(state) for move in promising):
            problem = f"promising_moves returned {show(promising)}"
            raise Broken("promising-moves", f"{problem}. Return one or more legal moves.")
    if isinstance(game, Puzzle) and implements(game, Reversible):
        _check_reversible(game, state, game.apply(state, tried[0]))


def _check_reversible(puzzle: Any, state: Any, child: Any) -> None:
    parents = list(puzzle.previous_states(child))
    if state not in parents:
        raise Broken("reversible", f"previous_states({show(child)}) lacks {show(state)}. Add it.")
    for parent in parents[:MOVES_TRIED]:
        if all(puzzle.apply(parent, move) != child for move in puzzle.moves(parent)):
            problem = f"previous_states({show(child)}) has {show(parent)}, which can't lead there"
            raise Broken("reversible", f"{problem}. Remove it.")
    goals = puzzle.solved_states()
    if (puzzle.is_solved(child) and child not in goals) or not all(
        map(puzzle.is_solved, goals[:50])
    ):
        raise Broken("reversible", "solved_states and is_solved disagree. List every solved state.")
