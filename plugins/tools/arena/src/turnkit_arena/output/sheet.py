"""The standings as the rows of a CSV file."""

import attrs

from turnkit_arena.results import Results

LABEL_COLUMN = "tournament"
COLUMNS = [
    "player",
    "rating",
    "low",
    "high",
    "wins",
    "draws",
    "losses",
    "forfeits",
    "note",
    "mean_payoff",
    "payoff_low",
    "payoff_high",
    LABEL_COLUMN,
]


def sheet_rows(results: Results, label: str) -> list[list[object]]:
    """Return the headings, and a row for each player. The first player's row holds the label."""
    players = [attrs.asdict(standing) for standing in results.standings]
    for player, reason in results.not_loaded.items():
        players.append({"player": player, "note": f"not loaded: {reason}"})
    players[0][LABEL_COLUMN] = label

    rows: list[list[object]] = [list(COLUMNS)]
    for cells in players:
        rows.append([cells.get(column) for column in COLUMNS])
    return rows
