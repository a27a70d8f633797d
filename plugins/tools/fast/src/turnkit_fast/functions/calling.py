"""Decides for each call of a function whether compiled code or plain Python does it."""

import contextvars
import copy
import threading
from collections.abc import Callable
from typing import Any

import cachetools

from turnkit import CallTerms, Rules, Unsupported
from turnkit_fast import cache
from turnkit_fast.compiler import errors
from turnkit_fast.compiler.errors import Deoptimization, GuardFailure, NeedsStoredOrder
from turnkit_fast.compiler.typesystem.surroundings import ARGUMENT
from turnkit_fast.compiler.typesystem.types import Const
from turnkit_fast.declining import as_sentence, declining
from turnkit_fast.functions import surveying
from turnkit_fast.functions.values import Misfit
from turnkit_fast.functions.versions import Call, Version
from turnkit_fast.rules import Profile, StateDoesNotFit
from turnkit_fast.sampling import sample

MAX_VERSIONS = 12
"""How often a function may be compiled for one game, before it is left to plain Python."""
MAX_GAMES = 8
"""For how many games, or ways of passing the arguments, a function's code is kept loaded."""

_REASONS = {
    errors.ERROR: "It raises an exception, such as a KeyError, that only a caller of the function "
    "that raises it catches. Catch it in the same function, or raise one of your own.",
    errors.NO_MEMORY: "One call takes too much memory. Memory is freed when a function returns, "
    "so give the body of a long loop a function of its own.",
    errors.TOO_DEEP: "It recurses too deeply. Write the deepest recursion as a loop.",
}
_OUTGROWN = "A value has outgrown the compiled code, and a timed move can't wait for new code."
_NO_TIME = (
    "It would have to be compiled now, and a timed move can't wait. Only the player's own function "
    "of (game, state) is compiled before the match, so put the decorator on that one. A player "
    "class must call prepare in its start."
)

_running_plain: contextvars.ContextVar[tuple[Any, ...]] = contextvars.ContextVar(
    "plain", default=()
)
"""The functions that are running in plain Python. Their recursive calls are plain too."""


class _Raised(Unsupported):
    """The code stopped, perhaps only for an exception that Python will raise too."""

    def __init__(self, cause: GuardFailure) -> None:
        self.in_short = f"{as_sentence(cause.reason)}."
        super().__init__(_REASONS.get(cause, self.in_short))


