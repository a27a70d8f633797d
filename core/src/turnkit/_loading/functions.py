"""Makes a `Player` of a plain function."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from turnkit._api import values
from turnkit._api.options import Option
from turnkit._api.player import Chooser, HiddenPlayer, HiddenSeat, Seat
from turnkit._base.errors import TurnkitError, Unsupported, unknown
from turnkit._base.signatures import arity, keyword_defaults
from turnkit._loading.shared_random import seeded


@attrs.frozen
class FunctionPlayer(HiddenPlayer):
    """A function `f(view)` or `f(game, state)`, with values for any further parameters."""

    function: Callable[..., Any]
    arity: int
    """How many parameters without defaults the function has: 1 or 2."""
    keywords: dict[str, Any]
    original: Any
    """The function before any plugin adapted it. Adapters are for games of perfect information."""

    def start(self, seat: Seat) -> Chooser:
        game = seat.game
        wants_time_limit = getattr(self.function, "wants_time_limit", False)
        if reader := getattr(self.function, "turnkit_reader", None):
            reader.warn = seat.warn

        def choose(state: Any) -> Any:
            arguments = [game.view(state)] if self.arity == 1 else [game, state]
            if wants_time_limit:
                clock = seat.clock
                arguments.append(clock.share(game.turn(state)) if clock else seat.time_limit)
            with seeded(seat.rng.getrandbits(32), seat.warn):
                return self.function(*arguments, **self.keywords)

        return choose

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        try:
            takes_one = arity(self.original, "It") == 1
        except TurnkitError:
            takes_one = False
        if not takes_one:
            raise Unsupported(
                "A function for a game with hidden information takes one argument, as in def "
                "bot(seen). "
                "The state is secret, so it gets only seen.view and seen.moves."
            )

        def choose(seen: Any) -> Any:
            with seeded(seat.rng.getrandbits(32), seat.warn):
                return self.original(seen, **self.keywords)

        return choose


def function_player(
    function: Any, original: Any, name: str, options: Mapping[str, str]
) -> FunctionPlayer:
    """Return the player for a function, with its options read from text."""
    return FunctionPlayer(
        function=function,
        arity=arity(function, name),
        keywords=read_keywords(function, name, options),
        original=original,
    )


def read_keywords(function: Any, name: str, options: Mapping[str, str]) -> dict[str, Any]:
    """Return values for a function's parameters with defaults, each read as its default's type."""
    defaults = keyword_defaults(function)
    keywords = {}
    for flag, text in options.items():
        parameter = flag.replace("-", "_")
        if parameter not in defaults:
            raise unknown(f"{name} option", flag, defaults)
        kind = type(defaults[parameter])
        option = Option(flag=flag, kind=kind if values.is_known(kind) else Any)
        keywords[parameter] = option.read(text)
    return keywords
