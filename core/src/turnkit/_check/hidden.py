"""Checks a hidden game: its views must be steady, and its moves must give nothing away.

An information set holds all the positions that the seat to move can't tell apart. The seat must
have the same moves in all of them, or else the list of moves would tell it where it is.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, possible_moves, seat_name
from turnkit._api.hidden import DID, HiddenGame, Memories, Seen
from turnkit._api.seeds import stream
from turnkit._base.text import in_words, shorten
from turnkit._check import positions
from turnkit._check.report import Broken, Findings
from turnkit._rules.walks import Step, random_play

MAX_GAMES = 200
VARIANTS_PER_GAME = 10
MAX_PLIES = 300
ENOUGH_DECISIONS = 30_000
SHOWN_ENTRIES = 12
"""The most entries of a seat's memory that the sample match shows."""
_LONGEST_MATCH_TEXT = 300
_LONGEST_ENTRY_TEXT = 200


def check_views(game: HiddenGame[Any, Any], state: Any) -> None:
    """Check that each seat's view of `state` is steady, hashable, and can be drawn as text."""
    for seat in range(game.seats):
        try:
            view = positions.call_twice(state, "observe", game.observe, seat)
        except Broken as broken:
            if broken.rule != "deterministic":
                raise
            fix = "Build the view from the state alone, of tuples and frozen classes."
            raise Broken("view", broken.problem, fix) from None
        positions.check_hashable(view, "view")
        if not isinstance(game.render_view(view, seat), str):
            raise Broken("render", "render_view must return a string.", "Don't print the drawing.")


def check_information_sets(game: HiddenGame[Any, Any], seed: int, findings: Findings) -> None:
    """Check that the positions of one information set have the same moves, names and order."""
    first_visits: dict[Any, tuple[Seen, Step]] = {}  # by information set
    rng = stream(seed, "information sets")
    decisions = 0
    for _ in range(MAX_GAMES):
        if findings.problems or decisions > ENOUGH_DECISIONS:
            break
        moves: list[str] = []
        with findings.watching(moves):
            for line in _similar_games(game, rng):
                for seen, step in _decisions(game, line):
                    decisions += 1
                    information_set = (seen.seat, seen.memory)
                    first_seen, first_step = first_visits.setdefault(information_set, (seen, step))
                    if first_seen.moves != seen.moves or first_seen.names != seen.names:
                        moves += step.names(game)
                        raise _moves_differ(seen, first_seen, first_step.names(game))
    findings.notes.append(f"It compared the moves in {len(first_visits):,} information sets.")


def _similar_games(game: HiddenGame[Any, Any], rng: random.Random) -> Iterator[list[Step]]:
    """Yield a random game, and then variants of it.

    Two random games seldom share an information set, but two that differ in one move often do.
    """
    line = list(random_play(game, rng, MAX_PLIES))
    yield line
    if len(line) > 1:
        for _ in range(VARIANTS_PER_GAME):
            yield _variant(game, line, rng)


def _variant(game: HiddenGame[Any, Any], line: Sequence[Step], rng: random.Random) -> list[Step]:
    """Return `line` with one move chosen anew, and with the later moves kept where still legal."""
    changed_ply = rng.randrange(1, len(line))
    steps = list(line[:changed_ply])
    for ply in range(changed_ply, len(line)):
        state = steps[-1].state
        if game.outcome(state) is not None:
            break
        legal_moves = possible_moves(game, state)
        move = line[ply].move
        if ply == changed_ply or move not in legal_moves:
            move = rng.choice(legal_moves)
        steps.append(Step(game.apply(state, move), move, steps[-1]))
    return steps


def _decisions(game: HiddenGame[Any, Any], line: Sequence[Step]) -> Iterator[tuple[Seen, Step]]:
    """Yield each step of `line` at which a seat is to move, with all that the seat knows there."""
    memories = Memories(game, line[0].state)
    for step in line:
        if step.before:
            memories.add(game.turn(step.before.state), step.move, step.state)
        if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
            yield memories.seen(step.state), step


def _moves_differ(here: Seen, there: Seen, way_there: Sequence[str]) -> Broken:
    """Return the problem with two positions of one information set whose moves differ."""
    moves_here: Sequence[Any] = here.moves
    moves_there: Sequence[Any] = there.moves
    if here.moves == there.moves:
        moves_here, moves_there = here.names, there.names
        fix = "Name a move by what the seat sees."
    elif set(here.moves) == set(there.moves):
        fix = "Sort them."
    else:
        fix = "Make observe show what they depend on."
    way = " ".join(way_there)
    problem = (
        f'{seat_name(here.seat)} can\'t tell this position from the one after "{way}", but its '
        f"moves are {show(list(moves_here))} here and {show(list(moves_there))} there, which "
        "gives the difference away."
    )
    return Broken("information-set", problem, fix)


def sample_match(game: HiddenGame[Any, Any], seed: int) -> list[str]:
    """Return the lines that show a random match as each seat sees it.

    No check can know what was meant to be hidden, so the author has to look.
    """
    steps = list(random_play(game, stream(seed, "sample"), MAX_PLIES))
    names = steps[-1].names(game)
    memories = Memories(game, steps[0].state)
    movers = []
    for before, step in itertools.pairwise(steps):
        movers.append(game.turn(before.state))
        memories.add(movers[-1], step.move, step.state)

    lines = [f"A sample match: {shorten(' '.join(names), _LONGEST_MATCH_TEXT)}"]
    for seat in range(game.seats):
        own_names = [name for name, mover in zip(names, movers, strict=True) if mover == seat]
        lines.append(f"As {seat_name(seat)} sees it:")
        lines += _memory_in_words(memories.of(seat), own_names)
    lines.append("Look for anything there that a seat should not know, or should and doesn't.")
    return lines


def _memory_in_words(memory: Sequence[tuple[str, Any]], move_names: list[str]) -> list[str]:
    """Return a line for each of the first things that a seat saw or did."""
    next_names = iter(move_names)
    lines = []
    for kind, fact in memory[:SHOWN_ENTRIES]:
        words = f"plays {next(next_names)}" if kind == DID else f"sees {in_words(fact)}"
        lines.append(f"  {shorten(words, _LONGEST_ENTRY_TEXT)}")
    if len(memory) > SHOWN_ENTRIES:
        lines.append(f"  ... and {len(memory) - SHOWN_ENTRIES} more")
    return lines
