"""The contract of a hidden game: steady views, and the same moves wherever a seat can't tell."""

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

GAMES, VARIANTS, PLIES, DECISIONS = 200, 10, 300, 30_000
SHOWN_ENTRIES = 12


def check_views(game: HiddenGame[Any, Any], state: Any) -> None:
    for seat in range(game.seats):
        try:
            view = positions.steady(state, "observe", game.observe, seat)
        except Broken as broken:
            if broken.args[0] != "deterministic":
                raise
            advice = "Build the view from the state alone, of tuples and frozen classes."
            raise Broken("view", f"{broken.args[1].partition(' Keep')[0]} {advice}") from None
        positions.check_hashable(view, "view")
        if not isinstance(game.render_view(view, seat), str):
            raise Broken("render", "render_view must return a string. Don't print the drawing.")


def check_information_sets(game: HiddenGame[Any, Any], seed: int, findings: Findings) -> None:
    """Random games seldom share an information set, so each is replayed with a move changed."""
    first: dict[Any, tuple[Seen, Step]] = {}
    rng, decisions = stream(seed, "information sets"), 0
    for _ in range(GAMES):
        moves: list[str] = []
        if findings.problems or decisions > DECISIONS:
            break
        with findings.watching(moves):
            line = list(random_play(game, rng, PLIES))
            variants = (_variant(game, line, rng) for _ in range(VARIANTS * (len(line) > 1)))
            for steps in itertools.chain([line], variants):
                for seen, step in _decisions(game, steps):
                    decisions += 1
                    other, elsewhere = first.setdefault((seen.seat, seen.memory), (seen, step))
                    if (other.moves, other.names) != (seen.moves, seen.names):
                        moves += step.names(game)
                        raise Broken("information-set", _differ(seen, other, elsewhere.names(game)))
    findings.notes.append(f"It compared the moves in {len(first):,} information sets.")


def _variant(game: HiddenGame[Any, Any], line: Sequence[Step], rng: random.Random) -> list[Step]:
    changed = rng.randrange(1, len(line))
    steps = list(line[:changed])
    for index in range(changed, len(line)):
        if game.outcome(state := steps[-1].state) is not None:
            break
        moves, move = possible_moves(game, state), line[index].move
        move = rng.choice(moves) if index == changed or move not in moves else move
        steps.append(Step(game.apply(state, move), move, steps[-1]))
    return steps


def _decisions(game: HiddenGame[Any, Any], steps: Sequence[Step]) -> Iterator[tuple[Seen, Step]]:
    memories = Memories(game, steps[0].state)
    for step in steps:
        if step.before:
            memories.add(game.turn(step.before.state), step.move, step.state)
        if game.outcome(step.state) is None and game.turn(step.state) != CHANCE:
            yield memories.seen(step.state), step


def _differ(seen: Seen, other: Seen, way: Sequence[str]) -> str:
    if seen.moves == other.moves:
        what, fix = "names", "Name a move by what the seat sees."
    elif set(seen.moves) == set(other.moves):
        what, fix = "order", "Sort them."
    else:
        what, fix = "moves", "Make observe show what they depend on."
    here, there = (show(list(s.names if what == "names" else s.moves)) for s in (seen, other))
    return (
        f'{seat_name(seen.seat)} can\'t tell this position from the one after "{" ".join(way)}", '
        f"but its moves are {here} here and {there} there, which gives the difference away. {fix}"
    )


def sample_match(game: HiddenGame[Any, Any], seed: int) -> list[str]:
    """No check can know what was meant to be hidden, so the author is shown."""
    *_, last = steps = list(random_play(game, stream(seed, "sample"), PLIES))
    memories = Memories(game, steps[0].state)
    for before, step in itertools.pairwise(steps):
        memories.add(game.turn(before.state), step.move, step.state)
    names = last.names(game)
    movers = [game.turn(step.state) for step in steps[:-1]]
    lines = [f"A sample match: {shorten(' '.join(names), 300)}"]
    for seat in range(game.seats):
        memory = memories.of(seat)
        lines.append(f"As {seat_name(seat)} sees it:")
        own_names = (name for name, mover in zip(names, movers, strict=True) if mover == seat)
        for kind, fact in memory[:SHOWN_ENTRIES]:
            words = f"plays {next(own_names)}" if kind == DID else f"sees {in_words(fact)}"
            lines.append(f"  {shorten(words, 200)}")
        lines += [f"  ... and {len(memory) - SHOWN_ENTRIES} more"] * (len(memory) > SHOWN_ENTRIES)
    return [*lines, "Look for anything there that a seat should not know, or should and doesn't."]
