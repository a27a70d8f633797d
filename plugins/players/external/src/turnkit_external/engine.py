"""The engine's side of UGI: obeys commands, and answers them."""

import contextlib
import itertools
import random
import threading
from collections.abc import Callable, Iterable
from typing import Any

from turnkit import (
    CHANCE,
    Clock,
    Game,
    MachineError,
    Plugins,
    Runner,
    TurnkitError,
    Unsupported,
    traits,
)
from turnkit.toolkit import random_play
from turnkit_external.engine_player import A_DAY, EnginePlayer
from turnkit_external.positions import NO_MOVE, read_position, split_at

QUIT_SECONDS = 5.0
SAMPLE_GAMES = 20
SAMPLE_PLIES = 200
MAX_DIGITS = 15
QUOTED_CHARACTERS = 80


def serve(
    game: Game[Any, Any],
    spec: str,
    plugins: Plugins,
    seed: int | None,
    *,
    commands: Iterable[str],
    write: Callable[[str], None],
) -> None:
    """Obey the commands until `quit`, or until they end. `write` is given each line of answer."""
    if _uses_chance(game):
        raise Unsupported(
            f"{plugins.name_of(game)} has chance, and UGI has no way to roll dice. "
            "Use engine versus or engine tournament for this game."
        )
    with (
        Runner(game, plugins, clock=Clock(A_DAY)) as runner,
        contextlib.closing(EnginePlayer(game, spec, plugins, runner, seed)) as player,
    ):
        engine = Engine(game, player, write)
        for line in commands:
            words = line.lstrip("\ufeff").split()  # PowerShell may send a byte order mark.
            if words[:1] == ["quit"]:
                player.stopped.set()
                engine.wait_for_search(QUIT_SECONDS)
                return
            if words:
                engine.obey(words[0], words[1:])
        engine.wait_for_search()
        if not player.has_loaded:  # A player that won't load is an error, even if never asked.
            player.get_ready()


def _uses_chance(game: Game[Any, Any]) -> bool:
    """Return whether chance moves in random games. An adapter gives all its games `chances`."""
    if not traits(game).has_chance:
        return False
    rng = random.Random(0)
    for _ in range(SAMPLE_GAMES):
        for step in random_play(game, rng, SAMPLE_PLIES):
            if game.outcome(step.state) is None and game.turn(step.state) == CHANCE:
                return True
    return False


class Engine:
    """A UGI engine. A search runs in a thread, so that `stop` and `isready` are heard meanwhile."""

    def __init__(
        self, game: Game[Any, Any], player: EnginePlayer, write: Callable[[str], None]
    ) -> None:
        self._game = game
        self._player = player
        self._write = write
        self._writing = threading.Lock()
        self._position = read_position(game, ["startpos"])
        self._search: threading.Thread | None = None
        self._is_infinite = False
        """Whether the search must keep its answer back until `stop`."""
        self._failure: MachineError | None = None
        """An error from the search's thread, for the main thread to raise."""
        self._between_searches: dict[str, Callable[[list[str]], None]] = {
            "ugi": self._on_ugi,
            "setoption": self._on_setoption,
            "uginewgame": self._on_uginewgame,
            "position": self._on_position,
            "query": self._on_query,
            "go": self._on_go,
        }

    def obey(self, command: str, words: list[str]) -> None:
        """Carry out one command, with the words that follow it."""
        if self._failure:
            raise self._failure
        if command == "isready":
            if self._search is None:
                self._player.get_ready()
            self._say("readyok")
        elif command == "stop":
            self._player.stopped.set()
        elif command in self._between_searches:
            self.wait_for_search()
            self._between_searches[command](words)
        else:
            self._say(f"info string '{command[:QUOTED_CHARACTERS]}' is ignored.")

    def wait_for_search(self, seconds: float | None = None) -> None:
        """Let the search give its answer. One that would never end is stopped."""
        if self._search:
            if self._is_infinite:
                self._player.stopped.set()
            self._search.join(seconds)
            self._search = None
        if self._failure:
            raise self._failure

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(line)

    def _on_ugi(self, words: list[str]) -> None:
        self._say(f"id name Turnkit {self._player.spec}")
        self._say("id author Turnkit")
        for line in self._player.declarations():
            self._say(line)
        self._say("ugiok")

    def _on_setoption(self, words: list[str]) -> None:
        """Obey `setoption name NAME value VALUE`. Both may have spaces."""
        name_words, value_words = split_at("value", words)
        name = " ".join(name_words[1:])
        try:
            self._player.set_option(name, " ".join(value_words))
        except MachineError:
            raise
        except TurnkitError as error:
            self._say(f"info string {name[:QUOTED_CHARACTERS]} was not set. {error}")

    def _on_uginewgame(self, words: list[str]) -> None:
        self._on_position(["startpos"])
        self._player.close()
        self._player.get_ready()

    def _on_position(self, words: list[str]) -> None:
        self._position = read_position(self._game, words)
        if self._position.problem:
            self._say(f"info string {self._position.problem}")

    def _on_query(self, words: list[str]) -> None:
        match words[:1]:
            case ["gameover"]:
                answer = "false" if self._position.result is None else "true"
            case ["p1turn"]:
                answer = "true" if self._is_first_to_move() else "false"
            case ["result"]:
                answer = self._position.result or "none"
            case _:
                answer = "unknown"
        self._say(f"response {answer}")

    def _is_first_to_move(self) -> bool:
        with contextlib.suppress(Exception):  # Rules needn't know a turn once the game is over.
            return self._game.turn(self._position.state) == 0
        return False

    def _on_go(self, words: list[str]) -> None:
        limits = {}
        for word, number in itertools.pairwise(words):
            if number.removeprefix("-").isdecimal() and len(number) <= MAX_DIGITS:
                limits[word] = int(number)
        self._player.stopped.clear()
        self._is_infinite = "infinite" in words
        self._search = threading.Thread(target=self._search_and_answer, args=[limits], daemon=True)
        self._search.start()

    def _search_and_answer(self, limits: dict[str, int]) -> None:
        """Answer a `go`. There is always a `bestmove`, whatever goes wrong."""
        position = self._position
        move = NO_MOVE
        try:
            if position.result is not None:
                self._say("info string No seat is to move in this position.")
            else:
                move, reports = self._player.choose(position.state, position.names, limits)
                for report in reports:
                    self._say(report)
        except MachineError as error:
            self._failure = error
        except TurnkitError as error:
            self._say(f"info string It resigns: {error}")
            self._player.close()
        finally:
            if self._is_infinite:
                self._player.stopped.wait()
            self._say(f"bestmove {move}")
