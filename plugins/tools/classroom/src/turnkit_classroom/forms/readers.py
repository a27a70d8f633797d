"""Lets a function of any course's form play a match, in the one form that `recognition` finds.

A player in a process of its own is tried before its first match, unless only one form can fit.
A function in the caller's own process is called in the likeliest form, and a copy of it is tried
only if that fails, since starting processes takes far longer than most such matches.
"""

import contextlib
import inspect
import weakref
from collections.abc import Callable, Iterator
from inspect import Parameter
from typing import Any

import turnkit
from turnkit import Fault, Game, Player, Puzzle, TurnkitError, Unsupported
from turnkit_classroom.forms import pairs
from turnkit_classroom.forms.adapted import Adapted
from turnkit_classroom.forms.calls import CANNOT_EXPRESS, Attempt, CannotExpress, Form, attempt
from turnkit_classroom.forms.interpretations import AmbiguousForm
from turnkit_classroom.forms.players import Policy, function_of

__tracebackhide__ = True

TRIAL_SECONDS = 10.0
"""The time limit for a trial call on a copy of a function."""

_conclusions: weakref.WeakKeyDictionary[Any, tuple[object, str]] = weakref.WeakKeyDictionary()
"""For a function in this process: the game and options of its latest trials, and the form found."""


class Reader:
    """Calls one function, and reads its answers. The hook `turnkit_trials` describes its use."""

    adapter = "classroom"

    def __init__(self, policy: Policy, stated: str) -> None:
        self.policy = policy
        self.warn: Callable[[str], None] = lambda text: None
        self._default_form = stated
        self._stated = stated
        """The form, or the family of forms, that the user has named for this match."""
        self._options: dict[str, Any] = {}
        self._game: Any = None
        self._form: Form | None = None
        self._has_referee = False
        """Is this a player's own process, whose referee makes any trials?"""
        self._is_settled = False
        """Have trials been made, so that a failure is the function's own?"""
        self._is_native = False
        """Has the function shown that its answers are moves as they stand, with nothing to read?"""
        self._kept: tuple[Any, Any] = (None, None)
        """A position, and the answer there that could not be read yet."""

    def split_options(self, keywords: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """Return the form that the user has stated, and the function's own options."""
        options = dict(keywords)
        return options.pop(self.policy.form_option, self._default_form), options

    def needs_trials(self, game: Game[Any, Any], keywords: dict[str, Any]) -> bool:
        """Could more than one form fit? If not, the only one is used from here on."""
        self._has_referee = True
        self._begin(game, keywords)
        if self._has_several_forms():
            return True
        self._use(self._stated)
        return False

    def settle(self, conclusion: str) -> None:
        """Use the form that the trials have found, or the stated one if they found none."""
        self._use(conclusion or self._stated)
        self._is_settled = True

    def kept_move(self) -> Any:
        """Return the move in the answer that could not be read before the trials."""
        assert self._form
        state, answer = self._kept
        return attempt(lambda *arguments: answer, self._form, state).result()

    def move(self, game: Game[Any, Any], state: Any, keywords: dict[str, Any]) -> Any:
        """Call the function at one position, and return the move that its answer means."""
        if game is not self._game:
            self._begin(game, keywords)
        if self._form is None:
            self._use(self._stated)
        assert self._form
        if self.policy.plan and state in self.policy.plan:  # The first test spares a hash.
            return self.policy.plan.pop(state)
        if self._is_native:  # The referee checks the move.
            try:
                return self.policy.function(*self._form.arguments(state), **self._options)
            except Exception as error:
                tried = Attempt(self._form, error=error)
        else:
            tried = self._attempt(state)
        if tried.error:
            return self._after_failure(tried, state)
        is_turnkits_form = self._form.family == "turnkit" and "+" not in self._form.name
        self._is_native = is_turnkits_form and not isinstance(game, Adapted | Puzzle)
        return tried.value

    def _begin(self, game: Game[Any, Any], keywords: dict[str, Any]) -> None:
        """Start afresh on another game. Use what earlier trials found for it, if any did."""
        self._game = game
        self._form = None
        self._is_settled = False
        self._stated, self._options = self.split_options(keywords)
        self.policy.plan.clear()
        with contextlib.suppress(TypeError, KeyError):  # Not every callable can be a weak key.
            circumstances, conclusion = _conclusions[self.policy.function]
            if circumstances == (game, self._stated, self._options):
                self.settle(conclusion)

    def _use(self, name: str) -> None:
        """Take the likeliest form that has this name, or the likeliest of all for no name."""
        self._form = next(self.policy.forms(self._game, name, self._options))
        self._is_native = False

    def _has_several_forms(self) -> bool:
        return self.policy.has_several_forms(self._game, self._stated, self._options)

    def _attempt(self, state: Any) -> Attempt:
        """Call the function in the present form."""
        assert self._form
        try:
            return attempt(self.policy.function, self._form, state, **self._options)
        except CannotExpress:
            return Attempt(self._form, error=TurnkitError(CANNOT_EXPRESS))

    def _after_failure(self, tried: Attempt, state: Any) -> Any:
        """Return the move, if trials show that the function was misread. Else raise its error."""
        is_raised_for_referee = isinstance(tried.error, turnkit.Undo | turnkit.Quit | EOFError)
        if self._is_settled or is_raised_for_referee:
            return tried.result()
        is_pair = bool(pairs.moves_in(tried.form, state, tried.answer))
        if is_pair:
            self._kept = (state, tried.answer)
        if self._has_referee:
            # To return the reader is to ask the referee for trials, and then for `kept_move`.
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
        settings = trials.TrialSettings(self._stated, self._options)
        try:
            with _copies(game, function) as start:
                conclusion, remark = recognition.for_matches(game, start, settings)
        except AmbiguousForm as error:
            raise Fault(str(error), kind="illegal-move") from None
        finally:
            trials.forget()
        self.settle(conclusion)
        if remark:
            self.warn(f"{_name_of(function)} {remark}")
            with contextlib.suppress(TypeError):
                _conclusions[function] = (game, self._stated, self._options), conclusion


@contextlib.contextmanager
def _copies(game: Game[Any, Any], function: Any) -> Iterator[Callable[[], Any]]:
    """Give a function that starts a process with a copy of `function`, for trial calls."""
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
            yield lambda: contextlib.nullcontext(_InThisProcess(function, game))


class _InThisProcess:
    """Stands in for a `Process`, where the function or the game can't be sent to one."""

    alive = True
    grace = 0.0

    def __init__(self, function: Any, game: Game[Any, Any]) -> None:
        self.function = function
        self.game = game

    def call(self, arguments: tuple[Any, ...], *, through: Callable[..., Any]) -> Any:
        """Return `through(function, game, *arguments)`. Any exception becomes a `Fault`."""
        try:
            return through(self.function, self.game, *arguments)
        except Exception as error:
            raise Fault(str(error)) from error


def _name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def adapt(thing: Any, form: str = "") -> Callable[..., Any] | None:
    """Return a function in Turnkit's form that plays for `thing`; None if it is no such player."""
    function = function_of(thing)
    if isinstance(function, type | Player) or not callable(function):
        return None
    try:
        policy = Policy(function)
    except ValueError:  # A built-in function may have no signature.
        return None
    if policy.arity not in (1, 2):
        return None
    reader = Reader(policy, form)

    def player(game: Game[Any, Any], state: Any, time_limit: Any = None, /, **options: Any) -> Any:
        policy.time_limit = time_limit
        return reader.move(game, state, options)

    player.__name__ = _name_of(function)
    # Core reads these attributes, as the hooks `turnkit_adapt` and `turnkit_trials` describe.
    vars(player).update(
        wants_time_limit=True, turnkit_reader=reader, __signature__=_signature_of_player(policy)
    )
    return player


def _signature_of_player(policy: Policy) -> inspect.Signature:
    """Return the signature from which core learns a player's options.

    They are the option that states the form, and the function's own parameters with defaults.
    """
    defaults = {policy.form_option: ""}
    for parameter in policy.parameters[1:]:
        if parameter.default is not parameter.empty:
            defaults[parameter.name] = parameter.default
    # The underscores keep these two apart from any option of the function's.
    parameters = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in ("game_", "state_")]
    for name, default in defaults.items():
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
    return inspect.Signature(parameters)
