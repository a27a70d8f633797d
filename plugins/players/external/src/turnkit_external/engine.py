"""The engine's side of UGI: reads commands, and answers them.

A generic tournament manager, such as cutegames, knows no rules. It takes any word after `bestmove`
for a move, and asks the engines whether the game is over. So a player that fails resigns by
sending a move that is not legal, and a position with such a move is lost for the seat that made it.
"""

import contextlib
import itertools
import random
import sys
import threading
from typing import Any

import attrs

from turnkit import (
    CHANCE,
    Clock,
    Game,
    IllegalMove,
    MachineError,
    Plugins,
    Runner,
    TurnkitError,
    Unsupported,
)
from turnkit.toolkit import has_own, legal_move, printable, random_play
from turnkit_external.engine_player import A_DAY, Thinker

QUIT_SECONDS = 5.0
NO_MOVE = "0000"
TRIALS, TRIAL_PLIES = 20, 200


def serve(game: Game[Any, Any], player: str, plugins: Plugins, seed: int | None) -> None:
    """Obey the commands on standard input, until `quit` or the end of the input."""
    if _has_chance(game):
        raise Unsupported(
            f"{plugins.name_of(game)} has chance, and UGI has no way to roll dice. "
            "Use engine versus or engine tournament for this game."
        )
    with (
        Runner(game, plugins, clock=Clock(A_DAY)) as runner,
        contextlib.closing(Thinker(game, player, plugins, runner, seed)) as thinker,
    ):
        engine = Engine(game, thinker)
        for line in sys.stdin:
            command, *words = line.lstrip("\ufeff").split() or [""]
            if command == "quit":
                thinker.stopped.set()
                engine.wait_for_search(QUIT_SECONDS)
                return
            engine.obey(command, words)
        engine.wait_for_search()
        if not thinker.has_loaded:  # A player that won't load is an error even then.
            thinker.get_ready()


def _has_chance(game: Game[Any, Any]) -> bool:
    """An adapter defines `chances` for all its games, so some are played to see if it is used."""
    if not has_own(game, "chances"):
        return False
    rng = random.Random(0)
    states = (step.state for _ in range(TRIALS) for step in random_play(game, rng, TRIAL_PLIES))
    return any(game.outcome(state) is None and game.turn(state) == CHANCE for state in states)


@attrs.frozen
class Position:
    """What the last `position` command gave."""

    state: Any
    names: list[str]
    result: str | None = None
    """`p1win`, `p2win` or `draw` if the game is over, and `none` if it can't go on."""
    problem: str = ""


def read_position(game: Game[Any, Any], words: list[str]) -> Position:
    """The position for the words after `position`."""
    split = words.index("moves") if "moves" in words else len(words)
    state, names = game.start(), words[split + 1 :]
    if words[:split] not in (["startpos"], ["fen", "startpos"]):
        return Position(state, [], "none", "A position must be given as: startpos moves ...")
    for name in names:
        if game.outcome(state) is not None:
            break
        try:
            state = game.apply(state, legal_move(game, state, name))
        except IllegalMove as error:
            loser = game.turn(state)
            result = f"p{2 - loser}win" if game.seats == 2 else "none"
            cause = "It resigned." if name == NO_MOVE else str(error)
            return Position(state, names, result, f"p{loser + 1} forfeits. {cause}")
    if (payoffs := game.outcome(state)) is None:
        if game.turn(state) == CHANCE:
            return Position(state, names, "none", "Chance is to move, and UGI can't roll dice.")
        return Position(state, names)
    best = [seat for seat, payoff in enumerate(payoffs) if payoff == max(payoffs)]
    return Position(state, names, f"p{best[0] + 1}win" if len(best) == 1 else "draw")


class Engine:
    def __init__(self, game: Game[Any, Any], thinker: Thinker) -> None:
        self.game, self.thinker = game, thinker
        self.now = read_position(game, ["startpos"])
        self.search: threading.Thread | None = None
        self.is_infinite = False
        self.failure: MachineError | None = None
        self.speaking = threading.Lock()

    def say(self, line: str) -> None:
        with self.speaking:
            print(printable(line), flush=True)

    def obey(self, command: str, words: list[str]) -> None:
        if self.failure:
            raise self.failure
        if command == "isready":  # It is answered during a search too.
            if self.search is None:
                self.thinker.get_ready()
            self.say("readyok")
        elif command == "stop":
            self.thinker.stopped.set()
        elif command in ("ugi", "setoption", "uginewgame", "position", "query", "go"):
            self.wait_for_search()
            getattr(self, command)(words)
        elif command:
            self.say(f"info string '{command[:80]}' is ignored.")

    def wait_for_search(self, seconds: float | None = None) -> None:
        """Let the search give its answer. One that would never end is stopped."""
        if self.search:
            if self.is_infinite:
                self.thinker.stopped.set()
            self.search.join(seconds)
            self.search = None
        if self.failure:
            raise self.failure

    def ugi(self, words: list[str]) -> None:
        self.say(f"id name Turnkit {self.thinker.player}")
        self.say("id author Turnkit")
        for line in self.thinker.declarations():
            self.say(line)
        self.say("ugiok")

    def setoption(self, words: list[str]) -> None:
        split = words.index("value") if "value" in words else len(words)
        name, value = " ".join(words[1:split]), " ".join(words[split + 1 :])
        try:
            self.thinker.set_option(name, value)
        except MachineError:
            raise
        except TurnkitError as error:
            self.say(f"info string {name[:80]} was not set. {error}")

    def uginewgame(self, words: list[str]) -> None:
        self.position(["startpos"])
        self.thinker.forget()
        self.thinker.get_ready()

    def position(self, words: list[str]) -> None:
        self.now = read_position(self.game, words)
        if self.now.problem:
            self.say(f"info string {self.now.problem}")

    def query(self, words: list[str]) -> None:
        answers = {
            "gameover": self.now.result is not None,
            "p1turn": self.is_first_to_move(),
            "result": self.now.result or "none",
        }
        self.say(f"response {str(answers.get(''.join(words[:1]), 'unknown')).lower()}")

    def is_first_to_move(self) -> bool:
        with contextlib.suppress(Exception):  # Rules needn't know a turn once the game is over.
            return self.game.turn(self.now.state) == 0
        return False

    def go(self, words: list[str]) -> None:
        limits = {
            word: int(number)
            for word, number in itertools.pairwise(words)
            if number.removeprefix("-").isdecimal() and len(number) < 16
        }
        self.thinker.stopped.clear()
        self.is_infinite = "infinite" in words
        self.search = threading.Thread(target=self.answer, args=[limits], daemon=True)
        self.search.start()

    def answer(self, limits: dict[str, int]) -> None:
        """Runs in a thread of its own, so that `stop` and `isready` are heard meanwhile."""
        move = NO_MOVE
        try:
            if self.now.result is not None:
                self.say("info string No seat is to move in this position.")
            else:
                move, reports = self.thinker.choose(self.now.state, self.now.names, limits)
                for report in reports:
                    self.say(report)
        except MachineError as error:
            self.failure = error
        except TurnkitError as error:
            self.say(f"info string It resigns: {error}")
            self.thinker.forget()
        finally:
            if self.is_infinite:
                self.thinker.stopped.wait()
            self.say(f"bestmove {move}")