class CompiledFunction:
    """A function under `turnkit.compiled`, with its code for each game that it has been given."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._fitters: cachetools.LRUCache[Any, _Fitter] = cachetools.LRUCache(MAX_GAMES)
        self._lock = threading.Lock()
        self._has_warned = False

    def prepare(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any], terms: CallTerms
    ) -> None:
        """Compile the function for calls like this one, or else warn that it runs plain."""
        try:
            self.compile(arguments, keywords)
        except Unsupported as reason:
            self._warn(reason, terms)

    def compile(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        """Compile the function for calls like this one, or raise `Unsupported` with the reason."""
        with self._lock:
            fitter, call = self._fitter_for(arguments, keywords)
            fitter.version(call, may_compile=True)

    def rehearse(self, arguments: tuple[Any, ...], terms: CallTerms) -> None:
        """Run the compiled code, and leave the variables as they were. Raises `Unsupported`."""
        with self._lock:
            fitter, call = self._fitter_for(arguments, {})
            fitter.run(call, terms)

    def run(self, arguments: tuple[Any, ...], terms: CallTerms) -> Any:
        """Return the compiled code's result, or raise `Unsupported` with nothing changed."""
        with self._lock:
            fitter, call = self._fitter_for(arguments, {})
            try:
                finish = fitter.run(call, terms)
            except _Raised as stop:
                raise Unsupported(stop.in_short) from None
            return finish()

    def check(self, arguments: tuple[Any, ...], terms: CallTerms) -> None:
        """Compile for calls like this one, and raise `Unsupported` unless plain Python agrees."""
        with self._lock:
            fitter, call = self._fitter_for(arguments, {})
            fitter.begin_again()
            identity = fitter.version(call, may_compile=True).identity

        def compare() -> cache.Item:
            kept = {id(call.game): call.game, id(call.state): call.state}
            compiled = self.run(copy.deepcopy(arguments, dict(kept)), terms)
            with declining():
                plain = self.function(*copy.deepcopy(arguments, dict(kept)))
            with self._lock:
                is_final = fitter.version(call, may_compile=True).identity == identity
            return cache.Item({"agrees": compiled == plain, "is_final": is_final}, b"")

        notes = cache.cached(f"{identity} agrees", compare).notes
        if not notes["agrees"]:
            raise Unsupported("The compiled rules differ from the plain ones in a search.")
        if not notes["is_final"]:  # The call needs more room than this code has, so it is made now.
            self.run(copy.deepcopy(arguments, {id(call.game): call.game}), terms)

    def call(self, arguments: tuple[Any, ...], keywords: dict[str, Any], terms: CallTerms) -> Any:
        """Return the function's result. If it must run in plain Python, say why, once."""
        # While one thread has copies of the variables, another can only use plain Python.
        if self.function in _running_plain.get() or not self._lock.acquire(blocking=False):
            return self.function(*arguments, **keywords)
        fitter = None
        try:
            fitter, call = self._fitter_for(arguments, keywords)
            finish = fitter.run(call, terms)
        except Unsupported as refusal:
            reason = refusal
        else:
            return finish()
        finally:
            self._lock.release()

        if not isinstance(reason, _Raised):
            self._warn(reason, terms)
        token = _running_plain.set((*_running_plain.get(), self.function))
        try:
            result = self.function(*arguments, **keywords)
        finally:
            _running_plain.reset(token)
        if fitter and isinstance(reason, _Raised):  # Python raised nothing, so it isn't as simple.
            fitter.refusal = Unsupported(str(reason))
            self._warn(reason, terms)
        return result

    def _warn(self, reason: Unsupported, terms: CallTerms) -> None:
        """Tell the user why the function is not compiled, unless that has been done."""
        if not self._has_warned:
            self._has_warned = True
            terms.warn(
                f"{self.function.__name__} runs in plain Python, which is far slower. {reason}"
            )

    def _fitter_for(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> "tuple[_Fitter, Call]":
        """Return the fitter for this game and this way of passing the arguments, and the call."""
        given = [*(("", value) for value in arguments), *keywords.items()]
        games = [index for index, (_, value) in enumerate(given) if isinstance(value, Rules)]
        if not games:
            raise Unsupported("Its first argument must be a game.")
        game = given[games[0]][1]
        key = (Const(game), games[0], *(keyword for keyword, _ in given))
        if key not in self._fitters:
            self._fitters[key] = _Fitter(self.function, game, self._lock)
        fitter = self._fitters[key]
        return fitter, fitter.as_call(given, games[0])


class _Fitter:
    """Compiles a function for one game, and again whenever the code no longer fits."""

    def __init__(self, function: Callable[..., Any], game: Any, lock: threading.Lock) -> None:
        """The caller of any method holds the `lock`."""
        self._lock = lock
        self.refusal: Unsupported | None = None
        """Why the function is left to plain Python, once that is final."""
        self._function = function
        self._game = game
        self._state_class = type(game.start())
        self._profile = Profile()
        self._findings: surveying.Findings | None = None
        self._versions: dict[Any, Version] = {}
        """The latest version for each list of parameters."""
        self._outgrown: set[Version] = set()
        """The versions that some call didn't fit. They serve on while there is no time for more."""
        self._count = 0

    def begin_again(self) -> None:
        """Forget why earlier calls were refused, so that one match has no effect on the next."""
        self.refusal = None
        self._count = 0

    def as_call(self, given: list[tuple[str, Any]], game_index: int) -> Call:
        """Return a call's arguments. The one after the game is a position, if it has that class."""
        parameters, others, state = [], {}, None
        for index, (keyword, value) in enumerate(given):
            source = f"{ARGUMENT}{index}"
            if index == game_index:
                source = "game"
            elif index == game_index + 1 and type(value) is self._state_class:
                source, state = "state", value
            else:
                others[source] = value
            parameters.append((keyword, source))
        return Call(tuple(parameters), self._game, state, others)

    def run(self, call: Call, terms: CallTerms) -> Callable[[], Any]:
        """Run the code, and return a function that finishes the call. Raises `Unsupported`."""
        while True:
            version = self.version(call, may_compile=terms.may_compile)
            try:
                return version.run(call, terms.megabytes, self._lock)
            except StateDoesNotFit:
                self._profile.states = [*self._profile.states, call.state]
                self._profile.misses += 1
                self._profile.shapes = ()
            except Misfit:
                self._note_miss()
            except Deoptimization as failure:
                self._widen(version, failure)
            self._outgrown.add(version)
            if not terms.may_compile:
                raise Unsupported(_OUTGROWN)

    def version(self, call: Call, *, may_compile: bool) -> Version:
        """Return code that is up to date. Raises `Unsupported`."""
        if self.refusal:
            raise Unsupported(str(self.refusal))
        version = self._versions.get(call.parameters)
        is_due = may_compile and version in self._outgrown
        if version and version.is_up_to_date() and not is_due:
            return version
        self._outgrown.clear()
        if not may_compile:
            raise Unsupported(_NO_TIME)
        try:
            with declining():
                self._versions[call.parameters] = self._compile(call, version)
        except Unsupported as refusal:
            self.refusal = refusal
            raise
        return self._versions[call.parameters]

    def _compile(self, call: Call, outdated: Version | None) -> Version:
        self._count += 1
        if self._count > MAX_VERSIONS:
            raise Unsupported(
                "What it uses keeps changing between calls, so that it was compiled again each "
                "time. Keep what changes in numbers, tuples, lists and dicts."
            )
        if any(source == "state" for _, source in call.parameters) and not self._profile.states:
            self._profile.states = [step.state for step in sample(self._game)]
        self._findings = self._findings or surveying.findings_for(self._game)
        if outdated:
            self._findings.changing |= {each.key for each in outdated.survey.watch.changed_places()}
        try:
            return Version(self._function, call, self._profile, self._findings)
        except NeedsStoredOrder:
            self._profile.widths = self._profile.widths._replace(order_room=1)
            return Version(self._function, call, self._profile, self._findings)

    def _note_miss(self) -> None:
        assert self._findings
        self._findings.contents.misses += 1

    def _widen(self, version: Version, failure: Deoptimization) -> None:
        """Learn from a guard's failure, so that the next version gets further; or else refuse."""
        cause = failure.cause
        if cause == errors.SHAPE_MISMATCH:
            self._note_miss()
        elif cause in errors.RETRYABLE and (wider := version.widths.wider(cause)):
            self._profile.widths = wider
        elif cause == errors.NO_MEMORY:
            self.refusal = Unsupported(_REASONS[cause])
            raise Unsupported(_REASONS[cause])
        else:
            raise _Raised(cause)
