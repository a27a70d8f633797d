"""Checks that a game's own words can be made, for every move and result of a few random games."""

import itertools
import random

from turnkit._api.hidden import SAW, AnyGame, HiddenGame, Memories
from turnkit._api.narrated import Described
from turnkit._base.text import listing
from turnkit._check.report import Findings
from turnkit._narration.narrator import Narrator
from turnkit._rules.walks import random_play

GAMES = 20
PLIES = 300
_METHODS = ("describe_move", "describe_outcome", "describe_chance", "describe_rules")


def check_words(game: AnyGame, seed: int, findings: Findings) -> None:
    """Tell some matches, and report each describing method that fails."""
    if not isinstance(game, Described):
        if unused := [name for name in _METHODS if hasattr(game, name)]:
            base = "NarratedViews" if isinstance(game, HiddenGame) else "Narrated"
            findings.notes.append(
                f"Turnkit doesn't use its {listing(unused)}. For that, inherit turnkit.{base}."
            )
        return
    failures: list[str] = []
    narrator = Narrator(game, failures.append)
    rng = random.Random(seed)
    for _ in range(GAMES):
        with findings.watching():
            steps = list(random_play(game, rng, PLIES))
            narrator.rules()
            memories = Memories(game, game.start()) if isinstance(game, HiddenGame) else None
            for before, step in itertools.pairwise(steps):
                narrator.move(before.state, step.move)
                if memories:
                    memories.add(game.turn(before.state), step.move, step.state)
            for seat in range(game.seats):
                narrator.side(seat)
                if game.outcome(steps[-1].state) is not None:
                    narrator.outcome(steps[-1].state, seat)
                if memories:
                    _tell_news(narrator, memories, seat)
            if failures:
                findings.add("words", f"{failures[0].rstrip('.')}. Fix it.", steps[-1].names(game))
                return


def _tell_news(narrator: Narrator, memories: Memories, seat: int) -> None:
    memory = memories.of(seat)
    for index, (kind, _) in enumerate(memory):
        if index > 0 and kind == SAW:
            narrator.news(seat, memory, index)
