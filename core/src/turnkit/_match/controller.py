"""The controller: asks whoever's turn it is, checks the move, and announces what happens."""

import contextlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import attrs

from turnkit._api.events import Cause, Ended, Ending, Event, Moved, Record, Started, Undone
from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import HiddenGame
from turnkit._api.history import History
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
from turnkit._api.player import Chooser, Player, Quit, Seat, Undo, seated
from turnkit._api.seeds import new_seed, stream
from turnkit._base.errors import (
    IllegalMove,
    LimitReached,
    MachineError,
    TurnkitError,
    Unsupported,
    describe,
)
from turnkit._base.text import count
from turnkit._loading.loader import GameLike, PlayerLike, name_of
from turnkit._loading.plugins import Plugins
from turnkit._match.seating import load_players
from turnkit._match.secrets import Secrets
from turnkit._rules.blame import cause_of, fault_of_game
from turnkit._solve.services import GameServices

MAX_MOVES = 1_000_000
MAX_UNDOS = 1_000


def play(
    game: GameLike,
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    moves: str | Iterable[str] = (),
    max_moves: int = MAX_MOVES,
    time_limit: float | None = None,
    plugins: Plugins | None = None,
    watch: Callable[[Event], object] | None = None,
    verbose: bool = False,
) -> Record:
    """Play one match, from the position after `moves`, and return its record.

    A player is a name such as `"minimax:depth=4"`, a `Player`, or a function. `time_limit` is
    passed on to the players, but only those of a `Runner` are held to it. `watch` gets each event.
    In a hidden game, events and the record hold every secret, and a player gets only a `Seen`.
    With `verbose`, bots add their `candidates` to each move's notes.
    Ctrl-C ends the match, is announced, and is then raised again.
    """
    return Match(
        game,
        players,
        seed=seed,
        moves=moves,
        max_moves=max_moves,
        time_limit=time_limit,
        plugins=plugins,
        watch=watch,
        verbose=verbose,
    ).run()


class _Stop(Exception):
    """Ends the match before the rules do."""

    def __init__(
        self, ending: Ending, reason: str, forfeit: int | None = None, cause: Cause | None = None
    ) -> None:
        self.changes = {"ending": ending, "reason": reason, "forfeit": forfeit, "cause": cause}


