"""`engine solve`, for a hidden game."""

from pathlib import Path
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.equilibria import Equilibrium, value_in_words
from turnkit._api.game import seat_name
from turnkit._api.hidden import HiddenGame, Seen
from turnkit._base.errors import LimitReached
from turnkit._base.text import in_words
from turnkit._cli.strategy_files import StrategyFile
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins

SHOWN_SETS = 60
_STATUS = {"": 0, "limit": 3, "interrupted": 130}


def solve(
    game: HiddenGame[Any, Any],
    plugins: Plugins,
    terminal: Terminal,
    budget: Budget,
    exploitability: float | None,
    strategy: Path | None,
    *,
    json: bool,
    brief: bool,
) -> int:
    solver = plugins.equilibrium_solver(game)
    terminal.writable(strategy, ".json")
    file = StrategyFile(strategy, game, plugins) if strategy else None
    try:
        with terminal.progress("histories walked") as budget.progress:
            solver.information_sets(budget)
    except LimitReached as limit:
        raise LimitReached(
            f"This is too large to solve. {limit} Try a smaller game, or allow more with "
            "--max-positions, --max-memory or --max-seconds."
        ) from limit
    with terminal.progress("steps toward an equilibrium") as budget.progress:
        found = solver.solve(budget, exploitability)
    if found.stopped:
        cause = "A limit was reached" if found.stopped == "limit" else "It was interrupted"
        terminal.warn(f"{cause}. This is the strategy so far.")
    if json:
        facts = {key: fact for key, fact in found._asdict().items() if key != "strategy"}
        terminal.json(facts | {"exact": found.exact})
    else:
        _show(found, terminal, brief=brief)
    if file:
        file.write(found)
        terminal.say(f"Wrote {strategy}")
    return _STATUS[found.stopped]


def _show(found: Equilibrium, terminal: Terminal, *, brief: bool) -> None:
    value = value_in_words(found)
    terminal.say(f"With best play, the expected payoff for p1 is {value}.", bold=True)
    if not brief and sum(found.information_sets) <= SHOWN_SETS:
        rows = list(found.strategy.table())
        is_plain = len({(seen.seat, seen.view) for seen, _ in rows}) == len(rows)
        terminal.table(
            ["Seat", "Sees" if is_plain else "Has seen and done", "Plays"],
            (
                [
                    seat_name(seen.seat),
                    in_words(seen.view) if is_plain else _story(seen),
                    ", ".join(f"{name} {p:.1%}" for name, p in odds.items() if p >= 0.0005),
                ]
                for seen, odds in rows
            ),
        )
    sets = " and ".join(f"{count:,}" for count in found.information_sets)
    terminal.say(f"Exploitability: {round(found.exploitability, 12) + 0.0:.3g}")
    terminal.say(f"Information sets: {sets}, in {found.histories:,} histories")
    iterations = f", {found.iterations:,} iterations" if found.iterations else ""
    terminal.say(f"Method: {found.method}{iterations}")


def _story(seen: Seen) -> str:
    return " > ".join(f"{kind} {in_words(fact)}" for kind, fact in seen.memory[1:] or seen.memory)
