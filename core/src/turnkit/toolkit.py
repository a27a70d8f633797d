"""Helpers for people who write plugins."""

import importlib
from typing import TYPE_CHECKING

from turnkit._api.commands import command_for
from turnkit._api.game import CopiesStates, possible_moves
from turnkit._api.hidden import Memories, perfect_information, seen_after
from turnkit._api.hookspecs import hookspec
from turnkit._api.moves import checked_chances, checked_payoffs, legal_move, split_moves, stuck
from turnkit._api.options import Option, options_class, options_of
from turnkit._api.player import GivesEstimates, UsesFiles
from turnkit._base.html import html_table
from turnkit._base.observing import last_words, observed_command, unobserved
from turnkit._base.text import command_line, in_words, jsonable, printable
from turnkit._base.writing import write_whole
from turnkit._loading.reading import read_text
from turnkit._loading.specs import files_of
from turnkit._rules.blame import legal_play
from turnkit._rules.costs import cost_of, costs_to_goal
from turnkit._rules.viewpoints import bounds, same_value, value_for, win_rate
from turnkit._rules.walks import Step, random_play, reachable
from turnkit._runner.groups import process_group

if TYPE_CHECKING:
    from turnkit._analysis.analyst import Analyst
    from turnkit._analysis.analysts import analyst_for
    from turnkit._analysis.reviews import Reviewer
    from turnkit._loading.compiling import plain_function
    from turnkit._loading.heuristics import guided_by
    from turnkit._loading.move_lists import read_move_lists
    from turnkit._loading.output_files import OutputFile
    from turnkit._narration.narrator import Narrator
    from turnkit._narration.sentences import Sentence, Voice
    from turnkit._rules.purity import RulesWatch
    from turnkit._solve.services import compile_search

# These load on first use, since every plugin imports this module at start-up.
_LAZY = {
    "Analyst": "_analysis.analyst",
    "Narrator": "_narration.narrator",
    "Reviewer": "_analysis.reviews",
    "Sentence": "_narration.sentences",
    "Voice": "_narration.sentences",
    "analyst_for": "_analysis.analysts",
    "compile_search": "_solve.services",
    "guided_by": "_loading.heuristics",
    "plain_function": "_loading.compiling",
    "OutputFile": "_loading.output_files",
    "RulesWatch": "_rules.purity",
    "read_move_lists": "_loading.move_lists",
}

__all__ = [
    "Analyst",
    "CopiesStates",
    "GivesEstimates",
    "Memories",
    "Narrator",
    "Option",
    "OutputFile",
    "Reviewer",
    "RulesWatch",
    "Sentence",
    "Step",
    "UsesFiles",
    "Voice",
    "analyst_for",
    "bounds",
    "checked_chances",
    "checked_payoffs",
    "command_for",
    "command_line",
    "compile_search",
    "cost_of",
    "costs_to_goal",
    "files_of",
    "guided_by",
    "hookspec",
    "html_table",
    "in_words",
    "jsonable",
    "last_words",
    "legal_move",
    "legal_play",
    "observed_command",
    "options_class",
    "options_of",
    "perfect_information",
    "plain_function",
    "possible_moves",
    "printable",
    "process_group",
    "random_play",
    "reachable",
    "read_move_lists",
    "read_text",
    "same_value",
    "seen_after",
    "split_moves",
    "stuck",
    "unobserved",
    "value_for",
    "win_rate",
    "write_whole",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'turnkit.toolkit' has no attribute '{name}'")
        return getattr(importlib.import_module(f"turnkit.{_LAZY[name]}"), name)
