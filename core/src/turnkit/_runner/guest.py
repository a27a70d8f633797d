"""What happens inside a host process: loading a player, and asking it."""

import contextlib
import itertools
import numbers
import os
import random
import reprlib
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from turnkit._api.errors import FILE_MODULE, IllegalMove, TurnkitError, Unsupported, describe
from turnkit._api.game import Game
from turnkit._api.moves import legal_move
from turnkit._api.player import Chooser, Player, Quit, Seat, Undo
from turnkit._loading.entrants import Entrant
from turnkit._loading.functions import FunctionPlayer, seed_globals
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec
from turnkit._solve.services import GameServices

MAX_ITEMS = 200_000

Reply = dict[str, Any]


class Guest:
    plugins: Plugins
    game: Game[Any, Any]
    player: Player
    function: Any
    seat: Seat

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.choosers: dict[int, Chooser] = {}
        self.time_limit = 0.0
        self.megabytes = 0

    def answer(self, request: str, arguments: list[Any]) -> Reply:
        try:
            reply: Reply = getattr(self, request)(*arguments)
            return reply
        except Unsupported as refusal:
            return {"fault": str(refusal), "refused": True}
        except MemoryError:
            return {"fault": f"it needed more than {self.megabytes:,} MB of memory", "fatal": True}
        except (Undo, Quit) as wish:
            return {"fault": f"it asked to {type(wish).__name__.lower()}"}
        except SystemExit:
            return {"fault": "it called exit()"}
        except BaseException as error:
            return {"fault": describe(error)}

    def set_up(
        self, game: str, options: dict[str, Any], time_limit: float, megabytes: int
    ) -> Reply:
        self.plugins = Plugins(warn=self.warnings.append)
        self.game = self.plugins.restore(game, options)
        self.plugins.entries("player")
        self.time_limit, self.megabytes = time_limit, megabytes
        return {}

    def load(self, spec: str, as_player: bool) -> Reply:
        with contextlib.suppress(ImportError, OSError, ValueError):  # Not every system has this.
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (self.megabytes * 1_000_000,) * 2)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.warnings.clear()
        if as_player:
            self.player = self.plugins.player(spec)
            if self.player.interactive:
                raise Unsupported("It asks a person for its moves.")
        else:
            self.function = self.plugins._from_file(parse_spec(spec))
            if not callable(self.function):
                raise TurnkitError(f"{parse_spec(spec).name} is not a function.")
        if file := Entrant(spec, spec).file:
            os.chdir(file.absolute().parent)
        if as_player:  # A trial start shows a refusal now, and does slow imports once for all.
            self.start(0, 0)
        return {
            "warnings": self.warnings,
            "quick": as_player and isinstance(self.player, FunctionPlayer),
        }

    def start(self, index: int, seed: int) -> Reply:
        if isinstance(self.player, FunctionPlayer) and self.choosers:
            # It has nothing to set up, so the trial start's seat serves, with a new seed.
            self.seat.rng.seed(seed)
            self.choosers[index] = next(iter(self.choosers.values()))
            return {}
        seed_globals(seed % 2**32)
        spare = self.megabytes // 2  # The rest is for Python, the plugins and compiled code.
        services = GameServices(self.game, self.plugins)
        self.seat = Seat(
            self.game, index, random.Random(seed), self.time_limit, services, {}, seed, spare
        )
        self.choosers[index] = self.player.start(self.seat)
        return {}

    def move(self, state: Any, index: int, seed: int | None) -> Reply:
        if seed is not None:
            self.start(index, seed)
        game = self.game
        answer = self.choosers[index](state)
        try:
            return {"move": str(game.format_move(state, legal_move(game, state, answer)))}
        except IllegalMove as error:
            shown = answer[:80] if isinstance(answer, str) else reprlib.repr(answer)
            return {"fault": f"illegal move: {error}", "answer": shown}

    def call(self, arguments: tuple[Any, ...], forbidden: tuple[str, ...]) -> Reply:
        called = set()

        def watch(frame: Any, event: str, function: Any) -> None:
            # What a library does inside, such as while it is imported, is not the student's.
            if event == "c_call" and function.__name__ in forbidden and _is_own(frame):
                called.add(function.__name__)
            elif event == "call" and frame.f_code.co_name in forbidden and not _is_own(frame):
                called.update([frame.f_code.co_name] if _is_own(frame.f_back) else [])

        seed_globals(0)
        sys.setprofile(watch if forbidden else None)
        try:
            result = _as_data(self.function(*arguments), 3)
        finally:
            sys.setprofile(None)
        return {"result": result, "called": sorted(called)}


def _is_own(frame: Any) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(FILE_MODULE)


def _as_data(value: Any, depth: int) -> Any:
    if isinstance(value, int) and value.bit_length() > 4000:
        return "a huge number"
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if depth and isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset):
        items = list(itertools.islice(value, MAX_ITEMS + 1))
        if len(items) > MAX_ITEMS:
            raise TurnkitError(f"it returned more than {MAX_ITEMS:,} items")
        return [_as_data(item, depth - 1) for item in items]
    return reprlib.repr(value)
