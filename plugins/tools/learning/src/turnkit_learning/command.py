"""The command `engine learn`.

`engine` imports this module whenever it starts, so the rest of the plugin is imported only inside
the command.
"""

from pathlib import Path
from typing import Annotated

from typer import Option

from turnkit import AnyGame, Plugins, Terminal
from turnkit.toolkit import command_for


@command_for("students")
def learn(
    game: AnyGame,
    plugins: Plugins,
    terminal: Terminal,
    out: Annotated[Path, Option(metavar="FILE", help="The file in which to keep what is learned.")],
    seconds: Annotated[
        float | None,
        Option(min=0.1, metavar="N", help="How many seconds to learn for. The default is 120."),
    ] = None,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after learning from this many games.")
    ] = None,
    threads: Annotated[
        int | None,
        Option(
            min=1, max=256, metavar="N", help="How many cores to use. The default is all of them."
        ),
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="With --games, the same seed gives the same model.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on learning from the model that is already in the file.")
    ] = False,
    matches: Annotated[
        int | None,
        Option(
            min=0, metavar="N", help="How many matches to play against mcts at the end, as a test."
        ),
    ] = None,
    curve: Annotated[
        Path | None, Option(metavar="FILE.svg", help="Draw how its strength grew, into this file.")
    ] = None,
    json: Annotated[
        bool, Option("--json", help="Print the result as JSON, and nothing else.")
    ] = False,
) -> int:
    """Train a player, by letting it play against itself.

    Example: engine learn othello --out othello.model
    """
    from turnkit_learning.dialogue import Dialogue

    dialogue = Dialogue(game, out, plugins, terminal, threads)
    dialogue.check_picture(curve)
    lesson = dialogue.learn(seconds=seconds, games=games, seed=seed, resume=resume)
    dialogue.draw(lesson, curve)
    exam = dialogue.examine(lesson, matches)
    if json:
        dialogue.show_json(lesson, exam)
    else:
        dialogue.show_how_to_play()
    return 0
