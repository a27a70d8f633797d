"""Takes out of a tournament's results all that could show who a student is, or what went wrong."""

import attrs

from turnkit import Entrant, Record
from turnkit_arena.results import Results


def anonymous(results: Results, aliases: dict[str, str]) -> Results:
    """Return the results under these aliases, with no path, error or player that didn't load.

    Everything is sorted again, since the order of the real names would give them away.
    """
    standings = [attrs.evolve(each, player=aliases[each.player]) for each in results.standings]
    if results.by_payoff:
        standings.sort(key=lambda standing: (-standing.mean_payoff, standing.player))
    else:
        standings.sort(key=lambda standing: (-standing.rating, standing.player))
    records = [_anonymous_record(record, aliases) for record in results.matches.values()]
    records.sort(key=lambda record: (record.players, record.moves))
    return attrs.evolve(
        results,
        standings=tuple(standings),
        matches={str(number): record for number, record in enumerate(records, start=1)},
        not_loaded={},
        warnings=(),
    )


def game_without_folder(game: str) -> str:
    """Return a game's name; or, for a game in a file, its spec without the file's folder."""
    return Entrant(game, game).moved("").spec


def _anonymous_record(record: Record, aliases: dict[str, str]) -> Record:
    players = tuple(aliases[player] for player in record.players)
    earlier = tuple(
        attrs.evolve(stint, players=tuple(name and aliases[name] for name in stint.players))
        for stint in record.earlier
    )
    if record.forfeit is not None:
        reason = f"p{record.forfeit + 1} ({players[record.forfeit]}) forfeits."
    elif record.winner is not None:
        reason = f"p{record.winner + 1} ({players[record.winner]}) wins."
    else:
        reason = "It is a draw."
    game = game_without_folder(record.game)
    return attrs.evolve(
        record, game=game, players=players, earlier=earlier, reason=reason, cause=None
    )
