"""Shows a tournament's results in the terminal."""

from turnkit import Terminal
from turnkit_arena.output.cross_table import cross_table
from turnkit_arena.results import Results, ranking_note, standings_table
from turnkit_arena.scores import Forfeits

MAX_CROSS_TABLE_PLAYERS = 16
MAX_NAME_LENGTH = 24


def show_results(results: Results, terminal: Terminal) -> None:
    """Show the standings, the cross-table, and the players that forfeited or didn't load."""
    terminal.table(*standings_table(results))
    _show_cross_table(results, terminal)
    show_forfeits(results.forfeits(), terminal)
    if results.not_loaded:
        terminal.say()
        terminal.table(["Not loaded", "Reason"], results.not_loaded.items())
    terminal.say()
    size = size_note(len(results.matches), results.played, results.seed)
    terminal.say(f"{size} {ranking_note(results)}")


def show_forfeits(forfeits: list[Forfeits], terminal: Terminal) -> None:
    if forfeits:
        terminal.say()
        terminal.table(["Forfeits by", "Times", "First match", "Reason"], forfeits)


def size_note(matches: int, played: int, seed: int) -> str:
    """Return a sentence such as "6 matches (2 from the database), seed 1."."""
    if played < matches:
        return f"{matches:,} matches ({matches - played:,} from the database), seed {seed}."
    return f"{matches:,} matches, seed {seed}."


def _show_cross_table(results: Results, terminal: Terminal) -> None:
    names = [standing.player for standing in results.standings[:MAX_CROSS_TABLE_PLAYERS]]
    measure = "Mean payoff" if results.by_payoff else "Points"
    title = f"{measure} against each opponent"
    if len(names) < len(results.standings):
        title += f", among the first {len(names)}"

    cells = cross_table(results)
    rows = []
    for place, (name, label) in enumerate(zip(names, _short_names(names), strict=True), start=1):
        row: list[object] = [place, label]
        for opponent in names:
            cell = cells.get((name, opponent))
            row.append(cell.text if cell else "-")
        rows.append(row)
    places = [str(place) for place in range(1, len(names) + 1)]
    terminal.say()
    terminal.say(title)
    terminal.table(["#", "Player", *places], rows)


def _short_names(names: list[str]) -> list[str]:
    """Return the names with the long ones shortened, unless two would then be the same."""
    short_names = [_shortened(name) for name in names]
    return short_names if len(set(short_names)) == len(names) else names


def _shortened(name: str) -> str:
    """Cut the middle out of a long name. Similar players differ at the end, in their options."""
    if len(name) <= MAX_NAME_LENGTH:
        return name
    return f"{name[:9]}...{name[-12:]}"
