"""What `engine solve` does and shows for a hidden game."""

import attrs

from turnkit import Seen, SolveRequest, Terminal
from turnkit.toolkit import in_words
from turnkit_equilibrium.results import Equilibrium, Probabilities

SHOWN_SETS = 60
"""The strategy is shown only if it has at most this many information sets."""
RARE = 0.0005
"""A move with a lower probability would be shown as 0.0%, so it is left out."""


def report(found: Equilibrium, request: SolveRequest) -> None:
    """Show an equilibrium as JSON or in words."""
    terminal = request.terminal
    if request.json:
        facts = attrs.asdict(found, filter=attrs.filters.exclude("strategy"))
        terminal.json(facts | {"exact": found.exact})
        return
    value = found.value_in_words()
    terminal.say(f"With best play, the expected payoff for p1 is {value}.", bold=True)
    if not request.value_only and sum(found.information_sets) <= SHOWN_SETS:
        _show_strategy(found, terminal)
    sets = " and ".join(f"{count:,}" for count in found.information_sets)
    terminal.say(f"Exploitability: {round(found.exploitability, 12):z.3g}")
    terminal.say(f"Information sets: {sets}, in {found.histories:,} histories")
    iterations = f", {found.iterations:,} iterations" if found.iterations else ""
    terminal.say(f"Method: {found.method}{iterations}")


def _show_strategy(found: Equilibrium, terminal: Terminal) -> None:
    """Show a row for each information set, named by its view alone if the views all differ."""
    table = list(found.strategy.table())
    views_differ = len({(seen.seat, seen.view) for seen, _ in table}) == len(table)
    rows = []
    for seen, probabilities in table:
        situation = in_words(seen.view) if views_differ else _story(seen)
        rows.append([f"p{seen.seat + 1}", situation, _mixture(probabilities)])
    terminal.table(["Seat", "Sees" if views_differ else "Has seen and done", "Plays"], rows)


def _story(seen: Seen) -> str:
    """Return a seat's memory in words, without the view that every match begins with."""
    entries = seen.memory[1:] or seen.memory
    return " > ".join(f"{kind} {in_words(fact)}" for kind, fact in entries)


def _mixture(probabilities: Probabilities) -> str:
    return ", ".join(f"{name} {p:.1%}" for name, p in probabilities.items() if p >= RARE)
