"""The controller: asks whoever's turn it is, checks the move, and announces what happens."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from turnkit._api.errors import IllegalMove, LimitReached, TurnkitError, Unsupported, describe
from turnkit._api.events import Ended, Ending, Event, Moved, Record, Started, Undone
from turnkit._api.game import CHANCE, Game, seat_name
from turnkit._api.moves import (
    checked_payoffs,
    checked_turn,
    follow,
    legal_move,
    random_move,
    split_moves,
    stuck,
)
from turnkit._api.options import settings
from turnkit._api.player import Chooser, Player, Quit, Seat, Undo
from turnkit._api.seeds import new_seed, stream
from turnkit._api.text import count
from turnkit._loading.functions import FunctionPlayer, arity
from turnkit._loading.plugins import Plugins
from turnkit._solve.services import GameServices

MAX_MOVES = 1_000_000
MAX_UNDOS = 1_000

PlayerLike = str | Player | Callable[..., Any]


class _Stop(Exception):
    """Ends the match before the rules do."""

    def __init__(self, ending: Ending, reason: str, forfeit: int | None = None) -> None:
        self.ending, self.reason, self.forfeit = ending, reason, forfeit


def play(
    game: Game[Any, Any],
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    moves: str | Iterable[str] = (),
    max_moves: int = MAX_MOVES,
    time_limit: float | None = None,
    plugins: Plugins | None = None,
    watch: Callable[[Event], object] | None = None,
) -> Record:
    """Play one match, from the position after `moves`, and return its record.

    A player is a name such as `"minimax:depth=4"`, a `Player`, or a function. `time_limit` is
    passed on to the players, but only those of a `Runner` are held to it. `watch` gets each event.
    Ctrl-C ends the match, is announced, and is then raised again.
    """
    plugins = plugins or Plugins()
    if len(players) != game.seats:
        raise TurnkitError(f"The game has {count(game.seats, 'seat')}. Give one player for each.")
    seed = new_seed() if seed is None else seed
    names = tuple(map(_name, players))
    record = Record(plugins.name_of(game), settings(game), names, seed)
    seated = [as_player(player, plugins) for player in players]
    match = _Match(game, record, plugins, watch)
    for before, move, after in follow(game, split_moves(game, moves)):
        match.push(game.turn(before), game.format_move(before, move), after)
    return match.run(seated, max_moves, time_limit)


def as_player(player: PlayerLike, plugins: Plugins) -> Player:
    if isinstance(player, str):
        return plugins.player(player)
    if isinstance(player, Player):
        return player
    return FunctionPlayer(player, arity(player, _name(player)), {})


def _name(player: PlayerLike) -> str:
    if isinstance(player, str):
        return player
    return getattr(player, "__name__", type(player).__name__)


class _Match:
    def __init__(
        self,
        game: Game[Any, Any],
        record: Record,
        plugins: Plugins,
        watch: Callable[[Event], object] | None,
    ) -> None:
        self.game, self.record, self.plugins, self.watch = game, record, plugins, watch
        self.state = game.start()
        self.history: list[tuple[Any, int, str]] = []  # the state before, the seat, the move
        self.notes: dict[str, Any] = {}
        self.undos = 0

    def run(self, players: list[Player], max_moves: int, time_limit: float | None) -> Record:
        game = self.game
        try:
            try:
                choosers = [self.seat(i, player, time_limit) for i, player in enumerate(players)]
            except _Stop:
                self.announce(Started(game, self.state, self.so_far()))
                raise
            self.announce(Started(game, self.state, self.so_far()))
            while (payoffs := game.outcome(self.state)) is None:
                if len(self.history) >= max_moves:
                    raise _Stop("limit", f"The limit of {count(max_moves, 'move')} was reached.")
                self.take_turn(choosers)
        except _Stop as stop:
            return self.end(self.stopped(stop))
        except KeyboardInterrupt:
            self.end(self.stopped(_Stop("interrupted", "The match was interrupted.")))
            raise
        record = self.so_far(payoffs=checked_payoffs(game, payoffs), ending="finished")
        return self.end(attrs.evolve(record, reason=self.verdict(record)))

    def seat(self, index: int, player: Player, time_limit: float | None) -> Chooser:
        seed = stream(self.record.seed, "seat", index, len(self.history)).getrandbits(64)
        services = GameServices(self.game, self.plugins)
        try:
            return player.start(
                Seat(self.game, index, random.Random(seed), time_limit, services, self.notes, seed)
            )
        except Unsupported as refusal:
            raise Unsupported(f"{self.who(index)} can't play this game. {refusal}") from refusal
        except (Exception, SystemExit) as error:
            raise self.failure(index, error) from error

    def take_turn(self, choosers: list[Chooser]) -> None:
        game, state = self.game, self.state
        seat = checked_turn(game, state)
        self.notes.clear()
        if seat == CHANCE:  # Each roll has its own stream, so undoing or resuming can't change it.
            move = random_move(game, state, stream(self.record.seed, "chance", len(self.history)))
        elif not len(game.moves(state)):
            raise stuck(game, state)
        else:
            try:
                move = legal_move(game, state, choosers[seat](state))
            except Undo:
                self.undo(seat)
                return
            except (Exception, SystemExit) as error:
                raise self.failure(seat, error) from error
        name = game.format_move(state, move)
        self.push(seat, name, game.apply(state, move))
        self.announce(Moved(game, self.state, seat, name, len(self.history), dict(self.notes)))

    def push(self, seat: int, name: str, after: Any) -> None:
        self.history.append((self.state, seat, name))
        self.state = after

    def undo(self, seat: int) -> None:
        self.undos += 1
        if self.undos > MAX_UNDOS:
            raise self.forfeit(seat, f"asked to undo more than {MAX_UNDOS:,} times")
        length = len(self.history)
        back = next((i for i in reversed(range(length)) if self.history[i][1] == seat), length)
        if back < length:
            self.state = self.history[back][0]
            del self.history[back:]
        self.announce(Undone(self.game, self.state, seat, length - back))

    def failure(self, seat: int, error: BaseException) -> BaseException:
        """What it means for the match that a player raised `error`."""
        if isinstance(error, BrokenPipeError):
            return error
        if isinstance(error, Quit | EOFError):
            cause = "The input ended, so " if isinstance(error, EOFError) else ""
            return _Stop("unfinished", f"{cause}{self.who(seat)} left the match.")
        if isinstance(error, LimitReached | Unsupported):
            ending: Ending = "limit" if isinstance(error, LimitReached) else "unfinished"
            return _Stop(ending, f"{self.who(seat)} can't go on. {error}")
        if isinstance(error, IllegalMove):
            return self.forfeit(seat, f"illegal move: {error}")
        return self.forfeit(seat, describe(error))

    def forfeit(self, seat: int, cause: str) -> _Stop:
        return _Stop("forfeit", f"{self.who(seat)} forfeits: {cause.removesuffix('.')}.", seat)

    def stopped(self, stop: _Stop) -> Record:
        payoffs = None
        if stop.forfeit is not None:
            worst, best = map(float, self.game.payoff_range or (-1, 1))
            payoffs = tuple(worst if i == stop.forfeit else best for i in range(self.game.seats))
        return self.so_far(
            payoffs=payoffs, ending=stop.ending, reason=stop.reason, forfeit=stop.forfeit
        )

    def verdict(self, record: Record) -> str:
        if record.winner is not None:
            return f"{self.who(record.winner)} wins."
        return "It is a draw." if self.game.seats > 1 else f"{self.who(0)} does not win."

    def who(self, seat: int) -> str:
        return f"{seat_name(seat)} ({self.record.players[seat]})"

    def so_far(self, **changes: Any) -> Record:
        return attrs.evolve(self.record, moves=tuple(step[2] for step in self.history), **changes)

    def end(self, record: Record) -> Record:
        self.announce(Ended(self.game, self.state, record))
        return record

    def announce(self, event: Event) -> None:
        if self.watch:
            self.watch(event)
        self.plugins._announce(event)
