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
    out: Annotated[Path, Option(metavar="FILE", help="Where to keep the model.")],
    seconds: Annotated[
        float | None, Option(min=0.1, metavar="N", help="How long to learn; by default 120.")
    ] = None,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="How many games to learn from.")
    ] = None,
    threads: Annotated[
        int | None, Option(min=1, max=256, metavar="N", help="How many cores; by default all.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="With --games, the same seed gives the same model.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with the model in the file, for that much more.")
    ] = False,
    matches: Annotated[
        int | None, Option(min=0, metavar="N", help="How many matches to play against mcts.")
    ] = None,
    curve: Annotated[
        Path | None, Option(metavar="FILE.svg", help="Draw the learning curve.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> int:
    """Learn to play a game, by playing against itself."""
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
