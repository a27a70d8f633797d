"""Finds the exact type of constants, such as the tables at the top of a game's file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.library.containers import bitsets, set_tables, stand_ins
from turnkit_fast.compiler.typesystem import bit_members
from turnkit_fast.compiler.typesystem.inference import Learner
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    COUNT,
    ESCAPES,
    ITEM,
    RESIZED,
    SHARED,
    WORD,
    Const,
    Int,
    Object,
    SiteTypes,
    Type,
    variants,
)

CODE = Int(0, set_tables.MAX_CODE)
TABLE_SIZE = Int(set_tables.SMALLEST_SIZE, set_tables.LARGEST_SIZE)


class ConstantTypes(Learner):
    """The same constant lists, sets and dicts always get the same facts."""

    def __init__(
        self, layout: Layout, effort: Effort, join_all: Callable[[Iterable[Type]], Type]
    ) -> None:
        self.layout, self.effort, self.join_all = layout, effort, join_all
        self.known: dict[tuple[object, ...], tuple[Type, list[Any]]] = {}
        self.words, self.counts = SiteTypes(), SiteTypes()
        """For the lists inside all sets and dicts."""
        self.words.known = {
            ESCAPES: BOOL,
            ITEM: Int(0, bitsets.FULL),
            COUNT: Int(bitsets.WORDS, bitsets.WORDS),
        }
        self.counts.known = {ESCAPES: BOOL, ITEM: Int(0, bitsets.FULL), RESIZED: BOOL}
        self.tables, self.codes, self.hashes = SiteTypes(), SiteTypes(), SiteTypes()
        """For the tables that keep the order of sets, and for the two lists inside each."""
        self.codes.known = {ESCAPES: BOOL, ITEM: CODE, COUNT: TABLE_SIZE}
        self.hashes.known = {ESCAPES: BOOL, ITEM: WORD, RESIZED: BOOL}
        self.tables.known = {
            ESCAPES: BOOL,
            "codes": Object(list, self.codes),
            "hashes": Object(list, self.hashes),
            **dict.fromkeys(("used", "fill", "finger"), WORD),
        }

    def of(self, values: list[Any], depth: int = 0) -> Type:
        self.effort.spend(1 + len(values) // 16)
        return self.join_all(variants(super().of(values, depth)))

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        key = tuple(Const(value) if cls is frozenset else id(value) for value in values)
        if key not in self.known:
            self.known[key] = (self._container(cls, values, depth), values)
        return self.known[key][0]

    def _container(self, cls: type, values: list[Any], depth: int) -> Type:
        site_types = SiteTypes()
        site_types.known = {SHARED: BOOL, ESCAPES: BOOL}
        if cls is list:
            items = self.sequence(values, depth)
            site_types.known |= {ITEM: items.item, COUNT: items.length}
            return Object(list, site_types)
        if cls in (set, frozenset):
            site_types.known[ITEM] = self.sequence(values, depth).item
        packing = bit_members.packing_of(site_types.get(ITEM), self.layout)
        examples = [stand_ins.of(value, packing) for value in values]
        common = {"_words": self.words, "_hashes": self.counts, "_slots": self.counts}
        for name in vars(examples[0]):
            if name in common:
                common[name].root.known[SHARED] = BOOL
                site_types.known[name] = Object(list, common[name])
            else:
                site_types.known[name] = self.of([vars(each)[name] for each in examples], depth + 1)
        return Object(type(examples[0]), site_types)
