"""The controller: asks whoever's turn it is, checks the move, and announces what happens."""

import contextlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import attrs

from turnkit._api.events import Cause, Ended, Event, Moved, Record, Started, Stint, Undone
from turnkit._api.game import CHANCE
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import checked_payoffs, checked_turn, follow, split_moves, stuck
from turnkit._api.options import settings
from turnkit._api.player import Chooser, Player, Seat, Undo, seated
from turnkit._api.seeds import new_seed
from turnkit._api.traits import traits
from turnkit._base.errors import IllegalMove, MachineError, TurnkitError, Unsupported, describe
from turnkit._base.text import count
from turnkit._loading.loader import GameLike, PlayerLike, name_of
from turnkit._loading.plugins import Plugins, session_of
from turnkit._match import endings
from turnkit._match.endings import MatchOver
from turnkit._match.seating import load_players
from turnkit._match.table import Table
from turnkit._rules.blame import cause_of, fault_of_game
from turnkit._solve.services import GameServices

MAX_MOVES = 1_000_000
MAX_UNDOS = 1_000


def play(
    game: GameLike,
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    moves: str | Iterable[str] | Record = (),
    max_moves: int = MAX_MOVES,
    time_limit: float | None = None,
    plugins: Plugins | None = None,
    watch: Callable[[Event], object] | None = None,
    verbose: bool = False,
) -> Record:
    """Play one match, from the position after `moves`, and return its record.

    `moves` may be an earlier match's record. Its moves then stay credited to its own players.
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
        moves: str | Iterable[str] | Record = (),
        max_moves: int = MAX_MOVES,
        time_limit: float | None = None,
        plugins: Plugins | None = None,
        watch: Callable[[Event], object] | None = None,
        verbose: bool = False,
    ) -> None:
        plugins = plugins or Plugins()
        game = plugins.game(game)
        if len(players) != game.seats:
            seats = count(game.seats, "seat")
            raise TurnkitError(f"The game has {seats}. Give one player for each.")
        if seed is None:
            seed = new_seed(secret=traits(game).is_hidden)
        self._plugins = plugins
        self._game = game
        self._max_moves = max_moves
        self._time_limit = time_limit
        self._watch = watch
        self._verbose = verbose
        self._record = Record(
            game=plugins.name_of(game),
            options=settings(game),
            players=tuple(name_of(player) for player in players),
            seed=seed,
        )
        self._table = Table(game, seed)
        names = moves.moves if isinstance(moves, Record) else split_moves(game, moves)
        for before, move, after in follow(game, names):
            self._table.add(game.turn(before), move, after, notes={})
        if isinstance(moves, Record):
            earlier = _stints_of(moves, self._record.players)
        else:
            earlier = (Stint(len(names), (None,) * game.seats),) if names else ()
        self._record = attrs.evolve(self._record, earlier=earlier)
        self._choosers: list[Chooser] = []
        self._notes: dict[str, Any] = {}
        self._undos = 0
        self._has_started = False
        self._is_over = False
        with contextlib.ExitStack() as cleanup:
            self._players = load_players(
                game,
                players,
                plugins,
                time_limit=time_limit,
                seed_of_seat=self._table.seed_of_seat,
                cleanup=cleanup,
            )
            self._cleanup = cleanup.pop_all()
        if self._table.is_hidden:
            self._add_people(seat for seat, each in enumerate(self._players) if each.interactive)

    @property
    def state(self) -> Any:
        """The present position."""
        return self._table.history.state

    @property
    def history(self) -> tuple[Moved, ...]:
        """The moves so far, each with the position after it. Undone ones are gone."""
        return tuple(self._table.history.moves)

    @property
    def is_over(self) -> bool:
        """Whether the match has ended, finished or not."""
        return self._is_over

    @property
    def record(self) -> Record:
        """The match as it stands."""
        return attrs.evolve(self._record, moves=tuple(self._table.history()))

    @property
    def players(self) -> tuple[Player, ...]:
        """The player in each seat."""
        return tuple(self._players)

    def step(self) -> Event:
        """Make one move. Return `Moved`, or `Undone`, or `Ended` if no move could be made."""
        if self._is_over:
            raise TurnkitError("This match is over. Look at is_over before each step.")
        event: Event | None = None
        try:
            if not self._has_started:
                self._start()
                self._check_for_end()
            event = self._take_turn()
            self._announce(event)
            self._check_for_end()
        except MatchOver as ending:
            ended = self._end(ending)
            return event or ended
        except KeyboardInterrupt:
            self._end(MatchOver("interrupted", "The match was interrupted."))
            raise
        except BaseException:
            with contextlib.suppress(Exception):  # The first error says more.
                self._end(MatchOver("unfinished", "An error stopped the match."))
            raise
        return event

    def run(self) -> Record:
        """Step to the end, and return the record."""
        while not self._is_over:
            self.step()
        return self.record

    def close(self) -> None:
        """Leave the match unfinished, unless it is over, and close each player."""
        if not self._is_over:
            self._end(MatchOver("unfinished", "The match is not finished."))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add_people(self, seats: Iterable[int]) -> None:
        """Note in the record that people have played these seats of a hidden game."""
        people = sorted({*self._record.people, *seats})
        self._record = attrs.evolve(self._record, people=tuple(people))

    # Starting

    def _start(self) -> None:
        """Seat the players. The match has started even if one of them forfeits while it starts."""
        try:
            for index, player in enumerate(self._players):
                seat = self._new_seat(index)
                with self._asking(index, is_starting=True):
                    self._choosers.append(seated(player, seat))
        except MatchOver:
            self._announce_start()
            raise
        self._announce_start()

    def _announce_start(self) -> None:
        self._has_started = True
        self._announce(Started(self._game, self.state, self.record))

    def _new_seat(self, index: int) -> Seat[AnyGame]:
        seed = self._table.seed_of_seat(index)
        cleanup = contextlib.ExitStack()
        self._cleanup.callback(self._close_seat, index, cleanup)
        people = [player for player in self._players if player.interactive]
        return Seat(
            game=self._game,
            index=index,
            rng=random.Random(seed),
            time_limit=self._time_limit,
            services=GameServices(self._game, self._plugins),
            notes=self._notes,
            seed=seed,
            # In a hidden game the moves are secret, so a seat's history is always empty.
            history=tuple if self._table.is_hidden else self._table.history,
            cleanup=cleanup,
            verbose=self._verbose,
            shares_screen=len(people) > 1,
            debug=session_of(self._plugins).debug,
        )

    def _close_seat(self, index: int, cleanup: contextlib.ExitStack) -> None:
        try:
            cleanup.close()
        except Exception as error:
            player = endings.who(self._record, index)
            self._plugins.warn(f"{player} failed to close: {describe(error)}")

    # Moving

    def _take_turn(self) -> Moved | Undone:
        game, state = self._game, self.state
        seat = checked_turn(game, state)
        self._notes.clear()
        try:
            move = self._table.chance_move() if seat == CHANCE else self._ask_for_move(seat)
        except Undo:
            return self._undo(seat)
        return self._table.add(seat, move, game.apply(state, move), dict(self._notes))

    def _ask_for_move(self, seat: int) -> Any:
        if len(self._game.moves(self.state)) == 0:
            raise stuck(self._game, self.state)
        shown = self._table.shown_to_mover()
        with self._asking(seat):
            answer = self._choosers[seat](shown)
        try:
            return self._table.move_for(answer, shown)
        except IllegalMove as error:
            # The traceback would show only the engine's own code.
            raise self._forfeit(seat, attrs.evolve(cause_of(error), traceback="")) from None

    def _undo(self, seat: int) -> Undone:
        self._undos += 1
        if self._undos > MAX_UNDOS:
            cause = Cause("request", f"asked to undo more than {MAX_UNDOS:,} times")
            raise self._forfeit(seat, cause)
        undone = self._table.undo(seat)
        self._record = self._record.cut_to(len(self._table.history.moves))
        return undone

    @contextlib.contextmanager
    def _asking(self, seat: int, *, is_starting: bool = False) -> Iterator[None]:
        """Run a player's code, and decide what it means for the match if that raises."""
        try:
            yield
        except (BrokenPipeError, MachineError):
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, Undo) and not is_starting:
                raise
            if isinstance(error, Unsupported) and is_starting:
                player = endings.who(self._record, seat)
                raise Unsupported(f"{player} can't play this game. {error}") from error
            if ending := endings.given_up(self._record, seat, error):
                raise ending from error
            if fault := fault_of_game(self._game, self.state, error):
                raise fault from fault.__cause__
            raise self._forfeit(seat, cause_of(error)) from error

    # Ending

    def _forfeit(self, seat: int, cause: Cause) -> MatchOver:
        return endings.forfeited(self._game, self._record, seat, cause)

    def _check_for_end(self) -> None:
        """Raise `MatchOver` if the game is over, or if the limit on moves has been reached."""
        payoffs = self._game.outcome(self.state)
        if payoffs is not None:
            raise endings.finished(self._record, checked_payoffs(self._game, payoffs))
        if len(self._table.history.moves) >= self._max_moves:
            raise MatchOver("limit", f"The limit of {count(self._max_moves, 'move')} was reached.")

    def _end(self, ending: MatchOver) -> Ended:
        """Complete the record, announce the end, and then close the players."""
        self._is_over = True
        self._record = ending.completed(self._record)
        ended = Ended(self._game, self.state, self.record, self.players)
        with self._cleanup:
            self._choosers = []
            if self._has_started or ending.ending == "interrupted":
                self._announce(ended)
        return ended

    def _announce(self, event: Event) -> None:
        if self._watch:
            self._watch(event)
        if not isinstance(event.game, HiddenGame):  # Its events hold every secret.
            session_of(self._plugins).hooks.call("turnkit_event", event=event)


def _stints_of(record: Record, new_players: tuple[str, ...]) -> tuple[Stint, ...]:
    """Return who made a record's moves, for a match in which `new_players` go on from there."""
    already_credited = record.earlier[-1].until if record.earlier else 0
    if record.players == new_players or already_credited >= len(record.moves):
        return record.earlier
    return (*record.earlier, Stint(len(record.moves), record.players))
