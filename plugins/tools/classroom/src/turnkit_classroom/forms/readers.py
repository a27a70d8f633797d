"""Lets a function of any course's form play a match, in the one form that `recognition` finds.

A player in a process of its own is tried before its first match, unless only one form can fit.
A function in the caller's own process is called in the likeliest form, and a copy of it is tried
only if that fails, since starting processes takes far longer than most such matches.
"""

import contextlib
import inspect
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import turnkit
from turnkit import Fault, Game, Player, Puzzle, TurnkitError, Unsupported
from turnkit_classroom.forms import pairs
from turnkit_classroom.forms.adapted import Adapted
from turnkit_classroom.forms.calls import Attempt, CannotExpress, Form, attempt
from turnkit_classroom.forms.players import Policy, function_of

__tracebackhide__ = True

TRIAL_SECONDS = 10.0

_concluded: weakref.WeakKeyDictionary[Any, tuple[object, str]] = weakref.WeakKeyDictionary()
"""For a function in this process: the game and options of its latest trials, and the form found."""


class Reader:
    """Calls one function, and reads its answers. The hook `turnkit_trials` describes its use."""

    adapter = "classroom"

    def __init__(self, policy: Policy, stated: str) -> None:
        self.policy = policy
        self.warn: Callable[[str], None] = lambda text: None
        self._default_form = self._stated = stated
        self._options: dict[str, Any] = {}
        self._game: Any = None
        self._form: Form | None = None
        self._has_referee = False
        """Is this a player's own process, whose referee makes any trials?"""
        self._is_settled = self._needs_no_reading = False
        self._kept: tuple[Any, Any] = (None, None)
        """A position, and the answer there that could not be read yet."""

    def split_options(self, keywords: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The form that the user has stated, and the function's own options."""
        options = dict(keywords)
        return options.pop(self.policy.form_option, self._default_form), options

    def needs_trials(self, game: Game[Any, Any], keywords: dict[str, Any]) -> bool:
        self._has_referee = True
        self._begin(game, keywords)
        if self._has_several_forms():
            return True
        self._use(self._stated)
        return False

    def settle(self, conclusion: str) -> None:
        self._use(conclusion or self._stated)
        self._is_settled = True

    def kept_move(self) -> Any:
        assert self._form
        state, answer = self._kept
        return attempt(lambda *arguments: answer, self._form, state).result()

    def move(self, game: Game[Any, Any], state: Any, keywords: dict[str, Any]) -> Any:
        if game is not self._game:
            self._begin(game, keywords)
        if self._form is None:
            self._use(self._stated)
        assert self._form
        if self.policy.plan and state in self.policy.plan:
            return self.policy.plan.pop(state)
        if self._needs_no_reading:  # The referee checks the move.
            try:
                return self.policy.function(*self._form.arguments(state), **self._options)
            except Exception as error:
                tried = Attempt(self._form, error=error)
        else:
            tried = self._attempt(state)
        if tried.error:
            return self._after_failure(tried, state)
        is_native = self._form.family == "turnkit" and "+" not in self._form.name
        self._needs_no_reading = is_native and not isinstance(game, Adapted | Puzzle)
        return tried.value

    def _begin(self, game: Game[Any, Any], keywords: dict[str, Any]) -> None:
        self._game, self._form, self._is_settled = game, None, False
        self._stated, self._options = self.split_options(keywords)
        self.policy.plan.clear()
        with contextlib.suppress(TypeError, KeyError):  # Not every callable can be a weak key.
            circumstances, conclusion = _concluded[self.policy.function]
            if circumstances == (game, self._stated, self._options):
                self.settle(conclusion)

    def _use(self, name: str) -> None:
        self._form = next(self.policy.forms(self._game, name, self._options))
        self._needs_no_reading = False

    def _has_several_forms(self) -> bool:
        return self.policy.has_several_forms(self._game, self._stated, self._options)

    def _attempt(self, state: Any) -> Attempt:
        assert self._form
        try:
            return attempt(self.policy.function, self._form, state, **self._options)
        except CannotExpress:
            problem = "this position can't be given to the function in the form that it has"
            return Attempt(self._form, error=TurnkitError(problem))

    def _after_failure(self, tried: Attempt, state: Any) -> Any:
        """The move, if trials show that the function was misread. Otherwise, raise its error."""
        is_raised_for_referee = isinstance(tried.error, turnkit.Undo | turnkit.Quit | EOFError)
        if self._is_settled or is_raised_for_referee:
            return tried.result()
        is_pair = any(pairs.moves_in(tried.form, state, answer) for answer in tried.answers)
        if is_pair:
            self._kept = state, tried.answers[0]
        if self._has_referee:
            return self if is_pair else tried.result()
        if not (is_pair or self._has_several_forms()):
            return tried.result()
        self._try_a_copy()
        assert self._form
        if self._form.name == tried.form.name:
            return tried.result()
        if is_pair and self._form.name.startswith(f"{tried.form.name}+"):
            return self.kept_move()
        return self._attempt(state).result()

    def _try_a_copy(self) -> None:
        """Settle the form of a function that runs in the caller's own process."""
        from turnkit_classroom.forms import recognition, trials  # Most matches never need these.

        game, function = self._game, self.policy.function
        setting = trials.TrialSettings(self._stated, self._options)
        try:
            with _copies(game, function) as start:
                conclusion, remark = recognition.for_matches(game, start, setting)
        except recognition.AmbiguousForm as error:
            raise Fault(str(error), kind="illegal-move") from None
        finally:
            trials.forget()
        self.settle(conclusion)
        if remark:
            self.warn(f"{_name_of(function)} {remark}")
            with contextlib.suppress(TypeError):
                _concluded[function] = (game, self._stated, self._options), conclusion


@contextlib.contextmanager
def _copies(game: Game[Any, Any], function: Any) -> Iterator[Callable[[], Any]]:
    """A function that starts a process with a copy of `function`."""
    with contextlib.ExitStack() as cleanup:
        try:
            plugins = turnkit.Plugins(warn=lambda text: None)
            runner = cleanup.enter_context(turnkit.Runner(game, plugins, time_limit=TRIAL_SECONDS))
            with runner.process(function, as_player=False):
                can_copy = True
        except (Unsupported, Fault):
            can_copy = False
        if can_copy:
            yield lambda: runner.process(function, as_player=False)
        else:
            yield lambda: contextlib.nullcontext(_Here(function, game))


class _Here:
    """Stands in for a `Process`, where the function or the game can't be sent to one."""

    alive, grace = True, 0.0

    def __init__(self, function: Any, game: Game[Any, Any]) -> None:
        self.function, self.game = function, game

    def call(self, arguments: tuple[Any, ...], *, through: Callable[..., Any]) -> Any:
        try:
            return through(self.function, self.game, *arguments)
        except Exception as error:
            raise Fault(str(error)) from error


def _name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def adapt(thing: Any, form: str = "") -> Callable[..., Any] | None:
    """A function in Turnkit's form that plays for `thing`, or None if that is no such player."""
    function = function_of(thing)
    if isinstance(function, type | Player) or not callable(function):
        return None
    try:
        policy = Policy(function)
    except ValueError:  # a built-in
        return None
    if policy.arity not in (1, 2):
        return None
    reader, kind = Reader(policy, form), inspect.Parameter
    settings = {p.name: p.default for p in policy.parameters[1:] if p.default is not p.empty}

    def player(game: Game[Any, Any], state: Any, time_limit: Any = None, /, **options: Any) -> Any:
        policy.time_limit = time_limit
        return reader.move(game, state, options)

    settings = {policy.form_option: ""} | settings
    vars(player)["wants_time_limit"] = True
    vars(player)["turnkit_reader"] = reader
    vars(player)["__signature__"] = inspect.Signature(
        [kind(name, kind.POSITIONAL_ONLY) for name in ("game_", "state_")]
        + [kind(name, kind.KEYWORD_ONLY, default=value) for name, value in settings.items()]
    )
    player.__name__ = _name_of(function)
    return player