class Match:
    """A match that goes on one `step` at a time. The arguments are those of `play`.

    Making it loads the players, and the first step starts them. They are closed when the match
    ends; to leave before that, call `close` or use `with`.
    """

    def __init__(
        self,
        game: GameLike,
        players: Sequence[PlayerLike],
        *,
        seed: int | None = None,
        moves: str | Iterable[str] = (),
        max_moves: int = MAX_MOVES,
        time_limit: float | None = None,
        plugins: Plugins | None = None,
        watch: Callable[[Event], object] | None = None,
        verbose: bool = False,
    ) -> None:
        self._plugins = plugins = plugins or Plugins()
        self._game = game = plugins.game(game)
        if len(players) != game.seats:
            seats = count(game.seats, "seat")
            raise TurnkitError(f"The game has {seats}. Give one player for each.")
        seed = new_seed(secret=isinstance(game, HiddenGame)) if seed is None else seed
        self._record = Record(
            plugins.name_of(game), settings(game), tuple(map(name_of, players)), seed
        )
        self._max_moves, self._time_limit, self._watch = max_moves, time_limit, watch
        self._history = History(game.start())
        self._secrets = Secrets(game, self.state, seed) if isinstance(game, HiddenGame) else None
        for before, move, after in follow(game, split_moves(game, moves)):
            self._push(game.turn(before), move, after, {})
        self._choosers: list[Chooser] = []
        self._notes: dict[str, Any] = {}
        self._undos, self._verbose = 0, verbose
        self._has_started = self._is_over = False
        with contextlib.ExitStack() as cleanup:
            self._players = tuple(load_players(game, players, plugins, time_limit, cleanup))
            self._cleanup = cleanup.pop_all()
        if self._secrets:
            self._add_people(seat for seat, each in enumerate(self._players) if each.interactive)

    def _add_people(self, seats: Iterable[int]) -> None:
        people = sorted({*self._record.people, *seats})
        self._record = attrs.evolve(self._record, people=tuple(people))

    @property
    def state(self) -> Any:
        return self._history.state

    @property
    def history(self) -> tuple[Moved, ...]:
        """The moves so far, each with the position after it. Undone ones are gone."""
        return tuple(self._history.moves)

    @property
    def is_over(self) -> bool:
        return self._is_over

    @property
    def record(self) -> Record:
        """The match as it stands."""
        return attrs.evolve(self._record, moves=tuple(self._history()))

    @property
    def players(self) -> tuple[Player, ...]:
        return self._players

    def step(self) -> Event:
        """Make one move. Returns `Moved`, or `Undone`, or `Ended` if no move could be made."""
        if self._is_over:
            raise TurnkitError("This match is over. Look at is_over before each step.")
        event: Event | None = None
        try:
            if not self._has_started:
                self._start()
                self._check_for_end()
            event = self._take_turn()
            self._check_for_end()
        except _Stop as stop:
            ended = self._end(stop)
            return event or ended
        except BaseException as error:
            self._break_off(error)
            raise
        return event

    def run(self) -> Record:
        """Step to the end."""
        while not self._is_over:
            self.step()
        return self.record

    def close(self) -> None:
        """Leave the match unfinished, unless it is over, and close each player."""
        if not self._is_over:
            self._end(_Stop("unfinished", "The match is not finished."))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        try:
            self._choosers = [self._seat(*each) for each in enumerate(self._players)]
        except _Stop:
            self._announce_start()
            raise
        self._announce_start()

    def _announce_start(self) -> None:
        self._has_started = True
        self._announce(Started(self._game, self.state, self.record))

    def _seat(self, index: int, player: Player) -> Chooser:
        secrets = self._secrets
        so_far = len(secrets.memories.of(index)) if secrets else len(self._history.moves)
        seed = stream(self._record.seed, "seat", index, so_far).getrandbits(64)
        services, cleanup = GameServices(self._game, self._plugins), contextlib.ExitStack()
        self._cleanup.callback(self._close_seat, index, cleanup)
        seat = Seat(
            self._game, index, random.Random(seed), self._time_limit, services, self._notes, seed
        )
        shared = sum(each.interactive for each in self._players) > 1
        seat = attrs.evolve(seat, cleanup=cleanup, verbose=self._verbose, shares_screen=shared)
        seat = attrs.evolve(seat, debug=self._plugins._debug)
        with self._asking(index, is_starting=True):
            return seated(player, seat if secrets else attrs.evolve(seat, history=self._history))

    def _close_seat(self, index: int, cleanup: contextlib.ExitStack) -> None:
        try:
            cleanup.close()
        except Exception as error:
            self._plugins.warn(f"{self._who(index)} failed to close: {describe(error)}")

    def _take_turn(self) -> Event:
        game, state, secrets = self._game, self.state, self._secrets
        seat = checked_turn(game, state)
        self._notes.clear()
        if seat == CHANCE:  # Each roll has its own stream, so undoing or resuming can't change it.
            number = secrets.rolls if secrets else len(self._history.moves)
            move = random_move(game, state, stream(self._record.seed, "chance", number))
        elif not len(game.moves(state)):
            raise stuck(game, state)
        else:
            seen = secrets.memories.seen(state) if secrets else state
            try:
                with self._asking(seat):
                    answer = self._choosers[seat](seen)
                move = secrets.move(seen, answer) if secrets else legal_move(game, state, answer)
            except Undo:
                return self._announce(self._undo(seat))
            except IllegalMove as error:
                raise self._forfeit(seat, attrs.evolve(cause_of(error), traceback="")) from None
        notes = dict(self._notes)
        self._notes.clear()
        return self._announce(self._push(seat, move, game.apply(state, move), notes))

    def _push(self, seat: int, move: Any, after: Any, notes: dict[str, Any]) -> Moved:
        moves, name = self._history.moves, self._game.format_move(self.state, move)
        if self._secrets:
            self._secrets.add(seat, move, after)
        moves.append(Moved(self._game, after, seat, name, len(moves) + 1, notes))
        return moves[-1]

    def _undo(self, seat: int) -> Undone:
        self._undos += 1
        if self._undos > MAX_UNDOS:
            cause = Cause("request", f"asked to undo more than {MAX_UNDOS:,} times")
            raise self._forfeit(seat, cause)
        moves = self._history.moves
        length = len(moves)
        back = next((i for i in reversed(range(length)) if moves[i].seat == seat), length)
        back = length if self._secrets else back  # What it has learned can't be taken back.
        del moves[back:]
        return Undone(self._game, self.state, seat, length - back)

    @contextlib.contextmanager
    def _asking(self, seat: int, *, is_starting: bool = False) -> Iterator[None]:
        """Decides what it means for the match that a player raises."""
        who = self._who(seat)
        try:
            yield
        except (BrokenPipeError, MachineError):
            raise
        except (Quit, EOFError) as error:
            cause = "The input ended, so " if isinstance(error, EOFError) else ""
            raise _Stop("unfinished", f"{cause}{who} left the match.") from error
        except LimitReached as error:
            raise _Stop("limit", f"{who} can't go on. {error}") from error
        except Unsupported as error:
            if is_starting:
                raise Unsupported(f"{who} can't play this game. {error}") from error
            raise _Stop("unfinished", f"{who} can't go on. {error}") from error
        except (Exception, SystemExit) as error:
            if isinstance(error, Undo) and not is_starting:
                raise
            if fault := fault_of_game(self._game, self.state, error):
                raise fault from fault.__cause__
            raise self._forfeit(seat, cause_of(error)) from error

    def _forfeit(self, seat: int, cause: Cause) -> _Stop:
        cause = attrs.evolve(cause, message=cause.message.removesuffix(".") + ".")
        return _Stop("forfeit", f"{self._who(seat)} forfeits: {cause.message}", seat, cause)

    def _check_for_end(self) -> None:
        if (payoffs := self._game.outcome(self.state)) is not None:
            self._record = attrs.evolve(self._record, payoffs=checked_payoffs(self._game, payoffs))
            raise _Stop("finished", self._verdict())
        if len(self._history.moves) >= self._max_moves:
            raise _Stop("limit", f"The limit of {count(self._max_moves, 'move')} was reached.")

    def _verdict(self) -> str:
        if (winner := self._record.winner) is not None:
            return f"{self._who(winner)} wins."
        return "It is a draw." if self._game.seats > 1 else f"{self._who(0)} does not win."

    def _who(self, seat: int) -> str:
        return f"{seat_name(seat)} ({self._record.players[seat]})"

    def _break_off(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            self._end(_Stop("interrupted", "The match was interrupted."))
        else:
            with contextlib.suppress(Exception):  # The first error says more.
                self._end(_Stop("unfinished", "An error stopped the match."))

    def _end(self, stop: _Stop) -> Ended:
        self._is_over = True
        changes: dict[str, Any] = stop.changes
        if (loser := changes["forfeit"]) is not None:
            usual = self._secrets.stakes() if self._secrets else (-1, 1)
            worst, best = map(float, self._game.payoff_range or usual)
            changes["payoffs"] = tuple(
                worst if i == loser else best for i in range(self._game.seats)
            )
        self._record = attrs.evolve(self._record, **changes)
        ended = Ended(self._game, self.state, self.record, self._players)
        with self._cleanup:
            self._choosers = []
            if self._has_started or self._record.ending == "interrupted":
                self._announce(ended)
        return ended

    def _announce(self, event: Event) -> Event:
        if self._watch:
            self._watch(event)
        self._plugins._calls.announce(event)
        return event
