"""`check_game`: runs all the checks of a game or a puzzle, in a process of their own."""

import itertools
import os
from typing import Any

import attrs

from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.player import Fault
from turnkit._api.puzzle import InformedPuzzle
from turnkit._check import hidden, move_order, remarks
from turnkit._check.informed import check_informed
from turnkit._check.learnable import check_learnable
from turnkit._check.report import Findings, Problem, Report
from turnkit._check.sampling import Sample, check_random_games
from turnkit._check.shortcuts import check_shortcuts
from turnkit._check.words import check_words
from turnkit._drawing.artist import Artist
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._loading.sending import Unsendable
from turnkit._rules.interview import ImpureRules
from turnkit._rules.purity import FEW_MOVES, LEAST_MOVES, RulesWatch
from turnkit._rules.rule_signatures import wrong_signatures
from turnkit._runner.protocol import Terms
from turnkit._runner.runner import Runner

DRAWINGS = 50
"""The number of positions that are drawn."""


def check_game(game: GameLike, *, plugins: Plugins | None = None, seed: int = 0) -> Report:
    """Check a game or a puzzle against the contract."""
    plugins = plugins or Plugins()
    game = plugins.game(game)
    try:
        # The other process must order its sets of strings in another way than this one does.
        hash_seed = 2 if os.environ.get("PYTHONHASHSEED") == "1" else 1
        with Runner(game, plugins, _terms=Terms(hash_seed=hash_seed)) as runner:
            found = runner.run(_run_checks, seed)
    except Unsendable:
        found = _run_checks(game, plugins, seed)
    except Fault as fault:
        return Report((Problem("exception", f"The check had to stop: {fault}. Fix that."),), ())

    problems = [
        Problem(problem["rule"], problem["message"], tuple(problem["moves"]))
        for problem in found["problems"]
    ]
    notes = list(found["notes"])
    if not problems:
        problems += move_order.names_that_differ(game, found["transcripts"])
    if not problems:
        notes += move_order.order_that_differs(game, found["transcripts"])
    return Report(tuple(problems), tuple(notes))


def _run_checks(game: AnyGame, plugins: Plugins, seed: int) -> dict[str, Any]:
    """Return the report as JSON data, with transcripts of a few games for the caller to compare."""
    findings = Findings()
    transcripts: list[move_order.Transcript] = []
    _check_signatures(game, findings)
    if not findings.problems:  # Otherwise the rules can't even be called.
        _check_purity(game, findings)
        sample = check_random_games(game, seed, findings)
        if not findings.problems:
            _check_drawing(game, plugins, sample, findings)
            check_words(game, seed, findings)
            findings.notes += remarks.idle_seats(game, sample)
        if isinstance(game, HiddenGame):
            _check_hidden_game(game, seed, findings)
        else:
            _check_open_game(game, plugins, sample, findings)
        if not findings.problems:
            check_learnable(game, sample, findings)
    if not findings.problems:
        with findings.watching():
            transcripts = move_order.transcripts(game)
    return {**attrs.asdict(findings.report()), "transcripts": transcripts}


def _check_signatures(game: AnyGame, findings: Findings) -> None:
    """Report the first method that has the wrong parameters."""
    for _, message in wrong_signatures(game):
        findings.add("signature", message)
        return


def _check_purity(game: AnyGame, findings: Findings) -> None:
    """Check that the rules' answers don't depend on what they were asked before.

    This comes before any other play, while the rules have had no chance to remember anything.
    """
    with findings.watching():
        try:
            watch = RulesWatch(game)
            watch.examine(game.start(), FEW_MOVES)  # A short trial gives a simple example.
            watch.examine(game.start(), 2 * LEAST_MOVES)
        except ImpureRules as fault:
            moves = fault.step.names(game) if fault.step else ()
            findings.add(fault.rule, str(fault), moves)


def _check_drawing(game: AnyGame, plugins: Plugins, sample: Sample, findings: Findings) -> None:
    """Draw some positions as pictures, if the game has any."""
    moves: tuple[str, ...] = ()

    def report_failure(text: str) -> None:
        findings.add("drawing", f"{text.rstrip('.')}. Fix it.", moves)

    artist = Artist(game, plugins)
    artist._is_strict = True
    artist._on_failure = report_failure
    has_drawn = False
    has_spots = isinstance(game, HiddenGame)  # Its picture of all the seats never has any.
    if artist._draw:
        for state, moves in itertools.islice(sample.items(), DRAWINGS):
            with findings.watching(moves):
                picture = artist.position(state)
                has_drawn |= picture.is_drawn
                has_spots |= bool(picture.clicks)

    has_drawing_method = callable(getattr(game, "drawing", None))
    if has_drawing_method and not has_drawn and not findings.problems:
        cause = "The class must inherit turnkit.drawing.Drawable."
        if artist._draw:
            cause = "Its method drawing returned None. Is a return missing?"
        findings.notes.append(f"It is shown as text, and not as a picture. {cause}")
    if has_drawn and not has_spots:
        findings.notes.append("Its picture has nothing to click on, so each move gets a button.")


def _check_hidden_game(game: HiddenGame[Any, Any], seed: int, findings: Findings) -> None:
    """Run the checks that only a game with hidden information needs."""
    if not findings.problems:
        hidden.check_information_sets(game, seed, findings)
    can_be_played = all(rule == "information-set" for rule in findings.problems)
    if can_be_played:
        with findings.watching():
            findings.notes += hidden.sample_match(game, seed)


def _check_open_game(
    game: Game[Any, Any], plugins: Plugins, sample: Sample, findings: Findings
) -> None:
    """Run the checks that only a puzzle or a game of perfect information needs."""
    findings.notes += remarks.methods_never_called(game)
    if findings.problems:
        return  # Searching broken rules would only add noise.
    with findings.watching():
        findings.notes += remarks.hidden_information(game, sample)
        findings.notes += remarks.scale_of_estimates(game, sample)
    if isinstance(game, InformedPuzzle):
        with findings.watching():
            check_informed(game, findings)
    if not findings.problems:
        check_shortcuts(game, plugins, sample, findings)
