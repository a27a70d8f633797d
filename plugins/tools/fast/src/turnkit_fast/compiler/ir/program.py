"""What the compiler knows about the whole program, while it writes one function after another."""

from __future__ import annotations

import collections
import re
from typing import Any

from turnkit_fast.compiler.cache_analysis.cache_keys import Part
from turnkit_fast.compiler.cache_analysis.cached_results import Difference
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.frames import Callee, Site, Variable
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.lattice import Lattice
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import (
    SiteTypes,
    Type,
)
from turnkit_fast.compiler.typesystem.widths import Widths

Parameters = dict[Variable | str, Type]


class Specialization:
    def __init__(self, name: str, callee: Callee, parameters: Parameters) -> None:
        self.name, self.callee, self.parameters = name, callee, parameters
        self.site = Site()
        self.yields = SiteTypes()
        self.is_busy = self.is_entry_point = False
        self.text = ""
        self.callees: list[Specialization] = []
        self.changed: set[SiteTypes] = set()
        self.assumed: dict[tuple[SiteTypes, str], Type] = {}

    def is_stale(self) -> bool:
        return any(
            site_types.get(name) != kind for (site_types, name), kind in self.assumed.items()
        )


class Program:
    def __init__(
        self,
        shapes: tuple[Type, ...],
        widths: Widths,
        effort: Effort,
        is_guarded: bool,
        shares: bool,
        shares_sets: bool,
    ) -> None:
        """If it `shares`, containers with like contents have one type, and one copy of code.

        Sets do so only if it also `shares_sets`.
        """
        self.widths, self.effort, self.is_guarded = widths, effort, is_guarded
        self.shares, self.shares_sets = shares, shares_sets
        self.is_for_one_process = self.hashes_with_salt = self.has_cached_results = False
        self.layout = Layout(shapes)
        self.types = Lattice(self.layout, effort)
        self.specializations: dict[Callee, list[Specialization]] = collections.defaultdict(list)
        self.functions: dict[object, SiteTypes] = collections.defaultdict(SiteTypes)
        self.closures: dict[object, Closure] = {}
        self.cache_keys: dict[object, set[Part]] = {}
        self.cache_differences: dict[object, Difference] = {}
        self.tables: dict[str, str] = {}
        self.support: dict[str, str] = {}
        self._kept: dict[object, Any] = {}
        self._names = 0

    def new_name(self, hint: str) -> str:
        self._names += 1
        return f"{re.sub(r'[^A-Za-z_]', '', hint)}.f{self._names}"

    def keep(self, table: dict[Any, Any], key: object = None) -> Value:
        """A constant of the compiler's own making, which is the same object on every pass."""
        return const(self._kept.setdefault(key or frozenset(table), table))
