"""The command `engine versus`.

`engine` imports this module whenever it starts, so the rest of the plugin is imported only inside
the command.
"""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_for
from turnkit_arena import flags


@command_for("bot writers")
def versus(
    game: AnyGame,
    a: Annotated[str, Argument(metavar="A", help="The player that you want to test.")],
    b: Annotated[str, Argument(metavar="B", help="The player to compare it with.")],
    plugins: Plugins,
    terminal: Terminal,
    games: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="How many matches to play. The default is 100, or with --sprt up to 100,000.",
        ),
    ] = None,
    sprt: Annotated[
        str | None,
        Option(
            metavar="ELO0,ELO1",
            help="Stop as soon as it is clear whether A's lead is nearer ELO0 or ELO1, as in 0,20.",
        ),
    ] = None,
    openings: Annotated[
        int | None,
        Option(
            min=0,
            max=1000,
            metavar="PLIES",
            help="Begin each pair of matches with this many random moves.",
        ),
    ] = None,
    book: flags.Book = None,
    jobs: flags.Jobs = None,
    seed: flags.Seed = None,
    time_limit: flags.TimeLimit = None,
    clock: flags.Clock = None,
    max_memory: flags.MaxMemory = 1024,
    max_moves: flags.MaxMoves = 10_000,
    db: flags.Db = None,
    json: flags.Json = False,
) -> None:
    """Find out whether player A is stronger than player B.

    It plays many matches, and gives A's lead with its margin of error.

    Example: engine versus tictactoe minimax random
    """
    from turnkit_arena import versus as library
    from turnkit_arena.output.comparison import progress_note, show_comparison

    hypotheses = None if sprt is None else _parse_hypotheses(sprt)
    summary: list[str] = []  # What is shown if the user presses Ctrl-C.
    with flags.resumable(db, terminal, summary), terminal.progress("matches") as advance:

        def progress(pairs: Sequence[int], llr: float | None, max_pairs: int) -> None:
            note = progress_note(pairs, llr)
            total = 2 * max_pairs if llr is None else None  # Nobody knows when a test will end.
            advance(2, total, label=f"matches, {note}")
            summary[:] = [f"After {2 * sum(pairs):,} matches, {note}."]

        result = library.versus(
            game,
            a,
            b,
            plugins=plugins,
            games=games,
            sprt=hypotheses,
            openings=openings,
            book=book,
            jobs=jobs,
            seed=seed,
            time_limit=time_limit,
            clock=clock,
            megabytes=max_memory,
            max_moves=max_moves,
            db=db,
            progress=progress,
        )
    for warning in result.warnings:
        terminal.warn(warning)
    if json:
        terminal.json(result.to_json())
    else:
        show_comparison(result, hypotheses, terminal)
    flags.show_tracebacks(result.matches, terminal)


def _parse_hypotheses(text: str) -> tuple[float, float]:
    """Return the two numbers in a text such as "0,20". A pasted "[-5, 5]" is accepted too."""
    numbers = text.strip("[] ").replace("\N{MINUS SIGN}", "-").split(",")
    try:
        low, high = map(float, numbers)
    except ValueError:
        raise TurnkitError("--sprt takes two Elo differences, as in --sprt 0,20.") from None
    return low, high
