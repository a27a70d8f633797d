"""One version of a compiled function: the code for one game, and for values of the types seen."""

import ctypes
from typing import Any, NamedTuple

from turnkit_fast import building, fingerprint, outlines
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Deoptimization, Refusal
from turnkit_fast.compiler.library.containers.set_tables import MAX_CODE
from turnkit_fast.compiler.runtime import ARENA_BYTES, Context
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer, ShapeMismatch
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.surroundings import POLL, Surroundings
from turnkit_fast.compiler.typesystem.types import WORD, Const, Struct
from turnkit_fast.functions import entry, surveying
from turnkit_fast.functions.mirror import Mirror
from turnkit_fast.functions.places import UNASSIGNED
from turnkit_fast.functions.surveying import Findings, Survey
from turnkit_fast.rules import Profile, StateDoesNotFit, room_for_orders


class Call(NamedTuple):
    """The arguments of one call."""

    parameters: entry.Parameters
    game: Any
    state: Any
    """The argument after the game, if `parameters` takes it for a position."""
    others: dict[str, Any]
    """The other arguments, by their fields."""


def _poll() -> None:
    """Do nothing. Whenever Python runs a function, it sees to Ctrl-C and to its other threads."""


class Version:
    """The machine code, with the survey that it was made from."""

    def __init__(self, function: Any, call: Call, profile: Profile, findings: Findings) -> None:
        """Compile the function, or load it. Raises `Refusal` or `NeedsStoredOrder`."""
        self._function = function
        self._findings = findings
        self._shapes = (ShapeLearner(profile.misses).of(profile.states),) if profile.states else ()
        self.survey, self._description = self._survey(call)
        kinds = (*self._shapes, *(content.kind for content in findings.contents.seen))
        self.widths = profile.widths.holding(kinds)
        self._states = Packer(Layout(self._shapes), *self._shapes) if self._shapes else None
        order_codes = room_for_orders(self._states, profile) if self._states else 0
        self._Rows = entry.rows_class(self._states.words if self._states else 1, order_codes)

        setup = entry.Setup(function, call.parameters, call.game, self._states)
        general = f"{self._description} {call.parameters} {self.widths} {order_codes}"
        own = fingerprint.digest(self.survey.facts_of_this_process())
        routines, refusals = building.build(
            building.Identity(general, own),
            {"run": EntryPoint(entry.run, (Const(setup), Struct(self._Rows)), WORD)},
            self._shapes,
            self.widths,
            Effort(),
            surroundings=self._surroundings(),
        )
        if refusals:
            raise Refusal(refusals["run"])
        self._routine = routines["run"]
        functions = [getattr(owner, name) for owner, name in self.survey.services()]
        functions.insert(POLL, _poll)
        self._services = (ctypes.py_object * len(functions))(*functions)
        self._mirror = Mirror(self.survey)
        self._context: Context | None = None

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
        services = enumerate(survey.services(), start=POLL + 1)
        return Surroundings(
            fields={key: findings.fields[key] for key in survey.variables},
            root=findings.contents.root,
            contents=findings.contents.seen,
            constants=survey.numbers,
            services={(id(owner), name): number for number, (owner, name) in services},
            game=survey.game,
        )

    def is_up_to_date(self) -> bool:
        """Are all the constants still as they were built into the code?"""
        return self.survey.watch.is_unchanged()

    def run(self, call: Call, megabytes: int) -> bytes:
        """Run the code on copies of the variables, and return its output.

        Raises `Misfit`, `StateDoesNotFit` or `Deoptimization`. The random generators are then as
        they were, and so is all else.
        """
        rows = self._rows(call.state)
        fields = self._findings.fields
        now = {fields[key]: place.read() for key, place in self.survey.variables.items()}
        variables = vars(self._mirror.variables)
        variables.clear()
        variables.update({field: value for field, value in now.items() if value is not UNASSIGNED})
        variables.update(call.others, calls=[])
        words = self._mirror.input()

        context = self._context or Context(megabytes * 1_000_000)
        self._context = None
        context.services = ctypes.addressof(self._services)
        context.cursor, _ = words.buffer_info()
        generators = self.survey.generators()
        states = [generator.getstate() for generator in generators]
        try:
            self._routine.call_holding_lock(context, rows)
        except Deoptimization:
            for generator, state in zip(generators, states, strict=True):
                generator.setstate(state)
            raise
        output: int = context.row or 0
        if output - ctypes.addressof(context.arena) < ARENA_BYTES:
            self._context = context  # A larger one is given back to the system.
        return ctypes.string_at(output, context.row_size)

    def finish(self, output: bytes) -> Any:
        """Bring Python's variables up to date, print what was printed, and return the result."""
        self._mirror.take_output(output)
        variables = vars(self._mirror.variables)
        for key, place in self.survey.variables.items():
            field = self._findings.fields[key]
            if key in self.survey.assigned and field in variables:
                place.write(variables[field])
        for owner, method, arguments, keywords in self._mirror.decode(variables["calls"], []):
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
