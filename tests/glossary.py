"""Finds where a page first uses a term of the glossary."""

import re

TERMS = {
    "alpha-beta": r"alpha-beta",
    "budget": r"budgets?",
    "chance": r"chance(?! of| to)",
    "elo": r"Elo",
    "episode": r"episodes?",
    "equilibrium": r"equilibri(?:um|a)",
    "evaluation-function": r"evaluation\sfunctions?",
    "exploitability": r"exploitability",
    "forfeit": r"forfeit(?:s|ed)?",
    "hand-in": r"hand-ins?",
    "heuristic": r"heuristics?",
    "hidden-game": r"hidden\sgames?",
    "hook": r"hooks?",
    "information-set": r"information\ssets?",
    "interval": r"(?<=95%\s)intervals?",
    "mcts": r"(?-i:MCTS)",
    "minimax": r"minimax",
    "payoff": r"payoffs?",
    "plugin": r"plugins?",
    "ply": r"ply|plies",
    "policy": r"(?<!late\s)policy",
    "record": r"records?",
    "seat": r"seats?",
    "seed": r"seed",
    "solver": r"solver",
    "state": r"states?",
    "transposition-table": r"transposition\stables?",
    "view": r"views?",
    "zero-sum": r"zero-sum",
}
"""The ways to write each term, by its anchor. Everyday words, such as "match", are left out."""

_NO_PROSE = r"^```.*?^```|^#[^\n]*|`[^`]*`|\[[^\]]*\]\([^)]*\)|^\|[^\n]*\n\|-|\"[^\"]*\""
"""Code, headings, links, the headings of tables, and quotations."""


def first_unlinked_use(text, anchor):
    """Return the match for the term's first use, unless a link to the glossary comes before it."""
    prose = re.sub(_NO_PROSE, lambda found: " " * len(found[0]), text, flags=re.M | re.S)
    use = re.search(rf"(?<![\w-])(?:{TERMS[anchor]})(?![\w-])", prose, re.I)
    if use and f"glossary.md#{anchor})" not in text[: use.start()]:
        return use
    return None
