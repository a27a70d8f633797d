"""A tournament's results in the terminal."""

from turnkit import Terminal
from turnkit_arena.results import Results, Standing

MAX_CROSS_TABLE = 16


def show(results: Results, terminal: Terminal) -> None:
    terminal.table(*standings(results))
    _show_cross_table(results, terminal)
    if forfeits := results.forfeits():
        terminal.say()
        terminal.table(["Forfeits by", "Times", "First match", "Reason"], forfeits)
    if results.not_loaded:
        terminal.say()
        terminal.table(["Not loaded", "Reason"], results.not_loaded.items())
    terminal.say()
    terminal.say(f"{extent(len(results.matches), results.played, results.seed)} {method(results)}")


def extent(matches: int, played: int, seed: int) -> str:
    kept = f" ({matches - played:,} from the database)" * (played < matches)
    return f"{matches:,} matches{kept}, seed {seed}."


def repeats(matches: int, distinct: int) -> str:
    if distinct in (0, matches):
        return ""
    fix = " Give them more openings: --openings, or a longer --book." * (2 * distinct <= matches)
    return (
        f"Only {distinct:,} of the matches are distinct, and repeats count as no new evidence.{fix}"
    )


def standings(results: Results) -> tuple[list[str], list[list[object]]]:
    measure = "Mean payoff" if results.by_payoff else "Rating"
    return ["#", "Player", measure, "95% interval", "Won", "Drawn", "Lost", "Forfeits"], [
        [n, s.player, *figures(s, results), s.wins, s.draws, s.losses, s.forfeits]
        for n, s in enumerate(results.standings, 1)
    ]


def figures(standing: Standing, results: Results) -> tuple[str, str]:
    """What it is ranked by, and that figure's interval."""
    if not results.by_payoff:
        return str(round(standing.rating)), f"{standing.low:.0f} to {standing.high:.0f}"
    low, high = standing.payoff_low, standing.payoff_high
    interval = "too few deals" if low is None else f"{low:+.3f} to {high:+.3f}"
    return f"{standing.mean_payoff:+.3f}", interval


def method(results: Results) -> str:
    if results.by_payoff:
        return "Each deal was played from both seats."
    first_move = f"Moving first is worth {results.first_move:+.0f} rating points."
    return f"{first_move} {repeats(len(results.matches), results.distinct)}".strip()


def cells(results: Results) -> dict[tuple[str, str], tuple[str, float]]:
    """For each player and opponent, the cross-table's text, and how far above even that is."""
    if results.by_payoff:
        return {pair: (f"{mean:+.2f}", mean) for pair, mean in results.payoffs().items()}
    return {pair: (f"{won:g}", 2 * won - games) for pair, (won, games) in results.points().items()}


def _show_cross_table(results: Results, terminal: Terminal) -> None:
    names, table = [s.player for s in results.standings[:MAX_CROSS_TABLE]], cells(results)
    some = f", among the first {len(names)}" * (len(names) < len(results.standings))
    short = [_cut(name) for name in names]
    labels = short if len(set(short)) == len(names) else names
    terminal.say()
    terminal.say(f"{'Mean payoff' if results.by_payoff else 'Points'} against each opponent{some}")
    terminal.table(
        ["#", "Player", *map(str, range(1, len(names) + 1))],
        (
            [n, labels[n - 1], *(table.get((name, other), "-")[0] for other in names)]
            for n, name in enumerate(names, 1)
        ),
    )


def _cut(name: str) -> str:
    """Like players differ at the end of their names, in a function or an option."""
    return name if len(name) <= 24 else f"{name[:9]}...{name[-12:]}"
