"""`engine review`: values each move of a saved match, and names the mistakes."""

from typing import Annotated

import typer

from turnkit._analysis.analyst import Analyst
from turnkit._analysis.reviews import Review, ReviewedMove, Reviewer
from turnkit._api.commands import command_for
from turnkit._api.game import seat_name
from turnkit._base.text import count
from turnkit._cli.flags import Json
from turnkit._cli.matches.commentary import ending, seating, title
from turnkit._cli.matches.flags import File, RulesToUse
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match import records


@command_for("players")
def review(
    file: File,
    plugins: Plugins,
    terminal: Terminal,
    rules: RulesToUse = None,
    effort: Annotated[
        float,
        typer.Option(metavar="N", help="Search N times as much, so that more values are exact."),
    ] = 1.0,
    estimates_from: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER", help="Ask this player about positions that are too large to solve."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Find the mistakes in a saved match.

    It shows what each move was worth, and what the best move was.

    Example: engine review match.json
    """
    record = records.read_record(file)
    game = records.game_of(record, plugins, rules)
    reviewer = Reviewer(record, game, plugins, effort, estimates_from)
    with terminal.progress("moves reviewed") as advance:
        result = reviewer.run(advance)
    if json:
        terminal.json(result.to_json())
        return
    terminal.say(title(record), bold=True)
    terminal.say(f"{seating(record)}. {ending(record, record.reason)}")
    terminal.say()
    _show_table(result, reviewer.analyst, terminal)
    terminal.say()
    _show_mistakes(result, reviewer.analyst, terminal)


def _show_table(result: Review, analyst: Analyst, terminal: Terminal) -> None:
    """Print a row for each move, and then what the values mean."""
    words = analyst.scale.words
    rows = []
    for move in result.moves:
        verdict = "mistake" if move.exact else "probably a mistake"
        row = [move.ply, seat_name(move.seat), move.move, words(move.after), move.best or "?"]
        best = move.after if move.best == move.move else move.before
        rows.append([*row, words(best), verdict if move.mistake else ""])
    terminal.table(["#", "Seat", "Move", "It is worth", "Best", "That is worth", ""], rows)
    terminal.say()
    kinds = {valuation.kind for move in result.moves for valuation in (move.before, move.after)}
    legend = analyst.scale.legend(has_estimates="estimate" in kinds)
    terminal.say(f"Each value is for the seat that moves. {legend}")
    if kinds == {"exact"}:
        terminal.say("All values are exact: they hold with best play from there on.")
        return
    if "estimate" in kinds:
        source = f", from {analyst.estimated_from}" if analyst.estimated_from else ""
        terminal.say(f'A value with "about" is an estimate{source}. The others are exact.')
    terminal.say("For more exact values, add --effort 10, which takes ten times as long.")


def _show_mistakes(result: Review, analyst: Analyst, terminal: Terminal) -> None:
    if not result.mistakes:
        is_sure = all(move.exact for move in result.moves)
        terminal.say("There were no mistakes." if is_sure else "No mistake was found.", bold=True)
        return
    terminal.say(f"{count(len(result.mistakes), 'mistake')}:", bold=True)
    for move in result.mistakes:
        terminal.say(_explanation(move, analyst))


def _explanation(move: ReviewedMove, analyst: Analyst) -> str:
    words = analyst.scale.words
    better = "Better" if move.exact else "Probably better"
    return (
        f"{move.ply}. {move.sentence}: {words(move.after)}. "
        f"{better} was to {move.advice}: {words(move.before)}."
    )
