"""`check_game`: seeded random games, watched closely in a process of their own."""

import difflib
import itertools
import os
import random
from typing import Any

import attrs

from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame
from turnkit._api.player import Fault
from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._api.seeds import stream
from turnkit._check import hidden, positions, remarks
from turnkit._check.informed import check_informed
from turnkit._check.report import Broken, Findings, Problem, Report
from turnkit._check.shortcuts import Sample, Shortcuts
from turnkit._drawing.artist import Artist
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._loading.sending import Unsendable
from turnkit._rules.purity import FEW_MOVES, LEAST_MOVES, ImpureRules, RulesWatch
from turnkit._rules.rule_signatures import wrong_signatures
from turnkit._rules.walks import random_play
from turnkit._runner.protocol import Terms
from turnkit._runner.runner import Runner

GAMES, POSITIONS, PLIES, DRAWINGS = 200, 1500, 300, 50
_OPT_INS = ("promising_moves", "solved_states", "previous_states", "colors", "drawing")


def check_game(game: GameLike, *, plugins: Plugins | None = None, seed: int = 0) -> Report:
    """Check a game or a puzzle against the contract."""
    plugins = plugins or Plugins()
    game = plugins.game(game)
    try:
        # The other process must order its sets of strings in another way than this one does.
        hash_seed = 2 if os.environ.get("PYTHONHASHSEED") == "1" else 1
        with Runner(game, plugins, _terms=Terms(hash_seed=hash_seed)) as runner:
            found = runner.run(_check, seed)
    except Unsendable:
        found = _check(game, plugins, seed)
    except Fault as fault:
        return Report((Problem("exception", f"The check had to stop: {fault}. Fix that."),), ())
    problems = [Problem(p["rule"], p["message"], tuple(p["moves"])) for p in found["problems"]]
    notes = list(found["notes"])
    if not problems:
        problems += remarks.names_that_differ(game, found["orders"])
    if not problems:
        notes += remarks.order_of_moves(game, found["orders"])
    return Report(tuple(problems), tuple(notes))


def _check(game: Game[Any, Any], plugins: Plugins, seed: int) -> dict[str, Any]:
    """The report as JSON data, with the order of the moves along a few games."""
    findings = Findings()
    sample: Sample = {}
    orders: list[remarks.Order] = []
    for _, message in wrong_signatures(game):
        findings.add("signature", message)
        return attrs.asdict(findings.report()) | {"orders": []}
    _check_purity(game, findings)
    for number in range(GAMES):
        if len(sample) < POSITIONS and not findings.hung:
            _walk(game, stream(seed, "check", number), sample, findings)
    findings.notes.append(f"Random play visited {len(sample):,} positions.")
    if not findings.problems:
        _check_drawing(game, plugins, sample, findings)
    if isinstance(game, HiddenGame):
        _check_hidden(game, seed, findings)
        return attrs.asdict(findings.report()) | {
            "orders": [] if findings.problems else remarks.orders(game)
        }
    optional = [name for name in (*dir(Game), *_OPT_INS) if not name.startswith("_")]
    if isinstance(game, InformedPuzzle):
        optional += ["cost", "heuristic"]
    elif isinstance(game, Puzzle) and {"cost", "heuristic"} & set(dir(game)):
        findings.notes.append(
            "Turnkit uses cost and heuristic only in a subclass of InformedPuzzle."
        )
    for name in sorted(set(dir(game)).difference(optional, dir(Puzzle))):
        near = difflib.get_close_matches(name, optional, 1, 0.85)
        if near and not name.startswith("_"):
            findings.notes.append(f"Turnkit never calls {name}. Did you mean {near[0]}?")
    if game.seats > 1 and callable(getattr(game, "observe", None)):
        findings.notes.append(
            "Turnkit uses observe only in a subclass of HiddenGame. Here every seat sees it all."
        )
    if not findings.problems:  # Searching broken rules would only add noise.
        with findings.watching(()):
            findings.notes += remarks.hidden_information(game, sample)
            findings.notes += remarks.scale_of_estimates(game, sample)
            orders = remarks.orders(game)
        if isinstance(game, InformedPuzzle):
            with findings.watching(()):
                check_informed(game, findings)
    if not findings.problems:
        Shortcuts(game, plugins, sample, findings).check()
    return attrs.asdict(findings.report()) | {"orders": orders}


def _check_purity(game: Game[Any, Any], findings: Findings) -> None:
    """This comes before any other play, while the rules have had no chance to remember anything."""
    with findings.watching(()):
        try:
            watch = RulesWatch(game)
            watch.examine(game.start(), FEW_MOVES)  # A short interview gives a simple example.
            watch.examine(game.start(), 2 * LEAST_MOVES)
        except ImpureRules as fault:
            findings.add(fault.rule, str(fault), fault.step.names(game) if fault.step else ())


def _check_drawing(game: Any, plugins: Plugins, sample: Sample, findings: Findings) -> None:
    artist = Artist(game, plugins)
    artist._is_strict, drawn = True, False
    artist._on_failure = lambda text: findings.add("drawing", f"{text.rstrip('.')}. Fix it.", moves)
    for state, moves in itertools.islice(sample.items(), DRAWINGS if artist._draw else 0):
        with findings.watching(moves):
            drawn |= artist.position(state).is_drawn
    if not drawn and callable(getattr(game, "drawing", None)) and not findings.problems:
        findings.notes.append(
            "It is shown as text. For a picture, inherit turnkit.drawing.Drawable, and return a "
            "part from drawing."
        )


def _check_hidden(game: HiddenGame[Any, Any], seed: int, findings: Findings) -> None:
    if not findings.problems:
        hidden.check_information_sets(game, seed, findings)
    if findings.problems.keys() <= {"information-set"}:
        with findings.watching(()):
            findings.notes += hidden.sample_match(game, seed)


def _walk(game: Game[Any, Any], rng: random.Random, sample: Sample, findings: Findings) -> None:
    moves: list[str] = []
    with findings.watching(moves):
        positions.check_hashable(game.start(), "state")
        positions.steady(game.start(), "start", lambda _: game.start())
        for step in itertools.islice(random_play(game, rng, PLIES), PLIES):
            state = step.state
            if step.before:
                moves.append(str(game.format_move(step.before.state, step.move)))
            positions.check_hashable(state, "state")
            if state not in sample or len(moves) < len(sample[state]):
                if isinstance(game, HiddenGame):
                    hidden.check_views(game, state)
                if positions.check_end(game, state):
                    return
                tried = positions.check_moves(game, state, rng)
                for check in (positions.check_names, positions.check_advice):
                    try:  # These don't stop play, so the rest is still worth checking.
                        check(game, state, tried)
                    except Broken as broken:
                        findings.add(broken.args[0], broken.args[1], moves)
                sample[state] = tuple(moves)
