"""`engine new`, `engine check` and `engine perft`."""

from typing import Annotated

import attrs
import typer

from turnkit._api.commands import command_for
from turnkit._api.hidden import AnyGame
from turnkit._base.text import count
from turnkit._check.games import check_game
from turnkit._check.players import check_player
from turnkit._check.report import Report
from turnkit._cli.flags import Json, Moves
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._scaffold.bots import new_bot
from turnkit._scaffold.projects import KINDS, new_project
from turnkit._solve import perft as counting


@command_for("game authors")
def new(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="What to write: game, hidden (a game with secrets), player or puzzle.",
            autocompletion=lambda: KINDS,
        ),
    ],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name that its users will type.")],
    plugins: Plugins,
    terminal: Terminal,
) -> None:
    """Write a plugin project that works, for you to change.

    It goes into the new folder turnkit-NAME. For a bot in one file, see engine new bot. For an
    assignment, see engine new assignment.

    Example: engine new game pebbles
    """
    folder = new_project(kind, name, plugins=plugins)
    terminal.say(f"Wrote {folder}. Next, in the environment that has Turnkit:", bold=True)
    terminal.say(f"  pip install -e ./{folder}")
    if kind == "player":
        terminal.say(f"  engine check {name} --game GAME")
    else:
        terminal.say(f"  engine check {name}")


@command_for("students")
def new_bot_(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file's name, without .py.")],
    terminal: Terminal,
) -> None:
    """Write a bot that plays any game, for you to change.

    It goes into the new file NAME.py, in the current folder.

    Example: engine new bot mybot
    """
    path = new_bot(name)
    terminal.say(f"Wrote {path}. Open it in an editor, and change the function choose.", bold=True)
    terminal.say(f"To play against it: engine play tictactoe --p1 human --p2 {path}")


@command_for("game authors")
def check(
    game: AnyGame,
    plugins: Plugins,
    terminal: Terminal,
    subject_: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="Check a player in place of a game, by letting it play this game.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Give another number to check on other random games.")
    ] = 0,
    json: Json = False,
) -> int:
    """Look for bugs in a game, a puzzle or a player.

    It plays random games, and shows each problem with the moves that lead to it.

    Example: engine check nim
    """
    if subject_ is None:
        report = check_game(game, plugins=plugins, seed=seed)
    else:
        report = check_player(subject_, game, plugins=plugins, seed=seed)
    if json:
        terminal.json({"ok": report.ok, **attrs.asdict(report)})
    else:
        _show_report(report, terminal)
    return 0 if report.ok else 1


def _show_report(report: Report, terminal: Terminal) -> None:
    """Print each problem with the moves that lead to it, then the notes, then the verdict."""
    for problem in report.problems:
        moves = " ".join(problem.moves)
        where = f'after --moves "{moves}"' if problem.moves else "at the start"
        terminal.say(f"{problem.rule}, {where}", "red", bold=True)
        terminal.say(f"  {problem.message}")
    for note in report.notes:
        terminal.say(note)
    if report.ok:
        terminal.say("No problems found.", "green", bold=True)
    else:
        terminal.say(f"{count(len(report.problems), 'problem')} found.", "red", bold=True)


@command_for("game authors")
def perft(
    game: AnyGame,
    plugins: Plugins,
    terminal: Terminal,
    depth: Annotated[
        int, typer.Option(metavar="N", help="Count the sequences of up to N moves.")
    ] = 4,
    moves: Moves = "",
    json: Json = False,
) -> None:
    """Count sequences of moves, to compare with another program.

    Example: engine perft tictactoe --depth 5
    """
    with terminal.progress("sequences") as advance:
        counts = counting.perft(game, depth, moves=moves, plugins=plugins, progress=advance)
    if json:
        terminal.json({"counts": counts})
    else:
        terminal.table(["Depth", "Sequences"], enumerate(counts, start=1))
