"""The library calls behind `engine check`: seeded random games, watched closely."""

import difflib
import itertools
import random
from typing import Any

from turnkit._api.errors import Unsupported
from turnkit._api.events import Event, Moved, Record
from turnkit._api.game import Game
from turnkit._api.moves import random_move
from turnkit._api.puzzle import Puzzle
from turnkit._api.seeds import stream
from turnkit._check import positions
from turnkit._check.report import Broken, Findings, Report
from turnkit._check.shortcuts import Sample, Shortcuts
from turnkit._loading.plugins import Plugins
from turnkit._match.controller import PlayerLike, as_player, play

GAMES, POSITIONS, PLIES = 200, 1500, 300
MATCHES, MATCH_MOVES, ENOUGH_MOVES = 20, 60, 120
_OPT_INS = ("promising_moves", "solved_states", "previous_states", "colors")


def check_game(game: Game[Any, Any], *, plugins: Plugins | None = None, seed: int = 0) -> Report:
    """Check a game or a puzzle against the contract."""
    findings = Findings()
    sample: Sample = {}
    for number in range(GAMES):
        if len(sample) < POSITIONS and not findings.hung:
            _walk(game, stream(seed, "check", number), sample, findings)
    findings.notes.append(f"Random play visited {len(sample):,} positions.")
    optional = [name for name in (*vars(Game), *_OPT_INS) if not name.startswith("_")]
    for name in sorted(set(dir(game)).difference(optional, dir(Puzzle))):
        for near in difflib.get_close_matches(name, optional, 1, 0.85) * (name[0] != "_"):
            findings.notes.append(f"Turnkit never calls {name}. Did you mean {near}?")
    if not findings.problems:  # Searching broken rules would only add noise.
        Shortcuts(game, plugins or Plugins(), sample, findings).check()
    return findings.report()


def _walk(game: Game[Any, Any], rng: random.Random, sample: Sample, findings: Findings) -> None:
    moves: list[str] = []
    with findings.watching(moves):
        state = game.start()
        positions.check_hashable(state, "state")
        positions.steady(state, "start", lambda _: game.start())
        while len(moves) < PLIES:
            positions.check_hashable(state, "state")
            if state not in sample or len(moves) < len(sample[state]):
                if positions.check_end(game, state):
                    return
                tried = positions.check_moves(game, state, rng)
                for check in (positions.check_names, positions.check_advice):
                    try:  # These don't stop play, so the rest is still worth checking.
                        check(game, state, tried)
                    except Broken as broken:
                        findings.add(broken.args[0], broken.args[1], moves)
                sample[state] = tuple(moves)
            move = random_move(game, state, rng)
            name, state = game.format_move(state, move), game.apply(state, move)
            moves.append(str(name))


def check_player(
    player: PlayerLike, game: Game[Any, Any], *, plugins: Plugins | None = None, seed: int = 0
) -> Report:
    """Check a player in every seat of `game`, against random opponents."""
    plugins = plugins or Plugins()
    findings = Findings()
    if as_player(player, plugins).interactive:
        return Report((), ("It asks a person for its moves, so no match was played.",))
    moves: list[str] = []
    asked = 0

    def opponent(game: Game[Any, Any], state: Any) -> Any:
        return random.choice(game.moves(state))

    def match(number: int) -> Record:
        def watch(event: Event) -> None:
            nonlocal asked
            if isinstance(event, Moved):
                moves.append(event.name)
                asked += event.seat == seat

        seat = number % game.seats
        players = [player if index == seat else opponent for index in range(game.seats)]
        moves.clear()
        return play(
            game, players, seed=seed + number, max_moves=MATCH_MOVES, plugins=plugins, watch=watch
        )

    refusal = None
    for number in range(MATCHES):
        if findings.hung or (number >= game.seats and asked > ENOUGH_MOVES):
            break
        with findings.watching(moves):
            try:
                first = match(number)
            except Unsupported as error:
                refusal = error
                break
            if first.ending == "forfeit":
                rule = "illegal-move" if "forfeits: illegal move" in first.reason else "exception"
                findings.add(rule, f"{first.reason} It must return a legal move.", first.moves)
            elif first.payoffs is None and len(first.moves) < MATCH_MOVES:
                findings.add(
                    "exception",
                    f"{first.reason} Check it on a game that it can finish.",
                    first.moves,
                )
                break
            elif (second := match(number)).moves != first.moves:
                pairs = zip(first.moves, second.moves, strict=False)
                common = [
                    move for move, _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)
                ]
                findings.add(
                    "reproducible",
                    f"With the seed {first.seed}, it chose differently here the second time. Use "
                    "seat.rng or the random module, count work rather than time, and keep nothing "
                    "between matches.",
                    common,
                )
    if refusal:
        raise refusal
    findings.notes.append(f"It was asked for {asked:,} moves.")
    return findings.report()
