"""One version of a compiled function: the code for one game, and for values of the types seen."""

import contextlib
import ctypes
import functools
import gc
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from turnkit_fast import building, fingerprint, outlines
from turnkit_fast.compiler.effort import MAX_WORK_WITH_A_SEARCH, Effort
from turnkit_fast.compiler.errors import Deoptimization, Refusal
from turnkit_fast.compiler.library.containers.set_tables import MAX_CODE
from turnkit_fast.compiler.runtime import Context
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer, ShapeMismatch
from turnkit_fast.compiler.typesystem.surroundings import Surroundings
from turnkit_fast.compiler.typesystem.types import WORD, Const, Struct
from turnkit_fast.functions import entry, services, surveying
from turnkit_fast.functions.mirror import KeptWords, Mirror
from turnkit_fast.functions.places import UNASSIGNED
from turnkit_fast.functions.surveying import Findings, Survey
from turnkit_fast.rules import Profile, StateDoesNotFit, room_for_orders, shapes_of

_KEPT_BYTES = 16_000_000
"""An arena of which a call has used more is given back to the system."""


class Call(NamedTuple):
    """The arguments of one call."""

    parameters: entry.Parameters
    game: Any
    state: Any
    """The argument after the game, if `parameters` takes it for a position."""
    others: dict[str, Any]
    """The other arguments, by their fields."""


@contextlib.contextmanager
def _released(lock: threading.Lock) -> Iterator[None]:
    lock.release()
    try:
        yield
    finally:
        lock.acquire()


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """Pause the garbage collector, which would go through a large table again and again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


class Version:
    """The machine code, with the survey that it was made from."""

    def __init__(self, function: Any, call: Call, profile: Profile, findings: Findings) -> None:
        """Compile the function, or load it. Raises `Refusal` or `NeedsStoredOrder`."""
        self._function = function
        self._findings = findings
        self._trusts_shape = not (profile.misses or findings.contents.misses)
        if profile.states and not profile.shapes:
            profile.shapes = shapes_of(call.game, profile)
        self._shapes = profile.shapes
        self.survey, self._description = self._survey(call)
        kinds = (*self._shapes, *(content.kind for content in findings.contents.seen))
        self.widths = profile.widths.holding(kinds)
        self._states = Packer(Layout(self._shapes), *self._shapes) if self._shapes else None
        order_codes = room_for_orders(self._states, profile) if self._states else 0
        self._Rows = entry.rows_class(self._states.words if self._states else 1, order_codes)

        setup = entry.Setup(function, call.parameters, call.game, self._states)
        general = f"{self._description} {call.parameters} {self.widths} {order_codes}"
        general += f" {self._trusts_shape}"
        self.identity = general
        """The text that identifies this code in the cache."""
        own = fingerprint.digest(self.survey.facts_of_this_process())
        routines, refusals = building.build(
            building.Identity(general, own),
            {"run": EntryPoint(entry.run, (Const(setup), Struct(self._Rows)), WORD)},
            self._shapes,
            self.widths,
            Effort(MAX_WORK_WITH_A_SEARCH),
            surroundings=self._surroundings(),
        )
        if refusals:
            raise Refusal(refusals["run"])
        self._routine = routines["run"]
        self._generators = self.survey.generators()
        self._kept_words: KeptWords = {}
        self._mirror = Mirror(self.survey, self._kept_words)
        self._spare_context: Context | None = None

    def _survey(self, call: Call) -> tuple[Survey, str]:
        """Return a survey of the function's surroundings, and a digest of its description."""
        arguments = {"calls": [], **call.others}
        try:
            found, parts = surveying.survey(
                call.game, self._function, arguments, self._findings, list(self._shapes)
            )
        except (outlines.Indescribable, RecursionError):
            raise Refusal("it uses an object whose changes the compiler could not notice") from None
        return found, fingerprint.digest(parts)

    def _surroundings(self) -> Surroundings:
        survey, findings = self.survey, self._findings
        fields = {key: findings.fields[key] for key in survey.variables}
        fields |= {(id(each), ""): field for field, each in survey.generators().items()}
        return Surroundings(
            fields=fields,
            root=findings.contents.root,
            contents=findings.contents.seen,
            constants=survey.numbers,
            services=services.NUMBERS,
            game=survey.game,
            shape=self._shapes[0] if self._shapes and self._trusts_shape else None,
        )

    def is_up_to_date(self) -> bool:
        """Are all the constants still as they were built into the code?"""
        return self.survey.watch.is_unchanged()

    def run(self, call: Call, megabytes: int, lock: threading.Lock) -> Callable[[], Any]:
        """Run the code on copies of the variables, and return a function that finishes the call.

        Raises `Misfit`, `StateDoesNotFit` or `Deoptimization`. Everything is then as it was. The
        caller holds the `lock`. If the function has no variables, other threads may run it too.
        """
        rows = self._rows(call.state)
        is_alone = bool(self.survey.variables)
        mirror = self._mirror if is_alone else Mirror(self.survey, self._kept_words)
        fields = self._findings.fields
        now = {fields[key]: place.read() for key, place in self.survey.variables.items()}
        variables = vars(mirror.variables)
        variables.clear()
        variables.update({field: value for field, value in now.items() if value is not UNASSIGNED})
        variables.update(call.others, **self._generators, calls=[])
        offered = services.Services()
        words = mirror.input(offered)
        functions = (ctypes.py_object * len(offered.functions))(*offered.functions)

        context = self._context_of(megabytes * 1_000_000)
        context.services = ctypes.addressof(functions)
        context.cursor, _ = words.buffer_info()
        try:
            with contextlib.nullcontext() if is_alone else _released(lock):
                self._routine.call_holding_lock(context, rows)
        except Deoptimization:
            for meter in offered.meters:
                meter.refund()
            raise
        output: int = context.row or 0
        if output - ctypes.addressof(context.arena) < _KEPT_BYTES:
            self._spare_context = context
        return functools.partial(self._finish, mirror, ctypes.string_at(output, context.row_size))

    def _context_of(self, size: int) -> Context:
        """Return a context that no other call is using, with an arena of this size."""
        context, self._spare_context = self._spare_context, None
        return context if context and context.size == size else Context(size, huge=True)

    def _finish(self, mirror: Mirror, output: bytes) -> Any:
        """Bring Python's variables up to date, print what was printed, and return the result."""
        with _without_collecting():
            mirror.take_output(output)
        variables = vars(mirror.variables)
        for key, place in self.survey.variables.items():
            field = self._findings.fields[key]
            if key in self.survey.assigned and field in variables:
                place.write(variables[field])
        for owner, method, arguments, keywords in mirror.decode(variables["calls"], []):
            getattr(owner, method)(*arguments, **dict(keywords))
        return variables["result"]

    def _rows(self, state: Any) -> Any:
        rows = self._Rows()
        if self._states is None:
            return rows
        try:
            packed = self._states.pack(state)
        except ShapeMismatch:
            raise StateDoesNotFit(state) from None
        ctypes.memmove(rows.state, packed, len(packed))
        if self.widths.order_room:
            orders = self._states.orders(state)
            if len(orders) > len(rows.orders) or max(orders, default=0) > MAX_CODE:
                raise StateDoesNotFit(state)
            rows.orders[: len(orders)] = orders
        return rows
