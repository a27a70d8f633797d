"""What the compiler knows about the whole program, while it emits one function after another."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Iterable
from typing import Any

from turnkit_fast.compiler.cache_analysis.cache_keys import Part
from turnkit_fast.compiler.cache_analysis.cached_results import Difference
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.frames import Callee, Site, Variable
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.lattice import Lattice
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.surroundings import Surroundings
from turnkit_fast.compiler.typesystem.types import SiteTypes, Type
from turnkit_fast.compiler.typesystem.widths import Widths

Parameters = dict[Variable | str, Type]
"""The types of a function's parameters, by name, and of the outer variables that it is passed."""
Assumptions = dict[tuple[SiteTypes, str], Type]
"""The allocation-site types that some code relies on, as they were when it was emitted."""


class Specialization:
    """One LLVM function: a Python function that is compiled for one list of argument types."""

    def __init__(self, name: str, callee: Callee, parameters: Parameters) -> None:
        self.name = name
        self.callee = callee
        self.parameters = parameters
        self.site = Site()
        self.yields = SiteTypes()
        """For a generator, the allocation site of its iterators."""
        self.is_entry_point = False
        self.is_busy = False
        """Is it being emitted at this moment? Then a call of it is a recursive one."""

        # The results of the latest pass. `Builder` says what they mean.
        self.text = ""
        self.callees: list[Specialization] = []
        self.changed: set[SiteTypes] = set()
        self.assumed: Assumptions = {}

    def is_stale(self) -> bool:
        """Has a type that the emitted code relies on been widened since?"""
        return any(site_types.get(key) != kind for (site_types, key), kind in self.assumed.items())

    def is_current(self) -> bool:
        """Does it have code that is up to date?"""
        return bool(self.text) and not self.is_stale()


def with_their_callees(specializations: Iterable[Specialization]) -> list[Specialization]:
    """Return these and all that they call, directly or not, in breadth-first order."""
    queue = list(dict.fromkeys(specializations))
    for specialization in queue:  # The queue grows while the loop runs.
        for callee in specialization.callees:
            if callee not in queue:
                queue.append(callee)
    return queue


class Program:
    """The state that all the functions of one LLVM module share."""

    def __init__(
        self,
        shapes: tuple[Type, ...],
        widths: Widths,
        effort: Effort,
        is_guarded: bool,
        shares_containers: bool,
        shares_sets: bool,
        surroundings: Surroundings | None,
    ) -> None:
        self.surroundings = surroundings
        """None for a game's rules and for a kernel."""
        self.widths = widths
        self.effort = effort
        self.is_guarded = is_guarded
        self.shares_containers = shares_containers
        """Do containers with like contents have one type, and so one copy of their code?"""
        self.shares_sets = shares_sets
        """Does that also go for sets that keep no order?"""
        self.layout = Layout(shapes)
        self.types = Lattice(self.layout, effort)
        if surroundings:
            self.types.constants.kept_whole.append(surroundings.game)

        self.specializations: dict[Callee, list[Specialization]] = collections.defaultdict(list)
        self.global_sites: dict[object, SiteTypes] = collections.defaultdict(SiteTypes)
        """Types and flags that belong to no one place, such as those of a function's `Code`."""
        self.closures: dict[object, Closure] = {}
        self.cache_keys: dict[object, set[Part]] = {}
        self.cache_differences: dict[object, Difference] = {}

        self.tables: dict[str, str] = {}
        """The name of each constant in the module, by its content."""
        self.declarations: dict[str, str] = {}
        """The text for each helper of LLVM's or of the C library that the module uses."""

        # These three decide whether another process may use the code.
        self.is_for_one_process = False
        self.hashes_with_salt = False
        self.has_cached_results = False

        self.serial_numbers = itertools.count(1)
        self._interned: dict[object, Any] = {}
        self._function_count = 0
        self._exceptions: dict[type, int] = {}

    def number_of_exception(self, cls: type) -> int:
        """Return the number that stands for an exception's class. It is never 0."""
        return self._exceptions.setdefault(cls, len(self._exceptions) + 1)

    def specialization_for(self, callee: Callee, parameters: Parameters) -> Specialization:
        """Return the specialization for just these types. A new one has no code yet."""
        known = self.specializations[callee]
        for specialization in known:
            if list(specialization.parameters.items()) == list(parameters.items()):
                return specialization
        self._function_count += 1
        letters = re.sub(r"[^A-Za-z_]", "", callee.code.name)
        known.append(Specialization(f"{letters}.f{self._function_count}", callee, parameters))
        return known[-1]

    def intern(self, table: dict[Any, Any], key: object = None) -> Value:
        """Return a dict of the compiler's own making as a constant, the same one on every pass."""
        return const(self._interned.setdefault(key or frozenset(table), table))
