"""Makes a `Player` of a plain function."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from turnkit._api import values
from turnkit._api.options import Option
from turnkit._api.player import Chooser, HiddenPlayer, Seat
from turnkit._base.errors import TurnkitError, Unsupported, unknown
from turnkit._base.signatures import arity, keyword_defaults
from turnkit._loading.shared_random import seeded


@attrs.frozen
class FunctionPlayer(HiddenPlayer):
    """`f(view)` or `f(game, state)`, with values for any further parameters that it has."""

    function: Callable[..., Any]
    arity: int
    keywords: dict[str, Any]
    original: Any
    """Before any plugin adapted it. Adapters are for games of perfect information."""

    def start(self, seat: Seat) -> Chooser:
        game = seat.game
        is_told_limit = getattr(self.function, "wants_time_limit", False)
        if reader := getattr(self.function, "turnkit_reader", None):
            reader.warn = seat.warn

        def choose(state: Any) -> Any:
            arguments = (game.view(state),) if self.arity == 1 else (game, state)
            with seeded(seat.rng.getrandbits(32)):
                if is_told_limit:
                    limit = seat.clock.share(game.turn(state)) if seat.clock else seat.time_limit
                    return self.function(*arguments, limit, **self.keywords)
                return self.function(*arguments, **self.keywords)

        return choose

    def start_hidden(self, seat: Seat) -> Chooser:
        try:
            takes_one = arity(self.original, "It") == 1
        except TurnkitError:
            takes_one = False
        if not takes_one:
            raise Unsupported(
                "A function for a game with hidden information takes one argument, the Seen, "
                "since the state is secret."
            )

        def choose(seen: Any) -> Any:
            with seeded(seat.rng.getrandbits(32)):
                return self.original(seen, **self.keywords)

        return choose


def function_player(
    function: Any, original: Any, name: str, options: Mapping[str, str]
) -> FunctionPlayer:
    count = arity(function, name)
    return FunctionPlayer(function, count, read_keywords(function, name, options), original)


def read_keywords(function: Any, name: str, options: Mapping[str, str]) -> dict[str, Any]:
    """Values for the function's parameters that have defaults, each read as its default's type."""
    defaults, keywords = keyword_defaults(function), {}
    for key, text in options.items():
        parameter = key.replace("-", "_")
        if parameter not in defaults:
            raise unknown(f"{name} option", key, defaults)
        kind = type(defaults[parameter])
        option = Option(flag=key, kind=kind if values.is_known(kind) else Any)
        keywords[parameter] = option.read(text)
    return keywords
